"""Indented lines as an outline, whatever blanks, bars or bullets they were indented with."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from mltrees.formats.lines import Line
from mltrees.formats.phrases import is_condition

# A dash must be followed by a blank or joined to a bar; else it may begin a word, or `->`.
MARGIN = re.compile(
    r"""[\s|│]*+
    (?: [├└╰][─-]* | (?<=\|)[─_-]++(?!>) | [+`\\][─_-]{2,}+(?!>) | (?:[+`\\]?[─-]+|[*•])\s )?
    \s*""",
    re.VERBOSE,
)
BARS_ALONE = re.compile(r"(?:\|\s*)*")


@dataclass
class Item:
    """A line without its margin, and the items indented under it."""

    text: str
    line: Line
    indent: int
    below: list["Item"] = field(default_factory=list)


def outline(lines: Sequence[Line]) -> list[Item]:
    """Every item in reading order, after one that stands above them all."""
    items = [Item("", Line(lines[0].number, ""), -1)]
    path = items.copy()
    margins = [found[0] if (found := MARGIN.match(line.text)) else "" for line in lines]
    # In Weka's form the bars alone give the depth, however they were spaced.
    by_bars = all(map(BARS_ALONE.fullmatch, margins)) and all(is_condition(x.text) for x in lines)
    for line, margin in zip(lines, margins, strict=True):
        indent = margin.count("|") if by_bars else len(margin.expandtabs(4))
        item = Item(line.text[len(margin) :], line, indent)
        if not item.text:  # Only bars, drawn to space the tree out.
            continue
        while path[-1].indent >= item.indent:
            path.pop()
        siblings = path[-1].below
        if siblings and siblings[-1].indent != item.indent:
            raise line.error(
                f"this line is indented less than line {siblings[-1].line.number} but lines up "
                "with no line above; give the branches of one node the same indent"
            )
        siblings.append(item)
        path.append(item)
        items.append(item)
    return items

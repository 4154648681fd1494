"""The `tree` format: an indented drawing with class counts.

    1 windy? [No 3, Yes 2]
    ├── 2 windy=True: class=No [No 3]
    └── 3 windy=False: class=Yes [Yes 2]

The reader takes other indented trees too, such as Weka's. In them all, a line is a branch, or
what a branch leads to (an attribute or a class), or both with a colon or arrow between.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mltrees._util.text import PLAIN_WORD, spell_json, spell_weight, spell_word
from mltrees.data.schema import Schema
from mltrees.formats.lines import NODE_NUMBER, Line, UnlinkedNode, link, quotation
from mltrees.formats.phrases import (
    CLASS_IS,
    SIGN,
    is_condition,
    masked,
    read_conditions,
    read_value,
    read_word,
    split_at_commas,
)
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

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
    # In Weka's format the bars alone give the depth, however they were spaced.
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


NUMBERED = re.compile(rf"\[?({NODE_NUMBER})[.)\]]?\s+(?=[^\s=<>:(]|:\S)(?!->)")
COUNT = rf'(?:"_*"|{PLAIN_WORD.pattern}) -?[0-9]+(?:\.[0-9]+)?(?:e[+-][0-9]+)?'
COUNTS = re.compile(rf"\s\[((?:{COUNT}, )*{COUNT}|no rows)\]$")
# Counts that do not name their classes: Weka's `(5.0/1.0)`, a textbook's `[9+,5-]`.
TALLY = re.compile(r"\s[(\[][0-9][0-9.,/+\s-]*[)\]]$")
SEPARATOR = re.compile(r":(?:\s|$)|(?:^|\s)(?:-+>|=+>\s)|→")
TIGHT_SEPARATOR = re.compile(r".*(:|(?<!-)-+>)")


def write(tree: Tree) -> str:
    """The look of anytree's `RenderTree`, which recurses and so cannot draw deep trees."""
    counted = bool(tree.statistics.any())
    lines = []
    waiting = [(tree.root, "", "")]
    while waiting:
        node, margin, margin_below = waiting.pop()
        lines.append(f"{margin}{node.name}{_counts(node, tree) if counted else ''}\n")
        for place, child in enumerate(reversed(node.children)):
            fork, bar = ("├── ", "│   ") if place else ("└── ", "    ")
            waiting.append((child, margin_below + fork, margin_below + bar))
    return "".join(lines)


def _counts(node: Node, tree: Tree) -> str:
    if node.weight and node.spread is not None:
        figures = (
            f"mean {node.label}, " * bool(node.children) + f"sd {tree.spell_value(node.spread)}"
        )
        return f" [rows {spell_weight(node.weight)}, {figures}]"
    counts = (f"{spell_word(name)} {spell_weight(weight)}" for name, weight in node.counts.items())
    return f" [{', '.join(counts) or 'no rows'}]"


class Written(NamedTuple):
    """A node as it was found: its attribute or class, if that was given, and its branches."""

    text: str
    line: Line
    branches: list[Item]


def recognises(lines: Sequence[Line]) -> bool:
    """Whether it starts with a branch, or with something indented under it, or is a lone leaf."""
    if len(lines) == 1:
        return bool(PLAIN_WORD.fullmatch(lines[0].text.strip()) or re.search("[:=]", lines[0].text))
    return any(item.below or is_condition(item.text) for item in outline(lines[:3])[1:2])


def read(lines: Sequence[Line], schema: Schema | None) -> Node:
    """Nodes keep their numbers if every line has one; else they are numbered breadth first."""
    top, *items = outline(lines)
    numbers = _take_numbers(items)
    counts = {item.line: _take_counts(item) for item in items}
    root = _node_after("", top)
    # A root that has no line of its own takes the number before the others.
    found = [(numbers.get(root.line, min(numbers.values(), default=2) - 1), root)]
    unlinked = []
    for number, written in found:
        texts, children = [], []
        for item in written.branches:
            branch, rest = _split(item)
            texts.append((_with_attribute(branch, written, item.line), item.line))
            children.append(numbers.get(item.line, len(found) + 1))
            found.append((children[-1], _node_after(rest, item)))
        branches = list(zip(read_conditions(texts, schema), children, strict=True))
        node = Node(number, None, None if branches else _label(written), counts.get(written.line))
        unlinked.append(UnlinkedNode(node, branches, f"line {written.line.number}"))
    return link(unlinked)


def _take_numbers(items: Sequence[Item]) -> dict[Line, int]:
    starts = [start for item in items if (start := NUMBERED.match(item.text))]
    numbers = [int(start[1]) for start in starts]
    # If all are alike, the number is the start of an attribute's name.
    if len(starts) < len(items) or (len(items) > 1 and len(set(numbers)) == 1):
        return {}
    for item, start in zip(items, starts, strict=True):
        item.text = item.text[start.end() :]
    return {item.line: number for item, number in zip(items, numbers, strict=True)}


def _take_counts(item: Item) -> dict[str, float]:
    found = COUNTS.search(masked(item.text))
    if not found:
        return {}
    listed, item.text = item.text[slice(*found.span(1))], item.text[: found.start()]
    pairs = [] if listed == "no rows" else [c.rsplit(" ", 1) for c in split_at_commas(listed)]
    counts = {read_word(name, item.line): float(weight) for name, weight in pairs}
    if not math.isfinite(sum(counts.values())):
        raise item.line.error("a count is too large to be a number of rows")
    return counts


def _split(item: Item) -> tuple[str, str]:
    """What stands before and after the colon or arrow, if there is one."""
    mask = masked(item.text)
    if separator := SEPARATOR.search(mask):
        start, end = separator.span()
    # With no blank beside it, a colon may be part of a value (12:30), unless more must follow.
    elif (not item.below or mask.endswith("?")) and (tight := TIGHT_SEPARATOR.match(mask)):
        start, end = tight.span(1)
    else:
        return item.text, ""
    return item.text[:start].strip(), item.text[end:].strip()


def _node_after(rest: str, item: Item) -> Written:
    """What a branch leads to: named on the rest of the line, on the next, or not at all."""
    if not rest and len(item.below) == 1:
        only = item.below[0]
        before, after = _split(only)
        if not before:
            return Written(after, only.line, only.below)
        if only.below and not after and not is_condition(before):
            return Written(before, only.line, only.below)
        if not only.below and _is_class(before, after):
            return Written(only.text, only.line, [])
    return Written(rest, item.line, item.below)


def _is_class(before: str, after: str) -> bool:
    """Whether a line is like `Yes`, `>50K`, `class=Yes` or `class: Yes`, and not a branch."""
    if after:
        return before.casefold() == "class"
    return not is_condition(before) or bool(CLASS_IS.match(before) or SIGN.match(before))


def _with_attribute(branch: str, node: Written, line: Line) -> str:
    """The whole condition, where the branch has only `Sunny` or `<= 30`."""
    starts_with_sign = SIGN.match(branch)
    if is_condition(branch) and not starts_with_sign:
        return branch
    if not node.text:
        raise line.error(
            f"{quotation(branch)} has no attribute; name one on the line above, "
            "or write a whole condition such as outlook=Sunny, or put # before a title"
        )
    attribute = spell_json(read_word(node.text.removesuffix("?"), node.line))
    return f"{attribute}{'' if starts_with_sign else '='}{branch}"


def _label(leaf: Written) -> str | None:
    if leaf.text == "null":  # Weka's Id3, where no rows came.
        return None
    text = TALLY.sub("", leaf.text)
    if not text or (text.endswith("?") and not CLASS_IS.match(text) and text != "?"):
        raise leaf.line.error(
            f"{quotation(leaf.line.text)} leads nowhere; add a class, as in "
            "'outlook=Overcast: Yes', or indent branches under it"
        )
    named = CLASS_IS.match(text)
    return read_value(text[named.end() if named else 0 :], leaf.line)

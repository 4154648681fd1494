"""A document as HTML. A few style rules set its formulas, so it needs no script and no font."""

import json
import re
from collections.abc import Callable, Iterable
from html import escape
from importlib.resources import files

from mltrees._util.formulas import Atom, Function, Log, Ratio, Square
from mltrees._util.progress import tracked
from mltrees._util.terminal import width
from mltrees.teach.document.blocks import (
    Block,
    Equation,
    Paragraph,
    Picture,
    Section,
    Steps,
    Table,
    terms,
)

SYMBOLS = {"-": "\N{MINUS SIGN}", "*": "\N{MULTIPLICATION SIGN}"}

QUOTED = re.compile(r"""("(?:[^"\\\x00-\x1f]|\\["\\])+")""")
"""A name or value as `spell_word` quotes it for a terminal, if all its letters can be seen."""

JOINT = re.compile(r"(?<=\w[_,])(?=\w)|(?<=\w)(?=[<>=])")
"""Where a condition such as `bill_length<=4` may wrap, so that the figures stay in view."""

CELL_PADDING = 2
"""In letters."""


def stylesheet() -> str:
    """The rules for what `fragment` writes. They touch nothing else on a page."""
    return files(__package__).joinpath("working.css").read_text("utf-8")


def as_typed(text: str, spell: Callable[[str], str] = escape) -> str:
    r"""The text as HTML. What a terminal needs quotes for is set apart by its style instead.

    >>> print(as_typed(r'folder="C:\\<temp>"'))
    folder=<bdi>C:\&lt;temp&gt;</bdi>
    """
    if '"' not in text:  # Most are figures, and a page has a hundred thousand.
        return spell(text)
    return "".join(
        f"<bdi>{escape(json.loads(part))}</bdi>" if at % 2 else spell(part)
        for at, part in enumerate(QUOTED.split(text))
    )


def fragment(blocks: Iterable[Block], level: int = 2) -> str:
    """The blocks in one element; their top headings are of this level."""
    # The last two classes keep Jupyter from taking a value like $$$ for a formula.
    return f'<div class="working tex2jax_ignore mathjax_ignore">{_blocks(blocks, level)}</div>'


def write(document: Section) -> str:
    """A whole page. Its minor sections start open, since a closed one does not print."""
    body = fragment([document], level=1).replace("<details>", "<details open>")
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(document.title)}</title>\n<style>\n"
        "body { font-family: sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }\n"
        f"{stylesheet()}</style>\n{body}\n</html>\n"
    )


def _blocks(blocks: Iterable[Block], level: int) -> str:
    return "\n".join(_block(block, level) for block in blocks)


def _block(block: Block, level: int) -> str:
    match block:
        case Section(title, blocks, minor=True):
            inside = _blocks(blocks, level + 1)
            return f"<details><summary>{as_typed(title)}</summary>{inside}</details>"
        case Section(title, blocks):
            inside = _blocks(tracked("Writing", blocks), level + 1)
            return f"<h{level}>{as_typed(title)}</h{level}>\n{inside}"
        case Paragraph(text, strong):
            return f"<p><b>{as_typed(text)}</b></p>" if strong else f"<p>{as_typed(text)}</p>"
        case Equation(name):
            pieces = ("&nbsp;".join(map(_atom, piece)) for piece in terms(block))
            spans = " ".join(f"<span>{piece}</span>" for piece in pieces)
            spans = spans.replace("(&nbsp;", "(").replace("&nbsp;)", ")")
            return f'<p class="eq">{as_typed(name)} {spans}</p>'
        case Table():
            return _table(block)
        case Steps(items):
            return f"<ol>{''.join(f'<li>{as_typed(item)}' for item in items)}</ol>"
        case Picture():
            return "<pre>" + escape("\n".join(block.outline)) + "</pre>"


def _atom(atom: Atom) -> str:
    match atom:
        case Ratio(top, bottom):  # The slash is for screen readers and the clipboard.
            return f'<span class="fr"><sup>{top}</sup><i>/</i><sub>{bottom}</sub></span>'
        case Log(str(number)):
            return f"log<sub>2</sub>({number})"
        case Log(of):
            return f"log<sub>2</sub>&thinsp;{_atom(of)}"
        case Square(of):
            return f"<big>(</big>{_atom(of)}<big>)</big><sup>2</sup>"
        case Function("sqrt", [of]):
            return f"<big>√(</big>{_atom(of)}<big>)</big>"
        case Function(name, arguments):
            return f"{name}({', '.join(map(_atom, arguments))})"
        case _:
            return SYMBOLS.get(atom, atom)


def _table(table: Table) -> str:
    def line(cells: Iterable[str], tag: str, kind: str = "") -> str:
        starts = (f'<{tag} class="w">', f"<{tag}>")
        inside = "".join(
            starts[at not in table.words] + as_typed(c, _jointed if at in table.words else escape)
            for at, c in enumerate(cells)
        )
        return (f'<tr class="{kind}">' if kind else "<tr>") + inside

    kinds = dict.fromkeys(table.marked, "marked")
    if table.total:
        kinds[len(table.rows) - 1] = "total"
    rows = "".join(line(row, "td", kinds.get(at, "")) for at, row in enumerate(table.rows))
    # The style sheet sizes the type by this, so that no column falls off a printed page.
    columns = zip(table.header, *table.rows, strict=True)
    longest = (max(" ".join(cells).split(" "), key=len) for cells in columns)
    letters = sum(CELL_PADDING + width(word) for word in longest)
    start = f'<table style="--letters: {letters}"><thead>{line(table.header, "th")}'
    return f'<div class="wide">{start}<tbody>{rows}</table></div>'


def _jointed(text: str) -> str:
    return "<wbr>".join(map(escape, JOINT.split(text)))

"""A document as Markdown, with the tables and `$` formulas that GitHub, Jupyter and pandoc set."""

import re
from collections.abc import Iterator, Sequence

from mltrees._util.progress import tracked
from mltrees.teach.document.as_latex import formula
from mltrees.teach.document.blocks import Block, Equation, Paragraph, Picture, Section, Steps, Table

MARKUP = re.compile(
    r"""[\\`*\[\]|$~^&#@]
    | (?<![^\W_])_ | _(?![^\W_])   # An underscore within a word is harmless.
    | <(?!=) | ^[>+-](?!\d)
    """,
    re.VERBOSE,
)
LIST_NUMBER = re.compile(r"^(\d+)\. ")


def write(document: Section) -> str:
    return "\n\n".join(_blocks(document, 1)) + "\n"


def escape(text: str) -> str:
    r"""The text, written so that Markdown sets it literally.

    >>> print(escape("1. $$$ <none> a|b lug_boot _x_ age<=30"))
    1\. \$\$\$ \<none> a\|b lug_boot \_x\_ age<=30
    """
    text = MARKUP.sub(r"\\\g<0>", text).replace("\N{NO-BREAK SPACE}", " ")
    return LIST_NUMBER.sub(r"\1\\. ", text)


def _blocks(block: Block, level: int) -> Iterator[str]:
    match block:
        case Section(title, blocks):
            yield f"{'#' * level} {escape(title)}"
            for inner in tracked("Writing", blocks):
                yield from _blocks(inner, level + 1)
        case Paragraph(text, strong):
            yield f"**{escape(text)}**" if strong else escape(text)
        case Equation(name):
            yield f"{escape(name)} ${formula(block)}$"
        case Table():
            yield "\n".join(_table(block))
        case Steps(items):
            yield "\n".join(f"{number}. {escape(item)}" for number, item in enumerate(items, 1))
        case Picture():
            yield "\n".join(f"    {line}" for line in block.outline)


def _table(table: Table) -> Iterator[str]:
    def line(cells: Sequence[str], bold: bool = False) -> str:
        marked = (f"**{escape(cell)}**" if bold and cell else escape(cell) for cell in cells)
        return f"| {' | '.join(marked)} |"

    yield line(table.header)
    yield f"|{'|'.join(':--' if at in table.words else '--:' for at in range(len(table.header)))}|"
    yield from (line(row, at in table.marked) for at, row in enumerate(table.rows))

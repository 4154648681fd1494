"""A document as plain text for a terminal."""

from collections.abc import Iterator, Sequence

from mltrees._util.formulas import Atom, Function, Log, Ratio, Square
from mltrees._util.progress import tracked
from mltrees._util.terminal import WIDTH, aligned, width, wrap
from mltrees.teach.document.blocks import (
    Block,
    Equation,
    Paragraph,
    Picture,
    Section,
    Steps,
    Table,
    panels,
    terms,
)

INDENT = "  "
UNDERLINES = "=-"


def write(document: Section) -> str:
    text = "".join(f"{line.rstrip()}\n" for line in _lines(document, 0, WIDTH))
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _lines(block: Block, level: int, room: int) -> Iterator[str]:
    match block:
        case Section(title, blocks) if level < len(UNDERLINES):
            heading = wrap(title, room)
            yield from [*heading, UNDERLINES[level] * max(map(width, heading))]
            yield from _parted(blocks, level + 1, room)
        case Section(title, blocks):
            yield from wrap(title, room)
            yield from (INDENT + line for line in _parted(blocks, level + 1, room - len(INDENT)))
        case Paragraph(text):
            yield from wrap(text, room)
        case Equation():
            yield from _equation(block, room)
        case Table():
            yield from _table(block, room)
        case Steps(items):
            for number, item in enumerate(items, 1):
                first, *rest = wrap(item, room - 3)
                yield from [f"{number}. {first}", *(f"   {line}" for line in rest)]
        case Picture():
            yield from (line for long in block.outline for line in wrap(long, room))


def _parted(blocks: Sequence[Block], level: int, room: int) -> Iterator[str]:
    """The blocks with an empty line between them, but for those that are read as one."""
    for previous, block in zip([None, *blocks], tracked("Writing", blocks), strict=False):
        alike = type(previous) is type(block) and isinstance(block, Equation | Paragraph)
        if isinstance(block, Section) or not (alike or previous is None):
            yield ""
        yield from _lines(block, level, room)


def _equation(equation: Equation, room: int) -> list[str]:
    lines = wrap(equation.name, room)
    hang = " " * min(width(lines[-1]) + 1, room // 4)
    for sign, *atoms in terms(equation):
        term = " ".join(map(_atom, atoms)).replace("( ", "(").replace(" )", ")")
        term = f"{sign} {term.replace('- ', '-', 1) if atoms[0] == '-' else term}"
        if width(lines[-1]) + 1 + len(term) <= room:
            lines[-1] += f" {term}"
        else:
            start = hang if sign == "=" else hang + "  "
            lines += [start + line for line in wrap(term, room - len(start))]
    return lines


def _atom(atom: Atom) -> str:
    match atom:
        case Ratio(top, bottom):
            return f"{top}/{bottom}"
        case Log(of):
            return f"log2({_atom(of)})"
        case Square(of):
            return f"({_atom(of)})^2"
        case Function(name, arguments):
            return f"{name}({', '.join(map(_atom, arguments))})"
        case _:
            return atom


def _table(table: Table, room: int) -> Iterator[str]:
    for number, panel in enumerate(panels(table, room)):
        if number:
            yield ""
        headings = zip(panel.rows[0][0], panel.widths, strict=True)
        rule = [["-" * size * bool(heading) for heading, size in headings]]
        header, *rows = panel.rows
        parts = [header, rule, *rows[:-1], *[rule] * table.total, *rows[-1:]]
        left = [at for at, column in enumerate(panel.columns) if column in table.words]
        yield from aligned([line for part in parts for line in part], left).split("\n")

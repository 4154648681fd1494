"""What a document is made of. Every string in it is plain text, for a writer to escape."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from mltrees._util.formulas import Atom
from mltrees._util.terminal import width, wrap
from mltrees.formats.registry import write_tree
from mltrees.tree.tree import Tree


class Equation(NamedTuple):
    """`name = step = step`, as in `Entropy = -1/2 log2(1/2) - 1/2 log2(1/2) = 1`."""

    name: str
    steps: Sequence[Sequence[Atom]]


class Paragraph(NamedTuple):
    text: str
    strong: bool = False


class Table(NamedTuple):
    """Columns of figures, but for those listed in `words`.

    `marked` rows are set apart from the others, and a `total` row is the last one, under a line.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = (0,)
    marked: Sequence[int] = ()
    total: bool = False


class Steps(NamedTuple):
    """A numbered list."""

    items: Sequence[str]


class Picture(NamedTuple):
    """A small tree: drawn in LaTeX, and elsewhere set as its `outline`."""

    tree: Tree

    @property
    def outline(self) -> list[str]:
        return write_tree(self.tree, "tree").splitlines()


class Section(NamedTuple):
    """A title and what comes under it. A format that can hide a `minor` section may do so."""

    title: str
    blocks: Sequence["Block"]
    minor: bool = False


Block: TypeAlias = Paragraph | Equation | Table | Steps | Picture | Section


def terms(equation: Equation) -> list[list[Atom]]:
    """All that follows the name, in pieces that each start with a sign. Lines break between them.

    >>> terms(Equation("x", [["-", "1", "+", "2", "*", "3"], ["5"]]))
    [['=', '-', '1'], ['+', '2', '*', '3'], ['=', '5']]
    """
    pieces: list[list[Atom]] = []
    for step in equation.steps:
        pieces.append(["=", step[0]])
        for atom in step[1:]:
            if atom in ("+", "-"):
                pieces.append([])
            pieces[-1].append(atom)
    return pieces


GUTTER = 2
NARROWEST = 12
"""A column is not squeezed to less than this."""


class Panel(NamedTuple):
    """Some columns of a table. The header, and then each row, is a list of lines of cells."""

    columns: Sequence[int]
    widths: Sequence[int]
    rows: Sequence[Sequence[Sequence[str]]]


def panels(table: Table, room: int) -> Iterator[Panel]:
    """The table in so much room: cells wrap, and columns that still do not fit go in a new panel.

    Every panel starts with the first column.
    """
    widths = _widths(table, room)
    groups = [[0]]
    for column in range(1, len(widths)):
        if sum(widths[at] + GUTTER for at in groups[-1]) + widths[column] > room:
            groups.append([0])
        groups[-1].append(column)
    for group in groups:
        rooms = [widths[at] for at in group]
        rows = [
            list(zip_longest(*map(wrap, [row[at] for at in group], rooms), fillvalue=""))
            for row in (table.header, *table.rows)
        ]
        yield Panel(group, rooms, rows)


def _widths(table: Table, room: int) -> list[int]:
    """Each column's width. The widest give way, if that is enough to keep the table whole."""
    columns = list(zip(table.header, *table.rows, strict=True))
    full = [max(map(width, column)) for column in columns]
    spare = room - GUTTER * (len(columns) - 1)
    if sum(full) <= spare:
        return full
    # A heading may wrap before anything else does.
    tight = [max(map(width, [*column[1:], *column[0].split(" ")])) for column in columns]
    for most in range(min(room, max(NARROWEST, *tight)), NARROWEST - 1, -1):
        if sum(widths := [min(wanted, most) for wanted in tight]) <= spare:
            return _widened(widths, full, spare - sum(widths))
    return [min(wanted, room // 3) for wanted in tight]


def _widened(widths: list[int], full: list[int], spare: int) -> list[int]:
    """Give what room is left to the columns that lack least."""
    for column in sorted(range(len(widths)), key=lambda at: full[at] - widths[at]):
        more = min(full[column] - widths[column], spare)
        widths[column], spare = widths[column] + more, spare - more
    return widths

"""A small document that knows no format. Every string in it is plain text, for a writer to escape.

Formulas are the one exception: their strings are our own numbers, brackets and signs.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from mltrees.formats.registry import write_tree
from mltrees.tree.tree import Tree


class Ratio(NamedTuple):
    top: str
    bottom: str


class Log(NamedTuple):
    """A logarithm to base 2."""

    of: Ratio | str


class Square(NamedTuple):
    of: Ratio


Atom: TypeAlias = str | Ratio | Log | Square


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

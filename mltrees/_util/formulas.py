"""Formulas with their numbers put in, in no format, and how those numbers are written."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias


class Ratio(NamedTuple):
    top: str
    bottom: str


class Log(NamedTuple):
    """A logarithm to base 2."""

    of: Ratio | str


class Square(NamedTuple):
    of: Ratio | str


class Function(NamedTuple):
    """Any other function, such as `max(9/14, 5/14)`."""

    name: str
    arguments: Sequence[Ratio | str]


Atom: TypeAlias = str | Ratio | Log | Square | Function
"""A piece of a formula. Its strings are our own numbers, brackets and signs, never users' text."""


def figure(score: float, places: int = 4) -> str:
    """A score, to the four places that hand calculations are checked to.

    >>> figure(0.94028596), figure(-1e-17)
    ('0.9403', '0.0000')
    """
    return f"{score:z.{places}f}"


def precise(number: float) -> str:
    """A figure in the target's own units: to four places, or more if it needs them for four digits.

    >>> precise(46.25), precise(1e9 + 1 / 3), precise(-0.0000123456)
    ('46.25', '1000000000.3333', '-0.00001235')
    """
    places = max(4, 3 - Decimal(number).adjusted())
    return f"{number:z.{min(places, 30)}f}".rstrip("0").rstrip(".")


def amount(weight: float) -> str:
    """A count of rows, to four digits where it is not whole.

    >>> amount(32561.0), amount(5 / 13), amount(3 + 5 / 13), amount(12345.678), amount(1e-7)
    ('32561', '0.3846', '3.385', '12345.7', '0.0000001')
    """
    if weight >= 100:
        return f"{weight:.1f}".removesuffix(".0")
    digits = f"{weight:.4g}"
    return f"{Decimal(digits):f}" if "e" in digits else digits


def share(part: float, whole: float) -> Ratio:
    return Ratio(amount(part), amount(whole))


def shares(counts: Sequence[float]) -> list[Ratio]:
    """Each count's share of them all; a count of nothing has none."""
    total = sum(counts)
    return [share(count, total) for count in counts if count]


def joined(sign: str, parts: Iterable[Sequence[Atom]]) -> list[Atom]:
    """The parts with a sign between them."""
    return [atom for part in parts for atom in (sign, *part)][1:]

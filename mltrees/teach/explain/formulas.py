"""Formulas with their numbers put in, and how those numbers are written."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from mltrees.teach.explain.document import Atom, Equation, Log, Ratio, Square
from mltrees.teach.explain.facts import ClassMix

LONGEST_DENOMINATOR = 10**9
"""A fraction with a longer one helps nobody."""


def figure(score: float, places: int = 4) -> str:
    """A score, to the four places that hand calculations are checked to.

    >>> figure(0.94028596), figure(-1e-17)
    ('0.9403', '0.0000')
    """
    return f"{score:z.{places}f}"


def amount(weight: float) -> str:
    """A count of rows, to four digits where it is not whole.

    >>> amount(32561.0), amount(5 / 13), amount(3 + 5 / 13), amount(12345.678), amount(1e-7)
    ('32561', '0.3846', '3.385', '12345.7', '0.0000001')
    """
    if weight >= 100:
        return f"{weight:.1f}".removesuffix(".0")
    return np.format_float_positional(weight, 4, fractional=False, trim="-")


def share(part: float, whole: float) -> Ratio:
    return Ratio(amount(part), amount(whole))


def result(score: float, exact: Fraction | None = None) -> list[list[Atom]]:
    """An equation's last steps: the exact fraction, if there is one to show, and the figure."""
    if exact is None or not 1 < exact.denominator < LONGEST_DENOMINATOR:
        return [[figure(score)]]
    return [[fraction(score, exact)], [figure(score)]]


def fraction(score: float, exact: Fraction | None) -> Atom:
    """A score as a fraction where it can be, for use in a later formula."""
    if exact is None or exact.denominator >= LONGEST_DENOMINATOR:
        return figure(score)
    return Ratio(*map(str, exact.as_integer_ratio())) if exact.denominator > 1 else str(exact)


def joined(sign: str, parts: Iterable[Sequence[Atom]]) -> list[Atom]:
    """The parts with a sign between them."""
    return [atom for part in parts for atom in (sign, *part)][1:]


def entropy_terms(weights: Sequence[float]) -> list[Atom]:
    """`-p log2 p` for each weight's share; one of nothing has no term."""
    total = sum(weights)
    shares = [share(weight, total) for weight in weights if weight]
    return ["-", *joined("-", ([part, Log(part)] for part in shares))]


def impurity_equation(name: str, mix: ClassMix, is_gini: bool) -> Equation:
    if is_gini:
        squares = ([Square(share(count, mix.weight))] for count in mix.counts if count)
        formula = joined("-", [["1"], *squares])
    else:
        formula = entropy_terms(mix.counts)
    return Equation(name, [formula, *result(mix.impurity, mix.exact)])

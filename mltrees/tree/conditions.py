"""The condition on a branch, in the data's own words.

A value of None is a missing value that is treated as a category of its own.
"""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from mltrees._util.text import MISSING, spell_word
from mltrees.data.dates import Scale, spell_on

TYPED_DIGITS = 13
"""A float just below a number of so few digits is there by design, and not by chance."""

SYMBOLS = {"<=": "≤", ">=": "≥"}


def just_below(number: float) -> float:
    return math.nextafter(number, -math.inf)


@dataclass(frozen=True)
class Equals:
    """A branch of a multiway split: `outlook=Sunny`."""

    attribute: str
    value: str | None

    @property
    def values(self) -> tuple[str | None, ...]:
        return (self.value,)

    def __str__(self) -> str:
        return f"{spell_word(self.attribute)}={spell_word(self.value)}"


@dataclass(frozen=True)
class OneOf:
    """A side of a subset split: `education in {UGrD,GrD}`."""

    attribute: str
    values: tuple[str | None, ...]

    def __str__(self) -> str:
        return f"{spell_word(self.attribute)} in {{{','.join(map(spell_word, self.values))}}}"


@dataclass(frozen=True)
class Side:
    """A side of a threshold. `scale` is its attribute's, so that a date is printed as one.

    Among floats, `x < 1` is `x <= just_below(1)`. It is held as that, so that routing and the saved
    model know only one kind of threshold, and it is printed as it was written.

    >>> print(AtMost("x", just_below(1)), Above("x", just_below(1)), AtMost("x", 1))
    x<1 x>=1 x<=1
    """

    attribute: str
    threshold: float
    scale: Scale = field(default="number", compare=False, repr=False)

    @property
    def is_strict(self) -> bool:
        """Whether its sides are `<` and `>=`, and not `<=` and `>`."""
        above = math.nextafter(self.threshold, math.inf)
        is_typed = float(f"{above:.{TYPED_DIGITS}g}") == above
        return is_typed and math.isfinite(above) and not 0 < abs(above) < sys.float_info.min

    @property
    def bound(self) -> float:
        """The number that stands after its sign."""
        return math.nextafter(self.threshold, math.inf) if self.is_strict else self.threshold

    @property
    def spelled(self) -> str:
        return spell_on(self.scale, self.bound)

    @property
    def sign(self) -> str:
        signs = ("<=", "<") if isinstance(self, AtMost) else (">", ">=")
        return signs[self.is_strict]

    def __str__(self) -> str:
        return f"{spell_word(self.attribute)}{self.sign}{spell_word(self.spelled)}"


class AtMost(Side):
    """The left side of a threshold: `age<=30.5`."""


class Above(Side):
    """The right side of a threshold: `age>30.5`."""


Condition: TypeAlias = Equals | OneOf | AtMost | Above


def branch_label(condition: Condition | None) -> str:
    """A condition without its attribute, which the node above has named.

    >>> branch_label(Above("age", 30.5))
    '> 30.5'
    """
    if condition is None:
        return ""
    if isinstance(condition, AtMost | Above):
        return f"{SYMBOLS.get(condition.sign, condition.sign)} {condition.spelled}"
    return ", ".join(MISSING if value is None else value for value in condition.values)


@dataclass(frozen=True)
class Between:
    """What lies between two thresholds: `30.5<age<=45`."""

    attribute: str
    low: float
    high: float
    scale: Scale = field(default="number", compare=False, repr=False)

    @property
    def sides(self) -> tuple[Above, AtMost]:
        name, scale = self.attribute, self.scale
        return Above(name, self.low, scale), AtMost(name, self.high, scale)

    def __str__(self) -> str:
        low, high = self.sides
        return f"{spell_word(low.spelled)}{low.sign.replace('>', '<')}{high}"


Merged: TypeAlias = Condition | Between


def merge_conditions(conditions: Iterable[Merged]) -> list[Merged]:
    """The same demands with each attribute named once, in the order in which they were first met.

    >>> path = [Above("age", 20), Equals("sex", "F"), AtMost("age", 60), Above("age", 30)]
    >>> print(*merge_conditions(path), sep=" and ")
    30<age<=60 and sex=F
    """
    # An interval and `age=?` cannot be said in one, so the key also tells thresholds from values.
    merged: dict[tuple[str, bool], Merged] = {}
    for condition in conditions:
        key = condition.attribute, isinstance(condition, Equals | OneOf)
        merged[key] = _both(merged[key], condition) if key in merged else condition
    return [_simplest(condition) for condition in merged.values()]


def _simplest(condition: Merged) -> Merged:
    if isinstance(condition, OneOf) and len(condition.values) == 1:
        return Equals(condition.attribute, condition.values[0])
    return condition


def _both(first: Merged, second: Merged) -> Merged:
    name = first.attribute
    if isinstance(first, Equals | OneOf) and isinstance(second, Equals | OneOf):
        allowed = set(first.values)
        return OneOf(name, tuple(value for value in second.values if value in allowed))

    lows, highs = [], []
    scale: Scale = "number" if isinstance(first, Equals | OneOf) else first.scale
    for condition in first, second:
        match condition:
            case Above(_, low):
                lows.append(low)
            case AtMost(_, high):
                highs.append(high)
            case Between(_, low, high):
                lows.append(low)
                highs.append(high)
    if lows and highs:
        return Between(name, max(lows), min(highs), scale)
    return Above(name, max(lows), scale) if lows else AtMost(name, min(highs), scale)

"""The condition on a branch, in the data's own words.

A value of None is a gap that is treated as a category of its own.
"""

from dataclasses import dataclass
from typing import TypeAlias

from mltrees._util.text import MISSING, spell_number, spell_word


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
class AtMost:
    """The left side of a cut: `age<=30.5`."""

    attribute: str
    cut: float

    def __str__(self) -> str:
        return f"{spell_word(self.attribute)}<={spell_number(self.cut)}"


@dataclass(frozen=True)
class Above:
    """The right side of a cut: `age>30.5`."""

    attribute: str
    cut: float

    def __str__(self) -> str:
        return f"{spell_word(self.attribute)}>{spell_number(self.cut)}"


Condition: TypeAlias = Equals | OneOf | AtMost | Above


def branch_label(condition: Condition | None) -> str:
    """A condition without its attribute, which the node above has named.

    >>> branch_label(Above("age", 30.5))
    '> 30.5'
    """
    if condition is None:
        return ""
    if isinstance(condition, AtMost | Above):
        return f"{'≤' if isinstance(condition, AtMost) else '>'} {spell_number(condition.cut)}"
    return ", ".join(MISSING if value is None else value for value in condition.values)

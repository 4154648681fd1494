"""Facts as JSON: each dataclass is an object with the same fields."""

from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from mltrees.tree.conditions import Merged


def plain(fact: Any) -> Any:
    """A fact in lists and dictionaries. Conditions and exact fractions become text."""
    if isinstance(fact, Fraction | Merged):
        return str(fact)
    if is_dataclass(fact):
        return {field.name: plain(getattr(fact, field.name)) for field in fields(fact)}
    if isinstance(fact, tuple | list):
        return [plain(part) for part in fact]
    return fact

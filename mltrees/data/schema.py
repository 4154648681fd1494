"""The names and types of a table's columns."""

from collections.abc import Callable
from dataclasses import dataclass

CLASS_TYPES: dict[str, Callable[[str], object]] = {
    "text": str,
    "integer": int,
    "floating": float,
    "boolean": lambda name: name == "True",
}
"""What a DataFrame's classes may have been, and how to get one back from its name."""


@dataclass(frozen=True)
class Attribute:
    """A column: categorical if it has `values`, whose order is that of its branches."""

    name: str
    values: tuple[str, ...] | None = None

    @property
    def is_numeric(self) -> bool:
        return self.values is None


@dataclass(frozen=True)
class Schema:
    """What a tree must remember of its table in order to read new rows.

    `layout` names every column of the original table in order, the class and any that were
    left out included, so that a file with no header can be matched by position. It is empty
    where that is not known, as for a hand-written tree.
    """

    attributes: tuple[Attribute, ...]
    target: str
    classes: tuple[str, ...]
    layout: tuple[str, ...] = ()
    class_type: str = "text"

    @property
    def class_values(self) -> list[object]:
        """The classes as the table had them, so that predictions compare equal to its labels."""
        return list(map(CLASS_TYPES[self.class_type], self.classes))

    @property
    def names(self) -> list[str]:
        """The attributes' names, in column order."""
        return [attribute.name for attribute in self.attributes]

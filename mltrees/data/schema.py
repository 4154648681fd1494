"""The names and types of a table's columns, and the rules by which their cells are read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.dates import Scale, spell_on

CLASS_TYPES: dict[str, Callable[[str], object]] = {
    "text": str,
    "integer": int,
    "floating": float,
    "boolean": lambda name: name == "True",
}
"""What a DataFrame's classes may have been, and how to get one back from its name."""


@dataclass(frozen=True)
class Attribute:
    """A column: categorical if it has `values`, whose order is that of its branches.

    Otherwise it holds numbers, and its `scale` says whether they stand for dates or times.
    """

    name: str
    values: tuple[str, ...] | None = None
    scale: Scale = field(default="number", repr=False)
    is_ordered: bool = field(default=False, repr=False)  # If so, its values are split in order.

    @property
    def is_numeric(self) -> bool:
        return self.values is None

    def spell(self, number: float) -> str:
        """A number of this column, such as a cell or a threshold, as people write it.

        >>> Attribute("age").spell(30.5), Attribute("born", scale="date").spell(86_400)
        ('30.5', '1970-01-02')
        """
        return spell_on(self.scale, number)


@dataclass(frozen=True)
class Notation:
    """How a column writes its numbers or dates. None means that nothing showed it.

    Attributes:
        decimal: The decimal mark, "." or ",".
        unit: What stands beside each number, such as "$" or "kg".
        is_fraction: Whether 5% is 0.05, as in a workbook, and not 5.
        date_order: "dmy", "mdy" or "ymd".
    """

    decimal: str | None = None
    unit: str = ""
    is_fraction: bool = False
    date_order: str | None = None


@dataclass(frozen=True)
class Rules:
    """How a table's cells became values. `notations` has an entry for each numeric column.

    `counts` names the one column that says how many rows a line stands for, or one for each class.
    """

    notations: Mapping[str, Notation] = field(default_factory=dict)
    missing_words: tuple[str, ...] = ()
    keep_case: bool = False
    counts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Schema:
    """What a tree must remember of its table in order to read new rows.

    `layout` names every column of the original table in order, the target and any that were
    left out included, so that a file with no header can be matched by position. A hand-written
    tree has neither that nor `rules`. `class_objects` are a DataFrame's own classes, where they
    are of none of the CLASS_TYPES; a saved model has only their names.
    """

    attributes: tuple[Attribute, ...]
    target: str
    classes: tuple[str, ...]
    layout: tuple[str, ...] = ()
    class_type: str = "text"
    rules: Rules | None = field(default=None, compare=False, repr=False)
    class_objects: tuple[object, ...] = field(default=(), compare=False, repr=False)

    @property
    def is_regression(self) -> bool:
        """Whether the target is a number, and so there are no classes."""
        return not self.classes

    @property
    def has_dates(self) -> bool:
        """Whether any attribute is a date or a time."""
        return any(attribute.scale != "number" for attribute in self.attributes)

    @property
    def outcomes(self) -> str:
        """What is predicted, for a summary."""
        return plural(len(self.classes), "class", "classes") if self.classes else "a numeric target"

    @property
    def class_values(self) -> list[object]:
        """The classes as the table had them, so that predictions compare equal to its labels."""
        return list(self.class_objects or map(CLASS_TYPES[self.class_type], self.classes))

    @property
    def names(self) -> list[str]:
        """The attributes' names, in column order."""
        return [attribute.name for attribute in self.attributes]

    def position_of(self, name: object) -> int:
        """The place of the attribute that a user has named."""
        if str(name) not in self.names:
            raise InputError(f"there is no attribute {name!r}; there are {listing(self.names)}")
        return self.names.index(str(name))


def default_names(count: int) -> list[str]:
    """The names of columns that have no header.

    >>> default_names(3)
    ['a1', 'a2', 'class']
    """
    return [*(f"a{position}" for position in range(1, count)), "class"]

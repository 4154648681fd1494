"""What each column is called and what it is for: the class, an attribute or a row label."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from mltrees.data.options import Reading, items_of
from mltrees.data.table import Column, Table
from mltrees.data.words import bare, find_names
from mltrees.messages import InputError, listing, plural

LABEL_HEADINGS = {"", "unnamed0", "rid", "no", "sno", "slno", "srno", "day", "name", "编号", "序号"}
SERIAL = re.compile(r"(\D*)(\d{1,18})")
FEW_ROWS = 5
"""In a table this short, a column may well never repeat by chance."""


def default_names(count: int) -> list[str]:
    """The names of columns that have no header.

    >>> default_names(3)
    ['a1', 'a2', 'class']
    """
    return [*(f"a{position}" for position in range(1, count)), "class"]


def given_names(reading: Reading) -> list[str]:
    """The names in --names. Those in a list are taken whole."""
    names = reading.get("names", ())
    return items_of(names) if isinstance(names, str) else [str(name) for name in names or ()]


def rename(table: Table, names: Sequence[str]) -> None:
    """Give the columns these names, which must differ."""
    if len(names) != len(table.columns):
        raise InputError(
            f"--names has {plural(len(names), 'name')}, but {table.name} has "
            f"{plural(len(table.columns), 'column')}; name every column, the class included"
        )
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(
                f"{table.name} has {times} columns named {name!r}; rename them, or give --names "
                "(with --no-header if the first row is data)"
            )
    table.columns = [
        column if column.name == name else replace(column, name=name)
        for column, name in zip(table.columns, names, strict=True)
    ]


def drop_blank_columns(table: Table) -> None:
    """Leave out what stray separators make: columns with neither a name nor a value."""
    used = [
        position
        for position, column in enumerate(table.columns)
        if column.name or not table.from_text or not column.gaps.all()
    ]
    if used and not table.named:  # Here a column's position is its name.
        used = list(range(used[0], used[-1] + 1))
    table.columns = [table.columns[position] for position in used]


def header_names(table: Table) -> list[str]:
    """The names in the header, with a made-up one wherever it has none."""
    defaults = default_names(len(table.columns))
    return [name or default for name, default in zip(table.names, defaults, strict=False)]


def position_of(wanted: Any, names: Sequence[str]) -> int | None:
    """The index of a column given by name, or by position from 1 (or from -1, the last)."""
    text = str(wanted)
    if text in names:
        return names.index(text)
    if isinstance(wanted, Integral) or re.fullmatch(r"-?[0-9]{1,9}", text):
        position = int(text) if text.lstrip("-").isdigit() else 0
        return (position - (position > 0)) % len(names) if 0 < abs(position) <= len(names) else None
    return find_names([text], names)[0]


def positions_of(table: Table, option: str, wanted: Any) -> list[int]:
    """The indexes of the columns that an option names."""
    names, positions = table.names, []
    for item in items_of(wanted, whole=names):
        if (position := position_of(item, names)) is None:
            raise InputError(
                f"--{option}: {table.name} has no column {item!r}; give a position from 1 to "
                f"{len(names)} or one of {listing(names)}"
            )
        positions.append(position)
    return positions


def row_labels(table: Table, headings: Sequence[str]) -> list[int]:
    """The columns that only name the rows. `headings` are the names as the source had them."""
    labels = [position for position, name in enumerate(headings) if bare(name) == "id"]
    first = table.columns[0]
    headed_so = table.named and bare(headings[0]) in LABEL_HEADINGS
    if 0 not in labels and (headed_so or serial_prefix(first)) and never_repeats(first):
        labels.insert(0, 0)
    return labels


def never_repeats(column: Column) -> bool:
    different = np.unique(column.cells) if column.words is None else column.words
    return len(different) == len(column.cells) > 1 and not column.gaps.any()


def serial_prefix(column: Column) -> str | None:
    """What stands before the numbers, if the column counts its rows: "D" for D1, D2, D3."""
    rows, prefixes = len(column.cells), {""}
    numbers = column.cells
    if column.words is not None:
        serials = [SERIAL.fullmatch(word) for word in column.words if len(column.words) == rows]
        prefixes = {serial[1] for serial in serials if serial}
        numbers = np.array([int(serial[2]) for serial in serials if serial])
    if not len(numbers) == rows > 2 or len(prefixes) != 1 or np.ptp(numbers) != rows - 1:
        return None
    return prefixes.pop() if (np.diff(np.sort(numbers)) == 1).all() else None

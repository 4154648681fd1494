"""What the columns are called, and which of them an option means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.options import Reading, items_of
from mltrees.data.table import Table
from mltrees.data.words import find_names


def name_columns(table: Table, reading: Reading) -> list[str]:
    """Name every column of a table to learn from, and return the names as the user wrote them."""
    drop_blank_columns(table)
    if len(table.columns) < 2:
        mend = "; if it has more, give --delimiter" if "delimiter" in table.details else ""
        raise InputError(
            f"{table.name} has {plural(len(table.columns), 'column')}, "
            f"but a tree needs an attribute and a class{mend}"
        )
    given = given_names(reading)
    headings = given or table.names
    rename(table, given or header_names(table))
    if not table.named and not given and table.from_text and table.details.get("header") != "types":
        names = table.names if len(table.names) < 5 else ["a1", "a2", "...", "class"]
        is_guess = table.details.get("header") == "none" and "header" not in reading
        table.notes.append(
            f"{table.name} has no header, so its columns are {listing(names)}; give --names"
            + (", or --header if the first row has names" if is_guess else " to name them")
        )
    table.named = table.named or bool(given)
    return headings


def default_names(count: int) -> list[str]:
    """The names of columns that have no header.

    >>> default_names(3)
    ['a1', 'a2', 'class']
    """
    return [*(f"a{position}" for position in range(1, count)), "class"]


def given_names(reading: Reading) -> list[str]:
    """The names in --names. Those in a list are taken whole."""
    names = reading.get("names")
    if names is None or isinstance(names, str):
        return items_of(names)
    return [str(name) for name in names]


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
    """Leave out what stray separators and remarks beside a table make: nameless, empty columns."""
    used = []
    for position, column in enumerate(table.columns):
        gaps = 0 if column.name or not table.from_text else column.gaps.mean()
        if table.named and 0.5 < gaps < 1:
            table.notes.append(f"left out column {position + 1}, which has no name and few values")
        elif gaps < 1:
            used.append(position)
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
    if re.fullmatch(r"-?[0-9]{1,9}", text):
        position = int(text)
        return (position - (position > 0)) % len(names) if 0 < abs(position) <= len(names) else None
    return find_names([text], names)[0]


def positions_of(table: Table, reading: Reading, option: str) -> list[int]:
    """The indexes of the columns that an option names."""
    names, positions = table.names, []
    for item in items_of(reading.get(option), whole=names):
        if (position := position_of(item, names)) is None:
            raise InputError(
                f"--{option}: {table.name} has no column {item!r}; give a position from 1 to "
                f"{len(names)} or one of {listing(names)}"
            )
        positions.append(position)
    return positions

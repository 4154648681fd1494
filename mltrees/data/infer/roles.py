"""What each column is called, and what it is for: the target, an attribute, or neither."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.messages import InputError, listing, plural
from mltrees.data.grid import Column, Grid
from mltrees.data.infer.columns import MANY, scale_of
from mltrees.data.keywords import Reading, items_of
from mltrees.data.numbers import plain_numbers
from mltrees.data.schema import default_names
from mltrees.data.words import bare, position_of

Role: TypeAlias = Literal["target", "attribute", "ignored", "identifier"]

PLAIN_TARGET_HEADINGS = {"class", "label", "target"}
TARGET_HEADINGS = PLAIN_TARGET_HEADINGS | {
    *("classname", "classlabel", "decision", "outcome", "result", "diagnosis", "species"),
    *("survived", "churn", "play", "playgolf", "playtennis", "buyscomputer"),
}
"""What a target is often called. These never choose it."""

IDENTIFIER_HEADING = re.compile(
    r"(unnamed 0|rid|instance|index|编号|序号)?|id( .*)?|.* (id|no|nr|number)|uuid|rowid"
)
COUNTER_HEADING = re.compile(r".*id|(s|sl|sr)?no|n|nr|number|day|row|case|example|sample|obs|name")
"""Headings that could also be a measurement's, so that the column must count its rows as well."""

FEW_ROWS = 5
"""In a table this short, a column may well never repeat by chance."""


def used_columns(grid: Grid, notes: list[str]) -> list[int]:
    """All but what stray delimiters and remarks beside a table make: nameless, empty columns."""
    used = []
    for position, column in enumerate(grid.columns):
        empty = 0 if column.name or not grid.from_text else column.missing.mean()
        if grid.has_header and 0.5 < empty < 1:
            notes.append(f"left out column {position + 1}, which has no name and few values")
        elif empty < 1:
            used.append(position)
    if used and not grid.has_header:  # Here a column's position is its name.
        return list(range(used[0], used[-1] + 1))
    return used


def names_of(grid: Grid, given: Sequence[str] = ()) -> list[str]:
    """The names given, else those in the header, with a made-up one wherever it has none."""
    defaults = default_names(len(grid.columns))
    names = list(given) or [name or made for name, made in zip(grid.names, defaults, strict=False)]
    if len(names) != len(grid.columns):
        raise InputError(
            f"--names has {plural(len(names), 'name')}, but {grid.name} has "
            f"{plural(len(grid.columns), 'column')}; name every column, the target included"
        )
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(
                f"{grid.name} has {times} columns named {name!r}; rename them, or give --names "
                "(with --no-header if the first row is data)"
            )
    return names


def positions_in(grid: Grid, reading: Mapping[str, Any], option: str) -> list[int]:
    """The columns that an option names. A DataFrame's own label wins over a position."""
    if option not in reading:
        return []
    items = items_of(reading.get(option), whole=[*grid.names, *grid.labels])
    if (
        items == ["all"]
        and option in ("keep", "categorical", "ordinal")
        and "all" not in grid.names
    ):
        return list(range(len(grid.columns)))
    positions = []
    for item in items:
        is_label = not isinstance(item, str) and item in grid.labels
        position = grid.labels.index(item) if is_label else position_of(item, grid.names)
        if position is None:
            raise InputError(
                f"--{option}: {grid.name} has no column {item!r}; give a position from 1 to "
                f"{len(grid.names)} or one of {listing(grid.names)}"
            )
        positions.append(position)
    return positions


def count_columns(grid: Grid, reading: Reading) -> list[int]:
    """The one column in --weights, or the several in --counts."""
    weights, counts = (positions_in(grid, reading, option) for option in ("weights", "counts"))
    if len(weights) > 1 or len(counts) == 1 or len(set(counts)) < len(counts):
        raise InputError("--weights names one column, and --counts one for each class")
    return weights or counts


def given_orders(grid: Grid, reading: Reading) -> dict[int, list[str]]:
    """The columns in --ordinal, each with its values if they were given, as in size=S,M,L."""
    given: Any = reading.get("ordinal", ())
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        items: Any = [given] if isinstance(given, str | int) else given
        pairs = [
            item.split("=", 1) if "=" in str(item) and item not in grid.names else (item, None)
            for item in items
        ]
    return {
        position: [
            str(value) for value in (items_of(order) if isinstance(order, str | None) else order)
        ]
        for names, order in pairs
        for position in positions_in(grid, {"ordinal": names}, "ordinal")
        if names != "all" or scale_of(grid.columns[position], grid.from_text) is None
    }


def find_target(grid: Grid, reading: Reading, notes: list[str]) -> int:
    """The column in --target, else the one that the source names, else the last not ignored."""
    names, ignored = grid.names, positions_in(grid, reading, "ignore")
    ignored += count_columns(grid, reading)
    match positions_in(grid, reading, "target"):
        case [position] if position in ignored:
            raise InputError(
                f"{names[position]!r} is the target, so it cannot be ignored or count rows"
            )
        case [position]:
            return position
        case [_, *_]:
            raise InputError(f"--target names one column, not {reading['target']!r}")
    if grid.target in names and names.index(grid.target) not in ignored:
        if grid.from_text:
            notes.append(f"predicting {grid.target!r}, which the file names as its target")
        return names.index(grid.target)

    *others, last = [p for p in range(len(names)) if p not in ignored] or [0]
    column, heading = grid.columns[last], _heading(names[last])
    if PLAIN_TARGET_HEADINGS.intersection(heading.split()):
        others = []
    likely = [names[p] for p in others if bare(names[p]) in TARGET_HEADINGS]
    plain = [name for name in likely if bare(name) in PLAIN_TARGET_HEADINGS]
    doubt = None
    if plain:
        doubt = f"is not the one headed {plain[0]!r}"
    elif 2 * column.missing.sum() > len(grid):
        doubt = "is mostly empty"
    elif not grid.is_declared and is_identifier(column, names[last], grid.from_text):
        doubt = "only identifies the rows"
    if doubt:
        raise InputError(
            f"{grid.name}: the last column, {names[last]!r}, {doubt}; "
            f"say which to predict with --target: {listing(names)}"
        )
    is_likely = bare(heading) in TARGET_HEADINGS
    other = f"another, such as {likely[0]!r}" if likely and not is_likely else "another"
    if not grid.bundled:
        notes.append(f"predicting {names[last]!r}, the last column; --target picks {other}")
    return last


def find_roles(
    grid: Grid,
    headings: Sequence[str] | None,
    target: int | None,
    reading: Reading,
    notes: list[str],
) -> list[Role]:
    """Each column's role. `headings` are the names as they were written, if any were."""
    ignored, kept = (set(positions_in(grid, reading, option)) for option in ("ignore", "keep"))
    if items_of(reading.get("keep")) != ["all"]:
        for position in ignored & kept:
            raise InputError(f"--keep and --ignore both name {grid.names[position]!r}; choose one")
    if items_of(reading.get("categorical")) != ["all"]:
        kept.update(positions_in(grid, reading, "categorical"))
    if items_of(reading.get("ordinal")) != ["all"]:
        kept.update(given_orders(grid, reading))
    ignored.update(count_columns(grid, reading))

    def role(position: int, column: Column) -> Role:
        if position == target:
            return "target"
        if position in ignored or (column.kind == "ignored" and position not in kept):
            return "ignored"
        is_open = position not in kept and not grid.is_declared
        heading = headings[position] if headings else None
        if is_open and is_identifier(column, heading, grid.from_text):
            return "identifier"
        return "attribute"

    roles = [role(position, column) for position, column in enumerate(grid.columns)]
    if "attribute" not in roles and "identifier" in roles:  # There is nothing better to learn from.
        roles[len(roles) - 1 - roles[::-1].index("identifier")] = "attribute"
    if "attribute" not in roles:
        raise InputError(f"{grid.name} has no attribute left to learn from; ignore fewer columns")
    if left_out := [repr(n) for n, r in zip(grid.names, roles, strict=True) if r == "identifier"]:
        notes.append(
            f"left out {listing(left_out)}, whose values seldom or never repeat; "
            "--keep brings a column back"
        )
    first = grid.columns[0]
    if roles[0] == "attribute" and 0 not in kept and grid.from_text and len(grid) > FEW_ROWS:
        notes += [
            f"{first.name!r} never repeats; if it only numbers the rows, leave it out with --ignore"
        ] * _counts_rows(first)
    return roles


def is_identifier(column: Column, heading: str | None, from_text: bool) -> bool:
    """Whether a column tells rows apart and so predicts nothing: names, codes or free text."""
    if column.kind == "declared":
        return False
    words = "?" if heading is None else _heading(heading)
    is_headed_so = IDENTIFIER_HEADING.fullmatch(words) is not None
    may_count = is_headed_so or COUNTER_HEADING.fullmatch(words.replace(" ", "")) is not None
    if column.words is not None:
        rows, different = column.counts.sum(), len(column.words)
        is_mostly_new = 3 * different > rows and 2 * (column.counts == 1).sum() > different
        if not is_mostly_new:
            return False
        if scale_of(column, from_text) is None:
            if different >= MANY or different == rows > FEW_ROWS:
                return True
            return different == len(column.cells) > 1 and (may_count or _is_serial(column))
    return (
        _whole_numbers(column) is not None if is_headed_so else may_count and _counts_rows(column)
    )


def _is_serial(column: Column) -> bool:
    """Whether a column runs like D1, D2, D3, which needs no heading to tell what it is."""
    return len(column.cells) > 2 and not column.text_at(0).isdecimal() and _counts_rows(column)


def _heading(name: str) -> str:
    """A name as words in lower case.

    >>> _heading("PassengerId"), _heading("customerID"), _heading("S.No")
    ('passenger id', 'customer id', 's no')
    """
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _whole_numbers(column: Column) -> Floats | None:
    """The column's numbers in order, if they are whole and none repeats or is missing."""
    numbers = column.cells if column.words is None else plain_numbers(column.words)
    if numbers is None or column.scale != "number" or not 1 < len(numbers) == len(column.cells):
        return None
    numbers = np.sort(numbers)
    is_whole = np.isfinite(numbers).all() and (numbers == numbers.round()).all()
    return numbers if is_whole and (numbers[1:] > numbers[:-1]).all() else None


def _counts_rows(column: Column) -> bool:
    """Whether the column runs like 1, 2, 3 or D1, D2, D3, in any order and with few holes."""
    if column.words is not None and len(column.words) == len(column.cells) > 0:
        prefix = column.words[0].rstrip("0123456789")
        column = column.reworded([word.removeprefix(prefix) for word in column.words])
    numbers = _whole_numbers(column)
    return numbers is not None and bool(numbers[-1] - numbers[0] < 1.5 * len(numbers))

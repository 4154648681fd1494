"""What each column is for: the target, an attribute, or neither."""

import re
from collections.abc import Sequence

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.messages import InputError, listing
from mltrees.data.grid import Column, Grid
from mltrees.data.infer.columns import MANY, SEVERAL, scale_of
from mltrees.data.infer.naming import count_columns, given_orders, positions_in
from mltrees.data.keywords import Reading
from mltrees.data.numbers import plain_numbers
from mltrees.data.words import bare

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


def find_target(grid: Grid, reading: Reading, notes: list[str]) -> int:
    """The column in --target, else the one that the source names, else the last not ignored."""
    names, ignored = grid.names, positions_in(grid, reading, "ignore")
    ignored += count_columns(grid, reading)
    match positions_in(grid, reading, "target"):
        case [position] if position in ignored:
            raise InputError(f"{names[position]!r} is the target, so it cannot be left out")
        case [position]:
            return position
        case [_, *_]:
            raise InputError(f"--target names one column, not {reading['target']!r}")
    if grid.target in names and names.index(grid.target) not in ignored:
        if grid.from_text:
            notes.append(f"predicting {grid.target!r}, which the file names as its target")
        return names.index(grid.target)

    *others, last = [p for p in range(len(names)) if p not in ignored] or [0]
    column = grid.columns[last]
    if PLAIN_TARGET_HEADINGS.intersection(_heading(column.name).split()):
        others = []
    likely = [names[p] for p in others if bare(names[p]) in TARGET_HEADINGS]
    if plain := [name for name in likely if bare(name) in PLAIN_TARGET_HEADINGS]:
        doubt = f"is not the one headed {plain[0]!r}"
    elif 2 * column.missing.sum() > len(grid):
        doubt = "is mostly empty"
    elif _is_identifier(grid, column, column.name):
        doubt = "only identifies the rows"
    else:
        hint = f", such as {likely[0]!r}" if likely else ""
        hint *= bare(column.name) not in TARGET_HEADINGS
        notes.append(f"predicting {column.name!r}, the last column; --target picks another{hint}")
        return last
    raise InputError(
        f"{grid.name}: the last column, {column.name!r}, {doubt}; "
        f"say which to predict with --target: {listing(names)}"
    )


def find_attributes(
    grid: Grid, headings: Sequence[str] | None, taken: list[int], reading: Reading, notes: list[str]
) -> list[int]:
    """The columns to learn from. `headings` are the names as they were written, if any were."""
    ignored = set(positions_in(grid, reading, "ignore"))
    others = sorted(set(range(len(grid.columns))).difference(ignored, taken))
    ordinal = set(given_orders(grid, reading, []))
    kept = ordinal.union(positions_in(grid, reading, "keep", everything=others))
    for position in (kept & ignored) | ordinal.intersection(taken):
        name = grid.names[position]
        raise InputError(f"--keep and --ordinal are for attributes, and {name!r} is not one")
    kept.update(positions_in(grid, reading, "categorical", everything=[]))

    others = [p for p in others if p in kept or grid.columns[p].kind != "ignored"]
    if not others:
        raise InputError(f"{grid.name} has no attribute left to learn from; ignore fewer columns")
    identifiers = [
        p
        for p in others
        if p not in kept and _is_identifier(grid, grid.columns[p], headings[p] if headings else "?")
    ]
    if identifiers == others:  # There is nothing better to learn from.
        identifiers.pop()
    if identifiers:
        notes.append(
            f"left out {listing(repr(grid.names[p]) for p in identifiers)}, whose values seldom "
            "or never repeat; --keep brings a column back"
        )
    attributes, first = sorted(set(others).difference(identifiers)), grid.columns[0]
    is_open = attributes[0] == 0 and 0 not in kept and grid.from_text
    if is_open and len(grid) > SEVERAL and _counts_rows(first):
        notes.append(
            f"{first.name!r} never repeats; if it only numbers the rows, leave it out with --ignore"
        )
    return attributes


def _is_identifier(grid: Grid, column: Column, name: str) -> bool:
    """Whether a column tells rows apart and so predicts nothing: names, codes or free text."""
    if grid.is_declared or column.kind == "declared":
        return False
    heading = name if name == "?" else _heading(name)
    is_headed_so = IDENTIFIER_HEADING.fullmatch(heading) is not None
    may_count = is_headed_so or COUNTER_HEADING.fullmatch(heading.replace(" ", "")) is not None
    if column.words is not None:
        rows, different = np.count_nonzero(~column.missing), len(column.words)
        if 3 * different <= rows or 2 * (column.counts == 1).sum() <= different:
            return False
        if scale_of(column, grid) is None:
            if different >= MANY or different == rows > SEVERAL:
                return True
            # In a table this short, text may never repeat by chance.
            is_serial = different > 2 and not column.words[0].isdecimal() and _counts_rows(column)
            return different == len(grid) > 1 and (may_count or is_serial)
    if is_headed_so:
        return _whole_numbers(column) is not None
    return may_count and _counts_rows(column)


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
    if not (np.isfinite(numbers) & (numbers == numbers.round())).all():
        return None
    numbers = np.sort(numbers)
    return numbers if (numbers[1:] > numbers[:-1]).all() else None


def _counts_rows(column: Column) -> bool:
    """Whether the column runs like 1, 2, 3 or D1, D2, D3, in any order and with few holes."""
    if column.words is not None and len(column.words) == len(column.cells) > 0:
        prefix = column.words[0].rstrip("0123456789")
        column = column.reworded([word.removeprefix(prefix) for word in column.words])
    numbers = _whole_numbers(column)
    return numbers is not None and bool(numbers[-1] - numbers[0] < 1.5 * len(numbers))

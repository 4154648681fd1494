"""Which columns are attributes: not the class, nor those ignored, nor labels of the rows."""

import re
from collections.abc import Sequence

import numpy as np

from mltrees._util.messages import InputError
from mltrees.data.naming import positions_of
from mltrees.data.options import Reading
from mltrees.data.table import Column, Table
from mltrees.data.words import bare

LABEL_HEADINGS = {"", "unnamed0", "rid", "no", "sno", "slno", "srno", "day", "name", "编号", "序号"}
SERIAL = re.compile(r"(\D*+)(\d{1,15})")
FEW_ROWS = 5
"""In a table this short, a column may well never repeat by chance."""


def attribute_positions(
    table: Table, reading: Reading, target: int, headings: Sequence[str]
) -> list[int]:
    """The columns to learn from. `headings` are their names as the user wrote them."""
    names = table.names
    ignored, kept = (
        set(positions_of(table, reading, "ignore")),
        positions_of(table, reading, "keep"),
    )
    for position in ignored.intersection(kept):
        raise InputError(f"--keep and --ignore both name {names[position]!r}; choose one")
    ignored |= {p for p, c in enumerate(table.columns) if c.kind == "ignored" and p not in kept}
    used = [p for p in range(len(names)) if p != target and p not in ignored]
    if not used:
        raise InputError(f"{table.name} has no attribute left to learn from; ignore fewer columns")
    for position in _row_labels(table, headings) if table.from_text else ():
        if position in used and position not in kept and len(used) > 1:
            used.remove(position)
            table.notes.append(
                f"left out {names[position]!r}, which labels the rows; --keep brings it back"
            )
    return used


def note_if_row_label(table: Table, column: Column, is_numeric: bool) -> None:
    """Tell of an attribute that may divide the rows well and yet predict nothing."""
    if is_numeric:
        is_first = table.from_text and column is table.columns[0]
        is_suspect = is_first and _serial_prefix(column) is not None
    else:
        is_suspect = column.kind != "declared" and len(column.words or ()) > 0.9 * len(table)
    if is_suspect and len(table) > FEW_ROWS:
        table.notes.append(
            f"{column.name!r} {'never' if _never_repeats(column) else 'seldom'} repeats; "
            "if it only labels the rows, leave it out with --ignore"
        )


def _row_labels(table: Table, headings: Sequence[str]) -> list[int]:
    labels = [position for position, heading in enumerate(headings) if bare(heading) == "id"]
    first = table.columns[0]
    is_headed_so = table.named and bare(headings[0]) in LABEL_HEADINGS
    if 0 not in labels and (is_headed_so or _serial_prefix(first)) and _never_repeats(first):
        labels.insert(0, 0)
    return labels


def _never_repeats(column: Column) -> bool:
    return len(np.unique(column.cells)) == len(column.cells) > 1 and not column.gaps.any()


def _serial_prefix(column: Column) -> str | None:
    """What stands before the numbers, if the column counts its rows: "D" for D1, D2, D3."""
    rows, numbers, prefixes = len(column.cells), column.cells, {""}
    if column.words is not None:
        words = column.words if len(column.words) == rows else ()
        serials = [serial for serial in map(SERIAL.fullmatch, words) if serial]
        prefixes = {serial[1] for serial in serials}
        numbers = np.array([int(serial[2]) for serial in serials])
    if not len(numbers) == rows > 2 or len(prefixes) != 1 or not np.isfinite(numbers).all():
        return None
    # Rows that were left out leave a few holes in the count.
    counts = np.ptp(numbers) < 1.5 * rows and np.diff(np.sort(numbers)).min() == 1
    return prefixes.pop() if counts else None

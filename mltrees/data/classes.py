"""The class column: which it is, and whether a tree can learn it."""

from collections.abc import Sequence

import numpy as np

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.kinds import MANY, SEVERAL, without_number_gaps
from mltrees.data.limits import MAX_CLASSES
from mltrees.data.naming import positions_of
from mltrees.data.numbers import number_in
from mltrees.data.options import Reading
from mltrees.data.table import Column, Table
from mltrees.data.words import bare

CLASS_HEADINGS = {
    *("class", "classname", "classlabel", "label", "target", "decision", "outcome", "result"),
    *("diagnosis", "species", "survived", "play", "playgolf", "playtennis", "buyscomputer"),
}
"""What a class column is often called. These never choose it; they only prompt a note."""


def target_position(table: Table, reading: Reading) -> int:
    """The column in --target, else the one that the source names, else the last not ignored."""
    names, ignored = table.names, positions_of(table, reading, "ignore")
    match positions_of(table, reading, "target"):
        case [position] if position in ignored:
            raise InputError(f"{names[position]!r} is the class, so --ignore cannot take it")
        case [position]:
            return position
        case [_, *_]:
            raise InputError(f"--target names one column, not {reading['target']!r}")
    if table.target in names and names.index(table.target) not in ignored:
        return names.index(table.target)
    last = max(set(range(len(names))).difference(ignored), default=0)
    likely = [p for p, name in enumerate(names) if bare(name) in CLASS_HEADINGS]
    if (likely := [p for p in likely if p not in ignored]) and last not in likely:
        table.notes.append(
            f"the class is the last column, {names[last]!r}; "
            f"for {names[likely[0]]!r}, give --target {likely[0] + 1}"
        )
    return last


def drop_unlabelled(table: Table, target: int) -> None:
    """Leave out the rows that have no class, with a note."""
    column = table.columns[target]
    if table.from_text and column.kind != "declared":
        column = table.columns[target] = without_number_gaps(column)
    rows = np.flatnonzero(column.gaps)
    if len(rows) == len(table):
        raise InputError(
            f"{table.name}: no row has a class in {column.name!r}; "
            "if the class is in another column, name it with --target"
        )
    if len(rows):
        places = listing(map(table.place, rows[:3].tolist())) + (", ..." if len(rows) > 3 else "")
        table.notes.append(f"left out {plural(len(rows), 'row')} with no class ({places})")
        table.keep_rows(~column.gaps)


def check_classes(table: Table, labels: Column, may_be_numbers: bool) -> None:
    """Refuse a class column that holds measurements, or too many classes."""
    classes, rows = labels.words or (), len(table)
    if labels.kind != "declared" and not may_be_numbers and _are_measurements(classes, rows):
        raise InputError(
            f"{table.name}: the class column {labels.name!r} looks continuous "
            f"({len(classes):,} different numbers in {rows:,} rows), and these trees predict "
            "classes, not numbers; pick another with --target, group its values, "
            "or name it in --categorical"
        )
    if len(classes) == 1 < rows and table.from_text:
        table.notes.append(
            f"every row has the class {classes[0]!r}; if {labels.name!r} is not the class column, "
            "give --target"
        )
    if len(classes) > MAX_CLASSES:
        raise InputError(
            f"{table.name}: the class column {labels.name!r} has {len(classes):,} different "
            f"values and the limit is {MAX_CLASSES:,}; pick another with --target"
        )


def _are_measurements(classes: Sequence[str], rows: int) -> bool:
    """Numbers that name classes are few, or they repeat and are numbered with few skips."""
    numbers = np.array([number_in(word) for word in classes[:MAX_CLASSES]], float)
    count = len(classes)
    if np.isnan(numbers).any() or count < SEVERAL:
        return False
    if (numbers != numbers.round()).any():
        return count > MANY or count > rows / 2
    is_scattered = count > max(3 * MANY, rows / 20) and numbers.max() > numbers.min() + 2 * count
    return count > MAX_CLASSES or count > max(MANY, rows / 2) or bool(is_scattered)

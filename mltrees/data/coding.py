"""From a table to the Dataset that a tree is grown on."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from mltrees.arrays import Floats
from mltrees.data import roles
from mltrees.data.dataset import Dataset, Origin
from mltrees.data.kinds import MANY, Converter, without_number_gaps
from mltrees.data.limits import MOST_CLASSES
from mltrees.data.numbers import number_in
from mltrees.data.options import Reading, items_of
from mltrees.data.schema import Attribute, Schema
from mltrees.data.table import Column, Table
from mltrees.messages import InputError, listing, plural

MOST_SPELLINGS = 1000
"""A column with more different numbers than this will not be wanted as categories."""


def to_dataset(table: Table, reading: Reading) -> Dataset:
    """Name the columns, find the class, and code each attribute as numbers or categories."""
    headings = _name_columns(table, reading)
    target = _target(table, reading)
    used = _attribute_positions(table, reading, target, headings)
    everything = items_of(reading.get("categorical")) == ["all"]
    named = (
        [] if everything else roles.positions_of(table, "categorical", reading.get("categorical"))
    )
    drop_unlabelled(table, target)

    converter = Converter(table, reading)
    labels = converter.categories(table.columns[target], is_class=True)
    _check_classes(table, labels, table.columns[target], vouched_for=target in named)
    cells, attributes, spellings = np.empty((len(used), len(table))), [], {}
    categorical = set(used if everything else named)
    for row, position in zip(cells, used, strict=True):
        column = table.columns[position]
        is_numeric = position not in categorical and converter.is_numeric(column)
        if not is_numeric and not (table.bundled and converter.is_numeric(column)):
            column = converter.categories(column)
            row[:] = column.look_up(np.arange(len(column.words or ())), np.nan)
            attributes.append(Attribute(column.name, tuple(column.words or ())))
        else:
            row[:], numbers = converter.numbers(column, ", or name the column in --categorical")
            attributes.append(Attribute(column.name))
            if column.words and len(column.words) <= MOST_SPELLINGS:
                spellings[column.name] = numbers, column.words
        if position not in categorical:
            _note_if_row_label(table, column, position, is_numeric, reading)

    schema = Schema(tuple(attributes), labels.name, tuple(labels.words or ()), tuple(table.names))
    origin = replace(origin_of(table, reading), spellings=spellings)
    data = Dataset(schema, cells, labels.cells.astype(np.intp), table.weights, origin)
    return numbers_as_categories(data, {table.columns[position].name for position in categorical})


def numbers_as_categories(data: Dataset, names: Collection[str]) -> Dataset:
    """The table with each number in these columns as a category."""
    attributes = list(data.schema.attributes)
    changed = [index for index, a in enumerate(attributes) if a.is_numeric and a.name in names]
    if not changed:
        return data
    cells: Floats = data.cells.copy()
    for index in changed:
        name = attributes[index].name
        column = Column(name, cells[index]).worded(ascending=data.origin.bundled)
        numbers, words = data.origin.spellings.get(name, (np.empty(0), ()))
        spelling = dict(zip(numbers[::-1].tolist(), words[::-1], strict=True))
        values = tuple(spelling.get(float(word), word) for word in column.words or ())
        cells[index] = column.look_up(np.arange(len(values)), np.nan)
        attributes[index] = Attribute(name, values)
    return replace(data, schema=replace(data.schema, attributes=tuple(attributes)), cells=cells)


def origin_of(table: Table, reading: Reading) -> Origin:
    files, notes = tuple(table.files), tuple(table.notes)
    return Origin(table.name, table.bundled, files, notes, table.details, table.parts, reading)


def drop_unlabelled(table: Table, target: int) -> None:
    """Leave out the rows that have no class, with a note."""
    column = table.columns[target]
    if table.from_text and column.kind != "declared":
        column = table.columns[target] = without_number_gaps(column)
    gaps = column.gaps
    if gaps.all():
        raise InputError(
            f"{table.name}: no row has a class in {column.name!r}; "
            "if the class is in another column, name it with --target"
        )
    if gaps.any():
        rows = np.flatnonzero(gaps)
        places = listing(map(table.place, rows[:3].tolist())) + (", ..." if len(rows) > 3 else "")
        table.notes.append(f"left out {plural(len(rows), 'row')} with no class ({places})")
        table.keep_rows(~gaps)


def _name_columns(table: Table, reading: Reading) -> list[str]:
    """Name every column, and return the names as the user wrote them."""
    roles.drop_blank_columns(table)
    if len(table.columns) < 2:
        mend = "; if it has more, give --delimiter" if "delimiter" in table.details else ""
        raise InputError(
            f"{table.name} has {plural(len(table.columns), 'column')}, "
            f"but a tree needs an attribute and a class{mend}"
        )
    given = roles.given_names(reading)
    headings = given or table.names
    roles.rename(table, given or roles.header_names(table))
    if not table.named and not given and table.from_text:
        names = table.names if len(table.names) < 5 else ["a1", "a2", "...", "class"]
        table.notes.append(
            f"{table.name} has no row of names, so its columns are {listing(names)}; "
            "--names gives others" + ("" if "header" in reading else ", --header takes row 1")
        )
    table.named = table.named or bool(given)
    return headings


def _target(table: Table, reading: Reading) -> int:
    positions = roles.positions_of(table, "target", reading.get("target", table.target))
    if len(positions) > 1:
        raise InputError(f"--target names one column, not {len(positions)}")
    ignored = roles.positions_of(table, "ignore", reading.get("ignore"))
    if set(positions) & set(ignored):
        raise InputError(f"{table.names[positions[0]]!r} is the class, so --ignore cannot take it")
    return max(positions or set(range(len(table.columns))) - set(ignored), default=0)


def _attribute_positions(
    table: Table, reading: Reading, target: int, headings: list[str]
) -> list[int]:
    ignored = set(roles.positions_of(table, "ignore", reading.get("ignore")))
    kept = roles.positions_of(table, "keep", reading.get("keep"))
    for position in ignored.intersection(kept):
        raise InputError(f"--keep and --ignore both name {table.names[position]!r}; choose one")
    used = [p for p in range(len(table.columns)) if p != target and p not in ignored]
    if not used:
        raise InputError(f"--ignore leaves {table.name} with no attribute; name fewer columns")
    for position in roles.row_labels(table, headings) if table.from_text else ():
        if position in used and position not in kept and len(used) > 1:
            used.remove(position)
            name = table.names[position]
            table.notes.append(f"left out {name!r}, which labels the rows; --keep brings it back")
    return used


def _note_if_row_label(
    table: Table, column: Column, position: int, is_numeric: bool, reading: Reading
) -> None:
    if len(table) <= roles.FEW_ROWS or (is_numeric and (position > 0 or not table.from_text)):
        return
    suspect = roles.serial_prefix(column) is not None if is_numeric else roles.never_repeats(column)
    if suspect and position not in roles.positions_of(table, "keep", reading.get("keep")):
        table.notes.append(
            f"{column.name!r} never repeats; if it only labels the rows, leave it out with --ignore"
        )


def _check_classes(table: Table, labels: Column, source: Column, vouched_for: bool) -> None:
    """Refuse a class column that holds measurements, or too many classes."""
    classes, rows = labels.words or (), len(table)
    numbers = [number_in(word) for word in classes[: MOST_CLASSES + 1]]
    if None not in numbers and source.kind != "declared" and not vouched_for:
        crowded = len(classes) > rows / 2
        if any(number % 1 for number in numbers if number):
            continuous = len(classes) > MANY or (crowded and len(classes) > 4)
        else:
            continuous = len(classes) > MOST_CLASSES or (crowded and len(classes) > MANY)
        if continuous:
            raise InputError(
                f"{table.name}: the class column {labels.name!r} looks continuous "
                f"({len(classes):,} different numbers in {rows:,} rows), and these trees predict "
                "classes, not numbers; pick another with --target, group its values, "
                "or name it in --categorical"
            )
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{table.name}: the class column {labels.name!r} has {len(classes):,} different "
            f"values and the limit is {MOST_CLASSES:,}; pick another with --target"
        )

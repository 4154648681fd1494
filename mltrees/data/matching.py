"""From a table to rows that a tree can read: its columns and values matched to the tree's."""

from dataclasses import replace

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees._util.messages import InputError, listing, plural
from mltrees.data import naming
from mltrees.data.classes import drop_unlabelled
from mltrees.data.coding import origin_of
from mltrees.data.dataset import NO_CLASS, UNSEEN, Dataset
from mltrees.data.kinds import Converter, without_number_gaps
from mltrees.data.limits import MAX_CLASSES
from mltrees.data.numbers import NO_NUMBER, is_number_or_gap
from mltrees.data.options import Reading
from mltrees.data.schema import Attribute, Schema
from mltrees.data.table import Column, Table
from mltrees.data.words import find_names, find_values

HIDDEN_LABEL = "-1"
"""What some courses put in every row of a test file, in place of its class."""


def to_rows(table: Table, schema: Schema, labelled: bool, reading: Reading) -> Dataset:
    """The table's rows, coded by the schema."""
    _name_columns(table, schema, reading)
    positions = _attribute_positions(table, schema)
    target = _target(table, schema, positions, labelled, reading)
    if labelled and target is not None:
        drop_unlabelled(table, target)

    converter, cells = Converter(table, reading), np.empty((len(positions), len(table)))
    unseen: dict[str, int] = {}
    for row, attribute, position in zip(cells, schema.attributes, positions, strict=True):
        if attribute.is_numeric:
            row[:] = converter.numbers(table.columns[position])[0]
        else:
            row[:] = _codes(table.columns[position].worded(), attribute, unseen)
    if unseen:
        table.notes.append(
            f"{table.name} has {plural(sum(unseen.values()), 'unseen value')}, "
            f"which the tree has no branch for: {listing(unseen, 5)}"
        )
    labels, classes = np.full(len(table), NO_CLASS), schema.classes
    if target is not None:
        labels, classes = _labels(table, table.columns[target], schema, labelled)
    if classes != schema.classes:
        schema = replace(schema, classes=classes, class_type="text")
    return Dataset(schema, cells, labels, table.weights, origin_of(table, reading))


def _name_columns(table: Table, schema: Schema, reading: Reading) -> None:
    given = naming.given_names(reading)
    names = None if given or table.named else _names_by_position(table, schema)
    if names is None:
        naming.drop_blank_columns(table)
    if len(given) == len(table.columns) + 1:  # The training file's names, and no class here.
        given.pop(given.index(schema.target) if schema.target in given else -1)
    had_no_names = list(schema.layout) == naming.default_names(len(schema.layout))
    if names is None and not given and (had_no_names or not table.named):
        lacking = not table.named or None in find_names(schema.names, table.names)
        names = _names_by_position(table, schema) if lacking else None
        if names and table.named:
            table.notes.append(f"matched the columns of {table.name} to the tree's by position")
    if names is None and not given and not table.named and schema.layout:
        raise InputError(
            f"{table.name} has no header and {plural(len(table.columns), 'column')}, but the tree "
            f"was grown on {len(schema.layout)}: {listing(schema.layout)}; "
            "add a header, or give --names"
        )
    names = given or names or naming.header_names(table)
    if not table.named and not given and not schema.layout and f"a{len(names)}" in schema.names:
        names[-1] = f"a{len(names)}"
    naming.rename(table, names)


def _names_by_position(table: Table, schema: Schema) -> list[str] | None:
    """The training table's names, less the class or the unused columns if those are missing."""
    attributes = {attribute.name: attribute for attribute in schema.attributes}
    known = attributes | {schema.target: Attribute(schema.target, schema.classes)}
    choices = [
        list(schema.layout),
        [name for name in schema.layout if name != schema.target],
        [name for name in schema.layout if name in known],
        [name for name in schema.layout if name in attributes],
    ]

    def misfits(names: list[str]) -> int:
        pairs = zip(table.columns, names, strict=True)
        return sum(not _suits(column, known[name]) for column, name in pairs if name in known)

    choices = [names for names in choices if names and len(names) == len(table.columns)]
    if len({tuple(names) for names in choices}) > 1:
        choices.sort(key=lambda names: (misfits(names), schema.target not in names))
    return choices[0] if choices else None


def _suits(column: Column, attribute: Attribute) -> bool:
    if attribute.values is None:
        return all(map(is_number_or_gap, column.words or ()))
    found = find_values(column.worded().words or (), attribute.values)
    return 2 * found.count(None) <= len(found)


def _attribute_positions(table: Table, schema: Schema) -> list[int]:
    found = find_names(schema.names, table.names)
    missing = [name for name, position in zip(schema.names, found, strict=True) if position is None]
    if missing:
        raise InputError(
            f"{table.name} lacks the tree's {'column' if len(missing) == 1 else 'columns'} "
            f"{listing(map(repr, missing))}; it has {listing(table.names)}. "
            "Mend the header, or give --names (with --no-header if the first row is data)"
        )
    return [position for position in found if position is not None]


def _target(
    table: Table, schema: Schema, taken: list[int], labelled: bool, reading: Reading
) -> int | None:
    """The class column, if there is one."""
    choices: list[int | None] = []
    if "target" in reading and labelled and not schema.layout:
        choices += naming.positions_of(table, reading, "target")
    elif "target" in reading:
        choices.append(naming.position_of(reading["target"], table.names))
    if schema.layout:
        choices.insert(0, find_names([schema.target], table.names)[0])
    elif labelled and not choices:
        choices.append(naming.position_of(table.target or -1, table.names))
    target = next((choice for choice in choices if choice not in (None, *taken)), None)
    if target is None and labelled:
        raise InputError(
            f"{table.name} has no class column {schema.target!r}, and the true classes are needed "
            f"here; name it with --target. The columns are {listing(table.names)}"
        )
    return target


def _codes(column: Column, attribute: Attribute, unseen: dict[str, int]) -> Floats:
    """Each row's position among the attribute's values. Adds the others to `unseen`."""
    words, values = column.words or (), attribute.values or ()
    codes = np.array([UNSEEN if c is None else c for c in find_values(words, values)], float)
    if (codes == UNSEEN).any():
        among_numbers = all(map(is_number_or_gap, values))
        counts = np.bincount(column.cells[~column.gaps], minlength=len(words))
        for code in np.flatnonzero((codes == UNSEEN) & (counts > 0)).tolist():
            if among_numbers and words[code].lower() in NO_NUMBER:
                codes[code] = np.nan
            else:
                unseen[f"{attribute.name}={words[code]}"] = int(counts[code])
    return column.look_up(codes, np.nan)


def _labels(
    table: Table, column: Column, schema: Schema, labelled: bool
) -> tuple[Ints, tuple[str, ...]]:
    """Each row's class, and the schema's classes followed by any new ones."""
    column = replace(column.worded(), kind="open").in_order_of_appearance()
    if table.from_text:
        column = without_number_gaps(column)
    words = column.words or ()
    found = find_values(words, schema.classes)
    if found == [None] and find_values(words, [HIDDEN_LABEL]) == [0]:
        if labelled:
            raise InputError(f"{table.name} hides its classes: each is -1; use a labelled file")
        return np.full(len(table), NO_CLASS), schema.classes
    known = [w if c is None else schema.classes[c] for w, c in zip(words, found, strict=True)]
    column = column.reworded(known, order=schema.classes)
    new = (column.words or ())[len(schema.classes) :]
    if labelled and len(new) > MAX_CLASSES:
        raise InputError(
            f"{table.name}: {column.name!r} has over {MAX_CLASSES:,} values that are not the "
            "tree's classes; name the class column with --target"
        )
    if labelled and new:
        table.notes.append(f"{table.name} has classes that the tree lacks: {listing(new, 5)}")
    return column.cells.astype(np.intp), tuple(column.words or ())

"""From a table to the Dataset that a tree is grown on."""

from dataclasses import replace

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.data.attributes import attribute_positions, note_if_row_label
from mltrees.data.classes import check_classes, drop_unlabelled, target_position
from mltrees.data.dataset import Dataset, Origin
from mltrees.data.kinds import Converter
from mltrees.data.naming import name_columns, positions_of
from mltrees.data.options import Reading, items_of
from mltrees.data.schema import Attribute, Schema
from mltrees.data.table import Column, Table

MAX_SPELLINGS = 1000
"""A column with more different numbers than this will not be wanted as categories."""


def to_dataset(table: Table, reading: Reading) -> Dataset:
    """Name the columns, find the class, and code each attribute as numbers or categories."""
    headings = name_columns(table, reading)
    target = target_position(table, reading)
    drop_unlabelled(table, target)
    used = attribute_positions(table, reading, target, headings)
    categorical = used
    if items_of(reading.get("categorical")) != ["all"]:
        categorical = positions_of(table, reading, "categorical")

    converter = Converter(table, reading)
    labels = converter.categories(table.columns[target], is_class=True)
    check_classes(table, labels, may_be_numbers=target in categorical)

    cells, attributes, spellings = np.empty((len(used), len(table))), [], {}
    kept, forced = positions_of(table, reading, "keep"), set(categorical)
    for row, position in zip(cells, used, strict=True):
        column = table.columns[position]
        is_numeric = position not in forced and converter.is_numeric(column)
        if is_numeric:
            row[:], numbers = converter.numbers(column, ", or name the column in --categorical")
            if column.words and len(column.words) <= MAX_SPELLINGS:
                spellings[column.name] = numbers, column.words
        else:
            column = converter.categories(column)
            row[:] = _codes(column)
        attributes.append(Attribute(column.name, None if is_numeric else tuple(column.words or ())))
        if position not in kept:
            note_if_row_label(table, column, is_numeric)

    classes, layout = tuple(labels.words or ()), tuple(table.names)
    schema = Schema(tuple(attributes), labels.name, classes, layout, labels.value_type)
    origin = replace(origin_of(table, reading), spellings=spellings)
    return Dataset(schema, cells, labels.cells.astype(np.intp), table.weights, origin)


def numbers_as_categories(data: Dataset) -> Dataset:
    """The table with each number as a category, spelled as its file spelled it."""
    attributes = list(data.schema.attributes)
    numeric = [index for index, attribute in enumerate(attributes) if attribute.is_numeric]
    if not numeric:
        return data
    cells = data.cells.astype(float)
    for index in numeric:
        name = attributes[index].name
        column = Column(name, cells[index]).worded(ascending=data.origin.bundled)
        numbers, words = data.origin.spellings.get(name, (np.empty(0), ()))
        spelling = dict(zip(numbers[::-1].tolist(), words[::-1], strict=True))
        values = tuple(spelling.get(float(word), word) for word in column.words or ())
        cells[index], attributes[index] = _codes(column), Attribute(name, values)
    return replace(data, schema=replace(data.schema, attributes=tuple(attributes)), cells=cells)


def origin_of(table: Table, reading: Reading) -> Origin:
    files, notes = tuple(table.files), tuple(table.notes)
    return Origin(table.name, table.bundled, files, notes, table.details, table.parts, reading)


def _codes(column: Column) -> Floats:
    return column.look_up(np.arange(len(column.words or ())), np.nan)

"""Loading a table: to grow a tree on, or as rows for a tree that exists."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, Literal, TypeAlias, Unpack

from numpy.typing import NDArray

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, note
from mltrees.data.bundled import SETS
from mltrees.data.bundled.sets import read_bundled
from mltrees.data.coding import apply_plan
from mltrees.data.dataset import Dataset
from mltrees.data.grid import Column, Grid, Sheet
from mltrees.data.infer.heading import find_heading
from mltrees.data.infer.matching import plan_rows
from mltrees.data.infer.rows import rows_to_skip
from mltrees.data.infer.training import plan_training
from mltrees.data.keywords import (
    FOR_TRAINING,
    Columns,
    Reading,
    checked,
    for_other_files,
    refuse,
)
from mltrees.data.readers.sources import check_options, read_source
from mltrees.data.schema import Attribute, Schema

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = (
    "PathLike | IO[Any] | Dataset | pd.DataFrame | NDArray[Any] | Sequence[Any] | Mapping[str, Any]"
)
"""A bundled set's name, a path, "-" for standard input, an open file, or a table in memory."""


def load(source: Source, **reading: Unpack[Reading]) -> Dataset:
    """Read a table to grow a tree on: a bundled set, a file or a DataFrame.

    The target is the last column unless `target` names another. Rows that lack it are left out.
    Every such decision is told in a note, and kept in the result's `origin.notes`.

    >>> load("golf")
    <Dataset golf: 14 rows, 4 attributes, 2 classes>
    >>> load("adult:test", ignore="fnlwgt", target="race")
    <Dataset adult:test: 16,281 rows, 13 attributes, 5 classes>
    """
    given = checked(reading)
    task = "regression" if is_for_regression(source) else "classification"
    if isinstance(source, Dataset) and given in ({}, {"task": task}):
        return source
    grid, notes = _read_grid(source, given, given)
    if "target" not in given and is_for_regression(source):
        given.setdefault("task", "regression")
    return _announced(apply_plan(plan_training(grid, given, notes), given, notes))


def load_rows(
    source: Source,
    schema: Schema,
    *,
    labelled: bool = False,
    carry: Columns = (),
    inherited: Mapping[str, Any] | None = None,
    **reading: Unpack[Reading],
) -> Dataset:
    """Read rows for a tree with this schema, matching columns by name, else by position.

    Cells are read by the rules of the training table. Unless the rows must be `labelled`, each
    row of the source gives one. A value that the schema lacks is UNSEEN, and a class that it
    lacks joins the result's classes. A row with no label gets NO_CLASS or, if `labelled`, goes.
    The columns in `carry` are kept as text, in `origin.carried`. `inherited` are options that were
    given for the training table, and are passed over where these rows have no use for them.

    >>> row = {"windy": True, "humidity": "high", "temperature": None, "outlook": "Rainy"}
    >>> load_rows([row], load("golf").schema).cells[:, 0].tolist()
    [2.0, nan, 1.0, 0.0]
    """
    own = checked(reading)
    refuse(own, FOR_TRAINING, "a tree that is already grown")
    refuse(own, () if labelled else ("weights", "counts"), "rows to predict")
    given = checked(inherited or {}) | own
    is_coded = isinstance(source, Dataset) and source.schema == schema and not given
    if isinstance(source, Dataset) and is_coded and not (labelled and source.lacks_labels):
        return source
    if carry:
        given["categorical"] = "all"  # So that numbers keep their spelling.
    grid, notes = _read_grid(source, given, own, schema, every_row=not labelled)
    plan = plan_rows(grid, schema, labelled, given, carry, notes)
    return _announced(apply_plan(plan, given, notes, may_share=not labelled))


def load_part(data: Dataset, part: Literal["test", "valid"]) -> Dataset | None:
    """The test or validation rows that come with a table, if any, coded by its schema.

    >>> len(load_part(load("letter"), "test")), load_part(load("golf"), "test")
    (4000, None)
    """
    if part not in data.origin.parts:
        return None
    reading = for_other_files(data.origin.reading)
    return load_rows(data.origin.parts[part], data.schema, labelled=True, inherited=reading)


def is_for_regression(source: Source) -> bool:
    """Whether a Dataset or a bundled set is known to have a number as its target."""
    if isinstance(source, Dataset):
        return source.schema.is_regression
    return isinstance(source, str) and source in SETS and not SETS[source].classes


def as_categorical(data: Dataset) -> Dataset:
    """The table with every number as a category, as ID3 takes it.

    A bundled set's numbers are in ascending order, and others in order of first appearance.

    >>> as_categorical(load("weather")).schema.attributes[1].values[:3]
    ('64', '65', '68')
    """
    attributes, cells = list(data.schema.attributes), data.cells.astype(float)
    for index, attribute in enumerate(attributes):
        if attribute.is_numeric:
            column = Column(attribute.name, cells[index], scale=attribute.scale).worded
            column = column if data.origin.bundled else column.in_order_of_appearance()
            attributes[index] = Attribute(attribute.name, tuple(column.words or ()))
            cells[index] = column.look_up(range(len(column.words or ())), float("nan"))
    return replace(data, schema=replace(data.schema, attributes=tuple(attributes)), cells=cells)


def _read_grid(
    source: Source,
    reading: Reading,
    own: Reading,
    schema: Schema | None = None,
    every_row: bool = False,
) -> tuple[Grid, list[str]]:
    """A source's rows of data, and the notes so far. Its `own` options must suit its format."""
    is_bundled = isinstance(source, str) and source.partition(":")[0] in SETS
    grid = read_bundled(str(source)) if is_bundled else read_source(source, reading, schema)
    check_options(grid, own)
    notes = list(grid.notes)
    if isinstance(grid, Sheet):
        grid = grid.grid(find_heading(grid, reading, schema, every_row, notes))
        grid = grid.without_rows(rows_to_skip(grid, every_row, notes))
    if not len(grid) and (schema is None or grid.from_text):
        raise InputError(f"{grid.name} has no rows of data")
    return grid, notes


def _announced(data: Dataset) -> Dataset:
    for text in data.origin.notes:
        note(text)
    return data

"""Loading a table: to grow a tree on, or as rows for a tree that exists."""

from collections.abc import Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any, Literal, TypeAlias, Unpack

from numpy.typing import NDArray

from mltrees._util.files import PathLike
from mltrees._util.messages import note
from mltrees.data.coding import numbers_as_categories, to_dataset
from mltrees.data.dataset import Dataset
from mltrees.data.matching import to_rows
from mltrees.data.options import Reading, checked
from mltrees.data.schema import Schema
from mltrees.data.sources import read_table

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = (
    "PathLike | IO[Any] | Dataset | pd.DataFrame | NDArray[Any] | Sequence[Any] | Mapping[str, Any]"
)
"""A bundled set's name, a path, "-" for standard input, an open file, or a table in memory."""


def load(source: Source, **reading: Unpack[Reading]) -> Dataset:
    """Read a table to grow a tree on: a bundled set, a file or a DataFrame.

    The class is the last column unless `target` names another. Rows with no class are left out.
    Every such decision is told in a note, and kept in the result's `origin.notes`.

    >>> load("golf")
    <Dataset golf: 14 rows, 4 attributes, 2 classes>
    >>> load("adult:test", ignore="fnlwgt", target="race")
    <Dataset adult:test: 16,281 rows, 13 attributes, 5 classes>
    """
    given = checked(reading)
    if isinstance(source, Dataset) and not given:
        return source
    return _announced(to_dataset(read_table(source, given), given))


def load_rows(
    source: Source, schema: Schema, *, labelled: bool = False, **reading: Unpack[Reading]
) -> Dataset:
    """Read rows for a tree with this schema, matching columns by name, else by position.

    A value that the schema lacks is UNSEEN, and a class that it lacks joins the result's classes.
    A row with no class gets NO_CLASS or, if the rows must be `labelled`, is left out.

    >>> row = {"windy": True, "humidity": "high", "temperature": None, "outlook": "Rainy"}
    >>> load_rows([row], load("golf").schema).cells[:, 0].tolist()
    [2.0, nan, 1.0, 0.0]
    """
    given = checked(reading)
    is_coded = isinstance(source, Dataset) and source.schema == schema and not given
    if isinstance(source, Dataset) and is_coded and not (labelled and (source.labels < 0).any()):
        return source
    return _announced(to_rows(read_table(source, given, schema), schema, labelled, given))


def load_part(data: Dataset, part: Literal["test", "valid"]) -> Dataset | None:
    """The test or validation rows that come with a table, if any, coded by its schema.

    >>> len(load_part(load("letter"), "test")), load_part(load("golf"), "test")
    (4000, None)
    """
    if part not in data.origin.parts:
        return None
    return load_rows(data.origin.parts[part], data.schema, labelled=True, **data.origin.reading)


def as_categorical(data: Dataset) -> Dataset:
    """The table with every number as a category, as ID3 takes it.

    A bundled set's numbers are in ascending order, and others in order of first appearance.

    >>> as_categorical(load("weather")).schema.attributes[1].values[:3]
    ('64', '65', '68')
    """
    return numbers_as_categories(data)


def _announced(data: Dataset) -> Dataset:
    for text in data.origin.notes:
        note(text)
    return data

"""To and from pandas. A DataFrame's columns and values are taken as they are."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mltrees._util.messages import InputError
from mltrees._util.text import spell_number
from mltrees.data.dataset import Dataset
from mltrees.data.schema import CLASS_TYPES
from mltrees.data.table import GAP_CODE, Column, Table

NUMBER_TYPES = ("integer", "floating", "mixed-integer-float", "decimal")
"""What pandas infers for a column of objects that are all numbers."""


def to_frame(data: Dataset) -> pd.DataFrame:
    """The table as a DataFrame, with its class last. Categories keep their order."""
    columns: dict[str, Any] = {}
    for attribute, cells in zip(data.schema.attributes, data.cells, strict=True):
        if attribute.values is None:
            columns[attribute.name] = cells
        else:
            codes = np.nan_to_num(cells, nan=GAP_CODE).astype(np.intp)
            columns[attribute.name] = pd.Categorical.from_codes(codes, pd.Index(attribute.values))
    classes = pd.Index(data.schema.class_values)
    columns[data.schema.target] = pd.Categorical.from_codes(data.labels, classes)
    return pd.DataFrame(columns)


def read_frame(source: Any) -> Table:
    """The table in a DataFrame, a 2-D array, a list of rows or of dicts, or one row's dict."""
    frame = source if isinstance(source, pd.DataFrame) else _frame_of(source)
    name = "the DataFrame" if frame is source else "the table"
    named = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    columns = [
        replace(column_of(str(label) if named else "", series), value_type=_value_type(series))
        for label, series in frame.items()
    ]
    details = {"format": "DataFrame"}
    return Table(name, columns, named=named, from_text=False, details=details)


def column_of(name: str, series: "pd.Series[Any]") -> Column:
    """A column of numbers, not copied where that can be helped, or of categories."""
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _categories(
            Column(name, series.cat.codes.to_numpy(), (), "declared"), dtype.categories
        )
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
        return Column(name, series.to_numpy())
    if dtype.kind in "iuf":
        return Column(name, series.to_numpy(float, na_value=np.nan))
    # Factorizing the array behind a column of Python strings takes half the time of the column.
    is_python_text = getattr(dtype, "storage", None) == "python"
    try:
        codes, values = pd.factorize(np.asarray(series.array) if is_python_text else series)
    except TypeError as error:
        raise InputError(f"{name!r} holds lists or the like; a cell takes one value") from error
    column = Column(name, codes, (), "categorical")
    if pd.api.types.infer_dtype(values) in NUMBER_TYPES:
        return Column(name, column.look_up(np.asarray(values, float), np.nan))
    return _categories(column, values)


def _value_type(series: "pd.Series[Any]") -> str:
    values = series.dtype.categories if isinstance(series.dtype, pd.CategoricalDtype) else series
    inferred = pd.api.types.infer_dtype(values)
    return inferred if inferred in CLASS_TYPES else "text"


def _categories(column: Column, values: Any) -> Column:
    words = [spell_number(v) if isinstance(v, float) else str(v) for v in values.tolist()]
    return Column(column.name, column.cells, words, column.kind).reworded(words)


def _frame_of(source: Any) -> pd.DataFrame:
    if isinstance(source, pd.Series):
        source = source.to_dict()
    if isinstance(source, dict) and not any(map(pd.api.types.is_list_like, source.values())):
        source = [source]
    is_flat = source is None
    if isinstance(source, np.ndarray):
        is_flat = source.ndim != 2 and not source.dtype.names
    if isinstance(source, list | tuple):
        is_flat = not all(map(pd.api.types.is_list_like, source))
    try:
        if not is_flat:
            return pd.DataFrame(source, copy=False if isinstance(source, np.ndarray) else None)
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"cannot read this {type(source).__name__} as a table; give a data set's name, a path, "
        "a DataFrame, a 2-D array or a list of rows"
    )

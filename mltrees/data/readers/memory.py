"""Tables in memory: pandas, polars and Arrow frames, arrays, and lists of rows or of dicts."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mltrees._util.messages import InputError
from mltrees._util.text import spell_number
from mltrees.data.dates import scale_of_dates, seconds_of
from mltrees.data.grid import Column, Grid, Kind
from mltrees.data.limits import MAX_CLASSES

MANY_ROWS = 2000

NUMBER_TYPES = ("integer", "floating", "mixed-integer-float", "decimal")
"""What pandas infers for a column of objects that are all numbers."""


def read_memory(source: Any) -> Grid:
    """The columns of a table, with their values as they are. Numbers are not copied."""
    frame = source if isinstance(source, pd.DataFrame) else _frame_of(source)
    labels: list[object] = list(frame.columns)
    has_header = not _is_numbered(frame)
    names = [str(label) if has_header else "" for label in labels]
    block = None
    if set(frame.dtypes.tolist()) == {np.dtype(float)}:
        block = frame.to_numpy().T
        columns = list(map(Column, names, block))
    else:
        columns = [_column(name, s) for name, (_, s) in zip(names, frame.items(), strict=True)]
    return Grid(
        "the DataFrame" if frame is source else "the table",
        columns,
        range(1, len(frame) + 1),
        unit="row",
        has_header=has_header,
        from_text=False,
        labels=labels if frame is source else (),
        block=block,
        details={"format": "DataFrame"},
    )


def with_labels(rows: Any, labels: Any) -> pd.DataFrame:
    """`X` and `y` as one table, whose last column is `y`. They are paired in order."""
    frame = rows if isinstance(rows, pd.DataFrame) else _frame_of(rows)
    column = column_of_labels(labels, len(frame))
    name: Any = frame.shape[1] if _is_numbered(frame) else column.name or "class"
    if name in frame.columns:
        raise InputError(f"X has a column {name!r} as well as y; drop it from X, or rename y")
    return pd.concat([frame, column.set_axis(frame.index).rename(name)], axis=1)


def column_of_labels(labels: Any, count: int) -> "pd.Series[Any]":
    """A `y` for so many rows."""
    if not pd.api.types.is_list_like(labels):
        raise InputError(f"y takes a label for each row; to name a column, give target={labels!r}")
    frame = pd.DataFrame(labels)
    if frame.shape != (count, 1):
        raise InputError(
            f"y needs a label for each of {count:,} rows, but its shape is {frame.shape}"
        )
    return frame.iloc[:, 0]


def _is_numbered(frame: pd.DataFrame) -> bool:
    """Whether the columns have only their positions for names."""
    labels: list[object] = list(frame.columns)
    return labels == list(range(frame.shape[1]))


def _column(name: str, series: "pd.Series[Any]") -> Column:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        column = _categories(name, series.cat.codes.to_numpy(np.intp), dtype.categories, "declared")
        return replace(column, is_ordered=bool(dtype.ordered))
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
        return Column(name, series.to_numpy())
    if dtype.kind in "iuf":
        numbers = series.to_numpy(
            np.float32 if dtype.type is np.float32 else float, na_value=np.nan
        )
        return Column(name, numbers, objects=_whole_numbers(series))
    if dtype.kind == "m":
        return Column(name, seconds_of(series.to_numpy("m8[us]")), scale="time")
    if dtype.kind == "M":
        seconds = seconds_of(pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy())
        return Column(name, seconds, scale=scale_of_dates(seconds))
    try:
        codes, values = _factorized(series)
    except TypeError as error:
        raise InputError(f"{name!r} holds lists or the like; a cell takes one value") from error
    if pd.api.types.infer_dtype(values) in NUMBER_TYPES:
        numbers = Column(name, codes).look_up(np.asarray(values, float), np.nan)
        return Column(name, numbers, objects=_whole_numbers(values))
    return _categories(name, codes, values, "open")


def _factorized(series: "pd.Series[Any]") -> tuple[Any, Any]:
    """As `pd.factorize`. Where rows share their objects, it is quicker to go by their addresses."""
    if series.dtype != object and getattr(series.dtype, "storage", None) != "python":
        return pd.factorize(series)
    objects = np.asarray(series.array)
    if len(objects) < MANY_ROWS or len(set(map(id, objects[:100]))) > 90:
        return pd.factorize(objects)
    by_address, addresses = pd.factorize(np.frombuffer(objects.tobytes(), np.intp))
    rows = np.empty(len(addresses), np.intp)
    rows[by_address] = np.arange(len(objects))
    codes, values = pd.factorize(objects[rows])
    return codes.take(by_address), values


def _whole_numbers(values: Any) -> dict[str, object]:
    """Whole numbers by name, where missing values have made floats of them."""
    if pd.api.types.infer_dtype(values) != "integer":
        return {}
    different = pd.Series(values).dropna().unique()[: MAX_CLASSES + 1]
    return {spell_number(number): int(number) for number in different}


def _categories(name: str, codes: Any, values: Any, kind: Kind) -> Column:
    values = values.tolist()
    words = list(map(_spelled, values))
    objects = {
        w: value for w, value in zip(words, values, strict=True) if not isinstance(value, str)
    }
    return Column(name, codes, words, kind, objects=objects).reworded(words)


def _spelled(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return spell_number(value) if isinstance(value, float) else str(value)


def _frame_of(source: Any) -> pd.DataFrame:
    if hasattr(source, "column_names") and hasattr(source, "to_pandas"):  # Arrow
        return pd.DataFrame(source.to_pandas())
    if hasattr(source, "get_columns"):  # polars, whose own to_pandas needs Arrow
        return pd.DataFrame({series.name: _from_polars(series) for series in source.get_columns()})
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


def _from_polars(series: Any) -> Any:
    if type(series.dtype).__name__ == "Enum":
        return pd.Categorical(series.to_list(), series.dtype.categories.to_list())
    return series.to_numpy()

"""A `Dataset` as a pandas DataFrame."""

from typing import Any

import numpy as np
import pandas as pd

from mltrees.data.dataset import Dataset


def to_frame(data: Dataset) -> pd.DataFrame:
    """The table as a DataFrame, with its target last. Categories keep their order."""
    columns: dict[str, Any] = {}
    for attribute, cells in zip(data.schema.attributes, data.cells, strict=True):
        if attribute.values is not None:
            codes = np.nan_to_num(cells, nan=-1).astype(np.intp)
            columns[attribute.name] = pd.Categorical.from_codes(
                codes, pd.Index(attribute.values), attribute.is_ordered
            )
        elif attribute.scale == "number":
            columns[attribute.name] = cells
        else:
            unit = "timedelta64[us]" if attribute.scale == "time" else "datetime64[us]"
            columns[attribute.name] = (cells * 1e6).round().astype(unit)
    if data.schema.is_regression:
        return pd.DataFrame(columns | {data.schema.target: data.labels})
    classes = pd.Index(data.schema.class_values)
    columns[data.schema.target] = pd.Categorical.from_codes(data.labels, classes)
    return pd.DataFrame(columns)

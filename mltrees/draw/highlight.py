"""Finding the path of the row that a figure is to highlight."""

import csv
from collections.abc import Mapping

import numpy as np
import pandas as pd

from mltrees._util.messages import InputError, listing
from mltrees.data.dataset import Dataset
from mltrees.data.loading import load_rows
from mltrees.tree.routing import visits
from mltrees.tree.tree import Tree


def nodes_visited(
    tree: Tree, row: Mapping[str, object] | str | int, data: Dataset | None
) -> frozenset[int]:
    """The numbers of the nodes that a row passes through.

    The row is its number in `data`, from 1, or its values: by name, or as `a=1,b=2`.
    Attributes that are left out count as missing values.
    """
    if isinstance(row, str):
        row = int(row) if row.strip().isdecimal() else _named_values(row)
    chosen = (
        _row_of_values(tree, row)
        if isinstance(row, Mapping | pd.Series)
        else _row_numbered(data, row)
    )
    batches = visits(tree, chosen.cells)
    return frozenset(node + 1 for entries in batches for node in entries.nodes.tolist())


def _named_values(text: str) -> dict[str, object]:
    pairs = [item.partition("=") for item in next(csv.reader([text], skipinitialspace=True))]
    if not pairs or not all(sign for _, sign, _ in pairs):
        raise InputError(
            f'--highlight takes a row\'s number or its values, as in "outlook=Sunny,windy=True", '
            f"not {text!r}"
        )
    return {name.strip(): value.strip() for name, _, value in pairs}


def _row_of_values(tree: Tree, values: Mapping[str, object]) -> Dataset:
    schema = tree.schema
    known = {name.casefold() for name in (*schema.names, *schema.layout, schema.target)}
    given = {str(name).casefold() for name, _ in values.items()}
    if strangers := given - known:
        raise InputError(
            f"--highlight names {listing(sorted(strangers))}, "
            f"but the attributes are {listing(schema.names)}"
        )
    missing = {name: None for name in schema.names if name.casefold() not in given}
    return load_rows([missing | dict(values.items())], schema)


def _row_numbered(data: Dataset | None, number: int) -> Dataset:
    if data is None:
        raise InputError("a saved tree holds no rows to number; give --highlight the row's values")
    if not isinstance(number, int | np.integer) or not 1 <= number <= len(data):
        raise InputError(f"--highlight {number}: the rows are numbered from 1 to {len(data):,}")
    return data.take(np.array([number - 1]))

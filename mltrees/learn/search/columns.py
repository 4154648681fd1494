"""A table's columns as small integers, made once before growing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mltrees.arrays import Bools, Floats, Ints, starts_of
from mltrees.data.dataset import Dataset
from mltrees.learn.search.threads import map_threads

FEW_VALUES = 256
"""Columns with more values than this are kept apart, since they are best counted another way."""


@dataclass(eq=False)
class Columns:
    """Some attributes of one kind, all numeric or all categorical.

    `codes[column, row]` is a value's position among its attribute's values or, if numeric, among
    the column's distinct numbers in order. A gap gets the next code after them.
    """

    is_numeric: bool
    attributes: Ints
    codes: Ints
    gap_codes: Ints
    has_gaps: Bools
    numbers: Floats  # code `c` of a numeric column stands for `numbers[first_number[column] + c]`
    first_number: Ints

    def __len__(self) -> int:
        return len(self.attributes)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(
            self.is_numeric,
            self.attributes[part],
            self.codes[part],
            self.gap_codes[part],
            self.has_gaps[part],
            self.numbers,
            self.first_number[part],
        )

    @property
    def code_counts(self) -> Ints:
        """How many codes each column uses."""
        return self.gap_codes + self.has_gaps


def encode(data: Dataset) -> list[Columns]:
    """The table's columns, in groups that can be searched together."""
    schema = data.schema.attributes

    def encode_column(attribute: int) -> tuple[Floats, Ints]:
        cells, values = data.cells[attribute], schema[attribute].values
        if values is None:
            return _rank(cells)
        codes = np.fmin(cells, len(values))  # fmin replaces NaN.
        return np.arange(len(values), dtype=float), codes.astype(np.int32)

    encoded = map_threads(encode_column, range(len(schema)), data.cells.size)
    groups: dict[tuple[bool, bool], list[int]] = {}
    for attribute, (numbers, _) in enumerate(encoded):
        kind = schema[attribute].is_numeric, len(numbers) <= FEW_VALUES
        groups.setdefault(kind, []).append(attribute)
    return [
        _group(is_numeric, attributes, [encoded[attribute] for attribute in attributes])
        for (is_numeric, _), attributes in groups.items()
    ]


def _group(is_numeric: bool, attributes: list[int], encoded: list[tuple[Floats, Ints]]) -> Columns:
    codes = np.array([codes for _, codes in encoded])
    gap_codes = np.array([len(numbers) for numbers, _ in encoded])
    numbers = np.concatenate([numbers for numbers, _ in encoded])
    has_gaps = codes.max(axis=1) == gap_codes
    first_number = starts_of(gap_codes)
    return Columns(
        is_numeric, np.array(attributes), codes, gap_codes, has_gaps, numbers, first_number
    )


def _rank(cells: Floats) -> tuple[Floats, Ints]:
    """A column's distinct numbers in order, and each cell's position among them."""
    low, high = float(cells.min()), float(cells.max())
    if high - low < 4 * len(cells) and (cells == np.rint(cells)).all():  # No need to sort these.
        offsets = (cells - low).astype(np.intp)
        present = np.bincount(offsets).nonzero()[0]
        ranks = np.empty(present[-1] + 1, np.int32)
        ranks[present] = np.arange(len(present))
        return present + low, ranks.take(offsets)
    numbers, positions = np.unique(cells, return_inverse=True)  # NaN sorts last.
    return numbers[: numbers.searchsorted(np.nan)], positions.astype(np.int32)

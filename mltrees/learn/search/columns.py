"""A table's columns as small integers, made once before growing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mltrees.arrays import Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.search.threads import map_threads


@dataclass(frozen=True, eq=False)
class Columns:
    """Some attributes of one kind, all numeric or all categorical.

    `codes[column, row]` is a value's position among its attribute's values or, if numeric, among
    `numbers[column]`, the column's distinct numbers in order. A gap gets the next code after them.
    """

    attributes: Ints
    codes: Ints
    gap_codes: Ints
    has_gaps: Ints
    numbers: list[Floats]

    def __len__(self) -> int:
        return len(self.attributes)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(
            self.attributes[part],
            self.codes[part],
            self.gap_codes[part],
            self.has_gaps[part],
            self.numbers[part],
        )

    @classmethod
    def of(cls, data: Dataset, numeric: bool) -> Self:
        """The table's numeric columns, or its categorical ones."""
        schema = data.schema.attributes
        attributes = [a for a, attribute in enumerate(schema) if attribute.is_numeric == numeric]
        codes = np.empty((len(attributes), len(data)), np.int32)

        def encode(column: int) -> Floats:
            cells, values = data.cells[attributes[column]], schema[attributes[column]].values
            if values is not None:
                codes[column] = np.fmin(cells, len(values))  # fmin replaces NaN.
                return np.arange(len(values), dtype=float)
            numbers, codes[column] = np.unique(cells, return_inverse=True)  # NaN sorts last.
            return numbers[~np.isnan(numbers)]

        numbers = map_threads(encode, range(len(attributes)), codes.size)
        gap_codes = np.array([len(known) for known in numbers], np.intp)
        has_gaps = codes.max(axis=1, initial=-1) == gap_codes
        return cls(np.array(attributes, np.intp), codes, gap_codes, has_gaps, numbers)

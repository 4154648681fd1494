"""A table's columns as small integers, made once before growing."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from mltrees.arrays import Array, Bools, Floats, Ints, starts_of
from mltrees.data.dataset import Dataset
from mltrees.learn.search.runs import Runs
from mltrees.learn.search.threads import map_threads

FEW_VALUES = 256
"""Columns with no more values than this can be counted in bins; the others are sorted."""

ROWS_WORTH_THREADS = 50_000


@dataclass(eq=False)
class Columns:
    """Some attributes of one kind, all numeric or all categorical.

    `codes[column, row]` is a value's position among its attribute's values or, if numeric, among
    the column's distinct numbers in order. A gap gets the next code after them.

    All the columns' codes are also numbered end to end, as *slots*: code `c` of a column has the
    slot `first_slots[column] + c`.
    """

    is_numeric: bool
    attributes: Ints
    codes: Ints
    gap_codes: Ints
    has_gaps: Bools
    first_slots: Ints
    numbers: Floats  # [slot]: the number that it stands for; NaN for a gap
    slots: Ints | None  # [column, row], kept only for columns of few values

    def __len__(self) -> int:
        return len(self.attributes)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(
            self.is_numeric,
            self.attributes[part],
            self.codes[part],
            self.gap_codes[part],
            self.has_gaps[part],
            self.first_slots[part],
            self.numbers,
            None if self.slots is None else self.slots[part],
        )

    @property
    def slot_count(self) -> int:
        return int(self.first_slots[-1] + self.gap_codes[-1] + 1 - self.first_slots[0])


class Coded(NamedTuple):
    """One column: what each code stands for, with NaN last for the gap, and each row's code."""

    numbers: Floats
    codes: Ints


def encode(data: Dataset) -> list[Columns]:
    """The table's columns, in groups that can be searched together."""
    schema = data.schema.attributes

    def encode_column(attribute: int) -> Coded:
        cells, values = data.cells[attribute], schema[attribute].values
        if values is None:
            return _ranked(cells)
        codes = np.fmin(cells, len(values)).astype(np.int32)  # fmin replaces NaN.
        return Coded(np.append(np.arange(len(values)), np.nan), codes)

    coded = map_threads(encode_column, range(len(schema)), len(data) >= ROWS_WORTH_THREADS)
    groups: dict[tuple[bool, bool], list[int]] = {}
    for attribute, column in enumerate(coded):
        kind = schema[attribute].is_numeric, len(column.numbers) - 1 <= FEW_VALUES
        groups.setdefault(kind, []).append(attribute)
    return [
        _group(*kind, attributes, [coded[attribute] for attribute in attributes])
        for kind, attributes in groups.items()
    ]


def _group(is_numeric: bool, is_few: bool, attributes: list[int], coded: list[Coded]) -> Columns:
    codes: Array = np.array([column.codes for column in coded], np.int16 if is_few else np.int32)
    sizes = np.array([len(column.numbers) for column in coded])
    first_slots = starts_of(sizes)
    return Columns(
        is_numeric,
        np.array(attributes),
        codes,
        gap_codes=sizes - 1,
        has_gaps=codes.max(axis=1) == sizes - 1,
        first_slots=first_slots,
        numbers=np.concatenate([column.numbers for column in coded]),
        slots=codes + first_slots[:, None] if is_few else None,
    )


def _ranked(cells: Floats) -> Coded:
    """A numeric column, coded by the order of its distinct numbers."""
    low, high = float(cells.min()), float(cells.max())
    if high - low < 4 * len(cells) and (cells == np.rint(cells)).all():  # These need no sorting.
        offsets = (cells - low).astype(np.intp)
        present = (np.bincount(offsets) > 0).nonzero()[0]
        ranks = np.empty(present[-1] + 1, np.int32)
        ranks[present] = np.arange(len(present))
        return Coded(np.append(present + low, np.nan), ranks.take(offsets))

    known = (~np.isnan(cells)).nonzero()[0]  # numpy's fast sort is not used where there is a NaN.
    order = known.take(cells.take(known).argsort()) if len(known) < len(cells) else cells.argsort()
    in_order = cells.take(order)
    equal = Runs.of_equal(in_order)
    codes = np.full(len(cells), len(equal), np.int32)
    codes[order] = equal.numbers
    return Coded(np.append(in_order.take(equal.starts), np.nan), codes)

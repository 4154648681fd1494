"""A table's columns as small integers, made once before growing."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, map_threads, starts_of
from mltrees._util.runs import Runs
from mltrees.data.dataset import Dataset
from mltrees.learn.training import SplitKind, Training

FEW_VALUES = 256
"""Columns with no more values than this can be counted in bins; the others are sorted."""

MAX_CELLS = 1 << 22
"""Grouping copies the columns, so a large table is done a few columns at a time."""

ROWS_WORTH_THREADS = 50_000


@dataclass(eq=False)
class Columns:
    """Some attributes of one kind, which are all split in the same way.

    `codes[column, row]` is a value's position among its attribute's values or, if numeric, among
    the column's distinct numbers in order. A missing value gets the next code after them.

    All the columns' codes are also numbered end to end, as *slots*: code `c` of a column has the
    slot `first_slots[column] + c`.
    """

    kind: SplitKind
    attributes: Ints
    codes: Ints
    missing_codes: Ints
    has_missing: Bools
    first_slots: Ints
    slots: Ints  # [column, row], kept only for the columns of few values, which come first
    examples: Ints  # [slot]: a row that has it, if the column is numeric
    cells: Floats  # The whole table's

    def __len__(self) -> int:
        return len(self.attributes)

    def __getitem__(self, part: slice) -> Self:
        return type(self)(
            self.kind,
            self.attributes[part],
            self.codes[part],
            self.missing_codes[part],
            self.has_missing[part],
            self.first_slots[part],
            self.slots[part],
            self.examples,
            self.cells,
        )

    @property
    def is_numeric(self) -> bool:
        return self.kind == "threshold"

    @property
    def have_few_values(self) -> bool:
        return len(self.slots) == len(self)

    @cached_property
    def few_and_many(self) -> list[Self]:
        """Those that can be counted in bins, and the others."""
        return [part for part in (self[: len(self.slots)], self[len(self.slots) :]) if len(part)]

    @cached_property
    def any_missing(self) -> bool:
        return bool(self.has_missing.any())

    @cached_property
    def never_repeat(self) -> bool:
        """Whether each of them has a different number in every row."""
        return self.is_numeric and self.missing_codes.min() == self.codes.shape[1]

    @cached_property
    def slot_count(self) -> int:
        return int(self.first_slots[-1] + self.missing_codes[-1] + 1 - self.first_slots[0])

    def numbers(self, columns: Ints | int, codes: Ints) -> Floats:
        """The numbers that these codes stand for in these columns."""
        rows = self.examples[self.first_slots[columns] + codes]
        numbers: Floats = self.cells[self.attributes[columns], rows]
        return numbers


class Coded(NamedTuple):
    """One column: each row's code, and an example row for each code, the last included."""

    codes: Ints
    examples: Ints

    @property
    def has_few_values(self) -> bool:
        return len(self.examples) - 1 <= FEW_VALUES


def encode(training: Training) -> list[Columns]:
    """The table's columns, in groups that can be searched together."""
    data = training.data
    every, step = range(len(data.schema.attributes)), max(1, MAX_CELLS // len(data))
    return [
        group for start in every[::step] for group in _encode(training, every[start : start + step])
    ]


def _encode(training: Training, attributes: range) -> list[Columns]:
    data, schema = training.data, training.schema.attributes

    def encode_column(attribute: int) -> Coded:
        cells, values = data.cells[attribute], schema[attribute].values
        if values is None:
            return _ranked(cells)
        codes = np.fmin(cells, len(values)).astype(np.int32)  # fmin replaces NaN.
        return Coded(codes, np.zeros(len(values) + 1, np.int32))

    coded = map_threads(encode_column, attributes, len(data) >= ROWS_WORTH_THREADS)
    groups: dict[SplitKind, dict[int, Coded]] = {}
    members = zip(attributes, coded, strict=True)
    for attribute, column in sorted(members, key=lambda member: not member[1].has_few_values):
        groups.setdefault(training.split_kind(schema[attribute]), {})[attribute] = column
    return [_group(data, kind, group) for kind, group in groups.items()]


def _group(data: Dataset, kind: SplitKind, members: dict[int, Coded]) -> Columns:
    coded = members.values()
    few = sum(column.has_few_values for column in coded)
    sizes = np.array([len(column.examples) for column in coded])
    code_type = np.int16 if few == len(members) else np.int32
    codes: Array = np.array([column.codes for column in coded], code_type)
    first_slots = starts_of(sizes)
    slots = (codes[:few] + first_slots[:few, None]).astype(np.min_scalar_type(sizes[:few].sum()))
    return Columns(
        kind,
        np.array(list(members)),
        codes,
        missing_codes=sizes - 1,
        has_missing=codes.max(axis=1) == sizes - 1,
        first_slots=first_slots,
        slots=slots,
        examples=np.concatenate([column.examples for column in coded], dtype=np.int32),
        cells=data.cells,
    )


def _ranked(cells: Floats) -> Coded:
    """A numeric column, coded by the order of its distinct numbers."""
    low, high = float(cells.min()), float(cells.max())
    if high - low < 4 * len(cells) and (cells == np.rint(cells)).all():  # These need no sorting.
        offsets = (cells - low).astype(np.intp)
        examples = np.full(int(high - low) + 1, -1)
        examples[offsets] = np.arange(len(cells))
        present = (examples >= 0).nonzero()[0]
        ranks = np.empty(len(examples), np.int32)
        ranks[present] = np.arange(len(present))
        return Coded(ranks.take(offsets), np.append(examples[present], 0))

    is_missing = np.isnan(cells)
    known = (~is_missing).nonzero()[0]  # numpy's fast sort is not used where there is a NaN.
    order = known.take(cells.take(known).argsort()) if len(known) < len(cells) else cells.argsort()
    equal = Runs.of_equal(cells.take(order))
    codes = np.full(len(cells), len(equal), np.int32)
    codes[order] = equal.numbers
    return Coded(codes, np.append(order.take(equal.starts), is_missing.argmax()).astype(np.int32))

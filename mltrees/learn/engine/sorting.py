"""Counting columns of many values: once they are sorted, what is to be added up lies together."""

from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Ints
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.tally import Tally


class KeyLayout(NamedTuple):
    """A cell as one integer: its table in the high bits, then its value, then a tag for its row.

    Plain integers sort several times faster than rows can be sorted by a column.
    """

    value_bits: int
    tag_bits: int

    @property
    def tag_mask(self) -> int:
        return (1 << self.tag_bits) - 1

    @property
    def value_mask(self) -> int:
        return ((1 << self.value_bits) - 1) << self.tag_bits

    def values(self, keys: Ints) -> Ints:
        return (keys & self.value_mask) >> self.tag_bits


def count_by_sorting(columns: Columns, level: Level, skip_pure: bool) -> Tally:
    # Whole rows of one class are all alike; a weighted row must be found again after the sort.
    tags = level.labels if level.has_whole_rows else np.arange(len(level.labels))
    layout = KeyLayout(int(columns.missing_codes.max()).bit_length(), int(tags.max()).bit_length())
    keys = last_keys = _sorted_keys(columns, level, tags, layout)
    labels: Array
    amounts: Array
    if level.has_whole_rows:
        alike = _pure_stretches(keys, layout) if skip_pure else Runs.of_equal(keys)
        keys, last_keys = keys.take(alike.starts), keys.take(alike.lasts)
        labels, amounts = keys & layout.tag_mask, alike.lengths.astype(np.int32)
    else:
        entries = (keys & layout.tag_mask).astype(np.intp, copy=False)
        labels, amounts = level.labels.take(entries), level.entries.weights.take(entries)

    values = Runs.of_equal(keys >> layout.tag_bits)
    counts = np.zeros((len(level.counts), len(values)), amounts.dtype)
    np.add.at(counts.reshape(-1), values.numbers + labels * np.intp(len(values)), amounts)
    if len(values) < len(keys):
        keys, last_keys = keys.take(values.starts), last_keys.take(values.starts)

    tables = Runs.of_equal(keys >> sum(layout))
    table_columns, nodes = np.divmod(np.arange(len(tables)), len(level))
    tally = Tally(tables, nodes, table_columns, level.weights[nodes], layout.values(keys), counts)
    tally.highest = layout.values(last_keys) if skip_pure else None
    return tally


def _sorted_keys(columns: Columns, level: Level, tags: Ints, layout: KeyLayout) -> Ints:
    rows, nodes, _ = level.entries
    table_shift = sum(layout)
    kind = np.int32 if (len(columns) * len(level)) << table_shift < 1 << 31 else np.int64
    keys: Array = columns.codes.take(rows, axis=1).astype(kind, copy=False)
    keys <<= layout.tag_bits
    keys += ((nodes << table_shift) + tags).astype(kind, copy=False)
    if len(columns) > 1:
        keys += (np.arange(len(columns))[:, None] * len(level) << table_shift).astype(kind)
    keys.sort(axis=1)
    return keys.reshape(-1)


def _pure_stretches(keys: Ints, layout: KeyLayout) -> Runs:
    """Runs of one class in one table. A value that has several classes is a run for each."""
    change = keys[1:] ^ keys[:-1]
    is_edge = (change & ~layout.value_mask) != 0
    if (is_edge & (change <= layout.tag_mask)).any():
        changes = (change != 0).nonzero()[0]
        within_value = change.take(changes) <= layout.tag_mask
        is_edge[changes[:-1].compress(within_value[1:])] = True
        is_edge[changes[1:].compress(within_value[:-1])] = True
    return Runs.of_edges(is_edge)

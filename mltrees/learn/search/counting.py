"""Counting a whole level's rows into tables. A gap counts as one more value, the last."""

from typing import NamedTuple

import numpy as np

from mltrees.arrays import Array, Ints, starts_of
from mltrees.learn.search.columns import Columns
from mltrees.learn.search.level import Level
from mltrees.learn.search.runs import Runs
from mltrees.learn.search.tally import Tally

BINS_WORTH_A_ROW = 16
"""Clearing and scanning this many bins costs about as much as sorting one more row."""


def count_values(columns: Columns, level: Level, skip_pure: bool = False) -> Tally:
    """Tally the level's rows, in whichever way is quicker.

    With `skip_pure`, neighbouring values whose rows are all of one class may be counted as one,
    since the best cut never falls between them (Fayyad and Irani 1992).
    """
    bins = level.counts.size * int(columns.code_counts.sum())
    if bins <= BINS_WORTH_A_ROW * len(level.labels) * len(columns):
        return _count_in_bins(columns, level)
    return _count_by_sorting(columns, level, skip_pure)


def _count_in_bins(columns: Columns, level: Level) -> Tally:
    """For columns of few values: a bin for every class, node and value, most of them empty."""
    rows, nodes, weights = level.entries
    first_bins = starts_of(columns.code_counts)
    width = int(columns.code_counts.sum())
    places = columns.codes.take(rows, axis=1)
    places += first_bins[:, None].astype(places.dtype)
    places = np.add(places, (level.labels * len(level) + nodes) * width, dtype=np.intp)

    bins = np.zeros((len(level.counts), len(level) * width), level.count_type)
    amounts = np.int32(1) if level.has_whole_rows else np.tile(weights, len(columns))
    np.add.at(bins.reshape(-1), places.reshape(-1), amounts)

    filled = (bins.max(axis=0) > 0).nonzero()[0]
    table_nodes, table_columns = np.divmod(np.arange(len(level) * len(columns)), len(columns))
    table_bins = table_nodes * width + first_bins[table_columns]
    tables = Runs.of_starts(filled.searchsorted(table_bins), len(filled))
    values, counts = filled - tables.spread(table_bins), bins.take(filled, axis=1)
    return Tally(tables, table_nodes, table_columns, level.weights[table_nodes], values, counts)


class KeyLayout(NamedTuple):
    """A cell as one integer: its table in the high bits, then its value, then a tag.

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


def _count_by_sorting(columns: Columns, level: Level, skip_pure: bool) -> Tally:
    """For columns of many values: once sorted, what is to be added up lies side by side."""
    # Whole rows of one class are all alike; a weighted row must be found again after the sort.
    tags = level.labels if level.has_whole_rows else np.arange(len(level.labels))
    layout = KeyLayout(int(columns.gap_codes.max()).bit_length(), int(tags.max()).bit_length())
    keys = last_keys = _sorted_keys(columns, level, tags, layout)
    amounts: Array
    if level.has_whole_rows:
        alike = _pure_stretches(keys, layout) if skip_pure else Runs.of_equal(keys)
        keys, last_keys = keys.take(alike.starts), keys.take(alike.lasts)
        labels, amounts = keys & layout.tag_mask, alike.lengths.astype(level.count_type)
    else:
        entries = (keys & layout.tag_mask).astype(np.intp, copy=False)
        labels, amounts = level.labels.take(entries), level.entries.weights.take(entries)

    values = Runs.of_equal(keys >> layout.tag_bits)
    counts = np.zeros((len(level.counts), len(values)), amounts.dtype)
    np.add.at(counts.reshape(-1), values.numbers() + labels * np.intp(len(values)), amounts)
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
    keys += ((nodes << table_shift) + tags).astype(kind)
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

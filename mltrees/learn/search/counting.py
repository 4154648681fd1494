"""Counting a whole level's rows into tables. A gap counts as one more value, the last."""

from typing import NamedTuple

import numpy as np

from mltrees.arrays import Array, Ints
from mltrees.learn.search.columns import Columns
from mltrees.learn.search.level import Level
from mltrees.learn.search.runs import Runs
from mltrees.learn.search.tally import Tally

# Clearing and scanning bins costs about as much as sorting one more cell, or as starting to sort.
BINS_WORTH_A_CELL, FEW_BINS = 16, 100_000


def count_values(columns: Columns, level: Level, skip_pure: bool = False) -> Tally:
    """Tally the level's rows, in whichever way is quicker.

    With `skip_pure`, neighbouring values whose rows are all of one class may be counted as one,
    since the best cut never falls between them (Fayyad and Irani 1992).
    """
    bins, cells = level.counts.size * columns.slot_count, len(level.labels) * len(columns)
    if columns.slots is not None and bins <= BINS_WORTH_A_CELL * cells + FEW_BINS:
        return _count_in_bins(columns, columns.slots, level)
    return _count_by_sorting(columns, level, skip_pure)


def _count_in_bins(columns: Columns, slots: Ints, level: Level) -> Tally:
    """For columns of few values: a bin for every class, node and value, most of them empty."""
    rows, nodes, weights = level.entries
    width = columns.slot_count | 1  # Bins a power of two apart would fight for one cache line.
    places = slots.take(rows, axis=1)
    places += (level.labels * len(level) + nodes) * width - columns.first_slots[0]

    amounts = np.int32(1) if level.has_whole_rows else np.concatenate([weights] * len(columns))
    bins = np.zeros((len(level.counts), len(level) * width), amounts.dtype)
    np.add.at(bins.reshape(-1), places.reshape(-1), amounts)

    filled = (bins.max(axis=0) > 0).nonzero()[0]
    table_nodes, table_columns = np.divmod(np.arange(len(level) * len(columns) + 1), len(columns))
    table_bins = table_nodes * width + (columns.first_slots - columns.first_slots[0])[table_columns]
    tables = Runs(filled.searchsorted(table_bins))  # One table past the last marks the end.
    values, counts = filled - tables.spread(table_bins[:-1]), bins.take(filled, axis=1)
    nodes = table_nodes[:-1]
    return Tally(tables, nodes, table_columns[:-1], level.weights[nodes], values, counts)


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

"""Counting a whole level's rows into tables. A missing value counts as one more value, the last."""

import numpy as np

from mltrees._util.arrays import Ints
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.sorting import count_by_sorting
from mltrees.learn.engine.tally import Tally

# Clearing and scanning bins costs about as much as sorting one more cell, or as starting to sort.
BINS_WORTH_A_CELL, FEW_BINS = 16, 100_000


def count_values(columns: Columns, level: Level, skip_pure: bool = False) -> Tally:
    """Tally the level's rows, in whichever way is quicker.

    With `skip_pure`, neighbouring values whose rows are all of one class may be counted as one,
    since the best threshold never falls between them (Fayyad and Irani 1992).
    """
    bins, cells = level.counts.size * columns.slot_count, len(level.labels) * len(columns)
    if columns.slots is not None and bins <= BINS_WORTH_A_CELL * cells + FEW_BINS:
        return _count_in_bins(columns, columns.slots, level)
    return count_by_sorting(columns, level, skip_pure)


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

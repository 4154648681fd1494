"""Counting: the value-by-class table of every attribute at every node, from one sort."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mltrees.arrays import Floats, Ints
from mltrees.learn.search.columns import Columns
from mltrees.learn.search.level import Level
from mltrees.learn.search.runs import Runs


@dataclass(frozen=True, eq=False)
class Tally:
    """Many value-by-class tables, side by side.

    There is one table for each column at each node: the first column's at every node, then the
    second's, and so on. A table lists only the values that occur at its node, in order.
    """

    tables: Runs
    values: Ints  # each value's code
    counts: Floats  # [class, value]; integers while all rows are whole, as those add faster
    totals: Floats  # [class, table]: the sum of the table's counts
    node_weights: Floats  # [table]: the weight of its node, gaps included
    gaps: Floats | None = None  # [class, table]: rows that are in no value's counts
    known: Floats | None = None  # [value]: its weight before gaps were shared into its counts

    @property
    def known_weights(self) -> Floats:
        """For each value, the weight of the rows that are known to have it."""
        return self.counts.sum(axis=0, dtype=float) if self.known is None else self.known

    def reordered(self, positions: Ints) -> Self:
        """The same tables with their values in another order."""
        return replace(
            self,
            values=self.values[positions],
            counts=self.counts.take(positions, axis=1),
            known=None if self.known is None else self.known[positions],
        )

    def take(self, tables: Ints) -> Self:
        """Just these tables."""
        return replace(
            self.reordered(self.tables.positions(tables)),
            tables=Runs.of_lengths(self.tables.lengths[tables]),
            totals=self.totals[:, tables],
            node_weights=self.node_weights[tables],
            gaps=None if self.gaps is None else self.gaps[:, tables],
        )


def count_values(columns: Columns, level: Level) -> Tally:
    """Tally the level's rows. A gap counts as one more value, the last."""
    weights = level.entries.weights
    whole_rows = bool((weights == 1).all())
    # Whole rows of one class are all alike; a weighted row must be found again after the sort.
    tags = level.labels if whole_rows else np.arange(len(weights))
    tag_bits = int(tags.max()).bit_length()
    value_bits = int(columns.gap_codes.max()).bit_length()
    keys = _sorted_keys(columns, level, tags, tag_bits, value_bits)

    if whole_rows:
        alike = Runs.of_equal(keys)
        keys, amounts = keys[alike.starts], alike.lengths
        labels = keys & ((1 << tag_bits) - 1)
    else:
        entries = (keys & ((1 << tag_bits) - 1)).astype(np.intp, copy=False)
        labels, amounts = level.labels[entries], weights[entries]

    keys >>= tag_bits
    values = Runs.of_equal(keys)
    places = np.zeros(len(keys), np.intp)
    places[values.starts[1:]] = 1
    places.cumsum(out=places)
    places += labels * np.intp(len(values))
    counts = np.zeros((len(level.counts), len(values)), amounts.dtype)
    np.add.at(counts.reshape(-1), places, amounts)

    keys = keys[values.starts]
    totals = np.tile(level.counts, len(columns))
    tables = Runs.of_equal(keys >> value_bits)
    return Tally(tables, keys & ((1 << value_bits) - 1), counts, totals, totals.sum(axis=0))


def _sorted_keys(
    columns: Columns, level: Level, tags: Ints, tag_bits: int, value_bits: int
) -> Ints:
    """Each cell as one integer, with its table, value and tag from the high bits to the low.

    Sorting plain integers is several times faster than sorting rows by a column.
    """
    rows, nodes, _ = level.entries
    table_shift = value_bits + tag_bits
    kind = np.int32 if (len(columns) * len(level)) << table_shift < 1 << 31 else np.int64
    keys = columns.codes.take(rows, axis=1).astype(kind, copy=False)
    keys <<= tag_bits
    keys += ((nodes << table_shift) + tags).astype(kind)
    keys += (np.arange(len(columns))[:, None] * len(level) << table_shift).astype(kind)
    keys.sort(axis=1)
    return keys.reshape(-1)

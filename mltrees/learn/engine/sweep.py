"""The best thresholds for a numeric target.

No two rows are alike there, so a table would have a line for each row. This skips the tables: once
a column is sorted by node and value, a running sum gives both sides of every threshold.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mltrees._util.arrays import Array, Floats, Ints, ranges, starts_of
from mltrees._util.runs import Runs, fixed_point_scale
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import BestSplits
from mltrees.learn.engine.tables import KeyBits
from mltrees.learn.engine.thresholds import write_thresholds
from mltrees.tree.splits import Splits

WEIGHT, SUM, SQUARES = range(3)


class Sweep:
    """What the columns share at a level. Every sorted column has each node in the same place."""

    def __init__(self, level: Level) -> None:
        self.level, self.training = level, level.training
        (_, nodes, weights), entries = level.entries, np.arange(len(level.labels))
        self.runs = runs = Runs.of_lengths(np.bincount(nodes))
        self.bits = KeyBits(len(self.training.data).bit_length(), len(entries).bit_length())
        self.places = (nodes << sum(self.bits)) + entries

        # The squares add up alike however the rows are split, so some criteria can leave them out.
        sums = weights * level.residuals
        amounts = [weights, sums, sums * level.residuals][
            : 3 - self.training.criterion.follows_means
        ]
        self.scale = fixed_point_scale(weights) / 2  # Standardised, no sum exceeds the weight.
        self.amounts = [(each * self.scale).astype(np.int64) for each in amounts]
        totals = np.zeros((3, len(level)), np.int64)
        for total, each in zip(totals, self.amounts, strict=False):
            np.add.at(total, nodes, each)
        self.earlier = [runs.spread(starts_of(total)) for total in totals[: len(amounts)]]
        self.totals = runs.spread(totals[: len(amounts)].astype(float))
        self.before = self._cost(totals.astype(float))
        self.whole_weights = self._sides(WEIGHT, entries) if level.has_whole_rows else None

    def search(self, columns: Columns) -> "Swept":
        """The columns must be numeric, and have no missing values."""
        codes = columns.codes.take(self.level.entries.rows, axis=1)
        keys: Array = np.left_shift(codes, self.bits.tag, dtype=np.int64)
        keys += self.places
        keys.sort(axis=1)

        entries = keys & self.bits.tag_mask
        weights = self.whole_weights or self._sides(WEIGHT, entries)
        squares = self._sides(SQUARES, entries) if len(self.amounts) > SQUARES else (0.0, 0.0)
        left, right = zip(weights, self._sides(SUM, entries), squares, strict=True)
        costs = self._cost(left)  # [column, position], for a threshold after that row
        costs += self._cost(right)
        np.copyto(costs, np.inf, where=np.minimum(*weights) < self.training.min_branch * self.scale)
        if columns.missing_codes.min() < len(self.training.data):  # Some numbers repeat.
            np.copyto(
                costs[:, :-1], np.inf, where=(keys[:, 1:] ^ keys[:, :-1]) <= self.bits.tag_mask
            )

        least = np.minimum.reduceat(costs, self.runs.starts, axis=1)
        gain = ((self.before - least) / (self.level.weights * self.scale)).reshape(-1)
        table_columns, nodes = np.indices(least.shape).reshape(2, -1)
        return Swept(nodes, table_columns, gain, None, self, columns, costs, keys)

    def _sides(self, statistic: int, entries: Ints) -> tuple[Floats, Floats]:
        """A statistic's sum within each node, up to each position and after it."""
        running = self.amounts[statistic].take(entries)
        running.cumsum(axis=-1, out=running)
        running -= self.earlier[statistic]
        left = running.astype(float)
        return left, self.totals[statistic] - left

    def _cost(self, statistics: Any) -> Floats:
        return self.training.criterion.weighted_impurity(statistics, statistics[WEIGHT])


@dataclass(eq=False)
class Swept(BestSplits):
    """Only the winners' thresholds are needed, so those are looked for later."""

    sweep: Sweep
    block: Columns
    costs: Floats
    keys: Ints

    def write(self, tables: Ints, splits: Splits) -> None:
        sweep, nodes, columns = self.sweep, self.nodes[tables], self.columns[tables]
        runs = Runs.of_lengths(sweep.runs.lengths[nodes])
        positions = ranges(columns * sweep.runs.size + sweep.runs.starts[nodes], runs.lengths)
        slack = sweep.training.tolerance * sweep.level.weights[nodes] * sweep.scale
        ends = positions[runs.first_largest(-self.costs.take(positions), slack)]
        below, above = (sweep.bits.values(self.keys.take(at)) for at in (ends, ends + 1))
        write_thresholds(splits, sweep.training, self.block, nodes, columns, below, above)

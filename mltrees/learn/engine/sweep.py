"""The best thresholds by squared error.

No two rows are alike there, so a table would have a line for each row. This skips the tables. The
targets are measured from their node's mean, so if those left of a threshold add up to S, those to
its right add up to -S; and S is a running sum down the sorted column.
"""

from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import Floats, Ints, ranges
from mltrees._util.runs import Runs, fixed_point_scale
from mltrees.learn.criteria import TINY
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import BestSplits, RoughSplits
from mltrees.learn.engine.sorting import KeyBits, sort_cells
from mltrees.learn.engine.thresholds import write_thresholds
from mltrees.learn.training import NO_SPLIT


class Sweep:
    """What the columns share at a level. Every sorted column has each node in the same place."""

    def __init__(self, level: Level) -> None:
        self.level, (_, nodes, weights) = level, level.entries
        self.runs = Runs.of_lengths(np.bincount(nodes))
        self.scale = fixed_point_scale(weights) / 2  # Standardised, the sums are smaller than that.
        self.sums = (weights * level.residuals * self.scale).astype(np.int64)
        # One entry of each node takes up the rounding, so that the running sum starts it at 0.
        totals, examples = np.zeros((2, len(level)), np.int64)
        np.add.at(totals, nodes, self.sums)
        examples[nodes] = np.arange(len(nodes))
        self.sums[examples] -= totals
        self.whole_rows = self._factors(weights[None]) if level.has_whole_rows else None

    def search(self, columns: Columns) -> "Swept":
        """The columns must be numeric, and have no missing values."""
        amounts = [self.sums] if self.whole_rows else [self.sums, self.level.entries.weights]
        keys, bits, (sums, *weights) = sort_cells(columns, self.level, 0, amounts)
        factors, bars = self.whole_rows or self._factors(weights[0])

        gains = np.square(sums.cumsum(axis=1, out=sums), dtype=float)  # A threshold after each row
        gains *= factors
        gains += bars
        if not columns.never_repeat:
            np.copyto(gains[:, :-1], NO_SPLIT, where=keys[:, 1:] == keys[:, :-1])
        best = np.maximum.reduceat(gains, self.runs.starts, axis=1)
        table_columns, nodes = np.indices(best.shape).reshape(2, -1)
        return Swept(nodes, table_columns, best.reshape(-1), None, self, columns, gains, keys, bits)

    def _factors(self, weights: Floats) -> tuple[Floats, Floats]:
        """The gain is S^2 / (left weight * right weight), or NO_SPLIT if a side is too small."""
        left, right = self.runs.sides(weights)
        is_allowed = np.minimum(left, right) >= self.level.training.min_branch
        return is_allowed / (left * right * self.scale**2 + TINY), np.where(is_allowed, 0, NO_SPLIT)


@dataclass(eq=False)
class Swept(BestSplits):
    """Only the winners' thresholds are needed, so those are looked for later."""

    sweep: Sweep
    block: Columns
    gains: Floats
    keys: Ints
    bits: KeyBits

    def write(self, tables: Ints, rough: RoughSplits) -> None:
        nodes, columns = self.nodes[tables], self.columns[tables]
        training, whole = self.sweep.level.training, self.sweep.runs
        runs = Runs.of_lengths(whole.lengths[nodes])
        positions = ranges(columns * whole.size + whole.starts[nodes], runs.lengths)
        ends = positions[runs.first_largest(self.gains.take(positions), training.tolerance)]
        below, above = (self.bits.values(self.keys.take(at)) for at in (ends, ends + 1))
        write_thresholds(rough, self.block, nodes, columns, below, above)

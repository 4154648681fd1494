"""The value-by-class tables from which every split is scored."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from mltrees._util.arrays import Array, Floats, Ints
from mltrees.learn.engine.runs import Runs


@dataclass(eq=False)
class Tally:
    """Many value-by-class tables side by side, one for each of some columns at each node.

    A table lists only the values that occur at its node, in order.
    """

    tables: Runs
    nodes: Ints  # [table]
    columns: Ints  # [table]
    node_weights: Floats  # [table]: the weight of its node, missing values included
    values: Ints  # [value]: its code
    counts: Array  # [class, value]: integers while all rows are whole, as those add faster
    missing: Floats | None = None  # [class, table]: the rows that are in no value's counts
    known: Floats | None = (
        None  # [value]: its weight before missing values were shared into its counts
    )
    highest: Ints | None = None  # [value]: the last code, where one stands for a range of them

    @cached_property
    def totals(self) -> Floats:
        """`[class, table]`: the sum of each table's counts."""
        return self.tables.sums(self.counts).astype(float, copy=False)

    @cached_property
    def weights(self) -> Floats:
        """The sum of each value's counts."""
        weights: Floats = self.counts.sum(axis=0, dtype=float)
        return weights

    @property
    def known_weights(self) -> Floats:
        """For each value, the weight of the rows that are known to have it."""
        return self.weights if self.known is None else self.known

    def rearranged(self, positions: Ints, tables: Runs) -> Self:
        """The same tables, with the values at these positions."""
        known = None if self.known is None else self.known[positions]
        values, counts = self.values[positions], self.counts.take(positions, axis=1)
        return replace(self, tables=tables, values=values, counts=counts, known=known)

    def take(self, tables: Ints) -> Self:
        """Just these tables."""
        runs = Runs.of_lengths(self.tables.lengths[tables])
        part = self.rearranged(self.tables.positions(tables), runs)
        part.nodes, part.columns = self.nodes[tables], self.columns[tables]
        part.node_weights = self.node_weights[tables]
        part.missing = None if self.missing is None else self.missing[:, tables]
        return part

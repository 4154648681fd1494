"""The rules for missing values. Each says how such rows are scored, and where they go.

A rule works on many tables at once: their values, or their branches, lie side by side in `runs`.
"""

from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, ranges, starts_of
from mltrees._util.messages import InputError
from mltrees._util.runs import Runs
from mltrees.tree.routing import Entries

MAX_SHARES = 16_000_000
"""Parts that one split may divide the rows with missing values into."""


class Fractional:
    """C4.5's rule. The other rules are told by how they differ from it."""

    explanation = (
        "The known rows are scored, and the gain is scaled by their share of the node. If this "
        "split is made, each branch gets its share of every row with a missing value."
    )
    shares_rows = True
    """Whether a row with a missing value goes down several branches."""
    is_by_class = False
    is_a_value = False
    drops_rows = False

    def completed(
        self, table: Array, weights: Floats, missing: Floats, runs: Runs, tolerance: float
    ) -> Array | None:
        """`table[statistic, value]` with the `missing[statistic, run]` rows put in, if they are."""
        return None

    def filled(self, values: Floats, entries: Entries, tolerance: float) -> Floats:
        """The values that these rows are tested by."""
        return values

    def shares(self, table: Array, weights: Floats, runs: Runs) -> Floats:
        """`[class, branch]`: each branch's part of a row; one line serves for every class."""
        return _proportions(weights, runs, otherwise=1 / runs.spread(runs.lengths))[None]


class ByClass(Fractional):
    explanation = (
        "Each such row is shared as the known rows of its own class are (or as all known rows "
        "are, if its class has none), and the completed table is scored."
    )
    is_by_class = True

    def completed(
        self, table: Array, weights: Floats, missing: Floats, runs: Runs, tolerance: float
    ) -> Array:
        completed: Floats = table + runs.spread(missing) * self.shares(table, weights, runs)
        return completed

    def shares(self, table: Array, weights: Floats, runs: Runs) -> Floats:
        return _proportions(table, runs, otherwise=super().shares(table, weights, runs))


class Mode(Fractional):
    explanation = "A missing value takes the commonest value here, so it goes to {branch}."
    shares_rows = False

    def completed(
        self, table: Array, weights: Floats, missing: Floats, runs: Runs, tolerance: float
    ) -> Array:
        table = table.copy()
        table[:, runs.first_largest(weights, tolerance)] += missing.astype(table.dtype)
        return table

    def filled(self, values: Floats, entries: Entries, tolerance: float) -> Floats:
        is_missing = np.isnan(values)
        if not is_missing.any():
            return values
        distinct, codes = np.unique(values, return_inverse=True)
        keys, groups = np.unique(entries.nodes * len(distinct) + codes, return_inverse=True)
        nodes = Runs.of_equal(keys // len(distinct))
        modes = nodes.first_largest(np.bincount(groups, entries.weights * ~is_missing), tolerance)
        mode_values = nodes.spread(distinct[keys[modes] % len(distinct)])
        return np.where(is_missing, mode_values[groups], values)


class Value(Fractional):
    """A missing value is one more category or, beside a threshold, a third branch."""

    explanation = "Wherever the threshold is, the missing values are a third branch."
    shares_rows = False
    is_a_value = True


class Drop(Fractional):
    """Rows with a missing value are left out before growing."""

    drops_rows = True


RULES = {
    "fractional": Fractional(),
    "by-class": ByClass(),
    "value": Value(),
    "mode": Mode(),
    "drop": Drop(),
}


def _proportions(amounts: Array, runs: Runs, otherwise: Floats) -> Floats:
    totals = runs.spread(runs.sums(amounts))
    shares: Floats = otherwise + np.zeros(amounts.shape)
    return np.divide(amounts, totals, out=shares, where=totals > 0)


class Sharing(NamedTuple):
    """Rows that have no branch of their own, and the part of each that a child of its node gets."""

    entries: Entries  # In place of its node, each has the number of that node's family of children.
    lines: Ints  # [entry]: its line of `shares`
    families: Runs
    children: Ints
    shares: Floats  # [line, child]

    def copies(self, wanted: Bools | bool = True) -> Entries:
        """An entry for each row at each wanted child that gets a part of it."""
        rows, families, weights = self.entries
        is_taker = (self.shares.max(axis=0) > 0) & wanted
        sizes = self.families.sums(is_taker)
        copies = sizes[families]
        if copies.sum() > MAX_SHARES:
            raise InputError(
                f"a split would share the rows with missing values into more than {MAX_SHARES:,} "
                "parts; use --missing mode or value, or --splits binary"
            )
        takers = is_taker.nonzero()[0].take(ranges(starts_of(sizes)[families], copies))
        shares = self.shares.take((self.lines * len(is_taker)).repeat(copies) + takers)
        weights = weights.repeat(copies) * shares
        entries = Entries(rows.repeat(copies), self.children.take(takers), weights)
        return entries if weights.all() else entries.take(weights.nonzero()[0])

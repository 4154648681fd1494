"""Splitting a categorical attribute into two subsets of its values.

With two classes, the best split is a prefix of the values in order of one class's share (Breiman
et al. 1984), and for squared error in order of their means, so only those prefixes are tried.
Otherwise, or where `min_leaf` forbids the best prefix, every subset is tried as well. Where the
values are too many for that, the orders by the shares of the next commonest classes are tried in
its place, which may miss the best split.

Of tied subsets the first one tried wins. Prefixes are tried from the shortest, starting at the
value with the least share of the commonest class; then subsets by binary counting, with the first
value as the lowest digit.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, first_largest, ranges
from mltrees._util.runs import Runs
from mltrees.learn.criteria import TINY
from mltrees.learn.engine.scoring import (
    BestSplits,
    RoughSplits,
    gains,
    prefixes,
    two_way,
    two_way_information,
)
from mltrees.learn.engine.tables import ContingencyTables
from mltrees.learn.training import NO_SPLIT, Training

MAX_VALUES_TO_ENUMERATE = 12
MAX_ORDERS = 8
MAX_CELLS = 1 << 18
SHARE_BITS = 30  # Shares are compared to nine places, so that rounding cannot reorder equal ones.


class Halves(NamedTuple):
    """One split in two for each table."""

    cost: Floats  # [table]; infinite where no split is allowed
    chosen: Bools  # [value]: which of the two sides it is on


@dataclass(eq=False)
class Subsets(BestSplits):
    tables: ContingencyTables
    chosen: Bools
    value_counts: Ints  # [column]
    in_order: bool

    def write(self, tables: Ints, rough: RoughSplits) -> None:
        """The side with fewer rows goes left, or else the first value's. All else goes right."""
        positions = self.tables.runs.positions(tables)
        runs, chosen = Runs.of_lengths(self.tables.runs.lengths[tables]), self.chosen[positions]
        with_first = chosen == runs.spread(chosen[runs.starts])
        surplus = runs.sums((with_first - 0.5) * self.tables.known_weights[positions]) * 2
        goes_right = with_first != runs.spread(surplus <= self.tables.training.tolerance)

        nodes, splits = self.nodes[tables], rough.splits
        origins = splits.origin[nodes]
        splits.is_subset[nodes] = True
        splits.branch_count[nodes] = 2
        splits.routes[ranges(origins, self.value_counts[self.columns[tables]])] = 1
        values = self.tables.values[positions]
        if self.in_order:  # Values with no rows keep their places in the order.
            splits.routes[ranges(origins, runs.maxima(values * chosen) + 1)] = 0
        else:
            splits.routes[runs.spread(origins) + values] = goes_right


def search_subsets(tables: ContingencyTables, value_counts: Ints, in_order: bool) -> Subsets:
    """The best two subsets for each table; `in_order`, only a first part and the rest."""
    training, lengths = tables.training, tables.runs.lengths
    lines = ordering_statistic(training, tables.totals)
    best, before, in_doubt = _best_prefix(tables, None if in_order else lines)
    if training.schema.is_regression:
        in_doubt |= not training.criterion.is_squared_error
    elif len(tables.statistics) > 2:
        in_doubt |= np.count_nonzero(tables.totals, axis=0) > 2
    if len(doubtful := (in_doubt & (lengths > 2) & (not in_order)).nonzero()[0]):
        few = lengths[doubtful] <= MAX_VALUES_TO_ENUMERATE
        _try_every_subset(tables, doubtful[few], best)
        _try_other_orders(tables, doubtful[~few], best)

    gain, information = gains(tables, before, best.cost), None
    if training.options.subset_penalty and not in_order:
        gain -= training.subset_penalty(lengths, tables.node_weights)
        gain[(lengths > 2) & (gain <= training.tolerance)] = NO_SPLIT
    if training.criterion.is_ratio:
        information = two_way_information(tables, tables.runs.sums(tables.weights * best.chosen))
    return Subsets(
        tables.nodes, tables.columns, gain, information, tables, best.chosen, value_counts, in_order
    )


@cache
def subset_masks(value_count: int) -> Bools:
    """`[value, subset]` for each way to divide so many values in two; the last is never chosen."""
    subsets = np.arange(1, 1 << (value_count - 1))
    return (subsets >> np.arange(value_count)[:, None] & 1).astype(bool)


def ordering_statistic(training: Training, totals: Floats) -> Ints:
    """For each table, what its values are ordered by: the commonest class's share, or the mean."""
    if training.schema.is_regression:
        return np.ones(totals.shape[1:], np.intp)
    return first_largest(totals.T, training.tolerance)


def order_by_share(amounts: Array, weights: Floats, runs: Runs) -> Ints:
    """The values of each run, in rising order of their amounts for each row."""
    keys = np.rint(amounts / (weights + TINY) * (1 << SHARE_BITS)).astype(np.int64)
    keys += runs.spread(np.arange(len(runs)) * (keys.max() - keys.min() + 1))
    order: Ints = keys.argsort(kind="stable")
    return order


def _best_prefix(tables: ContingencyTables, lines: Ints | None) -> tuple[Halves, Floats, Bools]:
    """The best prefix in order of each table's given statistic, or in the values' own order.

    With it come the cost of the undivided table, and whether `min_leaf` forbade a better prefix.
    """
    training, runs, positions = tables.training, tables.runs, np.arange(len(tables.values))
    order: Ints = positions
    if lines is not None:
        amounts = tables.statistics.take(runs.spread(lines * len(positions)) + positions)
        order = order_by_share(amounts, tables.weights, runs)

    sides = prefixes(tables.rearranged(order, runs))
    merit, slack = -sides.cost, training.tolerance * tables.node_weights
    np.putmask(
        merit, np.minimum(sides.left_known, sides.right_known) < training.min_branch, -np.inf
    )
    ends = runs.first_largest(merit, slack)
    cost = -merit[ends]
    held_back = cost > np.minimum.reduceat(sides.cost, runs.starts) + slack

    chosen = np.empty(len(order), bool)
    chosen[order] = positions <= runs.spread(ends)
    return Halves(cost, chosen), sides.cost[runs.lasts], held_back


def _try_every_subset(tables: ContingencyTables, which: Ints, best: Halves) -> None:
    lengths = tables.runs.lengths[which]
    for length in np.unique(lengths).tolist():
        alike, masks = which[lengths == length], subset_masks(length)
        step = max(1, MAX_CELLS // (len(tables.statistics) * masks.shape[1]))
        for start in range(0, len(alike), step):
            batch = alike[start : start + step]
            _keep_better(tables, batch, _best_mask(tables.take(batch), masks), best)


def _best_mask(tables: ContingencyTables, masks: Bools) -> Halves:
    """The best of all subsets, for tables that have as many values as the masks."""
    training, shape = tables.training, (len(tables.runs), len(masks))
    inside, outside = masks.astype(float), (~masks).astype(float)
    statistics, known = tables.statistics.reshape(-1, *shape), tables.known_weights.reshape(shape)
    sides = statistics @ np.array([inside, outside])[:, None]
    cost = two_way(training, sides, lambda: tables.wholes[..., None]).cost
    cost[np.minimum(known @ inside, known @ outside) < training.min_branch] = np.inf
    winners = first_largest(-cost / tables.node_weights[:, None], training.tolerance)
    return Halves(cost[np.arange(len(cost)), winners], masks.T[winners].reshape(-1))


def _try_other_orders(tables: ContingencyTables, which: Ints, best: Halves) -> None:
    if not len(which) or tables.training.schema.is_regression:
        return
    part, tolerance = tables.take(which), tables.training.tolerance
    untried = part.totals.T.copy()
    for _ in range(min(MAX_ORDERS, len(part.totals)) - 1):
        untried[np.arange(len(which)), first_largest(untried, tolerance)] = -1
        _keep_better(tables, which, _best_prefix(part, first_largest(untried, tolerance))[0], best)


def _keep_better(tables: ContingencyTables, which: Ints, found: Halves, best: Halves) -> None:
    """Update `best` for those of the tables where `found` beats it."""
    better = found.cost + tables.training.tolerance * tables.node_weights[which] < best.cost[which]
    best.cost[which[better]] = found.cost[better]
    better_values = better.repeat(tables.runs.lengths[which])
    best.chosen[tables.runs.positions(which[better])] = found.chosen[better_values]

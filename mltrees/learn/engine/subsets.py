"""Splitting a categorical attribute into two subsets of its values.

With two classes, the best split is a prefix of the values in order of one class's share (Breiman
et al. 1984), so only those prefixes are tried. With more classes, or where `min_leaf` forbids the
best prefix, every subset is tried as well. Where the values are too many for that, the orders by
the shares of the next heaviest classes are tried in its place, which may miss the best split.

Of tied subsets the first one tried wins. Prefixes are tried from the shortest, starting at the
value with the least share of the heaviest class; then subsets by binary counting, with the first
value as the lowest digit.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints, first_largest, ranges
from mltrees.learn.criteria import TINY
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.scoring import (
    Found,
    gains,
    least_branch,
    prefixes,
    two_way,
    two_way_information,
)
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import Options
from mltrees.tree.splits import Splits

MAX_VALUES_TO_ENUMERATE = 12
MAX_ORDERS = 8
MAX_CELLS = 1 << 18
SHARE_BITS = 30  # Shares are compared to nine places, so that rounding cannot reorder equal ones.


class Halves(NamedTuple):
    """One split in two for each table."""

    mass: Floats  # [table]; infinite where no split is allowed
    chosen: Bools  # [value]: which of the two sides it is on


@dataclass(eq=False)
class Subsets(Found):
    tally: Tally
    chosen: Bools
    value_counts: Ints  # [column]
    tolerance: float

    def write(self, tables: Ints, splits: Splits) -> None:
        """The lighter side goes left, or else the one with the first value. All else goes right."""
        positions = self.tally.tables.positions(tables)
        runs, chosen = Runs.of_lengths(self.tally.tables.lengths[tables]), self.chosen[positions]
        with_first = chosen == runs.spread(chosen[runs.starts])
        surplus = runs.sums((with_first - 0.5) * self.tally.known_weights[positions]) * 2
        goes_right = with_first != runs.spread(surplus <= self.tolerance)

        nodes = self.nodes[tables]
        origins = splits.origin[nodes]
        splits.is_subset[nodes] = True
        splits.branch_count[nodes] = 2
        splits.routes[ranges(origins, self.value_counts[self.columns[tables]])] = 1
        splits.routes[runs.spread(origins) + self.tally.values[positions]] = goes_right


def search_subsets(tally: Tally, value_counts: Ints, options: Options) -> Subsets:
    """The best two subsets for each table."""
    best, undivided, in_doubt = _best_prefix(tally, _heaviest_class(tally.totals, options), options)
    lengths = tally.tables.lengths
    if len(tally.counts) > 2:
        in_doubt |= np.count_nonzero(tally.totals, axis=0) > 2
    if len(doubtful := (in_doubt & (lengths > 2)).nonzero()[0]):
        few = lengths[doubtful] <= MAX_VALUES_TO_ENUMERATE
        _try_every_subset(tally, doubtful[few], best, options)
        _try_other_orders(tally, doubtful[~few], best, options)

    gain, information = gains(tally, undivided, best.mass, options), None
    if options.criterion == "gain-ratio":
        information = two_way_information(tally, tally.tables.sums(tally.weights * best.chosen))
    scores = tally.nodes, tally.columns, gain, information
    return Subsets(*scores, tally, best.chosen, value_counts, options.tolerance)


def subset_masks(value_count: int) -> Bools:
    """`[value, subset]` for each way to divide so many values in two; the last is never chosen."""
    subsets = np.arange(1, 1 << (value_count - 1))
    return (subsets >> np.arange(value_count)[:, None] & 1).astype(bool)


def _heaviest_class(totals: Floats, options: Options) -> Ints:
    return first_largest(totals.T, options.tolerance)


def _best_prefix(tally: Tally, classes: Ints, options: Options) -> tuple[Halves, Floats, Bools]:
    """The best prefix in order of each table's given class.

    With it come the mass of the undivided table, and whether `min_leaf` forbade a better prefix.
    """
    tables, positions = tally.tables, np.arange(len(tally.values))
    shares = tally.counts.take(tables.spread(classes * len(positions)) + positions)
    shares = np.rint(shares / (tally.weights + TINY) * (1 << SHARE_BITS)).astype(np.int64)
    keys = tables.spread(np.arange(len(tables)) << (SHARE_BITS + 1)) + shares
    order = keys.argsort(kind="stable")

    candidates = prefixes(tally.rearranged(order, tables), options)
    lighter_side = np.minimum(candidates.left_known, candidates.right_known)
    merit, slack = -candidates.mass, options.tolerance * tally.node_weights
    np.putmask(merit, lighter_side < least_branch(options), -np.inf)
    ends = tables.first_largest(merit, slack)
    best_mass = -merit[ends]
    held_back = best_mass > np.minimum.reduceat(candidates.mass, tables.starts) + slack

    chosen = np.empty(len(order), bool)
    chosen[order] = positions <= tables.spread(ends)
    return Halves(best_mass, chosen), candidates.mass[tables.lasts], held_back


def _try_every_subset(tally: Tally, tables: Ints, best: Halves, options: Options) -> None:
    lengths = tally.tables.lengths[tables]
    for length in np.unique(lengths).tolist():
        alike, masks = tables[lengths == length], subset_masks(length)
        step = max(1, MAX_CELLS // (len(tally.counts) * masks.shape[1]))
        for start in range(0, len(alike), step):
            batch = alike[start : start + step]
            _keep_better(tally, batch, _best_mask(tally.take(batch), masks, options), best, options)


def _best_mask(tally: Tally, masks: Bools, options: Options) -> Halves:
    """The best of all subsets, for tables that have as many values as the masks."""
    shape = (len(tally.tables), len(masks))
    inside, outside = masks.astype(float), (~masks).astype(float)
    counts, known = tally.counts.reshape(-1, *shape), tally.known_weights.reshape(shape)
    mass = two_way(counts @ inside, counts @ outside, options).mass
    mass[np.minimum(known @ inside, known @ outside) < least_branch(options)] = np.inf
    winners = first_largest(-mass / tally.node_weights[:, None], options.tolerance)
    return Halves(mass[np.arange(len(mass)), winners], masks.T[winners].reshape(-1))


def _try_other_orders(tally: Tally, tables: Ints, best: Halves, options: Options) -> None:
    if not len(tables):
        return
    part = tally.take(tables)
    untried = part.totals.copy()
    for _ in range(min(MAX_ORDERS, len(untried)) - 1):
        untried[_heaviest_class(untried, options), np.arange(len(tables))] = -1
        found, _, _ = _best_prefix(part, _heaviest_class(untried, options), options)
        _keep_better(tally, tables, found, best, options)


def _keep_better(tally: Tally, tables: Ints, found: Halves, best: Halves, options: Options) -> None:
    """Update `best` for those of the tables where `found` beats it."""
    better = found.mass + options.tolerance * tally.node_weights[tables] < best.mass[tables]
    best.mass[tables[better]] = found.mass[better]
    better_values = better.repeat(tally.tables.lengths[tables])
    best.chosen[tally.tables.positions(tables[better])] = found.chosen[better_values]

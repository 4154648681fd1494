"""Sending training rows from their nodes to the nodes' children."""

from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints, ranges, starts_of
from mltrees.learn.engine.runs import Runs
from mltrees.learn.limits import check_share_count
from mltrees.learn.options import Options
from mltrees.tree.routing import Entries
from mltrees.tree.splits import EVERY_BRANCH, Splits


class Sharing(NamedTuple):
    """Rows with a missing value, and the part of each that every child of its node gets."""

    missing: Entries  # In place of its node, each has the number of that node's family of children.
    labels: Ints  # [missing value]
    families: Runs
    children: Ints
    shares: Floats  # [class, child]

    def counts(self) -> Floats:
        """`[class, child]`: the weight that the children get."""
        weights = np.zeros((len(self.shares), len(self.families)))
        np.add.at(
            weights.reshape(-1),
            self.labels * len(self.families) + self.missing.nodes,
            self.missing.weights,
        )
        counts: Floats = self.families.spread(weights) * self.shares
        return counts

    def copies(self, wanted: Bools | bool = True) -> Entries:
        """An entry for each missing value at each wanted child that gets a part of it."""
        is_taker = (self.shares.max(axis=0) > 0) & wanted
        sizes = self.families.sums(is_taker)
        copies = sizes[self.missing.nodes]
        check_share_count(int(copies.sum()))
        takers = is_taker.nonzero()[0].take(ranges(starts_of(sizes)[self.missing.nodes], copies))
        shares = self.shares.take((self.labels * len(is_taker)).repeat(copies) + takers)
        weights = self.missing.weights.repeat(copies) * shares
        entries = Entries(self.missing.rows.repeat(copies), self.children.take(takers), weights)
        return entries if weights.all() else entries.take(weights.nonzero()[0])


def divide(
    splits: Splits,
    first_child: Ints,
    cells: Floats,
    labels: Ints,
    entries: Entries,
    options: Options,
) -> Entries:
    """Move entries from inner nodes to their children, under the missing-value rule for training.

    A missing value's shares come from the other entries at its node, so those must all be here.
    """
    known, sharing = divide_known(splits, first_child, cells, labels, entries, options)
    return Entries.joined([known, sharing.copies()]) if sharing else known


def divide_known(
    splits: Splits,
    first_child: Ints,
    cells: Floats,
    labels: Ints,
    entries: Entries,
    options: Options,
) -> tuple[Entries, Sharing | None]:
    """Move the entries that take one branch, and work out how any others are to be shared."""
    rows, nodes, weights = entries
    branches = splits.branches(cells, rows, nodes)
    if options.missing == "mode" and EVERY_BRANCH in branches:
        branches = splits.branches(cells, _fill_with_mode(splits, cells, entries, options), nodes)
    moved = Entries(rows, first_child.take(nodes) + branches, weights)
    is_missing = branches == EVERY_BRANCH
    if not is_missing.any():
        return moved, None

    known, missing = moved.take((~is_missing).nonzero()[0]), entries.take(is_missing.nonzero()[0])
    has_missing = np.bincount(missing.nodes) > 0
    parents = has_missing.nonzero()[0]
    families = Runs.of_lengths(splits.branch_count[parents])
    children = ranges(first_child[parents], families.lengths)
    shares = _shares(known, labels, children, families, options)
    missing = missing._replace(nodes=(has_missing.cumsum() - 1)[missing.nodes])
    return known, Sharing(missing, labels[missing.rows], families, children, shares)


def _shares(
    known: Entries, labels: Ints, children: Ints, families: Runs, options: Options
) -> Floats:
    """`[class, child]`: in proportion to the children's known rows, or equal if there are none."""
    classes, room = int(labels.max()) + 1, int(children.max()) + 1
    guides = [np.bincount(known.nodes, known.weights, room)[children]]
    if options.missing == "by-class":
        places = known.nodes * classes + labels[known.rows]
        by_class = np.bincount(places, known.weights, room * classes)
        guides.append(by_class[children * classes + np.arange(classes)[:, None]])

    # Each guide overrules the one before it, wherever it has any rows to go by.
    shares = np.ones((classes, 1)) / families.spread(families.lengths)
    for guide in guides:
        totals = families.spread(families.sums(guide))
        np.divide(guide, totals, out=shares, where=totals > 0)
    return shares


def _fill_with_mode(splits: Splits, cells: Floats, entries: Entries, options: Options) -> Ints:
    """The entries' rows, with each missing value replaced by a row that has its node's commonest value."""
    values = cells[splits.attribute[entries.nodes], entries.rows]
    is_missing = np.isnan(values)
    _, codes = np.unique(values, return_inverse=True)
    keys, examples, groups = np.unique(
        entries.nodes * len(values) + codes, return_index=True, return_inverse=True
    )
    nodes = Runs.of_equal(keys // len(values))
    modes = nodes.first_largest(
        np.bincount(groups, entries.weights * ~is_missing), options.tolerance
    )
    return np.where(is_missing, nodes.spread(entries.rows[examples[modes]])[groups], entries.rows)

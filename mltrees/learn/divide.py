"""Sending training rows from their nodes to the nodes' children."""

import numpy as np

from mltrees.arrays import Floats, Ints, ranges
from mltrees.learn.options import Options
from mltrees.learn.search.runs import Runs
from mltrees.tree.routing import Entries
from mltrees.tree.splits import EVERY_BRANCH, Splits


def divide(
    splits: Splits,
    first_child: Ints,
    cells: Floats,
    labels: Ints,
    entries: Entries,
    options: Options,
) -> Entries:
    """Move entries from inner nodes to their children, under the gap rule for training.

    A gap's shares come from the other entries at its node, so those must all be here.
    """
    rows, nodes, weights = entries
    branches = splits.branches(cells, rows, nodes)
    if not len(rows) or branches.min() != EVERY_BRANCH:
        return Entries(rows, first_child[nodes] + branches, weights)
    if options.missing == "mode":
        branches = splits.branches(cells, _fill_with_mode(splits, cells, entries, options), nodes)

    known = entries._replace(nodes=first_child[nodes] + branches).take((branches >= 0).nonzero()[0])
    gaps = entries.take((branches < 0).nonzero()[0])
    if not len(gaps.rows):
        return known
    shared = _share(splits, first_child, labels, known, gaps, options)
    return Entries.joined([known, shared])


def _share(
    splits: Splits, first_child: Ints, labels: Ints, known: Entries, gaps: Entries, options: Options
) -> Entries:
    """Copy each gap to every child, with a weight in proportion to the child's known rows."""
    copies = Runs.of_lengths(splits.branch_count[gaps.nodes])
    rows = gaps.rows.repeat(copies.lengths)
    children = ranges(first_child[gaps.nodes], copies.lengths)
    room = int(children.max()) + 1

    # Each guide overrules the one before it, at the nodes where it has any rows to go by.
    guides = [np.bincount(known.nodes, known.weights, room)[children]]
    if options.missing == "by-class":
        classes = int(labels.max()) + 1
        places = known.nodes * classes + labels[known.rows]
        by_class = np.bincount(places, known.weights, room * classes)
        guides.append(by_class[children * classes + labels[rows]])
    shares = copies.spread(1 / copies.lengths)
    for guide in guides:
        totals = copies.spread(copies.sums(guide))
        np.divide(guide, totals, out=shares, where=totals > 0)

    weights = copies.spread(gaps.weights) * shares
    return Entries(rows, children, weights).take(weights.nonzero()[0])


def _fill_with_mode(splits: Splits, cells: Floats, entries: Entries, options: Options) -> Ints:
    """The entries' rows, with each gap replaced by a row that has its node's commonest value."""
    values = cells[splits.attribute[entries.nodes], entries.rows]
    is_gap = np.isnan(values)
    _, codes = np.unique(values, return_inverse=True)
    keys, examples, groups = np.unique(
        entries.nodes * len(values) + codes, return_index=True, return_inverse=True
    )
    nodes = Runs.of_equal(keys // len(values))
    modes = nodes.first_largest(np.bincount(groups, entries.weights * ~is_gap), options.tolerance)
    return np.where(is_gap, nodes.spread(entries.rows[examples[modes]])[groups], entries.rows)

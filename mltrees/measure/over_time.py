"""The accuracy of a changing tree at every moment, without predicting again at each."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats, Ints, first_largest
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.replay import total_over_time
from mltrees.tree.routing import Entries


class Leaves(NamedTuple):
    """Nodes that each serve as a leaf from time `since` until before `until`, if at all.

    `visits` takes some rows' cells, and gives their entries at these nodes.
    """

    labels: Ints
    votes: Floats
    since: Ints
    until: Ints
    visits: Callable[[Floats], Iterable[Entries]]


MAX_VOTES = 1 << 20
"""Shared rows are polled in blocks of about this many votes, which bounds memory."""


def accuracy_over_time(leaves: Leaves, rows: Dataset, stop: int) -> Floats:
    """The accuracy that `predict` would give at each time before `stop`.

    A row that one leaf has to itself is right for as long as that leaf serves. The others are
    decided by votes, which have to be followed row by row.
    """
    row_weights, serves = rows.row_weights, leaves.since < leaves.until
    at_leaves = np.zeros(len(serves))
    parts = np.zeros(len(rows), np.intp)  # How many leaves ever hold a part of each row
    for visitors, nodes, weights in leaves.visits(rows.cells):
        hit = (weights == 1) & (rows.labels[visitors] == leaves.labels[nodes])
        np.add.at(at_leaves, nodes, hit * row_weights[visitors])
        np.add.at(parts, visitors[(weights != 1) & serves[nodes]], 1)
    right = total_over_time(at_leaves, leaves.since, leaves.until, stop)

    shared = np.flatnonzero(parts)
    blocks = parts[shared].cumsum() * leaves.votes.shape[1] // MAX_VOTES
    for block in np.unique(blocks):
        right = right + _right_by_vote(leaves, rows, shared[blocks == block], stop)
    return (right / float(row_weights.sum())).clip(0, 1)  # The running sums leave float noise.


def _right_by_vote(leaves: Leaves, rows: Dataset, some: Ints, stop: int) -> Floats:
    """Of some rows, the weight at each time that is then shared, and that the vote gets right."""
    serves = leaves.since < leaves.until
    voters, nodes, weights = Entries.joined(
        entries.take((entries.weights != 1) & serves[entries.nodes])
        for entries in leaves.visits(rows.take(some).cells)
    )
    # Every vote is cast and later withdrawn, so one running sum serves all the rows in turn.
    times = np.concatenate([leaves.since[nodes], leaves.until[nodes]])
    keys = np.tile(voters, 2) * (stop + 1) + times
    order = keys.argsort()
    changes = leaves.votes[np.tile(nodes, 2)[order]] * np.append(weights, -weights)[order, None]
    lasts = np.flatnonzero(np.diff(keys[order], append=-1))
    votes = changes.cumsum(axis=0)[lasts]

    voters, times = np.divmod(keys[order[lasts]], stop + 1)
    is_right = (first_largest(votes) == rows.labels[some[voters]]) & (votes.sum(axis=1) > 0.5)
    gains = np.diff(is_right * rows.row_weights[some[voters]], prepend=0)
    return np.bincount(times, gains, stop)[:stop].cumsum(dtype=float)

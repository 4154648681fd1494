"""The loss of a changing tree at every moment, without predicting again at each."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from mltrees._util.arrays import Array, Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.replay import Replay, total_over_time
from mltrees.tree.routing import Entries, predict, visits
from mltrees.tree.targets import Target, target_of
from mltrees.tree.tree import Tree

MAX_VOTES = 1 << 20
"""Shared rows are polled in blocks of about this many votes, which bounds memory."""

NOISE = 1e-13
"""Running sums leave errors of about this part of their largest value."""


class Leaves(NamedTuple):
    """Nodes that each serve as a leaf from time `since` until before `until`, if at all.

    Time runs from 0 until before `stop`. `visits` takes some rows' cells, and gives their entries
    at these nodes.
    """

    labels: Array
    votes: Floats
    since: Ints
    until: Ints
    stop: int
    visits: Callable[[Floats], Iterable[Entries]]

    @classmethod
    def while_growing(cls, tree: Tree, split_at: Ints) -> Self:
        """The leaves of a tree whose inner nodes are split at these times, from 1."""
        stop = int(split_at.max(initial=0, where=~tree.is_leaf)) + 1
        until = np.where(tree.is_leaf, stop, split_at)
        since = np.append(0, until[tree.parents[1:]])
        return cls(tree.labels, tree.votes, since, until, stop, partial(visits, tree))

    @classmethod
    def while_pruning(cls, replay: Replay) -> Self:
        outcomes = replay.joined("labels"), replay.joined("votes")
        return cls(*outcomes, replay.leaf_from, replay.gone_from, replay.never, replay.visits)

    def total(self, amounts: Floats) -> Floats:
        """At each time, the sum of the amounts of the nodes that are then leaves."""
        return total_over_time(amounts, self.since, self.until, self.stop)


def losses_over_time(leaves: Leaves, rows: Dataset) -> Floats:
    """`[power, time]`: the total loss of what `predict` would say, and the total of its square.

    A row's loss is 1 for a wrong class, or the squared error of a number. If one leaf has the row
    to itself, that holds for as long as the leaf serves. The other rows are decided by votes,
    which have to be followed row by row.
    """
    target, serves = target_of(rows.schema), leaves.since < leaves.until
    at_leaves = np.zeros((2, len(serves)))
    parts = np.zeros(len(rows), np.intp)  # How many leaves ever hold a part of each row
    for visitors, nodes, weights in leaves.visits(rows.cells):
        losses = _losses(target, rows, visitors, leaves.labels[nodes]) * (weights == 1)
        at_leaves += [np.bincount(nodes, each, len(serves)) for each in losses]
        np.add.at(parts, visitors[(weights != 1) & serves[nodes]], 1)
    totals = np.array([leaves.total(each) for each in at_leaves])

    shared = np.flatnonzero(parts)
    blocks = parts[shared].cumsum() * leaves.votes.shape[1] // MAX_VOTES
    for block in np.unique(blocks):
        totals += _losses_by_vote(target, leaves, rows.take(shared[blocks == block]))
    return np.where(totals > NOISE * totals.max(axis=1, keepdims=True), totals, 0)


def losses_of(tree: Tree, rows: Dataset) -> Floats:
    """The same two totals, for a tree as it stands."""
    losses = _losses(target_of(rows.schema), rows, np.arange(len(rows)), predict(tree, rows.cells))
    totals: Floats = losses.sum(axis=1)
    return totals


def _losses(target: Target, rows: Dataset, which: Ints, predictions: Array) -> Floats:
    """`[power, prediction]`, each times its row's weight."""
    labels = rows.labels[which]
    losses = target.cost(labels, predictions) - target.cost(labels, labels)
    powers = np.array([losses, losses * losses])
    return powers if rows.weights is None else powers * rows.weights[which]


def _losses_by_vote(target: Target, leaves: Leaves, rows: Dataset) -> Floats:
    """`[power, time]`, for the rows that are shared at each time."""
    serves, stop = leaves.since < leaves.until, leaves.stop
    voters, nodes, weights = Entries.joined(
        entries.take((entries.weights != 1) & serves[entries.nodes])
        for entries in leaves.visits(rows.cells)
    )
    # Every vote is cast and later withdrawn, so one running sum serves all the rows in turn.
    times = np.concatenate([leaves.since[nodes], leaves.until[nodes]])
    keys = np.tile(voters, 2) * (stop + 1) + times
    order = keys.argsort()
    changes = np.append(weights, -weights)[order]
    lasts = np.flatnonzero(np.diff(keys[order], append=-1))
    votes = (leaves.votes[np.tile(nodes, 2)[order]] * changes[:, None]).cumsum(axis=0)[lasts]

    voters, times = np.divmod(keys[order[lasts]], stop + 1)
    is_shared = changes.cumsum()[lasts] > 0.5
    losses = _losses(target, rows, voters, target.winners(votes)) * is_shared
    rises = [np.bincount(times, each, stop)[:stop] for each in np.diff(losses, prepend=0)]
    return np.cumsum(rises, axis=1, dtype=float)

"""The accuracy of a changing tree at every moment, without predicting again at each."""

import numpy as np

from mltrees.arrays import Floats, Ints, first_largest
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.replay import Leaves, Stage, total_over_time
from mltrees.tree.routing import Entries, visits

MOST_VOTES = 1 << 20
"""Shared rows are polled in blocks of about this many votes, which bounds memory."""


def accuracy_over_time(stage: Stage, rows: Dataset) -> Floats:
    """The accuracy that `predict` would give at each time of the stage."""
    right, row_weights = np.zeros(stage.stop), rows.row_weights
    parts = np.zeros(len(rows), np.intp)  # How many leaves ever hold a part of each row
    for tree, since, until in stage.leaves:
        at_nodes, serves = np.zeros(len(tree)), since < until
        for entries in visits(tree, rows.cells):
            whole = entries.weights == 1
            hit = whole & (rows.labels[entries.rows] == tree.labels[entries.nodes])
            np.add.at(at_nodes, entries.nodes, hit * row_weights[entries.rows])
            np.add.at(parts, entries.rows[~whole & serves[entries.nodes]], 1)
        right += total_over_time(at_nodes, since, until, stage.stop)

    shared = np.flatnonzero(parts)
    blocks = parts[shared].cumsum() * len(rows.schema.classes) // MOST_VOTES
    for block in np.unique(blocks):
        right += _right_by_vote(stage, rows.take(shared[blocks == block]))
    return right[stage.start :] / float(row_weights.sum())


def _right_by_vote(stage: Stage, rows: Dataset) -> Floats:
    """The weight at each time of the rows that are then shared, and that the vote gets right."""
    changes = [_vote_changes(leaves, rows) for leaves in stage.leaves]
    voters, times, votes = map(np.concatenate, zip(*changes, strict=True))
    keys = voters * (stage.stop + 1) + times
    order = keys.argsort()
    # All of a row's votes are withdrawn in the end, so one running sum serves the rows in turn.
    lasts = np.flatnonzero(np.diff(keys[order], append=-1))
    votes, voters, times = (
        votes[order].cumsum(axis=0)[lasts],
        voters[order[lasts]],
        times[order[lasts]],
    )
    is_right = (first_largest(votes) == rows.labels[voters]) & (votes.sum(axis=1) > 0.5)
    gains = np.diff(is_right * rows.row_weights[voters], prepend=0)
    return np.bincount(times, gains, stage.stop)[: stage.stop].cumsum()


def _vote_changes(leaves: Leaves, rows: Dataset) -> tuple[Ints, Ints, Floats]:
    """Each vote on a shared row, cast and then withdrawn: the row, the time and the change."""
    tree, since, until = leaves
    serves = since < until
    voters, nodes, weights = Entries.joined(
        entries.take((entries.weights != 1) & serves[entries.nodes])
        for entries in visits(tree, rows.cells)
    )
    votes = tree.votes[nodes] * weights[:, None]
    return np.tile(voters, 2), np.append(since[nodes], until[nodes]), np.vstack([votes, -votes])

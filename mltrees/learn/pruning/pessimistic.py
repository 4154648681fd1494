"""C4.5's error-based pruning (Quinlan 1993, chapter 4), which needs no validation rows."""

from statistics import NormalDist

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.learn.pruning.leaves_up import EditableTree, Raising, prune_to_leaves
from mltrees.learn.pruning.steps import Pruning
from mltrees.learn.training import Training
from mltrees.tree.tree import Tree

NEGLIGIBLE = 1e-6
"""C4.5 takes a weight this small for none."""

SLACK = 0.1 + NEGLIGIBLE
"""C4.5 takes the smaller tree unless it is worse by more than a tenth of an error."""


def prune_pessimistic(tree: Tree, training: Training) -> Pruning:
    """Prune, children first, wherever a leaf is estimated to err no more than the subtree."""
    confidence, counts = training.options.confidence, training.target.for_scoring
    if not training.options.raise_:
        return prune_to_leaves(
            tree, estimated_errors(counts(tree.statistics.T).T / training.unit, confidence), SLACK
        )
    return Raising(
        EditableTree(tree, training, valid=training.data.take(np.arange(0))),
        lambda visit: estimated_errors(counts(visit.statistics).T, confidence),
        SLACK,
        largest_only=True,
    ).prune()


def estimated_errors(counts: Floats, confidence: float = 0.25) -> Floats:
    """The errors to expect of leaves with these class weights (the last axis).

    That is a leaf's weight times an upper confidence limit on its error rate.

    >>> estimated_errors(np.array([[6, 0], [9, 0], [1, 0], [15, 1], [0, 0]])).round(3).tolist()
    [1.238, 1.285, 0.75, 2.476, 0.0]
    """
    weights = counts.sum(axis=-1)
    errors = weights - counts.max(axis=-1)
    n = np.maximum(weights, NEGLIGIBLE)
    # With no errors the binomial limit is exact. The normal approximation serves from one error
    # up, and a fraction of an error lies on the line between the two.
    flawless = n * (1 - confidence ** (1 / n))
    flawed = _upper_limit(n, np.maximum(errors, 1), confidence)
    estimates = np.where(errors < 1, flawless + errors * (flawed - flawless), flawed)
    return np.where(weights < NEGLIGIBLE, 0, estimates)


def _upper_limit(n: Floats, errors: Floats, confidence: float) -> Floats:
    """Wilson's upper limit on the errors among n rows, with a correction for continuity."""
    z = -NormalDist().inv_cdf(confidence)
    rate = np.minimum((errors + 0.5) / n, 1)
    spread = np.sqrt(rate * (1 - rate) / n + (z / (2 * n)) ** 2)
    limit = (rate + z * z / (2 * n) + z * spread) / (1 + z * z / n)
    return np.where(rate < 1, n * limit, np.maximum(n, errors))

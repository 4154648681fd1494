"""C4.5's error-based pruning (Quinlan 1993, chapter 4), which needs no validation rows."""

from statistics import NormalDist

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.engine.runs import Runs
from mltrees.learn.options import Options
from mltrees.learn.pruning.draft import Draft
from mltrees.learn.pruning.raising import Raising
from mltrees.learn.pruning.record import Pruning, leaf_steps
from mltrees.learn.pruning.sweep import sweep
from mltrees.learn.stopping import in_rows
from mltrees.tree.tree import Tree

NEGLIGIBLE = 1e-6
"""C4.5 takes a weight this small for none."""

SLACK = 0.1 + NEGLIGIBLE
"""C4.5 takes the smaller tree unless it is worse by more than a tenth of an error."""


def prune_pessimistic(tree: Tree, data: Dataset, options: Options) -> Pruning:
    """Prune, children first, wherever a leaf is estimated to err no more than the subtree.

    With `options.raise_`, each node's heaviest child is also tried in its place.
    """
    if options.raise_:
        return Raising(
            Draft(tree, data, options),
            lambda recount: estimated_errors(recount.counts, options.confidence),
            _heaviest_children,
            SLACK,
        ).prune()
    _, row_weight = in_rows(data)
    as_leaf = estimated_errors(tree.counts / row_weight, options.confidence)
    nodes, as_subtree = sweep(tree, as_leaf, SLACK)
    return Pruning.of_leaves(tree, leaf_steps(nodes, as_subtree, as_leaf))


def _heaviest_children(draft: Draft, nodes: Ints) -> Ints:
    """Each node's heaviest child; as in J48, a tie goes to the last."""
    children = draft.children(nodes)[::-1]
    families = Runs.of_lengths(draft.splits.branch_count[nodes][::-1])
    return children[families.first_largest(draft.counts[children].sum(axis=1), NEGLIGIBLE)]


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

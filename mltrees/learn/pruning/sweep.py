"""Weighing each subtree against the leaf that could replace it."""

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.tree.routing import visits
from mltrees.tree.tree import Tree


def weight_right(tree: Tree, valid: Dataset) -> Floats:
    """The validation weight that each node would get right as a leaf.

    A row with a missing value counts at each node that it reaches, by its weight there.
    """
    right, row_weights = np.zeros(len(tree)), valid.row_weights
    for rows, nodes, weights in visits(tree, valid.cells):
        np.add.at(
            right, nodes, weights * row_weights[rows] * (valid.labels[rows] == tree.labels[nodes])
        )
    return right


def sweep(tree: Tree, as_leaf: Floats, slack: float = -np.inf) -> tuple[Ints, Floats]:
    """Go up from the leaves, pruning where a leaf costs at most `slack` more than the subtree.

    Returns the nodes pruned, in order, and the cost of each node's subtree when its turn came.
    By default nothing is pruned, and the costs are plain sums over the leaves.
    """
    as_subtree = np.where(tree.is_leaf, as_leaf, 0)
    pruned = [np.zeros(0, np.intp)]
    for level in reversed(tree.levels):
        goes = ~tree.is_leaf[level] & (as_leaf[level] <= as_subtree[level] + slack)
        pruned.append(level.start + np.flatnonzero(goes))
        if level.start:
            costs = np.where(goes, as_leaf[level], as_subtree[level])
            np.add.at(as_subtree, tree.parents[level], costs)
    return np.concatenate(pruned), as_subtree

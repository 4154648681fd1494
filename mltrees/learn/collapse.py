"""C4.5's collapse: a subtree that mends no training error becomes a leaf."""

import numpy as np

from mltrees.tree.tree import Tree

LEAST_MEND = 0.001
"""The weight of errors that a subtree must save."""


def collapse(tree: Tree) -> Tree:
    errors = tree.weights - tree.counts.max(axis=1)
    errors_below = errors * tree.is_leaf
    for level in reversed(tree.levels[1:]):
        np.add.at(errors_below, tree.parents[level], errors_below[level].copy())
    return tree.pruned(errors_below >= errors - LEAST_MEND)[0]

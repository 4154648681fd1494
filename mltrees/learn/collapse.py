"""C4.5's collapse: a subtree that mends no training error becomes a leaf."""

from mltrees.tree.tree import Tree

LEAST_MEND = 0.001
"""The weight of errors that a subtree must save."""


def collapse(tree: Tree) -> Tree:
    errors = tree.weights - tree.counts.max(axis=1)
    errors_below = tree.subtree_sums(errors * tree.is_leaf)
    return tree.pruned(errors_below >= errors - LEAST_MEND)[0]

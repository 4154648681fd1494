"""C4.5's collapse: a subtree that fixes no training error becomes a leaf."""

from mltrees.tree.tree import Tree

MIN_ERRORS_SAVED = 0.001
"""The weight of errors that a subtree must save."""


def collapse(tree: Tree) -> Tree:
    errors = tree.weights - tree.counts.max(axis=1)
    errors_below = tree.subtree_sums(errors * tree.is_leaf)
    return tree.pruned(errors_below >= errors - MIN_ERRORS_SAVED)[0]

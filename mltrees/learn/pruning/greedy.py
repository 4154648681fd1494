"""Reduced-error pruning, best node first (Mitchell, Machine Learning, section 3.7.1)."""

import numpy as np

from mltrees._util.arrays import TOLERANCE, Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.record import Pruning, leaf_steps
from mltrees.learn.pruning.sweep import sweep, weight_right
from mltrees.tree.tree import Tree


def prune_greedy(tree: Tree, valid: Dataset) -> Pruning:
    """Make a leaf of the node that gains most validation accuracy, until every choice loses.

    A tie goes to the lowest node number.

    Nothing is scored twice. Pruning a node changes only its ancestors' gains, which fall by its
    own. They were smaller, or they would have gone first; so now they are losses, for good.
    Hence a node goes just when it gains as much as any node below it, and none above it goes.
    """
    as_leaf = weight_right(tree, valid)
    _, as_subtree = sweep(tree, as_leaf)
    gains = np.where(tree.is_leaf, -np.inf, as_leaf - as_subtree)

    to_match = np.zeros(len(tree))  # The best gain below each node, or 0: a loss never goes.
    for level in reversed(tree.levels[1:]):
        np.maximum.at(to_match, tree.parents[level], np.maximum(gains[level], to_match[level]))
    worthy = gains >= to_match - TOLERANCE

    covered = np.zeros(len(tree), bool)
    for level in tree.levels[1:]:
        covered[level] = covered[tree.parents[level]] | worthy[tree.parents[level]]

    nodes = _best_first(np.flatnonzero(worthy & ~covered), gains)
    return Pruning.of_leaves(tree, leaf_steps(nodes, as_subtree, as_leaf))


def _best_first(nodes: Ints, gains: Floats) -> Ints:
    """The nodes by falling gain, and by number where gains are tied."""
    nodes = nodes[np.argsort(-gains[nodes])]
    ranks = np.cumsum(np.diff(gains[nodes], prepend=np.inf) < -TOLERANCE)
    return nodes[np.lexsort((nodes, ranks))]

"""Reduced-error pruning: a leaf costs what it does on the validation rows that reach it."""

import numpy as np

from mltrees._util.arrays import TOLERANCE, Array, Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.leaves_up import EditableTree, Raising, prune_to_leaves
from mltrees.learn.pruning.steps import Pruning, leaf_steps
from mltrees.learn.training import Training
from mltrees.tree.routing import Entries, visits
from mltrees.tree.targets import Target
from mltrees.tree.tree import Tree


def prune_bottom_up(tree: Tree, training: Training, valid: Dataset) -> Pruning:
    """Prune, children first, wherever the validation rows do no worse (Quinlan 1987)."""
    if not training.options.raise_:
        return prune_to_leaves(tree, validation_costs(tree, valid), _slack(tree))
    return Raising(
        EditableTree(tree, training, valid),
        lambda visit: _costs(tree.target, valid, visit.valid_rows, visit.labels),
        _slack(tree),
        largest_only=False,
    ).prune()


def prune_greedy(tree: Tree, valid: Dataset) -> Pruning:
    """Make a leaf of the node that gains most, until every choice loses (Mitchell, section 3.7.1).

    A tie goes to the lowest node number.

    Nothing is scored twice. Pruning a node changes only its ancestors' gains, which fall by its
    own. They were smaller, or they would have gone first; so now they are losses, for good.
    Hence a node goes just when it gains as much as any node below it, and none above it goes.
    """
    as_leaf = validation_costs(tree, valid)
    as_subtree = tree.subtree_sums(as_leaf * tree.is_leaf)
    gains = np.where(tree.is_leaf, -np.inf, as_subtree - as_leaf)

    to_match = np.zeros(len(tree))  # The best gain below each node, or 0: a loss never goes.
    for level in reversed(tree.levels[1:]):
        np.maximum.at(to_match, tree.parents[level], np.maximum(gains[level], to_match[level]))
    nodes = _best_first(tree.highest(gains >= to_match - _slack(tree)), gains / (_slack(tree) or 1))
    return Pruning.of_leaves(tree, leaf_steps(nodes, as_subtree, as_leaf))


def prune_top_down(tree: Tree, valid: Dataset) -> Pruning:
    """Pre-pruning (Zhou, Machine Learning, section 4.3): split only where that at once does better.

    What is below a split does not matter, so this is the same as stopping while growing.
    """
    as_leaf = validation_costs(tree, valid)
    as_stump = tree.sums_over_children(as_leaf)
    nodes = tree.highest(~tree.is_leaf & (as_leaf <= as_stump + _slack(tree)))
    return Pruning.of_leaves(tree, leaf_steps(nodes, as_stump, as_leaf))


def _slack(tree: Tree) -> float:
    """Costs this close are tied."""
    return TOLERANCE * float(tree.target.scale(tree.statistics[0]))


def validation_costs(tree: Tree, valid: Dataset) -> Floats:
    """What each node would cost as a leaf. A shared row counts by its weight at each."""
    costs = np.zeros(len(tree))
    for entries in visits(tree, valid.cells, valid.row_weights):
        costs += _costs(tree.target, valid, entries, tree.labels)
    return costs


def _costs(target: Target, valid: Dataset, entries: Entries, labels: Array) -> Floats:
    rows, nodes, weights = entries
    costs = weights * target.cost(valid.labels[rows], labels[nodes])
    return np.bincount(nodes, costs, len(labels)).astype(float, copy=False)


def _best_first(nodes: Ints, gains: Floats) -> Ints:
    """The nodes by falling gain, and by number where gains are within 1."""
    nodes = nodes[np.argsort(-gains[nodes])]
    ranks = np.cumsum(np.diff(gains[nodes], prepend=np.inf) < -1)
    return nodes[np.lexsort((nodes, ranks))]

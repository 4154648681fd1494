"""Growing a tree: stop, choose, partition, repeat."""

import heapq
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from mltrees.learn.engine.growing import grow_by_levels
from mltrees.learn.node import NodeRows, Split, search_together
from mltrees.learn.training import Training
from mltrees.tree.conditions import Condition
from mltrees.tree.from_nodes import splits_from
from mltrees.tree.tree import Tree

MIN_ERRORS_SAVED = 0.001
"""What a subtree must save, or be collapsed."""

Chooser: TypeAlias = Callable[[NodeRows], Split | None]
"""Picks the split of a node that no stopping rule has made a leaf; None makes it one."""


def grow(training: Training, choose: Chooser | None = None) -> Tree:
    """Grow a tree on all the rows, without pruning it.

    Without `choose`, each node gets its `best_split()`, and the engine finds them all faster.
    """
    options = training.options
    tree = _grow_by_choices(training, choose) if choose else grow_by_levels(training)
    slack = options.tolerance * options.c45_rules
    tree = replace(tree, class_weights=training.class_weights, threshold_slack=slack)
    empty = np.flatnonzero(tree.weights == 0)
    tree.labels[empty] = tree.labels[tree.parents[empty]]
    if options.max_leaves is not None:
        tree = _best_first(tree, training, options.max_leaves)
    if options.collapse:
        tree = _collapsed(tree)
    return tree if training.unit == 1 else replace(tree, statistics=tree.statistics * training.unit)


def _grow_by_choices(training: Training, choose: Chooser) -> Tree:
    tests: list[tuple[int, list[Condition]]] = []
    statistics, predictions = [], []
    level = [NodeRows.root(training)]
    while level:
        search_together(level)
        children = []
        for node in level:
            split = None if node.stop else choose(node)
            children += split.children if split else []
            tests.append((len(tests) + 1, split.conditions if split else []))
            statistics.append(node.statistics)
            predictions.append(node.prediction)
        training.check_size(len(tests) + len(children))
        level = children
    splits = splits_from(training.schema, tests)
    return Tree(training.schema, splits, np.array(statistics), np.array(predictions))


def _best_first(tree: Tree, training: Training, max_leaves: int) -> Tree:
    """Keep first the splits that remove most impurity, while there is room for their leaves.

    A node's split does not depend on when it is made, so this is the same as growing best first.
    A tie goes to the lowest number.
    """
    costs = training.weighted_impurities(tree.statistics.T)
    removed = ((costs - tree.sums_over_children(costs)) / (costs[0] or 1)).round(12).tolist()
    is_kept, leaves, frontier = np.zeros(len(tree), bool), 1, [(0.0, 0)]
    while frontier and leaves < max_leaves:
        _, node = heapq.heappop(frontier)
        first, count = int(tree.first_child[node]), int(tree.splits.branch_count[node])
        if count and leaves + count - 1 <= max_leaves:
            is_kept[node], leaves = True, leaves + count - 1
            for child in range(first, first + count):
                heapq.heappush(frontier, (-removed[child], child))
    return tree.pruned(~is_kept)[0]


def _collapsed(tree: Tree) -> Tree:
    """C4.5's collapse: a subtree that gets no more training rows right becomes a leaf."""
    errors = tree.target.errors(tree.statistics.T)
    errors_below = tree.subtree_sums(errors * tree.is_leaf)
    return tree.pruned(errors_below >= errors - MIN_ERRORS_SAVED)[0]

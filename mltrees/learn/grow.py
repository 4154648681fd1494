"""Growing a tree: stop, choose, partition, repeat."""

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
    tree = _grow_by_choices(training, choose) if choose else grow_by_levels(training)
    empty = np.flatnonzero(tree.weights == 0)
    tree.labels[empty] = tree.labels[tree.parents[empty]]
    if training.options.collapse:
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


def _collapsed(tree: Tree) -> Tree:
    """C4.5's collapse: a subtree that gets no more training rows right becomes a leaf."""
    errors = tree.target.errors(tree.statistics.T)
    errors_below = tree.subtree_sums(errors * tree.is_leaf)
    return tree.pruned(errors_below >= errors - MIN_ERRORS_SAVED)[0]

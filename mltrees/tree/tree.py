"""A tree as flat arrays, which growing, pruning and predicting work on, and its anytree nodes."""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, ranges, starts_of
from mltrees._util.text import spell_number
from mltrees.data.schema import Schema
from mltrees.tree.conditions import Condition, OneOf
from mltrees.tree.node import Node
from mltrees.tree.splits import Splits, Steps, conditions_of
from mltrees.tree.targets import Target, target_of

MAX_CLASS_COUNTS = 50_000_000
"""The limit on nodes times classes."""


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Nodes in breadth-first order: node number `n` is at index `n - 1` of every array.

    `statistics[node]` are its `target`'s; all zero in a tree read from a format without counts.
    With `unknown_goes_right`, the rule of the Adult model file, a row that has no branch of its
    own takes the last one and is not shared. `labels` are what the nodes predict: a class's
    position, or a number. `class_weights` multiply the votes, and a number within
    `threshold_slack` above a threshold still goes left, as in C4.5.
    """

    schema: Schema
    splits: Splits
    statistics: Floats
    labels: Array
    unknown_goes_right: bool = False
    class_weights: tuple[float, ...] | None = None
    threshold_slack: float = 0.0

    def __len__(self) -> int:
        return len(self.labels)

    def __getstate__(self) -> dict[str, Any]:
        # The cached nodes stay behind: pickling them would recurse.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def root(self) -> Node:
        """The same tree as anytree nodes, built on first use."""
        return _to_nodes(self)

    @cached_property
    def target(self) -> Target:
        return target_of(self.schema, class_weights=self.class_weights)

    @cached_property
    def applied_splits(self) -> Splits:
        """The tests as rows are sent down them."""
        return replace(self.splits, threshold=self.splits.threshold + self.threshold_slack)

    @cached_property
    def steps(self) -> Steps:
        return Steps(self.applied_splits, self.first_child, self.unknown_goes_right)

    @cached_property
    def is_leaf(self) -> Bools:
        return np.equal(self.splits.branch_count, 0)

    @cached_property
    def first_child(self) -> Ints:
        """Where each node's children begin; they lie side by side."""
        return starts_of(self.splits.branch_count) + 1

    @cached_property
    def parents(self) -> Ints:
        """Each node's parent; the root is its own."""
        return np.concatenate([[0], np.arange(len(self)).repeat(self.splits.branch_count)])

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes at each depth, from the root down."""
        levels = [slice(0, 1)]
        while (start := levels[-1].stop) < len(self):
            levels.append(slice(start, int(self.first_child[start])))
        return levels

    @property
    def depth(self) -> int:
        return len(self.levels) - 1

    @cached_property
    def weights(self) -> Floats:
        """The training weight at each node."""
        return self.target.weight(self.statistics.T)

    @cached_property
    def shares(self) -> Floats:
        """The part of a shared row that each node gets from its parent; equal without counts."""
        return np.append(1.0, branch_shares(self.weights[1:], self.parents[1:]))

    @cached_property
    def votes(self) -> Floats:
        """What each node says to a shared row. An empty node speaks as its parent."""
        counted = np.where(
            self.weights[:, None] > 0, self.statistics, self.statistics[self.parents]
        )
        return self.target.votes(counted.T, self.labels)

    @cached_property
    def spreads(self) -> Floats:
        """In a regression tree, the standard deviation at each node."""
        spreads: Floats = np.sqrt(self.target.scale(self.statistics.T))
        return spreads

    def spell_value(self, number: float) -> str:
        """A mean or a spread, to four digits or to five of the target's spread, if more."""
        if not (number and self.spreads[0]):
            return spell_number(number)
        magnitudes = math.log10(abs(number)) + 1, math.log10(self.spreads[0])
        return spell_number(round(number, max(4 - math.floor(min(magnitudes)), 0)))

    def subtree_sums(self, values: Array) -> Array:
        """For each node, its own value plus those of all the nodes below it."""
        sums = values.copy()
        for level in reversed(self.levels[1:]):
            np.add.at(sums, self.parents[level], sums[level].copy())
        return sums

    def sums_over_children(self, values: Floats) -> Floats:
        return np.bincount(self.parents[1:], values[1:], len(self)).astype(float, copy=False)

    def highest(self, is_marked: Bools) -> Ints:
        """The marked nodes that have no marked node above them."""
        covered = np.zeros(len(self), bool)
        for level in self.levels[1:]:
            covered[level] = covered[self.parents[level]] | is_marked[self.parents[level]]
        return np.flatnonzero(is_marked & ~covered)

    def pruned(self, nodes: Ints | Bools) -> tuple[Self, Ints]:
        """The tree with these nodes turned into leaves, and where each of its nodes was before."""
        splits = self.splits.without(nodes)
        kept = breadth_first(self.first_child, splits.branch_count)
        smaller = replace(
            self,
            splits=splits.take(kept),
            statistics=self.statistics[kept],
            labels=self.labels[kept],
        )
        return smaller, kept


def branch_shares(weights: Floats, parents: Ints) -> Floats:
    """Each child's part of the weight that it and its siblings have; equal if they have none.

    >>> branch_shares(np.array([3.0, 1.0, 0.0, 0.0]), parents=np.array([0, 0, 1, 1])).tolist()
    [0.75, 0.25, 0.5, 0.5]
    """
    totals = np.bincount(parents, weights)[parents]
    shares: Floats = 1 / np.bincount(parents)[parents]
    return np.divide(weights, totals, out=shares, where=totals > 0)


def breadth_first(first_child: Ints, branch_count: Ints, root: int = 0) -> Ints:
    """The nodes that can be reached from the root, in the order in which a Tree holds them."""
    levels: list[Ints] = [np.array([root])]
    while len(levels[-1]):
        levels.append(ranges(first_child[levels[-1]], branch_count[levels[-1]]))
    return np.concatenate(levels)


def _to_nodes(tree: Tree) -> Node:
    """The root of the tree's nodes."""
    nodes = [
        Node(number, condition) for number, condition in enumerate(_branch_conditions(tree), 1)
    ]
    if tree.schema.is_regression:
        figures = tree.labels.tolist(), tree.weights.tolist(), tree.spreads.tolist()
        for node, value, rows, spread in zip(nodes, *figures, strict=True):
            node.label, node.value = tree.spell_value(value), value
            node.rows, node.spread = rows, spread
    else:
        classes, present = tree.schema.classes, tree.statistics.nonzero()
        for node, label in zip(nodes, tree.labels.tolist(), strict=True):
            node.label = classes[label]
        counts = *present, tree.statistics[present]
        for index, label, weight in zip(*(each.tolist() for each in counts), strict=True):
            nodes[index].counts[classes[label]] = weight

    # Bottom-up, because anytree looks through all of a parent's ancestors on each attachment.
    parents = tree.parents.tolist()
    for level in reversed(tree.levels[1:]):
        for node, parent in zip(nodes[level], parents[level], strict=True):
            node.parent = nodes[parent]
    return nodes[0]


def _branch_conditions(tree: Tree) -> list[Condition | None]:
    """The condition that leads to each node; a subset lists only values that can get that far."""
    conditions: list[Condition | None] = [None]
    # For each node, by attribute: the values that a subset split above has sent another way.
    elsewhere: list[dict[int, frozenset[str | None]]] = [{}]
    for node in np.flatnonzero(~tree.is_leaf).tolist():
        attribute, above = int(tree.splits.attribute[node]), elsewhere[node]
        excluded = above.get(attribute, frozenset())
        branches = conditions_of(tree.schema, tree.splits, node, excluded)
        conditions += branches
        sides = [branch.values for branch in branches if isinstance(branch, OneOf)]
        if sides:
            routed = excluded.union(*sides)
            elsewhere += [above | {attribute: routed.difference(side)} for side in sides]
        else:
            elsewhere += [above] * len(branches)
    return conditions

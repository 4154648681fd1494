"""A tree as flat arrays: what growing, pruning and predicting work on."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, ranges, starts_of
from mltrees.data.schema import Schema
from mltrees.tree.splits import Splits

if TYPE_CHECKING:
    from mltrees.tree.node import Node

MAX_CLASS_COUNTS = 50_000_000
"""The limit on nodes times classes."""


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """Nodes in breadth-first order: node number `n` is at index `n - 1` of every array.

    `counts[node, class]` is training weight, all zero in a tree read from a form without counts.
    With `unknown_goes_right`, the rule of the Adult model file, a row that has no branch of its
    own takes the last one and is not shared.
    """

    schema: Schema
    splits: Splits
    counts: Floats
    labels: Ints
    unknown_goes_right: bool = False

    def __len__(self) -> int:
        return len(self.labels)

    def __getstate__(self) -> dict[str, Any]:
        # The cached nodes stay behind: pickling them would recurse.
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def root(self) -> "Node":
        """The same tree as anytree nodes, built on first use."""
        from mltrees.tree.to_nodes import to_nodes

        return to_nodes(self)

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
        weights: Floats = self.counts.sum(axis=1)
        return weights

    @cached_property
    def shares(self) -> Floats:
        """The part of a shared row that each node gets from its parent; equal without counts."""
        return np.append(1.0, branch_shares(self.weights[1:], self.parents[1:]))

    @cached_property
    def votes(self) -> Floats:
        """Each node's class shares."""
        return class_votes(self.counts, self.counts[self.parents], self.labels)

    def subtree_sums(self, values: Array) -> Array:
        """For each node, its own value plus those of all the nodes below it."""
        sums = values.copy()
        for level in reversed(self.levels[1:]):
            np.add.at(sums, self.parents[level], sums[level].copy())
        return sums

    def pruned(self, nodes: Ints | Bools) -> tuple[Self, Ints]:
        """The tree with these nodes turned into leaves, and where each of its nodes was before."""
        splits = self.splits.without(nodes)
        kept = breadth_first(self.first_child, splits.branch_count)
        smaller = replace(
            self, splits=splits.take(kept), counts=self.counts[kept], labels=self.labels[kept]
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


def class_votes(counts: Floats, parents_counts: Floats, labels: Ints) -> Floats:
    """Some nodes' class shares. An empty node has its parent's, else just its own label."""
    votes = np.where(counts.any(axis=1, keepdims=True), counts, parents_counts)
    uncounted = np.flatnonzero(~votes.any(axis=1))
    votes[uncounted, labels[uncounted]] = 1
    votes /= votes.sum(axis=1, keepdims=True)
    return votes


def breadth_first(first_child: Ints, branch_count: Ints) -> Ints:
    """The nodes that can be reached from node 0, in the order in which a Tree holds them."""
    levels: list[Ints] = [np.zeros(1, np.intp)]
    while len(levels[-1]):
        levels.append(ranges(first_child[levels[-1]], branch_count[levels[-1]]))
    return np.concatenate(levels)

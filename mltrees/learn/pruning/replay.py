"""The tree after each step of a pruning, read from what the steps recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mltrees._util.arrays import Array, Floats, Ints, ranges, starts_of
from mltrees.learn.pruning.steps import Step, Subtree
from mltrees.tree.routing import Entries, descend, in_batches
from mltrees.tree.splits import Splits
from mltrees.tree.tree import Tree

NONE = -1


class Replay:
    """A tree over time. Time 0 is before the first step, and `len(steps) + 1` is never.

    A raise gives a subtree new rows, and so each of its nodes a new *version*. The grown tree's
    nodes are the first versions, and the arrays here go by version.

    >>> import mltrees
    >>> fit = mltrees.build("house-votes", prune="greedy").fit
    >>> replay = Replay(fit.grown, fit.pruning.steps)
    >>> replay.sizes.tolist(), len(replay.tree_at(1).tree)
    ([29, 5, 3], 5)

    Attributes:
        origin: The index in the grown tree of the node that each is a version of.
        born: When it comes into the tree.
        leaf_from: When it becomes a leaf.
        gone_from: When it leaves the tree.
        successor: The root of the raised subtree that takes its place and its rows, or NONE.
    """

    def __init__(self, grown: Tree, steps: Sequence[Step]) -> None:
        self.grown, self.never = grown, len(steps) + 1
        parts = [Subtree(grown, np.arange(len(grown))), *(s.subtree for s in steps if s.subtree)]
        self.trees = [part.tree for part in parts]
        sizes = np.array([len(tree) for tree in self.trees])
        starts = starts_of(sizes)
        self.origin = np.concatenate([part.origin for part in parts])
        self.splits = Splits.joined([tree.splits for tree in self.trees])
        self.first_child = self.joined("first_child") + starts.repeat(sizes)
        times = [0, *(time for time, step in enumerate(steps, 1) if step.subtree)]
        self.born = np.repeat(times, sizes)

        self.leaf_from = np.where(self.joined("is_leaf"), self.born, self.never)
        self.successor = np.full(len(self.origin), NONE)
        latest, roots = np.arange(len(grown)), iter(starts[1:].tolist())
        for time, step in enumerate(steps, 1):
            if step.subtree is None:
                self.leaf_from[latest[step.node - 1]] = time
            else:
                self.successor[latest[step.node - 1]] = root = next(roots)
                latest[step.subtree.origin] = root + np.arange(len(step.subtree.origin))
        self.gone_from = self._gone_from()

    def joined(self, name: str) -> Array:
        """One of a Tree's arrays, for every version."""
        return np.concatenate([getattr(tree, name) for tree in self.trees])

    @property
    def sizes(self) -> Ints:
        """The number of nodes at each time."""
        ones = np.ones(len(self.born))
        return total_over_time(ones, self.born, self.gone_from, self.never).astype(np.intp)

    def tree_at(self, time: int) -> Subtree:
        """The tree after so many steps."""
        is_there = (self.born <= time) & (time < self.gone_from)
        splits = self.splits.without(self.leaf_from <= time)
        levels: list[Ints] = [np.zeros(1, np.intp)]
        while len(level := levels[-1]):
            while (gone := ~is_there[level]).any():
                level[gone] = self.successor[level[gone]]
            levels.append(ranges(self.first_child[level], splits.branch_count[level]))
        kept = np.concatenate(levels)
        counts, labels = self.joined("statistics")[kept], self.joined("labels")[kept]
        tree = replace(self.grown, splits=splits.take(kept), statistics=counts, labels=labels)
        return Subtree(tree, self.origin[kept])

    def visits(self, cells: Floats) -> Iterator[Entries]:
        """Every visit of a row to a version, at whatever time."""
        shares, cells = self.joined("shares"), np.ascontiguousarray(cells)
        splits = Splits.joined([tree.applied_splits for tree in self.trees])

        def onward(entries: Entries) -> Entries:
            inner = entries.at(self.splits.branch_count > 0, renumber=False)
            passed_on = entries.at(self.successor != NONE, renumber=False)
            below = descend(splits, self.first_child, shares, cells, inner)
            return Entries.joined(
                [below, passed_on._replace(nodes=self.successor[passed_on.nodes])]
            )

        return in_batches(Entries.at_root(np.ones(cells.shape[1])), onward, self.splits)

    def _gone_from(self) -> Ints:
        """A version goes when it is replaced, or when one above it goes or becomes a leaf."""
        replaced = np.where(self.successor == NONE, self.never, self.born[self.successor])
        gone_from = np.empty_like(replaced)
        nodes, limits = np.zeros(1, np.intp), np.array([self.never])
        while len(nodes):
            gone_from[nodes] = np.minimum(limits, replaced[nodes])
            counts, has_successor = self.splits.branch_count[nodes], replaced[nodes] < self.never
            below = np.minimum(gone_from[nodes], self.leaf_from[nodes]).repeat(counts)
            limits = np.append(below, limits[has_successor])
            nodes = np.append(
                ranges(self.first_child[nodes], counts), self.successor[nodes[has_successor]]
            )
        return gone_from


def total_over_time(amounts: Floats, since: Ints, until: Ints, stop: int) -> Floats:
    """The sum at each time before `stop` of amounts that each count from `since` until `until`.

    >>> total_over_time(np.array([1.0, 10.0]), np.array([0, 1]), np.array([2, 3]), 3).tolist()
    [1.0, 11.0, 10.0]
    """
    counted = np.where(since < until, amounts, 0)
    changes = np.bincount(since, counted, stop)[:stop] - np.bincount(until, counted, stop)[:stop]
    return changes.cumsum(dtype=float)

"""Sending rows down a tree: the one way to predict."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, ranges
from mltrees._util.text import spell_word
from mltrees.tree.splits import EVERY_BRANCH, Splits
from mltrees.tree.tree import Tree

MAX_ENTRIES = 1 << 16
"""Entries handled at once. Shared rows multiply, so this bounds memory; it also suits the cache."""


class Entries(NamedTuple):
    """Rows at nodes. A row that was shared has several entries, whose weights add up to its own."""

    rows: Ints
    nodes: Ints
    weights: Floats

    def take(self, which: Ints | Bools | slice) -> "Entries":
        return Entries(self.rows[which], self.nodes[which], self.weights[which])

    def at(self, wanted: Bools, renumber: bool = True) -> "Entries":
        """Those at the wanted nodes, which are then counted afresh."""
        kept = self.take(wanted.take(self.nodes).nonzero()[0])
        return kept._replace(nodes=(wanted.cumsum() - 1).take(kept.nodes)) if renumber else kept

    @classmethod
    def at_root(cls, weights: Floats) -> "Entries":
        return cls(np.arange(len(weights)), np.zeros(len(weights), np.intp), weights)

    @classmethod
    def joined(cls, parts: Iterable["Entries"]) -> "Entries":
        """The entries of all the parts, end to end."""
        rows, nodes, weights = zip(*parts, strict=True)
        return cls(np.concatenate(rows), np.concatenate(nodes), np.concatenate(weights))


def visits(tree: Tree, cells: Floats, weights: Floats | None = None) -> Iterator[Entries]:
    """Every visit of a row to a node, in batches. Without weights, each row starts with 1."""
    cells, is_inner = np.ascontiguousarray(cells), ~tree.is_leaf
    shares = None if tree.unknown_goes_right else tree.shares

    def onward(entries: Entries) -> Entries:
        inner = entries.at(is_inner, renumber=False)
        return descend(tree.applied_splits, tree.first_child, shares, cells, inner)

    start = Entries.at_root(np.ones(cells.shape[1]) if weights is None else weights)
    return in_batches(start, onward, tree.splits)


def in_batches(
    start: Entries, onward: Callable[[Entries], Entries], splits: Splits
) -> Iterator[Entries]:
    """The entries, and all that they lead on to among these tests."""
    most = MAX_ENTRIES // (1 + int(splits.branch_count.max()) // 32)  # Wide nodes copy more.
    waiting = [start]
    while waiting:
        entries = waiting.pop()
        if len(entries.rows) > most:
            middle = len(entries.rows) // 2
            waiting += [entries.take(slice(middle, None)), entries.take(slice(middle))]
        elif len(entries.rows):
            yield entries
            waiting.append(onward(entries))


def arrivals(tree: Tree, cells: Floats) -> Iterator[Entries]:
    """The visits to leaves."""
    for entries in visits(tree, cells):
        yield entries.take(np.flatnonzero(tree.is_leaf[entries.nodes]))


def predict_proba(tree: Tree, cells: Floats) -> Floats:
    """Each row's votes: those of the leaves that it reaches, by its weight there."""
    leaves, shared, shared_votes = _poll(tree, cells)
    votes = tree.votes.take(leaves, axis=0)
    votes[shared] = shared_votes
    return votes


def predict(tree: Tree, cells: Floats) -> Array:
    """Each row's label: its leaf's or, if it was shared, the one that the votes come to."""
    leaves, shared, shared_votes = _poll(tree, cells)
    labels = tree.labels.take(leaves)
    labels[shared] = tree.target.winners(shared_votes)
    return labels


def _poll(tree: Tree, cells: Floats) -> tuple[Ints, Ints, Floats]:
    """The leaf of each row that only one has; the other rows; and the votes for those."""
    leaves, votes = np.full(cells.shape[1], -1), np.zeros((tree.votes.shape[1], cells.shape[1]))
    for entries in arrivals(tree, cells):
        whole = entries.weights == 1
        if not whole.all():
            rows, nodes, weights = entries.take(~whole)
            for sums, own in zip(votes, tree.votes.T, strict=True):
                np.add.at(sums, rows, own[nodes] * weights)
            entries = entries.take(whole)
        leaves[entries.rows] = entries.nodes
    shared = np.flatnonzero(leaves < 0)
    return leaves, shared, votes[:, shared].T


def descend(
    splits: Splits, first_child: Ints, shares: Floats | None, cells: Floats, entries: Entries
) -> Entries:
    """Move entries from inner nodes to their children.

    A row with no branch of its own is divided by the children's `shares`, or else takes the last.
    """
    rows, nodes, weights = entries
    branches = splits.branches(splits.values(cells, rows, nodes), nodes)
    shared = branches == EVERY_BRANCH
    if not shared.any():
        return Entries(rows, first_child[nodes] + branches, weights)

    branch_count = splits.branch_count[nodes]
    if shares is None:
        branches = np.where(shared, branch_count - 1, branches)
        return Entries(rows, first_child[nodes] + branches, weights)

    copies = np.where(shared, branch_count, 1)
    children = ranges(first_child[nodes] + np.where(shared, 0, branches), copies)
    weights = weights.repeat(copies) * np.where(shared.repeat(copies), shares[children], 1)
    return Entries(rows.repeat(copies), children, weights).take(np.flatnonzero(weights))


MAX_LEAVES = 5


def describe_paths(tree: Tree, cells: Floats) -> list[str]:
    """For each row, the conditions on its way to its leaf; for a shared row, its main leaves."""
    reached: list[list[tuple[float, int]]] = [[] for _ in range(cells.shape[1])]
    for entries in arrivals(tree, cells):
        for row, leaf, weight in zip(*(column.tolist() for column in entries), strict=True):
            reached[row].append((-weight, leaf))
    for leaves in reached:
        leaves.sort()

    nodes = tree.root.breadth_first()
    paths = {}
    for leaf in {leaf for leaves in reached for _, leaf in leaves[:MAX_LEAVES]}:
        way = " and ".join(map(str, nodes[leaf].conditions)) or "always"
        paths[leaf] = f"{way}: node {leaf + 1} says {spell_word(nodes[leaf].label)}"

    def describe(leaves: list[tuple[float, int]]) -> str:
        if len(leaves) == 1:
            return paths[leaves[0][1]]
        main = [f"{-weight:.0%} {paths[leaf]}" for weight, leaf in leaves[:MAX_LEAVES]]
        others = len(leaves) - len(main)
        return "; ".join([*main, f"and {others:,} lighter"] if others else main)

    return [describe(leaves) for leaves in reached]

"""Sending rows down a tree: the one way to predict."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, map_threads, ranges
from mltrees._util.progress import progress
from mltrees._util.text import spell_word
from mltrees.tree.splits import EVERY_BRANCH, Splits
from mltrees.tree.tree import Tree

MAX_ENTRIES = 1 << 16
"""Entries handled at once. Shared rows multiply, so this bounds memory; it also suits the cache."""

BLOCK_ROWS = 1 << 14
STEPS_AT_ONCE = 4

SHARED = -1
"""In place of a leaf: the row goes to several."""

MAX_LEAVES_NAMED = 5
SHARED_ROWS_AT_ONCE = 1000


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


def leaves(tree: Tree, cells: Floats) -> Ints:
    """Each row's leaf, or SHARED if a missing or unseen value sends it down several branches."""
    cells, count = np.ascontiguousarray(cells), cells.shape[1]
    steps = tree.steps
    offsets = steps.splits.attribute * count

    def follow(start: int) -> Ints:
        rows: Ints = np.arange(start, min(start + BLOCK_ROWS, count))
        nodes, ends = np.zeros_like(rows), np.zeros_like(rows)
        while len(rows) and len(tree) > 1:
            for _ in range(STEPS_AT_ONCE):  # A row that has arrived stays where it is.
                nodes = steps.after(cells.take(offsets.take(nodes) + rows), nodes)
            ends[rows - start] = nodes
            going_on = steps.goes_on.take(nodes).nonzero()[0]
            rows, nodes = rows.take(going_on), nodes.take(going_on)
        return ends

    starts = range(0, max(count, 1), BLOCK_ROWS)
    ends = np.concatenate(map_threads(follow, starts, is_large=len(starts) > 2))
    return np.where(ends == len(tree), SHARED, ends)


def predict_proba(tree: Tree, cells: Floats) -> Floats:
    """Each row's votes: those of the leaves that it reaches, by its weight there."""
    ends = leaves(tree, cells)
    votes, shared = tree.votes.take(ends, axis=0), np.flatnonzero(ends == SHARED)
    if len(shared):
        votes[shared] = _shared_votes(tree, cells.take(shared, axis=1))
    return votes


def predict(tree: Tree, cells: Floats) -> Array:
    """Each row's label: its leaf's or, if it was shared, the one that the votes come to."""
    ends = leaves(tree, cells)
    labels, shared = tree.labels.take(ends), np.flatnonzero(ends == SHARED)
    if len(shared):
        labels[shared] = tree.target.winners(_shared_votes(tree, cells.take(shared, axis=1)))
    return labels


def _shared_votes(tree: Tree, cells: Floats) -> Floats:
    votes = np.zeros((tree.votes.shape[1], cells.shape[1]))
    for rows, nodes, weights in arrivals(tree, cells):
        for sums, own in zip(votes, tree.votes.T, strict=True):
            np.add.at(sums, rows, own[nodes] * weights)
    return votes.T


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


def describe_paths(tree: Tree, cells: Floats) -> list[str]:
    """For each row, the conditions on its way to its leaf; for a shared row, its main leaves."""
    nodes = tree.root.breadth_first()

    @cache
    def path(leaf: int) -> str:
        way = " and ".join(map(str, nodes[leaf].conditions)) or "always"
        return f"{way}: node {leaf + 1} says {spell_word(nodes[leaf].label)}"

    def describe(ends: Ints, weights: Floats) -> str:
        if len(ends) == 1:
            return path(ends[0])
        main = np.lexsort((ends, -weights))[:MAX_LEAVES_NAMED].tolist()
        parts, others = (
            [f"{weights[at]:.0%} {path(ends[at])}" for at in main],
            len(ends) - len(main),
        )
        return "; ".join([*parts, f"and {others:,} lighter"] if others else parts)

    ends = leaves(tree, cells)
    texts = ["" if leaf == SHARED else path(leaf) for leaf in ends.tolist()]
    shared = np.flatnonzero(ends == SHARED)
    with progress("Following rows", len(shared)) as advance:
        for start in range(0, len(shared), SHARED_ROWS_AT_ONCE):
            some = shared[start : start + SHARED_ROWS_AT_ONCE]
            found = Entries.joined(arrivals(tree, cells.take(some, axis=1)))
            rows, reached, weights = found.take(found.rows.argsort())
            bounds = rows.searchsorted(np.arange(len(some) + 1)).tolist()
            for row, part in zip(some.tolist(), map(slice, bounds, bounds[1:]), strict=True):
                texts[row] = describe(reached[part], weights[part])
            advance(len(some))
    return texts

"""The leaves that a changing tree has over time, and the rows that reach them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.raise_replay import RaiseReplay
from mltrees.learn.pruning.replay import Replay
from mltrees.tree.routing import Entries, visits
from mltrees.tree.tree import Tree, class_votes


class Leaves(NamedTuple):
    """Nodes that each serve as a leaf from time `since` until before `until`, if at all.

    `visits` takes some rows' numbers, and gives their entries at these nodes. In the entries,
    rows go by their positions among those asked for.
    """

    labels: Ints
    votes: Floats
    since: Ints
    until: Ints
    visits: Callable[[Ints], Iterable[Entries]]


def leaves_of_tree(tree: Tree, since: Ints, until: Ints, rows: Dataset) -> Leaves:
    """The leaves when the nodes of one tree take turns."""
    return Leaves(
        tree.labels, tree.votes, since, until, lambda some: visits(tree, rows.take(some).cells)
    )


def leaves_of_pruning(replay: Replay, rows: Dataset) -> Leaves:
    """The leaves while a tree is pruned."""
    if replay.has_raises:
        return _leaves_with_raises(replay, rows)
    # Making a leaf changes no node's counts, so the grown tree serves throughout.
    return leaves_of_tree(replay.grown, replay.leaf_from, replay.gone_from, rows)


def _leaves_with_raises(replay: Replay, rows: Dataset) -> Leaves:
    """A raise gives the nodes below it new rows, so each version of a node is a leaf of its own."""
    labels, votes, origins, starts, entries = _versions(replay, rows)
    since, until = np.maximum(starts, replay.leaf_from[origins]), replay.gone_from[origins]
    # A version ends where the next version of the same node starts.
    order = np.argsort(origins, kind="stable")
    followed = np.flatnonzero(np.diff(origins[order]) == 0)
    until[order[followed]] = starts[order[followed + 1]]

    def visits_of(some: Ints) -> list[Entries]:
        positions = np.full(len(rows), -1)
        positions[some] = np.arange(len(some))
        asked = positions[entries.rows]
        return [entries._replace(rows=asked).take(asked >= 0)]

    return Leaves(labels, votes, since, until, visits_of)


def _versions(replay: Replay, rows: Dataset) -> tuple[Ints, Floats, Ints, Ints, Entries]:
    """Every version of each node that is ever a leaf.

    Returns their labels, votes, indices in the grown tree and starting times, and the entries of
    the rows at them.
    """
    raises = RaiseReplay(replay, replace(rows, weights=None))
    draft, versions, entries, count = raises.draft, [], [], 0
    for recount, origins, times in raises.changes():
        ever_leaf = replay.leaf_from[origins] < replay.never
        nodes, labels = recount.nodes[ever_leaf], recount.labels[ever_leaf]
        votes = class_votes(draft.counts[nodes], draft.counts[draft.parents[nodes]], labels)
        versions.append((labels, votes, origins[ever_leaf], times[ever_leaf]))

        numbers = count + ever_leaf.cumsum() - 1
        count += len(nodes)
        scored = recount.entries.rows - draft.training_count
        found = Entries(scored, numbers[recount.places], recount.entries.weights)
        entries.append(found.take(np.flatnonzero((scored >= 0) & ever_leaf[recount.places])))
    labels, votes, origins, starts = map(np.concatenate, zip(*versions, strict=True))
    return labels, votes, origins, starts, Entries.joined(entries)

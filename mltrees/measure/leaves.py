"""The leaves that a changing tree has over time, and the rows that reach them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mltrees.arrays import Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.draft import Draft, Wave
from mltrees.learn.pruning.replay import Replay
from mltrees.tree.routing import Entries, visits
from mltrees.tree.tree import Tree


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
    if any(step.raised for step in replay.steps):
        return Logbook(replay, rows).leaves()
    # Making a leaf changes no node's counts, so the grown tree serves throughout.
    return leaves_of_tree(replay.grown, replay.leaf_from, replay.gone_from, rows)


class Logbook:
    """Does a pruning's raises again, with the rows to be scored travelling along.

    A raise gives the nodes below it new rows. Each such node that is ever a leaf then gets a new
    page, and its old page is closed.
    """

    def __init__(self, replay: Replay, rows: Dataset) -> None:
        self.replay, self.row_count = replay, len(rows)
        self.draft = Draft(replay.grown, replay.data, replay.options, replace(rows, weights=None))
        self.pages: list[tuple[Ints, Floats, Ints, Ints]] = []  # Labels, votes, origins, times
        self.page_count = 0
        self.entries: list[Entries] = []  # Of the scored rows, at pages
        # For each node that is yet to give way to a child, the entries that arrive there.
        self.arrivals: dict[int, Entries] = {}
        self.gives_way = np.zeros(len(replay.grown), bool)
        self.gives_way[[step.node - 1 for step in replay.steps if step.raised]] = True

    def leaves(self) -> Leaves:
        self.do_raises()
        labels, votes, origins, opened = map(np.concatenate, zip(*self.pages, strict=True))
        since = np.maximum(opened, self.replay.leaf_from[origins])
        until = self.replay.gone_from[origins]
        order = np.argsort(origins, kind="stable")
        turned = np.flatnonzero(np.diff(origins[order]) == 0)
        until[order[turned]] = opened[order[turned + 1]]
        entries = Entries.joined(self.entries)

        def visits_of(some: Ints) -> list[Entries]:
            positions = np.full(self.row_count, -1)
            positions[some] = np.arange(len(some))
            rows = positions[entries.rows]
            return [entries._replace(rows=rows).take(rows >= 0)]

        return Leaves(labels, votes, since, until, visits_of)

    def do_raises(self) -> None:
        draft, places = self.draft, np.arange(len(self.gives_way))
        root = np.zeros(1, np.intp)
        self._send(root, draft.all_rows(), times=root)
        for times, nodes, heirs in self.replay.rounds_of_raises():
            draft.make_leaves(np.flatnonzero(self.replay.leaf_from[draft.origin] < times[0]))
            draft.replace(places[nodes], places[heirs])
            places[heirs] = places[nodes]
            self._send(places[nodes], Entries.joined(map(self.arrivals.pop, nodes.tolist())), times)

    def _send(self, nodes: Ints, entries: Entries, times: Ints) -> None:
        for wave in self.draft.send(nodes, entries):
            self.draft.record(wave)
            origins = self.draft.origin[wave.nodes]
            self._keep_arrivals(wave, origins)
            self.open_pages(wave, origins, times[wave.starts])

    def _keep_arrivals(self, wave: Wave, origins: Ints) -> None:
        wanted = np.flatnonzero(self.gives_way[origins])
        kept = np.flatnonzero(self.gives_way[origins][wave.places])
        kept = kept[wave.places[kept].argsort()]
        groups = np.split(kept, wave.places[kept].searchsorted(wanted))[1:]
        self.arrivals.update(
            zip(origins[wanted].tolist(), map(wave.entries.take, groups), strict=True)
        )

    def open_pages(self, wave: Wave, origins: Ints, times: Ints) -> None:
        draft, serves = self.draft, self.replay.leaf_from[origins] < self.replay.never
        nodes, labels = wave.nodes[serves], wave.labels[serves]
        votes = _votes(draft.counts[nodes], draft.counts[draft.parents[nodes]], labels)
        self.pages.append((labels, votes, origins[serves], times[serves]))

        pages = self.page_count + serves.cumsum() - 1
        self.page_count += len(nodes)
        rows = wave.entries.rows - draft.training_count
        entries = Entries(rows, pages[wave.places], wave.entries.weights)
        self.entries.append(entries.take(np.flatnonzero((rows >= 0) & serves[wave.places])))


def _votes(counts: Floats, parents_counts: Floats, labels: Ints) -> Floats:
    """As `Tree.votes`: an empty node votes as its parent does, else just for its own label."""
    votes: Floats = (labels[:, None] == np.arange(counts.shape[1])).astype(float)
    for source in (parents_counts, counts):
        totals = source.sum(axis=1, keepdims=True)
        np.divide(source, totals, out=votes, where=totals > 0)
    return votes

"""Doing a pruning's raises again, to see the new rows that each gives the nodes below it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.draft import Draft, Recount
from mltrees.learn.pruning.replay import Replay
from mltrees.tree.routing import Entries


class Change(NamedTuple):
    """Some nodes' new rows, with each node's index in the grown tree and the time they came."""

    recount: Recount
    origins: Ints
    times: Ints


class RaiseReplay:
    """Any `other_rows` travel with the training rows, as a draft's validation rows do."""

    def __init__(self, replay: Replay, other_rows: Dataset | None = None) -> None:
        self.replay = replay
        self.draft = Draft(replay.grown, replay.data, replay.options, other_rows)
        self._is_replaced = np.zeros(len(replay.grown), bool)
        self._is_replaced[[step.node - 1 for step in replay.steps if step.raised]] = True
        self._arrivals: dict[int, Entries] = {}  # At each node that a child is yet to replace

    def changes(self) -> Iterator[Change]:
        """The grown tree at time 0, and then what each raise changes. `draft` keeps in step."""
        draft, places = self.draft, np.arange(len(self.replay.grown))
        root = np.zeros(1, np.intp)
        yield from self._send(root, draft.all_rows(), times=np.zeros(1, np.intp))
        for times, nodes, raised in self.replay.rounds_of_raises():
            draft.make_leaves(np.flatnonzero(self.replay.leaf_from[draft.origin] < times[0]))
            draft.replace(places[nodes], places[raised])
            places[raised] = places[nodes]
            entries = Entries.joined(map(self._arrivals.pop, nodes.tolist()))
            yield from self._send(places[nodes], entries, times)

    def _send(self, nodes: Ints, entries: Entries, times: Ints) -> Iterator[Change]:
        for recount in self.draft.send(nodes, entries):
            self.draft.record(recount)
            origins = self.draft.origin[recount.nodes]
            self._keep_arrivals(recount, origins)
            yield Change(recount, origins, times[recount.starts])

    def _keep_arrivals(self, recount: Recount, origins: Ints) -> None:
        wanted = np.flatnonzero(self._is_replaced[origins])
        kept = np.flatnonzero(self._is_replaced[origins][recount.places])
        kept = kept[recount.places[kept].argsort()]
        groups = np.split(kept, recount.places[kept].searchsorted(wanted))[1:]
        self._arrivals.update(
            zip(origins[wanted].tolist(), map(recount.entries.take, groups), strict=True)
        )

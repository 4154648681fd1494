"""For "build it yourself": every node that any choice of splits leads to, with its scores."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mltrees._util.arrays import first_largest, starts_of
from mltrees.data.dataset import Dataset
from mltrees.learn.engine.candidates import Search
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import NO_SPLIT
from mltrees.learn.grow import children_of
from mltrees.learn.options import Options
from mltrees.learn.stopping import in_rows, may_split
from mltrees.report.packing import with_nulls
from mltrees.teach.search import tie_for_best
from mltrees.tree.conditions import branch_label
from mltrees.tree.routing import Entries
from mltrees.tree.splits import LEAF, conditions_of

MAX_ROWS = 200
MAX_ATTRIBUTES = 12
MAX_POSITIONS = 5_000


def positions_data(data: Dataset, options: Options) -> list[dict[str, Any]] | None:
    """The positions, starting with the root; None if the table is too large."""
    if len(data) > MAX_ROWS or not 0 < len(data.schema.attributes) <= MAX_ATTRIBUTES:
        return None
    return Positions(data, options).explore()


class Unsearched(NamedTuple):
    """New positions that may be split, and their places among all the positions."""

    level: Level
    places: list[int]


class Positions:
    """A position is some rows at a node. Those that many paths lead to are kept once."""

    def __init__(self, data: Dataset, options: Options) -> None:
        self.row_numbers = data.row_weights.nonzero()[0]
        self.data, self.unit = in_rows(data)
        self.options, self.search = options, Search(self.data, options)
        self.found: list[dict[str, Any]] = []
        self.places: dict[Hashable, int] = {}

    def explore(self) -> list[dict[str, Any]] | None:
        """Search the new positions a level at a time, as growing does, but follow every choice."""
        waiting = [self._add(Level.root(self.data), depth=0)[1]]
        depth = 0
        while places := [place for _, some in waiting for place in some]:
            depth += 1
            waiting = list(
                self._offer(self._joined([level for level, _ in waiting]), places, depth)
            )
            if len(self.found) > MAX_POSITIONS:
                return None
        return self.found

    def _offer(self, level: Level, places: list[int], depth: int) -> Iterator[Unsearched]:
        """Give these positions their choices, and yield the new positions that those lead to."""
        candidates = self.search.candidates(level)
        scores = self.search.scores(candidates)
        is_best = tie_for_best(scores, self.options)
        for attribute, gains in enumerate(candidates.gain.T):
            divides = gains > NO_SPLIT
            if not divides.any() or len(self.found) > MAX_POSITIONS:
                continue
            splits = self.search.splits(candidates, np.where(divides, attribute, LEAF))
            children, new = self._add(children_of(level, splits, self.data, self.options), depth)
            starts, allowed = starts_of(splits.branch_count), with_nulls(scores[:, attribute])
            for node in divides.nonzero()[0].tolist():
                conditions = conditions_of(self.data.schema, splits, node)
                choice = {
                    "attribute": attribute,
                    "gain": float(gains[node]),
                    "score": allowed[node],
                    "best": bool(is_best[node, attribute]),
                    "branches": list(map(branch_label, conditions)),
                    "children": children[starts[node] : starts[node] + len(conditions)],
                }
                self.found[places[node]]["choices"].append(choice)
            yield new

    def _add(self, level: Level, depth: int) -> tuple[list[int], Unsearched]:
        """Each node's place among the positions; and the new ones that are to be searched."""
        entries = level.entries.take(np.lexsort((level.entries.rows, level.entries.nodes)))
        bounds = entries.nodes.searchsorted(np.arange(len(level) + 1))
        goes_on = may_split(level.counts, depth, self.options)
        places = []
        for node, counts in enumerate(level.counts.T):
            rows, _, weights = entries.take(slice(bounds[node], bounds[node + 1]))
            key = (
                rows.tobytes(),
                weights.round(9).tobytes(),
                self.options.no_reuse and level.used[node].tobytes(),
                self.options.max_depth and depth,
            )
            if key in self.places:
                goes_on[node] = False
            else:
                self.places[key] = len(self.found)
                position = {
                    "counts": (counts * self.unit).tolist(),
                    "label": int(first_largest(counts, self.options.tolerance)),
                    "rows": self.row_numbers[rows].tolist(),
                    "weights": (weights * self.unit).round(4).tolist(),
                    "choices": [],
                }
                self.found.append(position)
            places.append(self.places[key])
        return places, Unsearched(level.only(goes_on), np.array(places)[goes_on].tolist())

    def _joined(self, levels: list[Level]) -> Level:
        shifts = starts_of(np.array(list(map(len, levels))))
        entries = Entries.joined(
            level.entries._replace(nodes=level.entries.nodes + shift)
            for level, shift in zip(levels, shifts, strict=True)
        )
        return Level.of(self.data, entries, np.concatenate([level.used for level in levels]))

"""Running the learner's own search on some nodes, and keeping what it would throw away."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np

from mltrees._util.arrays import Bools, Ints
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute
from mltrees.learn.engine.candidates import Search
from mltrees.learn.engine.level import Level
from mltrees.learn.options import Options
from mltrees.learn.stopping import in_rows, is_pure, is_too_deep, is_too_light
from mltrees.teach.explain.candidates import CandidateLister, mixes
from mltrees.teach.explain.facts import Row, Stop, Working
from mltrees.teach.search import LevelSearch

MAX_ROWS_SHOWN = 24


class Calculator:
    """Works out what the learner makes of any rows of a table, whether or not its tree has them.

    Levels must be made from `self.data`, whose weights are in rows, as the learner has them.

    >>> import mltrees
    >>> calculator = Calculator(mltrees.load("tennis"), Options())
    >>> (root,) = calculator.workings(Level.root(calculator.data), depth=0)
    >>> [round(candidate.score, 4) for candidate in root.candidates]
    [0.2467, 0.0292, 0.1518, 0.0481]
    """

    def __init__(self, data: Dataset, options: Options, show_rows: bool = True) -> None:
        self.schema, self.options = data.schema, options
        self.data, self.unit = in_rows(data)
        self.search = Search(self.data, options)
        self._most_rows = MAX_ROWS_SHOWN if show_rows else 0
        self._row_numbers = np.flatnonzero(data.row_weights) + 1

    def workings(
        self, level: Level, depth: Ints | int, most_attributes: int | None = None
    ) -> list[Working]:
        """The working at each node of the level, for every attribute or for so many of the best."""
        stops = self._stops(level, depth)
        workings = [
            Working(mix, count, rows, stop=stop)
            for mix, (count, rows), stop in zip(
                mixes(level.counts.T, self.options, self.unit),
                self._rows(level),
                stops,
                strict=True,
            )
        ]
        going_on = np.array([stop is None for stop in stops], bool)
        if not going_on.any():
            return workings

        found = LevelSearch(self.search, level.only(going_on))
        lister = CandidateLister(found, self.data, self.unit)
        candidates = lister.candidates(_best_attributes(found, most_attributes))
        averages = self.search.average_gain(found.candidates).tolist()
        for node, place in enumerate(going_on.nonzero()[0].tolist()):
            best = tuple(compress(self.schema.names, found.winners[node]))
            has_average = self.options.gain_guard and averages[node] < np.inf
            workings[place] = replace(
                workings[place],
                candidates=candidates[node],
                average_gain=averages[node] if has_average else None,
                best=best,
                stop=None if best else "no-split",
            )
        return workings

    def _stops(self, level: Level, depth: Ints | int) -> list[Stop | None]:
        tests = {
            "empty": level.weights == 0,
            "pure": is_pure(level.counts, self.options),
            "min-split": is_too_light(level.counts, self.options),
            "max-depth": is_too_deep(depth, self.options),
            "no-split": np.array(not self.schema.attributes),
        }
        return [stop or None for stop in np.select([*tests.values()], [*tests], "").tolist()]

    def _rows(self, level: Level) -> list[tuple[int, tuple[Row, ...]]]:
        """For each node, how many rows it has and, if they are few, the rows."""
        sizes = np.bincount(level.entries.nodes, minlength=len(level))
        few = level.entries.take(sizes[level.entries.nodes] <= self._most_rows)
        rows: list[list[Row]] = [[] for _ in range(len(level))]
        for row, node, weight in sorted(zip(*(column.tolist() for column in few), strict=True)):
            cells = tuple(map(_cell, self.schema.attributes, self.data.cells[:, row].tolist()))
            label = self.schema.classes[self.data.labels[row]]
            rows[node].append(Row(int(self._row_numbers[row]), cells, label, weight * self.unit))
        return list(zip(sizes.tolist(), map(tuple, rows), strict=True))


def _best_attributes(found: LevelSearch, most: int | None) -> Bools:
    """`[node, attribute]`: so many, winners first. Where none wins, all are needed to say why."""
    losers = np.where(found.winners, -np.inf, -found.scores)
    gain = np.where(found.winners, 0, found.candidates.gain)
    ranks = np.lexsort((-gain, losers)).argsort(axis=1)
    wanted: Bools = (ranks < (most or np.inf)) | ~found.winners.any(axis=1, keepdims=True)
    return wanted


def _cell(attribute: Attribute, cell: float) -> str | float | None:
    if math.isnan(cell):
        return None
    return cell if attribute.values is None else attribute.values[int(cell)]

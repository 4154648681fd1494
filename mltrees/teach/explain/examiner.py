"""Running the learner's own search on some nodes, and keeping what it would throw away."""

import math
from dataclasses import replace

import numpy as np

from mltrees.arrays import Ints
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute
from mltrees.learn.options import Options
from mltrees.learn.search.candidates import Search
from mltrees.learn.search.level import Level
from mltrees.learn.stopping import in_rows, is_pure, is_too_deep, is_too_light
from mltrees.teach.explain.contest import Contest, mixes
from mltrees.teach.explain.facts import Row, Stop, Working

MOST_ROWS_SHOWN = 24


class Examiner:
    """Works out what the learner makes of any rows of a table, whether or not its tree has them.

    Levels must be made from `self.data`, whose weights are in rows, as the learner has them.

    >>> import mltrees
    >>> examiner = Examiner(mltrees.load("tennis"), Options())
    >>> (root,) = examiner.examine(Level.root(examiner.data), depth=0)
    >>> [round(candidate.score, 4) for candidate in root.candidates]
    [0.2467, 0.0292, 0.1518, 0.0481]
    """

    def __init__(self, data: Dataset, options: Options, show_rows: bool = True) -> None:
        self.schema, self.options = data.schema, options
        self.data, self.unit = in_rows(data)
        self.search = Search(self.data, options)
        self._most_rows = MOST_ROWS_SHOWN if show_rows else 0
        self._row_numbers = np.flatnonzero(data.row_weights) + 1

    def examine(self, level: Level, depth: Ints | int) -> list[Working]:
        """The working at each node of the level."""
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

        contest = Contest(self.search, self.data, self.unit, level.only(going_on))
        averages = self.search.average_gain(contest.found).tolist()
        places = going_on.nonzero()[0].tolist()
        for place, candidates, average in zip(places, contest.candidates(), averages, strict=True):
            scores = {c.attribute: c.score for c in candidates if c.score is not None}
            least = max(scores.values(), default=0) - self.options.tolerance
            workings[place] = replace(
                workings[place],
                candidates=candidates,
                average_gain=average if self.options.gain_guard and average < np.inf else None,
                best=tuple(name for name, score in scores.items() if score >= least),
                stop=None if scores else "no-split",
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


def _cell(attribute: Attribute, cell: float) -> str | float | None:
    if math.isnan(cell):
        return None
    return cell if attribute.values is None else attribute.values[int(cell)]

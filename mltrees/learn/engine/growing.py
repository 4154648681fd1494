"""Stop, choose, partition, repeat: the textbook's loop, for a whole level of nodes at a time."""

from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, starts_of
from mltrees._util.progress import progress
from mltrees.learn.competition import Competition
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import RoughSplits
from mltrees.learn.engine.search import Search
from mltrees.learn.missing import MAX_SHARES
from mltrees.learn.training import Training
from mltrees.tree.splits import LEAF, Splits
from mltrees.tree.tree import Tree, breadth_first

MAX_ENTRIES = 1 << 19
"""A level with more is finished half at a time, which bounds memory where shared rows multiply."""


class Frontier(NamedTuple):
    """Nodes that have yet to be split, and where they are among the nodes made so far."""

    level: Level
    places: Ints
    depth: int

    def only(self, wanted: Bools) -> "Frontier":
        return Frontier(self.level.only(wanted), self.places[wanted], self.depth)


def grow_by_levels(training: Training) -> Tree:
    """The tree in which each node has the first of its best splits."""
    _keep_freed_memory()
    search, builder = Search(training), TreeBuilder(training)
    most_entries = min(MAX_ENTRIES, MAX_SHARES // search.most_shares)
    root = Level.of(training, training.all_rows(), np.zeros((1, search.attribute_count), bool))

    with progress("Growing", total=root.weights[0]) as advance:

        def still_to_split(level: Level, depth: int) -> Frontier:
            # Below this depth, a node could not be reached with so few leaves.
            has_room = depth + 1 < (training.options.max_leaves or np.inf)
            may_split = training.may_split(level.statistics, depth) & has_room
            advance(level.weights[~may_split].sum())
            return Frontier(level, builder.add(level), depth).only(may_split)

        waiting = [still_to_split(root, depth=0)]
        while waiting:
            level, places, depth = frontier = waiting.pop()
            if len(level) > 1 and len(level.labels) > most_entries:
                early = np.arange(len(level)) < len(level) // 2
                waiting += [frontier.only(~early), frontier.only(early)]
            elif len(level):
                rough = _best_splits(search, level, depth)
                builder.split(places, rough)
                children = level.children(rough.splits, depth + 1)
                waiting.append(still_to_split(children, depth + 1))
    return builder.tree()


def _best_splits(search: Search, level: Level, depth: int) -> RoughSplits:
    training, candidates = search.training, search.candidates(level)
    figures = candidates.gains, candidates.split_informations, training.tolerance * level.scales
    winners = Competition(training, *figures, level.entries, depth).winners
    attributes = np.where(winners.any(axis=1), winners.argmax(axis=1), LEAF)
    return search.rough_splits(candidates, attributes)


class TreeBuilder:
    """Collects nodes as they are made. A node's *place* is its position in that order."""

    def __init__(self, training: Training) -> None:
        self.training, self.size = training, 0
        self.statistics: list[Floats] = []
        self.predictions: list[Array] = []
        self.places: list[Ints] = [np.zeros(0, np.intp)]
        # The first is the test that all the leaves share.
        self.tests = [RoughSplits(Splits.leaves(1), np.zeros(1))]

    def add(self, level: Level) -> Ints:
        """Take in new nodes, as leaves, and give their places."""
        self.size += len(level)
        self.statistics.append(level.statistics.T)
        self.predictions.append(level.predictions)
        return np.arange(self.size - len(level), self.size)

    def split(self, places: Ints, rough: RoughSplits) -> None:
        """Give these nodes their tests. Their children must be the next nodes added."""
        self.training.check_size(self.size + int(rough.splits.branch_count.sum()))
        self.places.append(places)
        self.tests.append(rough)

    def tree(self) -> Tree:
        parts, next_numbers = zip(*self.tests, strict=True)
        rough = RoughSplits(Splits.joined(parts), np.concatenate(next_numbers))
        splits, places = rough.finished(self.training), np.concatenate(self.places)
        test_of = np.zeros(self.size, np.intp)
        test_of[places] = np.arange(len(places)) + 1
        first_child = starts_of(splits.branch_count) + 1
        order = breadth_first(first_child[test_of], splits.branch_count[test_of])
        statistics, predictions = np.concatenate(self.statistics), np.concatenate(self.predictions)
        tests = splits.take(test_of[order])
        return Tree(self.training.schema, tests, statistics[order], predictions[order])


def _keep_freed_memory() -> None:
    """Linux's allocator hands freed arrays back to the system, and then pays to get them again.

    It stops doing so up to the size of the largest block that it has freed (see mallopt(3)), so
    freeing one untouched block makes growing a quarter faster there, and costs nothing elsewhere.
    """
    np.empty(30 << 20, np.uint8)

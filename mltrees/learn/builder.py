"""Collecting nodes as they are made, and putting them in a Tree's order at the end."""

import numpy as np

from mltrees._util.arrays import Floats, Ints, first_largest, starts_of
from mltrees.data.dataset import Dataset
from mltrees.learn.engine.level import Level
from mltrees.learn.limits import check_node_count
from mltrees.learn.options import Options
from mltrees.tree.splits import Splits
from mltrees.tree.tree import Tree, breadth_first


class TreeBuilder:
    """A node's *place* is its position in the order in which the nodes were added."""

    def __init__(self) -> None:
        self.size = 0
        self.counts: list[Floats] = []
        self.places: list[Ints] = [np.zeros(0, np.intp)]
        self.splits = [Splits.leaves(1)]  # The test that all the leaves share.

    def add(self, level: Level) -> Ints:
        """Take in new nodes, as leaves, and give their places."""
        self.size += len(level)
        check_node_count(self.size, len(level.counts))
        self.counts.append(level.counts.T)
        return np.arange(self.size - len(level), self.size)

    def split(self, places: Ints, splits: Splits) -> None:
        """Give these nodes their tests. Their children must be the next nodes added."""
        self.places.append(places)
        self.splits.append(splits)

    def tree(self, data: Dataset, options: Options) -> Tree:
        splits, places = Splits.joined(self.splits), np.concatenate(self.places)
        test_of = np.zeros(self.size, np.intp)
        test_of[places] = np.arange(len(places)) + 1
        first_child = starts_of(splits.branch_count) + 1
        order = breadth_first(first_child[test_of], splits.branch_count[test_of])

        counts = np.concatenate(self.counts)[order]
        labels = first_largest(counts, options.tolerance)
        tree = Tree(data.schema, splits.take(test_of[order]), counts, labels)
        empty = (tree.weights == 0).nonzero()[0]
        labels[empty] = labels[tree.parents[empty]]
        return tree

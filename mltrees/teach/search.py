"""What `explain` and `check` both want of the learner's search: more than just the winner."""

from functools import cached_property

import numpy as np

from mltrees._util.arrays import Bools, Floats
from mltrees.learn.engine.candidates import Search
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import NO_SPLIT, least_branch, prefixes
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import Options

BEST_FEW = 5


class LevelSearch:
    """The learner's own search at some nodes. Arrays go by `[node]` or `[node, attribute]`."""

    def __init__(self, search: Search, level: Level) -> None:
        self.search, self.level, self.options = search, level, search.options
        self.candidates = search.candidates(level)
        self.scores = search.scores(self.candidates)

    @cached_property
    def winners(self) -> Bools:
        return tie_for_best(self.scores, self.options)

    @cached_property
    def gains_nothing(self) -> Bools:
        """Where the tree may stop, since no allowed split gains anything."""
        gaining = (self.scores > NO_SPLIT) & (self.candidates.gain > self.options.tolerance)
        nothing: Bools = gaining.sum(axis=1) == 0
        return nothing


def tie_for_best(scores: Floats, options: Options) -> Bools:
    """`[node, attribute]`: the attributes that have their node's highest score."""
    top = scores.max(axis=1, keepdims=True)
    winners: Bools = (scores > NO_SPLIT) & (scores >= top - options.tolerance)
    return winners


def best_prefixes(table: Tally, label: int, options: Options) -> Bools:
    """`[value, subset]` for the best few ways to divide the values, in order of a class's share.

    These stand in for the subsets of one table where those are too many to list.
    """
    order = np.argsort((table.counts[label] / table.weights).round(9), kind="stable")
    sides = prefixes(table.rearranged(order, table.tables), options)
    light = np.minimum(sides.left_known, sides.right_known) < least_branch(options)
    ends = np.lexsort((sides.mass[:-1], light[:-1]))[:BEST_FEW]
    masks: Bools = order.argsort()[:, None] <= ends
    return masks

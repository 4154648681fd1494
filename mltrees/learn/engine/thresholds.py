"""Splitting a numeric attribute at a threshold."""

from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints
from mltrees._util.runs import Runs
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.scoring import (
    BestSplits,
    RoughSplits,
    TwoWay,
    gains,
    prefixes,
    two_way_information,
)
from mltrees.learn.engine.tables import ContingencyTables
from mltrees.learn.training import NO_SPLIT
from mltrees.tree.splits import MISSING_OUTCOME


@dataclass(eq=False)
class Thresholds(BestSplits):
    block: Columns
    below: Ints  # [table]: the code of the last number on the left
    above: Ints  # [table]: that of the first on the right, or `below` to split at the number itself
    has_missing_branch: Bools | None

    def write(self, tables: Ints, rough: RoughSplits) -> None:
        nodes, codes = self.nodes[tables], (self.below[tables], self.above[tables])
        write_thresholds(rough, self.block, nodes, self.columns[tables], *codes)
        if self.has_missing_branch is not None:
            three_way, splits = nodes[self.has_missing_branch[tables]], rough.splits
            splits.branch_count[three_way] = 3
            splits.routes[splits.origin[three_way] + MISSING_OUTCOME] = 2


def write_thresholds(
    rough: RoughSplits, block: Columns, nodes: Ints, columns: Ints, below: Ints, above: Ints
) -> None:
    """Split these nodes on these columns, between the numbers that have these codes."""
    splits, next_numbers = rough
    splits.threshold[nodes], next_numbers[nodes] = block.numbers(columns, np.array([below, above]))
    splits.branch_count[nodes] = 2
    origins = splits.origin[nodes]
    splits.routes[origins], splits.routes[origins + 1] = 0, 1


def search_thresholds(tables: ContingencyTables, block: Columns) -> Thresholds:
    """The best threshold in each table, or the one at its median."""
    training, runs, sides = tables.training, tables.runs, prefixes(tables)
    third = None if tables.missing_branch is None else tables.missing_weights
    forbidden = _forbidden(tables, sides, third)
    if training.options.c45_rules and training.has_close_numbers[block.attributes].any():
        numbers = block.numbers(runs.spread(tables.columns), tables.values)
        too_close = np.append(training.are_too_close(numbers[:-1], numbers[1:]), False)
        too_close[runs.lasts] = False
        forbidden |= too_close
    merit = -sides.cost
    np.putmask(merit, forbidden, NO_SPLIT)

    penalty: Floats | float = 0
    if training.options.cut_penalty:
        penalty = training.threshold_penalty(runs.sums(~forbidden), tables.node_weights)
    at_no_cost = gains(tables, sides.cost[runs.lasts], np.zeros(len(runs))) - penalty

    if training.options.numeric == "median":
        below, above = medians(runs, sides.left_known, training.tolerance)
    else:
        ranking, slack = merit, training.tolerance * tables.node_weights
        if training.options.threshold_by == "ratio":
            each_gain = runs.spread(at_no_cost) + merit / runs.spread(tables.node_weights)
            informations = two_way_information(tables, sides.left_weight, of=runs.numbers)
            ranking = training.criterion.score(each_gain, informations, training.tolerance)
            slack = np.asarray(training.tolerance)
        below = runs.first_largest(ranking, slack)
        above = np.minimum(below + 1, runs.lasts)

    gain = at_no_cost + merit[below] / tables.node_weights
    if training.options.cut_penalty:
        gain[gain < training.tolerance] = NO_SPLIT
    information = None
    if training.criterion.is_ratio:
        information = two_way_information(tables, sides.left_weight[below])
    highest = tables.values if tables.highest is None else tables.highest
    found = tables.nodes, tables.columns, gain, information
    three_way = None if third is None else third > 0
    return Thresholds(*found, block, highest[below], tables.values[above], three_way)


def _forbidden(tables: ContingencyTables, sides: TwoWay, third: Floats | None) -> Bools:
    """For each value, whether a threshold after it leaves under two branches of enough rows."""
    runs = tables.runs
    least = tables.training.min_side(sides.left_known[runs.lasts])
    least = runs.spread(least) if least.ndim else least
    left_small, right_small = sides.left_known < least, sides.right_known < least
    if third is None:
        return left_small | right_small
    return (left_small & right_small) | ((runs.spread(third) < least) & (left_small | right_small))


def medians(runs: Runs, left_weights: Floats, tolerance: float) -> tuple[Ints, Ints]:
    """The values on either side of each median, or the same one twice if it is the median."""
    half = left_weights[runs.lasts] / 2
    median = runs.starts + runs.sums(left_weights < runs.spread(half - tolerance))
    below = np.maximum(np.minimum(median, runs.lasts - 1), runs.starts)
    # A threshold at the largest value would divide nothing, so it goes just below.
    between = (left_weights[median] <= half + tolerance) | (below < median)
    return below, np.minimum(below + between, runs.lasts)

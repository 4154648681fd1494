"""Cutting a numeric attribute in two."""

import math
from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.scoring import (
    NO_SPLIT,
    Found,
    TwoWay,
    gains,
    least_branch,
    prefixes,
    two_way_information,
)
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import Options
from mltrees.tree.splits import MISSING_OUTCOME, Splits

# C4.5 wants a tenth of the average class on each side of a threshold, but never asks for more than
# 25.
C45_SIDE_SHARE = 0.1
C45_LARGEST_SIDE = 25

RELIABLE_DIGITS = 15


@dataclass(eq=False)
class Cuts(Found):
    block: Columns
    below: Ints  # [table]: the code of the last number on the left
    above: Ints  # [table]: that of the first on the right, or `below` to split at the number itself
    has_gap_branch: Bools | None
    options: Options

    def write(self, tables: Ints, splits: Splits) -> None:
        nodes, columns = self.nodes[tables], self.columns[tables]
        below, above = self.below[tables], self.above[tables]
        splits.threshold[nodes] = place_cuts(self.block, columns, below, above, self.options)
        splits.branch_count[nodes] = 2
        origins = splits.origin[nodes]
        splits.routes[origins], splits.routes[origins + 1] = 0, 1
        if self.has_gap_branch is not None:
            three_way = self.has_gap_branch[tables]
            splits.branch_count[nodes[three_way]] = 3
            splits.routes[origins[three_way] + MISSING_OUTCOME] = 2


def search_cuts(tally: Tally, block: Columns, options: Options) -> Cuts:
    """The best threshold in each table, or the one at its median."""
    tables, lasts, candidates = tally.tables, tally.tables.lasts, prefixes(tally, options)
    forbidden = forbidden_cuts(tally, candidates, options)
    merit = -candidates.mass
    np.putmask(merit, forbidden, NO_SPLIT)

    if options.numeric == "median":
        below, above = _medians(tally, candidates.left_known, options.tolerance)
    else:
        below = tables.first_largest(merit, options.tolerance * tally.node_weights)
        above = np.minimum(below + 1, lasts)

    gain = gains(tally, candidates.mass[lasts], -merit[below], options)
    if options.cut_penalty:
        gain -= cut_penalty(tables.sums(~forbidden), tally.node_weights)
        gain[gain < options.tolerance] = NO_SPLIT
    information = None
    if options.criterion == "gain-ratio":
        information = two_way_information(tally, candidates.left_weight[below])
    codes = (tally.values if tally.highest is None else tally.highest)[below], tally.values[above]
    gap_branches = _gap_branches(tally, options)
    three_way = None if gap_branches is None else gap_branches > 0
    return Cuts(tally.nodes, tally.columns, gain, information, block, *codes, three_way, options)


def tries_every_cut_freely(options: Options) -> bool:
    """Whether any threshold between whole rows is allowed, and only the best one matters."""
    limited = options.min_leaf > 1 or options.c45_rules
    return options.numeric == "threshold" and not (limited or options.cut_penalty)


def forbidden_cuts(tally: Tally, candidates: TwoWay, options: Options) -> Bools:
    """For each value, whether a threshold after it leaves fewer than two branches of enough rows."""
    tables = tally.tables
    least: Floats | float = least_branch(options)
    if options.c45_rules:
        share = C45_SIDE_SHARE * candidates.left_known[tables.lasts] / len(tally.counts)
        least = tables.spread(
            np.maximum(least, np.minimum(share, C45_LARGEST_SIDE) - options.tolerance)
        )
    left_light, right_light = candidates.left_known < least, candidates.right_known < least
    if (gap_branches := _gap_branches(tally, options)) is None:
        return left_light | right_light
    gaps_light = tables.spread(gap_branches) < least
    return (left_light & right_light) | (gaps_light & (left_light | right_light))


def cut_penalty(cuts_tried: Ints, node_weight: Floats) -> Floats:
    """The bits that it takes to name one of the thresholds, for each row (Quinlan 1996)."""
    penalty: Floats = np.log2(np.maximum(cuts_tried, 1)) / node_weight
    return penalty


def place_cuts(block: Columns, columns: Ints, below: Ints, above: Ints, options: Options) -> Floats:
    """The thresholds between these codes. C4.5 moves each down to the nearest number in its column."""
    lows, highs = block.numbers(columns, below), block.numbers(columns, above)
    thresholds: Floats = lows / 2 + highs / 2
    exact = (
        (lows == np.rint(lows))
        & (highs == np.rint(highs))
        & (abs(thresholds) < 10**RELIABLE_DIGITS)
    )
    if not exact.all():
        thresholds[~exact] = list(map(midpoint, lows[~exact].tolist(), highs[~exact].tolist()))
    if options.c45_rules and options.numeric == "threshold":
        for column in np.unique(columns):
            numbers = block.numbers(column, np.arange(block.missing_codes[column]))
            its_cuts = columns == column
            thresholds[its_cuts] = numbers[numbers.searchsorted(thresholds[its_cuts], "right") - 1]
    return thresholds


def midpoint(low: float, high: float) -> float:
    """The number halfway, without float noise, and always such that `low <= threshold < high`.

    >>> midpoint(0.1, 0.2), midpoint(-1.1, 1.2), midpoint(1e308, 1.7e308)
    (0.15, 0.05, 1.35e+308)
    """
    middle = low / 2 + high / 2
    if not low < middle < high:
        return low
    tidy = round(middle, RELIABLE_DIGITS - 1 - math.floor(math.log10(max(-low, high))))
    return tidy if low < tidy < high else middle


def _gap_branches(tally: Tally, options: Options) -> Floats | None:
    """Where a missing value is a category, the weight of each table's third branch."""
    return (
        tally.missing.sum(axis=0)
        if options.missing == "value" and tally.missing is not None
        else None
    )


def _medians(tally: Tally, left_weights: Floats, tolerance: float) -> tuple[Ints, Ints]:
    """The values on either side of each median, or the same one twice if it is the median."""
    tables = tally.tables
    half = left_weights[tables.lasts] / 2
    median = tables.starts + tables.sums(left_weights < tables.spread(half - tolerance))
    below = np.maximum(np.minimum(median, tables.lasts - 1), tables.starts)
    # A threshold at the largest value would divide nothing, so it goes just below.
    between = (left_weights[median] <= half + tolerance) | (below < median)
    return below, np.minimum(below + between, tables.lasts)

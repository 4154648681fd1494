"""Cutting a numeric attribute in two."""

import math
from dataclasses import dataclass

import numpy as np

from mltrees.arrays import Bools, Floats, Ints
from mltrees.learn.options import Options
from mltrees.learn.search.scoring import (
    NO_SPLIT,
    Found,
    TwoWay,
    gains,
    least_branch,
    prefixes,
    two_way_information,
)
from mltrees.learn.search.tally import Tally
from mltrees.tree.splits import GAP_OUTCOME, Splits

# C4.5 wants a tenth of the average class on each side of a cut, but never asks for more than 25.
C45_SIDE_SHARE = 0.1
C45_LARGEST_SIDE = 25

RELIABLE_DIGITS = 15


@dataclass(frozen=True, eq=False)
class Cuts(Found):
    numbers: list[Floats]  # each column's distinct numbers
    below: Ints  # [table]: the code of the last number on the left
    above: Ints  # [table]: that of the first on the right, or `below` to cut at the number itself
    has_gap_branch: Bools
    at_data_values: bool

    def write(self, tables: Ints, splits: Splits, nodes: Ints) -> None:
        columns = tables // (len(self.gain) // len(self.numbers))
        splits.cut[nodes] = [
            place_cut(self.numbers[column], below, above, self.at_data_values)
            for column, below, above in zip(
                columns.tolist(),
                self.below[tables].tolist(),
                self.above[tables].tolist(),
                strict=True,
            )
        ]
        origins, three_way = splits.origin[nodes], self.has_gap_branch[tables]
        splits.branch_count[nodes] = 2 + three_way
        splits.routes[origins], splits.routes[origins + 1] = 0, 1
        splits.routes[origins[three_way] + GAP_OUTCOME] = 2


def search_cuts(tally: Tally, numbers: list[Floats], options: Options) -> Cuts:
    """The best cut in each table, or the one at its median."""
    tables, candidates = tally.tables, prefixes(tally, options)
    gap_branch = np.zeros(len(tables))
    if options.missing == "value" and tally.gaps is not None:
        gap_branch = tally.gaps.sum(axis=0)
    forbidden = forbidden_cuts(tally, candidates, gap_branch, options)
    merit = -candidates.mass
    merit[forbidden] = NO_SPLIT

    if options.numeric == "median":
        below, above = _medians(tally, candidates.left_known, options.tolerance)
    else:
        below = tables.first_largest(merit, options.tolerance * tally.node_weights)
        above = np.minimum(below + 1, tables.lasts)

    gain = gains(tally, -merit[below], options)
    if options.cut_penalty:
        gain -= cut_penalty(tables.lengths - tables.sums(forbidden), tally.node_weights)
        gain[gain < options.tolerance] = NO_SPLIT
    information = two_way_information(tally, candidates.left_weight[below])
    codes = tally.values[below], tally.values[above]
    at_data_values = options.c45_rules and options.numeric == "threshold"
    return Cuts(gain, information, numbers, *codes, gap_branch > 0, at_data_values)


def forbidden_cuts(tally: Tally, candidates: TwoWay, gap_branch: Floats, options: Options) -> Bools:
    """For each value, whether a cut after it leaves fewer than two branches of enough rows."""
    tables = tally.tables
    least: Floats | float = least_branch(options)
    if options.c45_rules:
        share = C45_SIDE_SHARE * candidates.left_known[tables.lasts] / len(tally.counts)
        least = tables.spread(
            np.maximum(least, np.minimum(share, C45_LARGEST_SIDE) - options.tolerance)
        )
    left_light, right_light = candidates.left_known < least, candidates.right_known < least
    right_light[tables.lasts] = True
    if not gap_branch.any():
        return left_light | right_light
    gaps_light = tables.spread(gap_branch) < least
    return (left_light & right_light) | (gaps_light & (left_light | right_light))


def cut_penalty(cuts_tried: Ints, node_weight: Floats) -> Floats:
    """The bits that it takes to name one of the cuts, for each row (Quinlan 1996)."""
    penalty: Floats = np.log2(np.maximum(cuts_tried, 1)) / node_weight
    return penalty


def place_cut(numbers: Floats, below: int, above: int, at_data_values: bool) -> float:
    """The cut between two of a column's numbers; C4.5 moves it down to the nearest of them all."""
    cut = midpoint(numbers.item(below), numbers.item(above))
    return numbers.item(numbers.searchsorted(cut, "right") - 1) if at_data_values else cut


def midpoint(low: float, high: float) -> float:
    """The number halfway, without float noise, and always such that `low <= cut < high`.

    >>> midpoint(0.1, 0.2), midpoint(-1.1, 1.2), midpoint(1e308, 1.7e308)
    (0.15, 0.05, 1.35e+308)
    """
    middle = low / 2 + high / 2
    if not low < middle < high:
        return low
    if low.is_integer() and high.is_integer() and abs(middle) < 10**RELIABLE_DIGITS:
        return middle
    tidy = round(middle, RELIABLE_DIGITS - 1 - math.floor(math.log10(max(-low, high))))
    return tidy if low < tidy < high else middle


def _medians(tally: Tally, left_weights: Floats, tolerance: float) -> tuple[Ints, Ints]:
    """The values on either side of each median, or the same one twice if it is the median."""
    tables = tally.tables
    half = left_weights[tables.lasts] / 2
    median = tables.starts + tables.sums(left_weights < tables.spread(half - tolerance))
    below = np.maximum(np.minimum(median, tables.lasts - 1), tables.starts)
    # A cut at the largest value would divide nothing, so it goes just below.
    between = (left_weights[median] <= half + tolerance) | (below < median)
    return below, np.minimum(below + between, tables.lasts)

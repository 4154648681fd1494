"""From contingency tables to gain and split information; and the simplest search, multiway.

A *cost* here is a weighted impurity, summed over a split's branches. Lower is better.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats, Ints, ranges
from mltrees._util.runs import Runs
from mltrees.learn.criteria import BITS, SumOverClasses
from mltrees.learn.engine.tables import ContingencyTables
from mltrees.learn.training import NO_SPLIT, Training
from mltrees.tree.splits import Splits

MANY_CLASSES = 12
"""From here on, it is quicker to pass over the classes that a value has no rows of."""


class RoughSplits(NamedTuple):
    """Tests in which each threshold is still the last number on its left.

    That divides a node's own rows just as well, so all can be moved halfway at the end.
    """

    splits: Splits
    next_numbers: Floats  # [node]: the first number on the right

    def finished(self, training: Training) -> Splits:
        lows, nodes = self.splits.threshold, np.isfinite(self.splits.threshold).nonzero()[0]
        attributes = self.splits.attribute[nodes]
        lows[nodes] = training.thresholds(attributes, lows[nodes], self.next_numbers[nodes])
        return self.splits


@dataclass(eq=False)
class BestSplits(ABC):
    """The best split that a search found in each table."""

    nodes: Ints
    columns: Ints
    gain: Floats
    split_information: Floats | None  # Worked out only for gain ratio

    @abstractmethod
    def write(self, tables: Ints, rough: RoughSplits) -> None:
        """Make these tables' splits the tests of their nodes."""


@dataclass(eq=False)
class Multiway(BestSplits):
    runs: Runs
    values: Ints
    value_counts: Ints | None  # [column]: its full number of values, if empty branches are kept

    def write(self, tables: Ints, rough: RoughSplits) -> None:
        if self.value_counts is None:
            counts = self.runs.lengths[tables]
            values = self.values[self.runs.positions(tables)]
        else:
            counts = self.value_counts[self.columns[tables]]
            values = ranges(np.zeros_like(counts), counts)
        nodes, branches = self.nodes[tables], ranges(np.zeros_like(counts), counts)
        splits = rough.splits
        splits.branch_count[nodes] = counts
        splits.routes[splits.origin[nodes].repeat(counts) + values] = branches


def search_multiway(tables: ContingencyTables, value_counts: Ints) -> Multiway:
    """Score each table as it stands: its values are the branches."""
    training, runs = tables.training, tables.runs
    statistics = tables.statistics.astype(float, copy=False)
    costs = training.criterion.cost(statistics, tables.weights, lambda: runs.spread(tables.wholes))
    gain = gains(tables, _cost_of(tables, tables.totals), runs.sums(costs))
    gain[runs.sums(tables.known_weights >= training.min_branch) < 2] = NO_SPLIT
    information = None
    if training.criterion.is_ratio:
        information = _split_information(tables, runs.sums(BITS.term(tables.weights)))
    kept = value_counts if training.options.empty_branches == "keep" else None
    return Multiway(tables.nodes, tables.columns, gain, information, runs, tables.values, kept)


class TwoWay(NamedTuple):
    """Splits in two."""

    cost: Floats
    left_weight: Floats
    left_known: Floats
    right_known: Floats


def two_way(training: Training, sides: Floats, whole: Callable[[], Floats]) -> TwoWay:
    """Measure splits from `sides[side, statistic, ...]`."""
    sides = sides.swapaxes(0, 1)
    weights = training.target.weight(sides)
    costs = training.criterion.cost(sides, weights, lambda: whole()[:, None])
    return TwoWay(costs[0] + costs[1], weights[0], weights[0], weights[1])


def prefixes(tables: ContingencyTables) -> TwoWay:
    """For each value, the split that sends it and all before it to the left.

    The last in a table sends everything left, so its cost is that of the undivided rows.
    """
    criterion, statistics = tables.training.criterion, tables.statistics
    impurity = criterion.weighted_impurity
    are_many = len(statistics) >= MANY_CLASSES and statistics.dtype.kind == "i"
    if are_many and isinstance(impurity, SumOverClasses) and not criterion.whole_table:
        return _prefixes_by_changes(tables, impurity)
    runs = tables.runs
    sides = two_way(tables.training, runs.sides(statistics), lambda: runs.spread(tables.wholes))
    if tables.known is None:
        return sides
    return TwoWay(sides.cost, sides.left_weight, *runs.sides(tables.known))


def _prefixes_by_changes(tables: ContingencyTables, impurity: SumOverClasses) -> TwoWay:
    """The same as `prefixes`, in a time that does not grow with the number of classes.

    Moving a value from right to left changes only the terms of the classes that it has rows of.
    So work out those changes, and let running sums of them stand for the sums over all classes.
    """
    runs = tables.runs
    filled = (tables.statistics != 0).reshape(-1).nonzero()[0]
    amounts, classes = tables.statistics.take(filled), filled // runs.size
    values = filled - classes * runs.size
    left, right = Runs.of_equal(classes * len(runs) + runs.numbers.take(values)).sides(amounts)

    changes, amounts = np.zeros((3, runs.size)), amounts.astype(float)
    np.add.at(changes[0], values, amounts)
    np.add.at(changes[1], values, impurity.term(left) - impurity.term(left - amounts))
    np.add.at(changes[2], values, impurity.term(right + amounts) - impurity.term(right))
    (left_weight, left_terms, _), (right_weight, _, right_terms) = runs.sides(changes)
    cost = impurity.combine(left_weight, left_terms) + impurity.combine(right_weight, right_terms)
    return TwoWay(cost, left_weight, left_weight, right_weight)


def gains(tables: ContingencyTables, before: Floats, after: Floats) -> Floats:
    """`Criterion.gain` for each table, from its cost undivided and its cost when split."""
    if (missing := tables.missing_branch) is not None:
        before, after = _cost_of(tables, tables.wholes), after + _cost_of(tables, missing)
    gain: Floats = (before - after) / tables.node_weights
    return gain


def _cost_of(tables: ContingencyTables, statistics: Floats) -> Floats:
    """The cost of one branch in each table."""
    training = tables.training
    return training.criterion.cost(
        statistics, training.target.weight(statistics), lambda: tables.wholes
    )


def two_way_information(
    tables: ContingencyTables, left_weight: Floats, of: Ints | None = None
) -> Floats:
    """The split information of a split in two of each table, or `of` those listed."""
    which = slice(None) if of is None else of
    right_weight = np.maximum(tables.runs.sums(tables.weights)[which] - left_weight, 0)
    return _split_information(tables, BITS.term(left_weight) + BITS.term(right_weight), which)


def _split_information(
    tables: ContingencyTables, terms: Floats, which: Ints | slice = slice(None)
) -> Floats:
    """The entropy of the branches' weights, from its terms. Missing values are one more part."""
    if tables.missing is not None:
        terms = terms + BITS.term(tables.training.target.weight(tables.missing))[which]
    weights = tables.node_weights[which]
    return BITS.combine(weights, terms) / weights

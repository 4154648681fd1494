"""From branch-by-class tables to gain and split information."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees.learn.criteria import CRITERIA, ENTROPY, bits
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import Options
from mltrees.tree.splits import Splits

MANY_CLASSES = 12
"""From here on, it is quicker to pass over the classes that a value has no rows of."""

NO_SPLIT = -np.inf
"""The gain of an attribute that cannot divide a node."""


@dataclass(eq=False)
class Found(ABC):
    """The best split that a search found in each table."""

    nodes: Ints
    columns: Ints
    gain: Floats
    split_information: Floats | None  # worked out only for gain ratio

    @abstractmethod
    def write(self, tables: Ints, splits: Splits) -> None:
        """Make these tables' splits the tests of their nodes."""


class TwoWay(NamedTuple):
    """Candidate splits in two."""

    mass: Floats  # the two sides' impurity masses, added; lower is better
    left_weight: Floats
    left_known: Floats
    right_known: Floats


def two_way(left: Floats, right: Floats, options: Options) -> TwoWay:
    """Measure candidates from their sides' class counts, with classes along the first axis."""
    impurity = CRITERIA[options.criterion]
    left_weight, right_weight = left.sum(axis=0), right.sum(axis=0)
    mass = impurity.mass(left, left_weight)
    mass += impurity.mass(right, right_weight)
    return TwoWay(mass, left_weight, left_weight, right_weight)


def prefixes(tally: Tally, options: Options) -> TwoWay:
    """For each value, the split that sends it and all before it to the left.

    The last in a table sends everything left, so its mass is that of the undivided rows.
    """
    if len(tally.counts) >= MANY_CLASSES and tally.counts.dtype.kind == "i":
        return _prefixes_by_changes(tally, options)
    candidates = two_way(*tally.tables.sides(tally.counts), options)
    if tally.known is None:
        return candidates
    return TwoWay(candidates.mass, candidates.left_weight, *tally.tables.sides(tally.known))


def _prefixes_by_changes(tally: Tally, options: Options) -> TwoWay:
    """The same as `prefixes`, at a cost that does not grow with the number of classes.

    Moving a value from right to left changes only the terms of the classes that it has rows of.
    So work out those changes, and let running sums of them stand for the sums over all classes.
    """
    impurity, tables = CRITERIA[options.criterion], tally.tables
    filled = (tally.counts != 0).reshape(-1).nonzero()[0]
    amounts, classes = tally.counts.take(filled), filled // tables.size
    values = filled - classes * tables.size
    left, right = Runs.of_equal(classes * len(tables) + tables.numbers.take(values)).sides(amounts)

    changes, amounts = np.zeros((3, tables.size)), amounts.astype(float)
    np.add.at(changes[0], values, amounts)
    np.add.at(changes[1], values, impurity.term(left) - impurity.term(left - amounts))
    np.add.at(changes[2], values, impurity.term(right + amounts) - impurity.term(right))
    (left_weight, left_terms, _), (right_weight, _, right_terms) = tables.sides(changes)
    mass = impurity.combine(left_weight, left_terms) + impurity.combine(right_weight, right_terms)
    return TwoWay(mass, left_weight, left_weight, right_weight)


def least_branch(options: Options) -> float:
    """The known weight that two of a split's branches must reach."""
    return max(options.min_leaf - options.tolerance, options.tolerance)


def gains(tally: Tally, undivided_mass: Floats, branch_mass: Floats, options: Options) -> Floats:
    """The fall in impurity, for each table, from its mass and the added masses of its branches.

    Dividing by the whole node's weight scales the known rows' gain by their share of the node,
    which is C4.5's discount for missing values.
    """
    if (
        options.missing == "value" and tally.missing is not None
    ):  # The missing values are one more branch.
        mass = CRITERIA[options.criterion].mass
        undivided_mass, branch_mass = (
            mass(tally.totals + tally.missing),
            branch_mass + mass(tally.missing),
        )
    gain: Floats = (undivided_mass - branch_mass) / tally.node_weights
    return gain


def split_information(tally: Tally, branch_bits: Floats) -> Floats:
    """The entropy of the branches' weights, given their added `bits`. Missing values are one more part."""
    parts = branch_bits if tally.missing is None else branch_bits + bits(tally.missing.sum(axis=0))
    return ENTROPY.combine(tally.node_weights, parts) / tally.node_weights


def gain_ratio(gain: Floats, information: Floats, options: Options) -> Floats:
    """The gain over the split information, which is 0 for a split that divides nothing."""
    return gain / np.maximum(information, options.tolerance)


def two_way_information(tally: Tally, left_weight: Floats) -> Floats:
    """The split information of a split in two."""
    right_weight = np.maximum(tally.tables.sums(tally.weights) - left_weight, 0)
    return split_information(tally, bits(left_weight) + bits(right_weight))

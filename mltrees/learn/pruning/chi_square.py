"""Pruning splits that chance could explain (Russell and Norvig, chi-square pruning)."""

import math
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.pruning.steps import Pruning, Step
from mltrees.learn.training import Training
from mltrees.tree.tree import Tree


class ChiSquare(NamedTuple):
    """Does the class depend on the branch? If not, so high a statistic has the chance `p`."""

    statistic: float
    degrees_of_freedom: int
    p: float


def prune_chi_square(tree: Tree, training: Training) -> Pruning:
    """Children first, undo each split that has only leaves below it and is not significant."""
    counts = training.target.for_scoring(tree.statistics.T) / training.unit
    is_leaf, steps = tree.is_leaf.copy(), []
    for node in np.flatnonzero(~tree.is_leaf)[::-1].tolist():
        children = slice(first := tree.first_child[node], first + tree.splits.branch_count[node])
        if is_leaf[children].all():
            test = chi_square(counts[:, children])
            if test.p > training.options.significance:
                is_leaf[node] = True
                steps.append(Step(node + 1, test.statistic, test.p))
    return Pruning.of_leaves(tree, steps)


def chi_square(table: Floats) -> ChiSquare:
    """The test of `table[class, branch]`. Empty classes and branches add no degree of freedom.

    >>> patrons = np.array([[0.0, 4, 2], [2, 0, 4]])
    >>> [round(figure, 4) for figure in chi_square(patrons)]
    [6.6667, 2, 0.0357]
    """
    weights = table.sum(axis=0)
    statistic = max(float(CRITERIA["chi-square"].gain(table, weights, float(weights.sum()))), 0.0)
    degrees = int((np.count_nonzero(table.sum(axis=1)) - 1) * (np.count_nonzero(weights) - 1))
    return ChiSquare(statistic, degrees, _upper_tail(statistic / 2, degrees))


def _upper_tail(half: float, degrees: int) -> float:
    """With whole degrees of freedom the tail is a finite sum (Abramowitz and Stegun, 26.4.4-5)."""
    if not (half and degrees):
        return 1.0
    powers = (degrees / 2 - step for step in range(1, degrees // 2 + 1))
    terms = (math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(sum(terms) + degrees % 2 * math.erfc(math.sqrt(half)), 1.0)

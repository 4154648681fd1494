"""What a split is scored by. A criterion is one entry of CRITERIA, which every command reads.

The arrays here have a `Target`'s statistics, such as class counts, along their first axis.
`--help` lists the criteria, so numpy is imported only on use.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mltrees._util.formulas import (
    Atom,
    Function,
    Log,
    Ratio,
    Square,
    amount,
    joined,
    precise,
    shares,
)

if TYPE_CHECKING:
    from mltrees._util.arrays import Floats

TINY = 1e-300
"""Keeps a zero out of a logarithm or a division, and is too small to change any other weight."""


@dataclass(frozen=True, kw_only=True)
class Criterion:
    """A measure of how mixed some rows are, and the score that it gives a split.

    Attributes:
        impurity_name: What the measure is called in a sentence.
        symbol: What it is called in a formula.
        score_name: What a split's score is called.
        definition: The measure in a sentence, for an exercise.
        weighted_impurity: From some rows' statistics and weight, their impurity times their
            weight. These simply add over branches. The search for subsets needs it concave.
        formula: From some rows' statistics, their impurity with the numbers put in.
        whole_table: For a score that is no fall in impurity: what a branch costs, from its
            statistics and weight, and the statistics of all the branches together.
        is_for_numbers: Whether it is for regression, and not for classes.
        is_squared_error: Whether the best subset of values keeps the order of their means, and
            a threshold can be scored from sums alone.
        is_ratio: Whether attributes compete on gain over split information.
        is_in_bits: Whether C4.5's penalty for thresholds can be taken from its gain.
        is_rational: Whether the impurity of n whole rows is a number of n-squared parts.
        is_strictly_concave: Whether no threshold between two rows of one class can even tie
            for the best (Fayyad and Irani 1992), so that the search may skip those.
    """

    impurity_name: str
    symbol: str
    score_name: str
    definition: str
    weighted_impurity: Callable[[Floats, Floats], Floats]
    formula: Callable[[Sequence[float]], list[Atom]]
    whole_table: Callable[[Floats, Floats, Floats], Floats] | None = None
    is_for_numbers: bool = False
    is_squared_error: bool = False
    is_ratio: bool = False
    is_in_bits: bool = False
    is_rational: bool = False
    is_strictly_concave: bool = False

    def impurity(self, statistics: Floats, weight: Floats) -> Floats:
        """The impurity of some rows; 0 if there are none."""
        impurity: Floats = self.weighted_impurity(statistics, weight).clip(0) / (weight + TINY)
        return impurity

    def cost(self, statistics: Floats, weight: Floats, whole: Callable[[], Floats]) -> Floats:
        """What a branch adds to a split's cost. Few criteria need to ask for the `whole`."""
        if self.whole_table:
            return self.whole_table(statistics, weight, whole())
        return self.weighted_impurity(statistics, weight)

    def gain(self, table: Floats, weights: Floats, node_weight: float) -> Floats:
        """The fall in impurity, from `table[statistic, branch, ...]` and the branches' weights.

        Dividing by the whole node's weight scales the gain by the share of the node's rows that
        are in the table, which is C4.5's discount for missing values.

        >>> import numpy as np
        >>> outlook = np.array([[2.0, 4.0, 3.0], [3.0, 0.0, 2.0]])
        >>> print(CRITERIA["entropy"].gain(outlook, outlook.sum(axis=0), 14).round(4))
        0.2467
        """
        whole = table.sum(axis=1)
        before = self.cost(whole, weights.sum(axis=0), lambda: whole)
        after = self.cost(table, weights, lambda: whole[:, None]).sum(axis=0)
        gain: Floats = (before - after) / node_weight
        return gain

    def score(self, gain: Floats, split_information: Floats, tolerance: float) -> Floats:
        """What attributes compete on. A split that divides nothing has no information."""
        return gain / split_information.clip(tolerance) if self.is_ratio else gain.copy()


@dataclass(frozen=True)
class SumOverClasses:
    """A weighted impurity that adds up a term for each class: its count times a factor.

    Where classes are many, the search then follows only the terms that a row changes.
    """

    factor: Callable[[Floats], Floats]
    combine: Callable[[Floats, Floats], Floats]  # From the weight and the sum of the terms

    def __call__(self, counts: Floats, weight: Floats) -> Floats:
        from numpy import einsum

        return self.combine(weight, einsum("c...,c...->...", counts, self.factor(counts)))

    def term(self, count: Floats) -> Floats:
        return count * self.factor(count)


def _log2(weight: Floats) -> Floats:
    from numpy import log2

    logarithm: Floats = log2(weight + TINY)
    return logarithm


def _squared_error(moments: Floats, n: Floats) -> Floats:
    """sum((y - mean)^2) = sum(y^2) - sum(y)^2 / n"""
    errors: Floats = moments[2] - moments[1] * moments[1] / (n + TINY)
    return errors


def _weighted_deviation(moments: Floats, n: Floats) -> Floats:
    errors = _squared_error(moments, n)
    # A root would blow rounding error up until it broke ties.
    deviations: Floats = (n * errors * (errors > 1e-9 * abs(moments[2]))) ** 0.5
    return deviations


def _variance_formula(moments: Sequence[float]) -> Ratio:
    n, total, squares = moments
    return Ratio(precise(max(squares - total * total / n, 0)), amount(n))


def _chi_square_cost(counts: Floats, n: Floats, whole: Floats) -> Floats:
    """N times sum((O - E)^2 / E) = sum(O^2 / E) - N, where E = n * class total / N."""
    total = whole.sum(axis=0)
    cost: Floats = -(counts * counts / (whole + TINY)).sum(axis=0) / (n + TINY) * total * total
    return cost


# n * -sum(c/n * log2(c/n)) = n * log2(n) - sum(c * log2(c))
BITS = SumOverClasses(_log2, lambda n, terms: n * _log2(n) - terms)

ENTROPY = Criterion(
    impurity_name="entropy",
    symbol="entropy",
    score_name="information gain",
    definition="Entropy is measured in bits: take logarithms to base 2.",
    weighted_impurity=BITS,
    formula=lambda counts: ["-", *joined("-", ([p, Log(p)] for p in shares(counts)))],
    is_in_bits=True,
    is_strictly_concave=True,
)

GINI = Criterion(
    impurity_name="Gini index",
    symbol="Gini",
    score_name="Gini gain",
    definition="The Gini index is 1 less the square of each class's share.",
    # n * (1 - sum((c/n)^2)) = n - sum(c * c) / n
    weighted_impurity=SumOverClasses(lambda c: c, lambda n, terms: n - terms / (n + TINY)),
    formula=lambda counts: joined("-", [["1"], *([Square(p)] for p in shares(counts))]),
    is_rational=True,
    is_strictly_concave=True,
)

CRITERIA = {
    "entropy": ENTROPY,
    "gini": GINI,
    "gain-ratio": replace(ENTROPY, score_name="gain ratio", is_ratio=True),
    "error": Criterion(
        impurity_name="misclassification rate",
        symbol="error",
        score_name="error reduction",
        definition="The misclassification rate is 1 less the share of the commonest class.",
        weighted_impurity=lambda counts, n: n - counts.max(axis=0),
        formula=lambda counts: ["1", "-", Function("max", shares(counts))],
        is_rational=True,
    ),
    "chi-square": replace(
        GINI,  # For what needs an impurity: pruning by cost, importances and growing best first.
        score_name="chi-square",
        definition="Chi-square adds up (observed - expected)^2 / expected over a split's table of "
        "branches by classes, where a cell expects its branch's rows times its class's share.",
        whole_table=_chi_square_cost,
        is_rational=False,
        is_strictly_concave=False,
    ),
    "squared-error": Criterion(
        impurity_name="variance",
        symbol="variance",
        score_name="variance reduction",
        definition="The variance is the mean of the squared differences from the mean.",
        weighted_impurity=_squared_error,
        formula=lambda moments: [_variance_formula(moments)],
        is_for_numbers=True,
        is_squared_error=True,
    ),
    "sdr": Criterion(
        impurity_name="standard deviation",
        symbol="SD",
        score_name="standard deviation reduction",
        definition="The standard deviation is the root of the mean squared distance from the mean.",
        weighted_impurity=_weighted_deviation,
        formula=lambda moments: [Function("sqrt", [_variance_formula(moments)])],
        is_for_numbers=True,
    ),
}

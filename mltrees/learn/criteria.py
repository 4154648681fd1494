"""How mixed a set of rows is: entropy and the Gini index.

Both add up one term for each class, its count times a factor: `c * c`, or `c * log2(c)`. So each is
defined here by that factor and by what is done with the sum. Every score in mltrees, in the learner
and in `explain` alike, comes from these.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import Floats

# Keeps a zero out of a logarithm or a division, and is too small to change any other weight.
TINY = 1e-300


@dataclass(frozen=True)
class Impurity:
    """A measure of how mixed some rows are.

    It is worked as a *mass*, the impurity times the rows' weight, because masses simply add:
    a split's gain is the mass of the node, less those of its branches, over the node's weight.
    """

    name: str
    factor: Callable[[Floats], Floats]
    combine: Callable[[Floats, Floats], Floats]

    def term(self, count: Floats) -> Floats:
        """What a class with so many rows adds to the sum."""
        return count * self.factor(count)

    def mass(self, counts: Floats, weight: Floats | None = None) -> Floats:
        """Weight times impurity. Classes run along the first axis; `weight` is their sum."""
        if weight is None:
            weight = counts.sum(axis=0)
        return self.combine(weight, np.einsum("c...,c...->...", counts, self.factor(counts)))

    def impurity(self, counts: Floats) -> Floats:
        """The impurity of class counts that run along the last axis; 0 where there are no rows.

        >>> print(GINI.impurity(np.array([[9, 5], [4, 0]])).round(4))
        [0.4592 0.    ]
        """
        by_class = np.moveaxis(np.asarray(counts, float), -1, 0)
        weight = by_class.sum(axis=0)
        impurity: Floats = np.maximum(self.mass(by_class, weight), 0) / (weight + TINY)
        return impurity


def _log2(weight: Floats) -> Floats:
    logarithm: Floats = np.log2(weight + TINY)
    return logarithm


def bits(weight: Floats) -> Floats:
    """`w log2 w`, taken as 0 at 0."""
    return weight * _log2(weight)


# n * -sum(c/n * log2(c/n)) = n * log2(n) - sum(c * log2(c))
ENTROPY = Impurity("entropy", _log2, lambda n, terms: bits(n) - terms)

# n * (1 - sum((c/n)^2)) = n - sum(c * c) / n
GINI = Impurity("Gini", lambda c: c, lambda n, terms: n - terms / (n + TINY))

CRITERIA = {"entropy": ENTROPY, "gini": GINI, "gain-ratio": ENTROPY}
"""The impurity behind each criterion."""

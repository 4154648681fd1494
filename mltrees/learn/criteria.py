"""How mixed a set of rows is: entropy and the Gini index.

Both add up one term for each class, so each is defined here by that term and by what is done with
the sum. Every score in mltrees, in the learner and in `explain` alike, comes from these.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mltrees.arrays import Floats

# Stands in for zero under a logarithm or a division, where the result is then multiplied away.
TINY = 1e-300


@dataclass(frozen=True)
class Impurity:
    """A measure of how mixed some rows are.

    It is worked as a *mass*, the impurity times the rows' weight, because masses simply add:
    a split's gain is the mass of the node, less those of its branches, over the node's weight.
    """

    name: str
    term: Callable[[Floats], Floats]
    combine: Callable[[Floats, Floats], Floats]

    def mass(self, counts: Floats, weight: Floats | None = None) -> Floats:
        """Weight times impurity. Classes run along the first axis; `weight` is their sum."""
        if weight is None:
            weight = counts.sum(axis=0)
        return self.combine(weight, self.term(counts).sum(axis=0))

    def impurity(self, counts: Floats) -> Floats:
        """The impurity of class counts that run along the last axis; 0 where there are no rows.

        >>> print(GINI.impurity(np.array([[9, 5], [4, 0]])).round(4))
        [0.4592 0.    ]
        """
        by_class = np.moveaxis(np.asarray(counts, float), -1, 0)
        weight = by_class.sum(axis=0)
        return np.maximum(self.mass(by_class, weight), 0) / np.maximum(weight, TINY)


def bits(weight: Floats) -> Floats:
    """`w log2 w`, taken as 0 at 0."""
    product: Floats = weight * np.log2(np.maximum(weight, TINY))
    return product


# n * -sum(c/n log2 c/n) = n log2 n - sum(c log2 c)
ENTROPY = Impurity("entropy", bits, lambda weight, terms: bits(weight) - terms)

# n * (1 - sum((c/n)^2)) = n - sum(c^2) / n
GINI = Impurity("Gini", np.square, lambda weight, terms: weight - terms / np.maximum(weight, TINY))

CRITERIA = {"entropy": ENTROPY, "gini": GINI, "gain-ratio": ENTROPY}
"""The impurity behind each criterion."""

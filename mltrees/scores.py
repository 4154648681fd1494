"""The textbook scores on plain counts, for checking a calculation made by hand.

A split is given as a table with one row of class counts for each branch.
"""

import numpy as np
from numpy.typing import ArrayLike

from mltrees._util.arrays import Floats
from mltrees._util.messages import InputError
from mltrees.learn.criteria import ENTROPY, GINI, Impurity


def entropy(counts: ArrayLike) -> float:
    """`-sum(p log2 p)` over the classes' shares, in bits (Shannon 1948).

    >>> round(entropy([9, 5]), 4)
    0.9403
    """
    return float(ENTROPY.impurity(_as_counts(counts, dimensions=1)))


def gini(counts: ArrayLike) -> float:
    """`1 - sum(p^2)` over the classes' shares (Breiman et al. 1984).

    >>> round(gini([9, 5]), 4)
    0.4592
    """
    return float(GINI.impurity(_as_counts(counts, dimensions=1)))


def information_gain(table: ArrayLike) -> float:
    """The entropy of all the rows, less the weighted mean of the branches' (Quinlan 1986).

    >>> outlook = [[2, 3], [4, 0], [3, 2]]
    >>> round(information_gain(outlook), 4)
    0.2467
    """
    return _gain(ENTROPY, _as_counts(table, dimensions=2))


def gini_gain(table: ArrayLike) -> float:
    """The Gini index of all the rows, less the weighted mean of the branches'.

    >>> round(gini_gain([[2, 3], [4, 0], [3, 2]]), 4)
    0.1163
    """
    return _gain(GINI, _as_counts(table, dimensions=2))


def split_information(table: ArrayLike) -> float:
    """The entropy of the branches' sizes.

    >>> round(split_information([[2, 3], [4, 0], [3, 2]]), 4)
    1.5774
    """
    return entropy(_as_counts(table, dimensions=2).sum(axis=1))


def gain_ratio(table: ArrayLike) -> float:
    """Information gain over split information (Quinlan 1986); 0 if one branch has every row.

    >>> round(gain_ratio([[2, 3], [4, 0], [3, 2]]), 4)
    0.1564
    """
    information = split_information(table)
    return information_gain(table) / information if information else 0.0


def _gain(impurity: Impurity, table: Floats) -> float:
    removed = impurity.mass(table.sum(axis=0)) - impurity.mass(table.T).sum()
    return max(float(removed / table.sum()), 0.0) if table.any() else 0.0


def _as_counts(counts: ArrayLike, dimensions: int) -> Floats:
    try:
        array = np.asarray(counts, float)
    except (TypeError, ValueError):
        array = np.array(np.nan)
    if array.ndim != dimensions or not (np.isfinite(array) & (array >= 0)).all():
        example = "[9, 5]" if dimensions == 1 else "[[2, 3], [4, 0], [3, 2]], a row for each branch"
        raise InputError(
            f"give class counts of 0 or more, such as {example}; "
            "pandas' value_counts and crosstab make them from columns"
        )
    return array

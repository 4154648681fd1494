"""Entropy, gain and ID3, as a book writes them. Start reading here.

The scores take plain counts, so they also serve to check a calculation made by hand. A split is
given as a table, with one row of class counts for each branch. `mltrees.build` finds the same
trees as `id3`, by a faster way.
"""

from collections.abc import Callable, Mapping, Sequence
from math import log2
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mltrees._util.messages import InputError

Row = Mapping[str, Any]


def entropy(counts: ArrayLike) -> float:
    """`-sum(p log2 p)` over the classes' shares, in bits (Shannon 1948).

    >>> round(entropy([9, 5]), 4)
    0.9403
    """
    return sum((-p * log2(p) for p in _shares(counts)), 0.0)


def gini(counts: ArrayLike) -> float:
    """`1 - sum(p^2)` over the classes' shares, or `sum(p (1 - p))` (Breiman et al. 1984).

    >>> round(gini([9, 5]), 4)
    0.4592
    """
    return sum((p * (1 - p) for p in _shares(counts)), 0.0)


def information_gain(table: ArrayLike) -> float:
    """The entropy of all the rows, less the weighted mean of the branches' (Quinlan 1986).

    >>> outlook = [[2, 3], [4, 0], [3, 2]]
    >>> round(information_gain(outlook), 4)
    0.2467
    """
    return _gain(entropy, table)


def gini_gain(table: ArrayLike) -> float:
    """The Gini index of all the rows, less the weighted mean of the branches'.

    >>> round(gini_gain([[2, 3], [4, 0], [3, 2]]), 4)
    0.1163
    """
    return _gain(gini, table)


def split_information(table: ArrayLike) -> float:
    """The entropy of the branches' sizes.

    >>> round(split_information([[2, 3], [4, 0], [3, 2]]), 4)
    1.5774
    """
    return entropy([sum(branch) for branch in _counts(table, dimensions=2)])


def gain_ratio(table: ArrayLike) -> float:
    """Information gain over split information (Quinlan 1986); 0 if one branch has every row.

    >>> round(gain_ratio([[2, 3], [4, 0], [3, 2]]), 4)
    0.1564
    """
    information = split_information(table)
    return information_gain(table) / information if information else 0.0


def id3(
    rows: Sequence[Row], attributes: Mapping[str, Sequence[Any]], target: str, default: Any = None
) -> Any:
    """Quinlan's ID3 (1986). A tree is a class, or `{attribute: {value: tree, ...}}`.

    `attributes` gives each attribute's values. A tie goes to the first attribute, and to the
    class that sorts first.

    >>> rows = [{"sky": "sun", "go": "yes"}, {"sky": "rain", "go": "no"}]
    >>> id3(rows, {"sky": ["sun", "rain", "snow"]}, "go")
    {'sky': {'sun': 'yes', 'rain': 'no', 'snow': 'no'}}
    """
    if not rows:
        return default
    labels = [row[target] for row in rows]
    classes = sorted(set(labels))
    majority = max(classes, key=labels.count)
    dividing = [name for name in attributes if len({row[name] for row in rows}) > 1]
    if len(classes) == 1 or not dividing:
        return majority

    def branches(name: str) -> dict[Any, list[Row]]:
        return {value: [row for row in rows if row[name] == value] for value in attributes[name]}

    def gain(name: str) -> float:
        parts = branches(name).values()
        table = [[sum(row[target] == label for row in part) for label in classes] for part in parts]
        return round(information_gain(table), 9)  # Rounding error must not break a tie.

    best = max(dividing, key=gain)
    parts = branches(best).items()
    return {best: {value: id3(part, attributes, target, majority) for value, part in parts}}


def _gain(impurity: Callable[[ArrayLike], float], table: ArrayLike) -> float:
    branches = _counts(table, dimensions=2)
    whole = [sum(column) for column in zip(*branches, strict=True)]
    after = sum(sum(branch) / sum(whole) * impurity(branch) for branch in branches if any(branch))
    return max(impurity(whole) - after, 0.0)


def _shares(counts: ArrayLike) -> list[float]:
    numbers = _counts(counts, dimensions=1)
    total = sum(numbers)
    return [count / total for count in numbers if count]


def _counts(counts: ArrayLike, dimensions: int) -> list[Any]:
    """Plain lists, from lists, arrays or what pandas counts."""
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
    return list(array.tolist())

"""Dealing rows into folds, for cross-validation and for holding some out."""

import numpy as np

from mltrees._util.arrays import Array, Ints
from mltrees._util.messages import InputError, plural


def stratified_folds(labels: Array, count: int, seed: int) -> Ints:
    """Each row's fold, from 0. Folds differ by at most one row, in all and in each class.

    >>> labels = np.array([0, 0, 0, 0, 1, 1])
    >>> np.bincount(stratified_folds(labels, 2, seed=0)[labels == 0]).tolist()
    [2, 2]
    """
    if not 2 <= count <= len(labels):
        raise InputError(
            f"cannot deal {plural(len(labels), 'row')} into {plural(count, 'fold')}; "
            "there must be at least 2 folds, and a row for each"
        )
    if labels.dtype.kind == "f":  # Numbers are stratified by their tenths.
        labels = labels.argsort(kind="stable").argsort() * 10 // len(labels)
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    by_class = shuffled[labels[shuffled].argsort(kind="stable")]
    folds = np.empty(len(labels), np.intp)
    folds[by_class] = np.arange(len(labels)) % count
    return folds

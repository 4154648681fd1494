"""Dealing rows into folds, for cross-validation and for holding some out."""

from collections.abc import Iterator

import numpy as np

from mltrees._util.arrays import Array, Bools, Ints
from mltrees._util.messages import InputError, plural
from mltrees._util.progress import tracked
from mltrees.data.dataset import Dataset

FOLDS = 10


class Folds:
    """A table's rows dealt into so many stratified folds: by default 10, or one a row if fewer."""

    def __init__(self, data: Dataset, count: int | None, seed: int) -> None:
        if len(data) < 2:
            raise InputError(f"cannot cross-validate on {plural(len(data), 'row')}; give more rows")
        count = min(FOLDS, len(data)) if count is None else count
        if not isinstance(count, int | np.integer) or not 2 <= count <= len(data):
            raise InputError(
                f"--cv must be a whole number from 2 to the number of rows ({len(data):,}), "
                f"not {count!r}"
            )
        self.count = count
        self.of_row = stratified_folds(data.labels, count, seed)
        self.method = f"stratified {count}-fold cross-validation (seed {seed})"

    def __iter__(self) -> Iterator[Bools]:
        return self.held_out("Cross-validating")

    def held_out(self, label: str) -> Iterator[Bools]:
        """Which rows each fold holds out. The label is the progress bar's."""
        return (self.of_row == fold for fold in tracked(label, range(self.count)))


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
    return _dealing_order(labels, seed) % count


def stratified_share(labels: Array, share: float, seed: int) -> Bools:
    """Which rows are in a sample that has this share of every class, to within one row.

    >>> labels = np.repeat([0, 1], [20, 10])
    >>> np.bincount(labels[stratified_share(labels, 0.3, seed=0)]).tolist()
    [6, 3]
    """
    taken_so_far = np.floor(np.arange(len(labels) + 1) * share + 0.5)
    return (np.diff(taken_so_far) > 0)[_dealing_order(labels, seed)]


def _dealing_order(labels: Array, seed: int) -> Ints:
    """Each row's place once the rows are shuffled, and then sorted by class."""
    if labels.dtype.kind == "f":  # Numbers are stratified by their tenths.
        labels = labels.argsort(kind="stable").argsort() * 10 // len(labels)
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    places = np.empty(len(labels), np.intp)
    places[shuffled[labels[shuffled].argsort(kind="stable")]] = np.arange(len(labels))
    return places

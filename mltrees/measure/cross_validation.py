"""Stratified k-fold cross-validation."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import NamedTuple

from mltrees._util.arrays import Floats
from mltrees._util.messages import InputError, plural
from mltrees._util.progress import progress
from mltrees.data.dataset import Dataset
from mltrees.data.folds import stratified_folds
from mltrees.learn.fit import fit
from mltrees.learn.options import Options
from mltrees.measure.confusion import tally
from mltrees.tree.routing import predict
from mltrees.tree.tree import Tree


class Trial(NamedTuple):
    """How one tree did on rows that it had not seen."""

    nodes: int
    matrix: Floats

    @classmethod
    def of(cls, tree: Tree, rows: Dataset) -> "Trial":
        """Score a tree on labelled rows that are coded by its schema."""
        predicted = predict(tree, rows.cells)
        return cls(len(tree), tally(rows.labels, predicted, len(rows.schema.classes), rows.weights))


def cross_validate(
    data: Dataset, options: Options, count: int, valid: Dataset | None = None
) -> Iterator[Trial]:
    """Hold out each of so many folds in turn; grow and prune on the rest, and score on it."""
    if len(data) < 2:
        raise InputError(f"cannot cross-validate on {plural(len(data), 'row')}; give --test rows")
    if not isinstance(count, Integral) or not 2 <= int(count) <= len(data):
        raise InputError(
            f"--cv must be a whole number from 2 to the number of rows ({len(data):,}), "
            f"not {count!r}"
        )
    folds = stratified_folds(data.labels, count, options.seed)
    with progress("Cross-validating", count) as advance:
        for fold in range(count):
            with _notes_of_fold(fold):
                tree = fit(data.take(folds != fold), options, valid).tree
            yield Trial.of(tree, data.take(folds == fold))
            advance(1)


@contextmanager
def _notes_of_fold(fold: int) -> Iterator[None]:
    """Every fold makes the same kind of notes, so the first speaks for them all."""

    def keep(record: logging.LogRecord) -> bool:
        record.msg = f"in the first fold: {record.msg}"
        return fold == 0

    logger = logging.getLogger("mltrees")
    logger.addFilter(keep)
    try:
        yield
    finally:
        logger.removeFilter(keep)

"""From a table to a finished tree: pick the rows, grow, prune."""

from dataclasses import dataclass

import numpy as np

from mltrees._util.messages import InputError, note, plural
from mltrees.data.dataset import Dataset
from mltrees.data.folds import stratified_folds
from mltrees.learn.grow import grow
from mltrees.learn.options import Options
from mltrees.learn.pruning import Pruning, prune
from mltrees.tree.tree import Tree

NEED_VALIDATION = ("greedy", "bottom-up")


@dataclass(frozen=True, eq=False)
class Fit:
    """A tree, with everything that went into it.

    Attributes:
        options: How it was grown and pruned.
        data: The rows that it was grown on.
        valid: The validation rows, if there are any.
        grown: The tree before pruning.
        pruning: What pruning did.
    """

    options: Options
    data: Dataset
    valid: Dataset | None
    grown: Tree
    pruning: Pruning

    @property
    def tree(self) -> Tree:
        return self.pruning.tree


def fit(data: Dataset, options: Options, valid: Dataset | None = None) -> Fit:
    """Grow a tree and prune it. The tables are as `Inputs` gives them, coded alike."""
    data = training_rows(data, options)
    if valid is None and options.prune in NEED_VALIDATION:
        data, valid = _hold_out(data, options.seed)
    grown = grow(data, options)
    return Fit(options, data, valid, grown, prune(grown, data, options, valid))


def training_rows(data: Dataset, options: Options) -> Dataset:
    """The rows that the missing-value rule keeps."""
    if options.missing != "drop":
        return data
    has_missing = np.asarray(np.isnan(data.cells).any(axis=0))
    if has_missing.all():
        raise InputError(
            "every row has a missing value, so --missing drop leaves none; choose another rule"
        )
    if has_missing.any():
        note(f"left out {plural(int(has_missing.sum()), 'row')} with missing values")
    return data.take(~has_missing)


def _hold_out(data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """Two thirds of the rows to grow on, and a third to prune with."""
    if len(data) < 3:
        return data, data
    held_out = stratified_folds(data.labels, 3, seed) == 0
    note(
        f"held out {held_out.sum():,} of the {len(data):,} rows to prune with (seed {seed}); "
        "--valid names validation rows of your own"
    )
    return data.take(~held_out), data.take(held_out)

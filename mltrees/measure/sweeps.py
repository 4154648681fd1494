"""Cross-validating many settings at once, growing as few trees as that allows."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees._util.messages import notes_reworded
from mltrees.data.dataset import Dataset
from mltrees.data.folds import Folds
from mltrees.data.loading import load_part
from mltrees.data.schema import Schema
from mltrees.learn.fit import NEED_VALIDATION, fit, training_rows
from mltrees.learn.grow import grow
from mltrees.learn.options import Options
from mltrees.learn.pruning import prune
from mltrees.learn.pruning.cost_complexity import steps_taken, weakest_links
from mltrees.learn.pruning.replay import Replay
from mltrees.learn.training import Training
from mltrees.measure.over_time import Leaves, losses_of, losses_over_time
from mltrees.tree.tree import Tree

PRUNING_OPTIONS = ("prune", "raise_", "confidence", "alpha", "prune_cost", "significance")


class Loss(NamedTuple):
    """For each of some trees, a row's mean loss (error rate or squared error), and its error."""

    mean: Floats
    standard_error: Floats

    @classmethod
    def of(cls, totals: Floats, rows: Dataset) -> Self:
        """From `losses_over_time`'s totals. The error is that of a mean of rows, as in rpart."""
        mean, mean_square = totals / rows.row_weights.sum()
        return cls(mean, np.sqrt((mean_square - mean**2).clip(0) / rows.row_weights.sum()))


def score_name(schema: Schema) -> str:
    return "RMSE" if schema.is_regression else "accuracy"


def as_score(mean_loss: Floats, schema: Schema) -> Floats:
    """The accuracy, or the root of the mean squared error."""
    return np.sqrt(mean_loss) if schema.is_regression else (1 - mean_loss).clip(0)


class Grower:
    """Grows trees on one table. Settings that differ only in pruning share a tree."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._grown: dict[Options, Tree] = {}

    def training(self, options: Options) -> Training:
        with _quietly():
            return Training(training_rows(self.data, options), options)

    def grown(self, options: Options) -> Tree:
        growing = replace(options, **{name: getattr(Options, name) for name in PRUNING_OPTIONS})
        if growing not in self._grown:
            self._grown[growing] = grow(self.training(growing))
        return self._grown[growing]

    def pruned(self, options: Options) -> Tree:
        with _quietly():
            if options.prune in NEED_VALIDATION:
                return fit(self.data, options, self._valid).tree
            return prune(self.grown(options), self.training(options)).tree

    @cached_property
    def _valid(self) -> Dataset | None:
        """A bundled set's own validation rows, which `build` would prune with."""
        return load_part(self.data, "valid")


class Sweep:
    """Settings to compare.

    Those that differ only in alpha, or only in depth, give nested trees. They are a *family*: it
    takes one tree, and one pass of the rows down it, to score them all.
    """

    def __init__(self, candidates: Sequence[Options]) -> None:
        self.candidates = candidates
        self.families: dict[Options, list[int]] = {}
        for at, options in enumerate(candidates):
            if options.alpha is not None:
                options = replace(options, alpha=0)
            elif _nests_by_depth(options):
                options = replace(options, max_depth=None)
            self.families.setdefault(options, []).append(at)

    def measure(self, grower: Grower, *tables: Dataset) -> tuple[Ints, Floats]:
        """Each setting's number of leaves, and its total losses as `[table, power, setting]`."""
        sizes = np.zeros(len(self.candidates), np.intp)
        totals = np.zeros((len(tables), 2, len(sizes)))
        for shared, members in self.families.items():
            if shared.alpha is None and not _nests_by_depth(shared):
                tree = grower.pruned(shared)
                sizes[members] = tree.is_leaf.sum()
                totals[..., members] = [losses_of(tree, rows)[:, None] for rows in tables]
                continue
            leaves, times = _nested(grower, shared, [self.candidates[at] for at in members])
            sizes[members] = leaves.total(np.ones(len(leaves.labels)))[times]
            totals[..., members] = [losses_over_time(leaves, rows)[:, times] for rows in tables]
        return sizes, totals

    def cross_validate(self, data: Dataset, scored: Dataset, folds: Folds) -> Loss:
        """Grow without each fold, and score on it. `scored` is `data`, weighted for scoring."""
        totals = np.zeros((2, len(self.candidates)))
        for held_out in folds:
            totals += self.measure(Grower(data.take(~held_out)), scored.take(held_out))[1][0]
        return Loss.of(totals, scored)


def _nests_by_depth(options: Options) -> bool:
    return options.prune == "none" and not options.collapse and options.max_leaves is None


def _nested(grower: Grower, shared: Options, family: list[Options]) -> tuple[Leaves, list[int]]:
    """One changing tree, and the time at which it is each of the family's."""
    if shared.alpha is not None:
        tree = grower.grown(shared)
        path = weakest_links(tree, shared)
        times = [steps_taken(path, options.alpha or 0) for options in family]
        return Leaves.while_pruning(Replay(tree, path)), times
    deepest = max(family, key=lambda each: np.inf if each.max_depth is None else each.max_depth)
    tree = grower.grown(deepest)
    depths = np.arange(tree.depth + 1).repeat([level.stop - level.start for level in tree.levels])
    limits = (tree.depth if each.max_depth is None else each.max_depth for each in family)
    return Leaves.while_growing(tree, depths + 1), [min(limit, tree.depth) for limit in limits]


def _quietly() -> AbstractContextManager[None]:
    """Hold back notes, which would be repeated for every tree that is only tried."""
    return notes_reworded(lambda text: None)

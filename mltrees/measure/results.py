"""What an evaluation finds, for classes and for numbers: its figures, its text and its plots."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from mltrees._util.arrays import TOLERANCE, Floats, first_largest
from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, listing, plural
from mltrees._util.terminal import aligned
from mltrees._util.text import printable, spell_number, spell_ratio, spell_weight
from mltrees.data.dataset import Dataset
from mltrees.draw.saving import save_result
from mltrees.measure.confusion import Confusion, count_pairs, plain
from mltrees.measure.ranking import Ranking
from mltrees.measure.residuals import Residuals
from mltrees.tree import routing
from mltrees.tree.decisions import Decision
from mltrees.tree.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ClassTrial(NamedTuple):
    """How one tree did on rows of classes. Rows that end in one leaf are counted as one group.

    Attributes:
        guess: The training rows' commonest class.
        votes: `[group, class]`: the share of the votes.
        counts: `[group, class]`: the rows that really are of the class.
    """

    nodes: int
    guess: int
    matrix: Floats
    votes: Floats
    counts: Floats

    @classmethod
    def of(cls, tree: Tree, rows: Dataset, decision: Decision | None = None) -> Self:
        """The rows are coded by the tree's schema, but may have more classes."""
        ends, class_count = routing.leaves(tree, rows.cells), len(rows.schema.classes)
        shared = np.flatnonzero(ends == routing.SHARED)
        ends[shared] = len(tree) + np.arange(len(shared))  # Each is a group by itself.
        is_used = np.bincount(ends, rows.weights, len(tree) + len(shared)) > 0
        shared_votes = routing.predict_proba(tree, rows.cells[:, shared])
        new_classes = class_count - len(tree.schema.classes)
        votes = np.pad(np.concatenate([tree.votes, shared_votes]), ((0, 0), (0, new_classes)))
        labels = np.append(tree.labels, tree.target.winners(shared_votes))
        predicted = (decision.winners(votes) if decision else labels)[ends]
        counts = np.zeros((len(votes), class_count))
        np.add.at(counts.reshape(-1), ends * class_count + rows.labels, rows.row_weights)
        commonest = first_largest(tree.statistics[0] if tree.weights[0] else counts.sum(axis=0))
        return cls(
            len(tree),
            int(commonest),
            count_pairs(rows.labels, predicted, class_count, rows.weights),
            votes[is_used],
            counts[is_used],
        )


class NumberTrial(NamedTuple):
    """How one regression tree did on some rows. `guess` is the training rows' mean."""

    nodes: int
    guess: float
    residuals: Residuals

    @classmethod
    def of(cls, tree: Tree, rows: Dataset) -> Self:
        mean = tree.labels[0] if tree.weights[0] else np.average(rows.labels, weights=rows.weights)
        predicted = routing.predict(tree, rows.cells)
        return cls(len(tree), float(mean), Residuals(rows.labels, predicted, rows.row_weights))


Trial = TypeVar("Trial", ClassTrial, NumberTrial)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ABC, Generic[Trial]):
    """What the two kinds of evaluation share.

    Attributes:
        method: Which rows were scored, in words.
        trials: The one tree's result, or each fold's.
        sources: The files that it came from, which `save` will not write over.
    """

    PLOTS: ClassVar[tuple[str, ...]]

    method: str
    trials: Sequence[Trial]
    sources: tuple[Path, ...] = ()

    @property
    def nodes(self) -> float:
        """The tree's size, or the mean size of the folds' trees."""
        return fmean(trial.nodes for trial in self.trials)

    def plot(self, kind: str | None = None) -> "Figure":
        """A matplotlib figure: one of `PLOTS`, by default the first."""
        if kind not in (None, *self.PLOTS):
            raise InputError(f"this target has no {kind} plot; it has {listing(self.PLOTS)}")
        return self._plot(kind or self.PLOTS[0])

    def save(self, *paths: PathLike, kind: str | None = None) -> None:
        """Write a plot to each file: `.png`, `.svg` or `.pdf`."""
        save_result(paths, self.sources, lambda: self.plot(kind))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """What Jupyter shows."""
        printer.text(str(self))

    @abstractmethod
    def _plot(self, kind: str) -> "Figure": ...

    @property
    def _folds(self) -> Sequence[Trial]:
        return self.trials if len(self.trials) > 1 else ()

    def _heading(self, figure: str, spread: Sequence[str]) -> str:
        if not self._folds:
            return f"A tree of {plural(self.trials[0].nodes, 'node')}, on {self.method}"
        return (
            f"Trees of {self.nodes:,.1f} nodes on average, by {self.method}\n"
            + "{} of a fold: from {} to {}, standard deviation {}".format(figure, *spread)
        )


def _spread(figures: list[float]) -> list[float]:
    return [min(figures), max(figures), stdev(figures)] if figures else []


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evaluation(Result[ClassTrial], Confusion):
    """How well classes were predicted. `matrix` is the sum of the trials'.

    Attributes:
        threshold: The share of the votes at which the `positive` class was predicted, if any.
    """

    PLOTS = ("matrix", "roc", "precision-recall")

    threshold: float | None = None

    def __str__(self) -> str:
        spread = list(map(spell_ratio, _spread(self.fold_accuracies)))
        return f"{self._heading('Accuracy', spread)}\n\n{super().__str__()}"

    @property
    def fold_accuracies(self) -> list[float]:
        """Each fold's accuracy; empty without cross-validation."""
        return [float(fold.matrix.trace() / fold.matrix.sum()) for fold in self._folds]

    @property
    def baseline(self) -> float:
        """The accuracy of always guessing the training rows' commonest class."""
        return float(sum(trial.matrix[trial.guess].sum() for trial in self.trials) / self.total)

    @cached_property
    def rankings(self) -> dict[str, Ranking]:
        """Each class against the rest, if there are rows of both. The folds are pooled."""
        votes = np.concatenate([trial.votes for trial in self.trials])
        counts = np.concatenate([trial.counts for trial in self.trials])
        totals, present = counts.sum(axis=1), np.flatnonzero(counts.any(axis=0))
        return {
            self.classes[at]: Ranking.of(votes[:, at], counts[:, at], totals - counts[:, at])
            for at in (present if len(present) > 1 else ())
        }

    @property
    def auc(self) -> float | None:
        """The area under the positive class's ROC curve, or else the mean of every class's."""
        areas = [ranking.auc for ranking in self._chosen_rankings.values()]
        return fmean(areas) if areas else None

    @property
    def average_precision(self) -> float | None:
        """The same for the precision-recall curve."""
        areas = [ranking.average_precision for ranking in self._chosen_rankings.values()]
        return fmean(areas) if areas else None

    def to_dict(self) -> dict[str, Any]:
        how = {"method": self.method, "nodes": self.nodes, "folds": self.fold_accuracies}
        more = ("threshold", "baseline", "auc", "average_precision")
        return how | super().to_dict() | {name: getattr(self, name) for name in more}

    @property
    def _chosen_rankings(self) -> dict[str, Ranking]:
        return {name: each for name, each in self.rankings.items() if self.positive in (None, name)}

    def _summary(self) -> dict[str, str]:
        guesses = {printable(self.classes[trial.guess]) for trial in self.trials}
        guess = guesses.pop() if len(guesses) == 1 else "the commonest class"
        verdict = _verdict(self.right / self.total - self.baseline)
        size, accuracy, error, *others = super()._summary().items()
        baseline = "baseline", f"{spell_ratio(self.baseline)}  (always {guess}{verdict})"
        kappa, auc = ("kappa", spell_ratio(self.kappa)), ("AUC", spell_ratio(self.auc))
        lines = dict([size, accuracy, error, baseline, kappa, auc, *others])
        if self.threshold is not None:
            lines["threshold"] = f"{spell_number(self.threshold)} of the votes or more is positive"
        return lines

    def _plot(self, kind: str) -> "Figure":
        from mltrees.draw import plots, score_plots

        if kind == "matrix":
            return plots.confusion_plot(self.matrix, self.classes)
        if not self._chosen_rankings:
            raise InputError(f"a {kind} plot needs scored rows of the class, and of another")
        if len(self._chosen_rankings) > score_plots.MAX_CURVES:
            raise InputError(
                f"{len(self.rankings):,} curves are too many; name one with --positive"
            )
        curves = []
        point: tuple[float, float | None]
        for name, ranking in self._chosen_rankings.items():
            tp, fn, fp, tn = outcomes = self.outcomes[name]
            if kind == "roc":
                line, area, point = ranking.roc, ranking.auc, (fp / (fp + tn), tp / (tp + fn))
            else:
                line = (
                    np.append(0, ranking.recall),
                    np.append(ranking.precision[0], ranking.precision),
                )
                area, point = ranking.average_precision, (tp / (tp + fn), outcomes.scores.precision)
            share = (tp + fn) / self.total
            position = self.classes.index(name)
            curves.append(score_plots.ClassCurve(name, position, line, area, point, share))
        return (score_plots.roc_plot if kind == "roc" else score_plots.precision_recall_plot)(
            curves
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RegressionEvaluation(Result[NumberTrial], Residuals):
    """How well a number, the `target`, was predicted. The rows are those of each trial in turn."""

    PLOTS = ("predicted-actual",)

    target: str

    def __str__(self) -> str:
        table = [["", "tree", "baseline"]]
        for name, figure in self.figures.items():
            spell = spell_ratio if name == "r2" else _spell_error
            table.append([name.upper(), spell(figure), spell(self.baseline.figures[name])])
        heading = self._heading("RMSE", list(map(_spell_error, _spread(self.fold_rmses))))
        lead = (self.baseline.mse - self.mse) / (self.baseline.mse or 1)
        return (
            f"{heading}\n\n{aligned(table)}\n\nN is {spell_weight(self.total)}. "
            f"The baseline always guesses the mean{_verdict(lead)}."
        )

    def __repr__(self) -> str:
        rmse, total = _spell_error(self.rmse), spell_weight(self.total)
        return f"<{type(self).__name__}: RMSE {rmse} on {total} rows>"

    @property
    def fold_rmses(self) -> list[float]:
        """Each fold's RMSE; empty without cross-validation."""
        return [fold.residuals.rmse for fold in self._folds]

    @cached_property
    def baseline(self) -> Residuals:
        """The errors of always guessing the training rows' mean."""
        guesses = [np.full(len(trial.residuals.actual), trial.guess) for trial in self.trials]
        return Residuals(self.actual, np.concatenate(guesses), self.weights)

    def to_dict(self) -> dict[str, Any]:
        """Every figure, as plain data for JSON."""
        how = {"method": self.method, "nodes": self.nodes, "folds": self.fold_rmses}
        return how | {"total": plain(self.total), **self.figures, "baseline": self.baseline.figures}

    def _plot(self, kind: str) -> "Figure":
        from mltrees.draw.score_plots import predicted_actual_plot

        title = f"RMSE {_spell_error(self.rmse)}, R² {spell_ratio(self.r2)}"
        return predicted_actual_plot(self.actual, self.predicted, self.target, title)


def _verdict(lead: float) -> str:
    """A warning, unless the tree leads the baseline."""
    if lead > TOLERANCE:
        return ""
    return f"; the tree does {'worse' if lead < -TOLERANCE else 'no better'}"


def _spell_error(error: float | None) -> str:
    """To five digits, or in full where that would take an exponent.

    >>> _spell_error(3.14159265), _spell_error(1234567.8)
    ('3.1416', '1234568')
    """
    return f"{error:.0f}" if error and 99_999 < error < 1e15 else f"{error:.5g}"

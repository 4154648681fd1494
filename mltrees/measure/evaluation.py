"""How well a tree does on rows that it has not seen."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from mltrees._util.arrays import Floats
from mltrees._util.files import PathLike, write_files
from mltrees._util.messages import InputError, listing, note, plural
from mltrees._util.progress import progress
from mltrees._util.text import spell_ratio
from mltrees.data.dataset import Dataset
from mltrees.data.folds import stratified_folds
from mltrees.data.loading import Source, load_part, load_rows
from mltrees.learn.fit import Building, Inputs, fit, sort_keywords
from mltrees.learn.options import Options, flag
from mltrees.measure.confusion import Confusion, check_positive, count_pairs
from mltrees.model import DecisionTree, load_tree
from mltrees.tree.routing import predict
from mltrees.tree.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Assessment(NamedTuple):
    """How one tree did on rows that it had not seen."""

    nodes: int
    matrix: Floats

    @classmethod
    def of(cls, tree: Tree, rows: Dataset) -> "Assessment":
        """Score a tree on labelled rows that are coded by its schema."""
        predicted = predict(tree, rows.cells)
        return cls(
            len(tree), count_pairs(rows.labels, predicted, len(rows.schema.classes), rows.weights)
        )


def cross_validate(
    data: Dataset, options: Options, count: int, valid: Dataset | None = None
) -> Iterator[Assessment]:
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
            yield Assessment.of(tree, data.take(folds == fold))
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


FOLDS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Confusion):
    """A confusion matrix, and how it was come by.

    Attributes:
        method: Which rows were scored, in words.
        trials: The one tree's result, or each fold's. `matrix` is their sum.
        sources: The files that it came from, which `save` will not write over.
    """

    method: str = ""
    trials: tuple[Assessment, ...] = ()
    sources: tuple[Path, ...] = ()

    def __str__(self) -> str:
        if len(self.trials) == 1:
            heading = f"A tree of {plural(self.trials[0].nodes, 'node')}, on {self.method}"
        else:
            shares = self.fold_accuracies
            spread = map(spell_ratio, (min(shares), max(shares), stdev(shares)))
            heading = (
                f"Trees of {self.nodes:,.1f} nodes on average, by {self.method}\n"
                + "Accuracy of a fold: from {} to {}, standard deviation {}".format(*spread)
            )
        return f"{heading}\n\n{super().__str__()}"

    @property
    def nodes(self) -> float:
        """The tree's size, or the mean size of the folds' trees."""
        return fmean(trial.nodes for trial in self.trials)

    @property
    def fold_accuracies(self) -> list[float]:
        """Each fold's accuracy; empty without cross-validation."""
        folds = self.trials if len(self.trials) > 1 else ()
        return [float(fold.matrix.trace() / fold.matrix.sum()) for fold in folds]

    def to_dict(self) -> dict[str, Any]:
        how = {"method": self.method, "nodes": self.nodes, "folds": self.fold_accuracies}
        return how | super().to_dict()

    def plot(self) -> "Figure":
        """The confusion matrix as a matplotlib figure."""
        from mltrees.draw.plots import confusion_plot

        return confusion_plot(self.matrix, self.classes)

    def save(self, *paths: PathLike) -> None:
        """Write the plot to each file: `.png`, `.svg` or `.pdf`."""
        from mltrees.draw.plots import figure_bytes

        write_files({Path(path): figure_bytes(self.plot(), path) for path in paths}, self.sources)


def evaluate(
    data: Source,
    *,
    test: "Source | float | None" = None,
    cv: int | None = None,
    model: DecisionTree | PathLike | None = None,
    valid: "Source | None" = None,
    positive: str | None = None,
    **keywords: Unpack[Building],
) -> Evaluation:
    """Measure a tree on rows that it was not grown on.

    Give at most one of `test`, `cv` and `model`. With none, a bundled set's own test part is
    used, or else 10-fold cross-validation.

    Args:
        data: The rows to grow on or, with `model`, to score: whatever `load` takes.
        test: Labelled rows to score, or the share of `data` to hold out, such as 0.3.
        cv: The number of folds for stratified cross-validation; `seed` deals them.
        model: A tree, or its file. A bundled set with a test part is scored on that part.
        valid: Validation rows for `prune="greedy"` or `"bottom-up"`.
        positive: The class that the result's `precision`, `recall` and `f1` speak of.
        keywords: The reading and growing options of `build`.

    >>> result = evaluate("golf", test="golf", max_depth=1, positive="Yes")
    >>> result.matrix.tolist(), round(result.recall, 4)
    ([[7.0, 2.0], [2.0, 3.0]], 0.7778)
    """
    check_one_way(test=test, cv=cv, model=model)
    positive = None if positive is None else str(positive)
    if model is not None:
        return _of_model(model, data, positive, {**keywords, "valid": valid})

    inputs = Inputs.read(data, keywords)
    table, options = inputs.data, inputs.options
    check_positive(positive, table.schema.classes)
    valid_rows = inputs.pruning_rows(valid)
    sources = table.origin.files + (valid_rows.origin.files if valid_rows else ())

    if cv is None:
        inputs, rows = inputs.train_and_test(test)
        if rows is not None:
            return _of_tree(fit(inputs.data, options, valid_rows).tree, rows, positive, sources)
        cv = min(FOLDS, len(table))
        if cv > 1:
            note(f"there are no test rows, so this is --cv {cv}; --test names some")
    trials = tuple(cross_validate(table, options, cv, valid_rows))
    matrix = sum((trial.matrix for trial in trials[1:]), trials[0].matrix)
    method = f"stratified {cv}-fold cross-validation (seed {options.seed})"
    return Evaluation(table.schema.classes, matrix, positive, method, trials, sources)


def check_one_way(**ways: object) -> None:
    if len(given := [flag(name) for name, way in ways.items() if way is not None]) > 1:
        raise InputError(f"{' and '.join(given)} are different ways to evaluate; choose one")


def _of_model(
    model: DecisionTree | PathLike, data: Source, positive: str | None, keywords: dict[str, Any]
) -> Evaluation:
    reading, growing = sort_keywords(keywords)
    if given := [flag(name) for name, value in growing.items() if value is not None]:
        raise InputError(f"--model is already grown, so it takes no {listing(given)}")
    tree = model if isinstance(model, DecisionTree) else load_tree(model)
    rows = load_rows(data, tree.flat.schema, labelled=True, **reading)
    if isinstance(data, str) and rows.origin.bundled and ":" not in data:
        rows = load_part(rows, "test") or rows
    return _of_tree(tree.flat, rows, positive, tree.sources)


def _of_tree(
    tree: Tree, rows: Dataset, positive: str | None, sources: tuple[Path, ...]
) -> Evaluation:
    trial, method = Assessment.of(tree, rows), rows.origin.name
    sources += rows.origin.files
    return Evaluation(rows.schema.classes, trial.matrix, positive, method, (trial,), sources)

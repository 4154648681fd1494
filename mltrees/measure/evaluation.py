"""How well a tree does on rows that it has not seen."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, note, notes_reworded
from mltrees.data.dataset import Dataset, files_of
from mltrees.data.folds import Folds
from mltrees.data.loading import Source, load_part, load_rows
from mltrees.data.schema import Schema
from mltrees.learn.fit import Building, Inputs, fit, sort_keywords
from mltrees.learn.options import Options, check_not_growing, flag
from mltrees.measure.results import ClassTrial, Evaluation, NumberTrial, RegressionEvaluation
from mltrees.model import DecisionTree, load_tree
from mltrees.tree.decisions import Decision
from mltrees.tree.tree import Tree


def evaluate(
    data: Source,
    *,
    test: "Source | float | None" = None,
    cv: int | None = None,
    model: DecisionTree | PathLike | None = None,
    valid: "Source | None" = None,
    positive: object = None,
    threshold: float | None = None,
    **keywords: Unpack[Building],
) -> Evaluation | RegressionEvaluation:
    """Measure a tree on rows that it was not grown on.

    Give at most one of `test`, `cv` and `model`. With none, a bundled set's own test part is
    used, or else 10-fold cross-validation.

    Args:
        data: The rows to grow on or, with `model`, to score: whatever `load` takes.
        test: Labelled rows to score, or the share of `data` to hold out, such as 0.3.
        cv: The number of folds for stratified cross-validation; `seed` deals them.
        model: A tree, or its file. A bundled set with a test part is scored on that part.
        valid: Validation rows for `prune="greedy"` or `"bottom-up"`.
        positive: The class that the result's `precision`, `recall`, `f1` and `auc` speak of.
        threshold: Predict the positive class wherever it has this share of the votes.
        keywords: The reading and growing options of `build`.

    >>> result = evaluate("golf", test="golf", max_depth=1, positive="Yes")
    >>> result.matrix.tolist(), round(result.recall, 4)
    ([[7.0, 2.0], [2.0, 3.0]], 0.7778)
    """
    check_one_way(test=test, cv=cv, model=model)
    if model is not None:
        tree, scored = _model_and_rows(model, data, {**keywords, "valid": valid})
        sources, method = tree.sources + scored.origin.files, scored.origin.name
        return assess([(tree.flat, scored)], scored.schema, method, positive, threshold, sources)

    inputs, rows = Inputs.read(data, keywords), None
    if cv is None:
        inputs, rows = inputs.train_and_test(test)
    table, options = inputs.data, inputs.options
    Decision.of(table.schema.classes, positive, threshold)  # To fail before the slow work
    valid_rows = inputs.pruning_rows(valid)
    sources = files_of(table, valid_rows, rows)
    if rows is not None:
        trial = fit(table, options, valid_rows).tree, rows
        return assess([trial], rows.schema, rows.origin.name, positive, threshold, sources)
    folds = Folds(table, cv, options.seed)
    if cv is None:
        note(f"there are no test rows, so this is --cv {folds.count}; --test names some")
    trials = cross_validate(table, options, folds, valid_rows)
    return assess(trials, table.schema, folds.method, positive, threshold, sources)


def assess(
    trees_and_rows: Iterable[tuple[Tree, Dataset]],
    schema: Schema,
    method: str,
    positive: object = None,
    threshold: float | None = None,
    sources: tuple[Path, ...] = (),
) -> Evaluation | RegressionEvaluation:
    """Score each tree on the labelled rows beside it, which have this schema, and sum up."""
    decision = Decision.of(schema.classes, positive, threshold)
    how: dict[str, Any] = {"method": method, "sources": sources}
    if schema.is_regression:
        numbers = [NumberTrial.of(tree, rows) for tree, rows in trees_and_rows]
        actual, predicted, weights = (
            np.concatenate([getattr(trial.residuals, column) for trial in numbers])
            for column in ("actual", "predicted", "weights")
        )
        return RegressionEvaluation(
            actual, predicted, weights, target=schema.target, trials=numbers, **how
        )
    trials = [ClassTrial.of(tree, rows, decision) for tree, rows in trees_and_rows]
    matrix = sum((trial.matrix for trial in trials[1:]), trials[0].matrix)
    name = None if positive is None else str(positive)
    return Evaluation(schema.classes, matrix, name, threshold=threshold, trials=trials, **how)


def cross_validate(
    data: Dataset, options: Options, folds: Folds, valid: Dataset | None
) -> Iterator[tuple[Tree, Dataset]]:
    """Each fold's rows in turn, after the tree that is grown and pruned on the others."""
    for fold, held_out in enumerate(folds):
        with notes_reworded(partial(_in_fold, fold)):
            tree = fit(data.take(~held_out), options, valid).tree
        yield tree, data.take(held_out)


def _in_fold(fold: int, text: str) -> str | None:
    """Every fold makes the same kind of notes, so the first speaks for them all."""
    return None if fold else f"in the first fold: {text}"


def check_one_way(**ways: object) -> None:
    if len(given := [flag(name) for name, way in ways.items() if way is not None]) > 1:
        raise InputError(f"{' and '.join(given)} are different ways to evaluate; choose one")


def _model_and_rows(
    model: DecisionTree | PathLike, data: Source, keywords: dict[str, Any]
) -> tuple[DecisionTree, Dataset]:
    reading, growing = sort_keywords(keywords)
    check_not_growing(growing)
    tree = model if isinstance(model, DecisionTree) else load_tree(model)
    rows = load_rows(data, tree.flat.schema, labelled=True, **reading)
    if isinstance(data, str) and rows.origin.bundled and ":" not in data:
        rows = load_part(rows, "test") or rows
    return tree, rows

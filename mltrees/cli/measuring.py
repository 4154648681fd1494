"""The commands that measure trees: evaluate and curve."""

from pathlib import Path
from typing import Any

import click

from mltrees._util.files import CURVE_SUFFIXES, PLOT_SUFFIXES, check_outputs
from mltrees.cli.options import (
    Headed,
    files_option,
    growing_options,
    json_option,
    reading_options,
    test_option,
    threshold_option,
    valid_option,
)
from mltrees.cli.shell import announce, echo, echo_result


@click.command(cls=Headed)
@click.argument("data")
@test_option
@click.option("--cv", type=int, metavar="K", help="Stratified K-fold cross-validation.")
@click.option("--model", metavar="MODEL", help="Score this saved tree on DATA; grow nothing.")
@click.option("--positive", metavar="CLASS", help="Also give TP, FN, FP and TN for this class.")
@threshold_option
@json_option
@files_option("Plot the confusion matrix, or predicted against actual: .png, .svg or .pdf.")
@click.option("--roc", type=Path, metavar="FILE", help="Plot the ROC curve.")
@click.option("--precision-recall", type=Path, metavar="FILE", help="Plot precision by recall.")
@growing_options
@valid_option
@reading_options
def evaluate(
    data: str,
    test: str | None,
    cv: int | None,
    model: str | None,
    positive: str | None,
    threshold: float | None,
    as_json: bool,
    files: tuple[Path, ...],
    roc: Path | None,
    precision_recall: Path | None,
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Score a tree on new rows, beside a baseline.

    Without --test, --cv or --model, a bundled set's own test part is scored, or else --cv is 10.

    \b
    Examples:
      mltrees evaluate adult --preset c45 --positive '>50K'
      mltrees evaluate my.csv --test 0.3 -o confusion.png --roc roc.png
      mltrees evaluate test.csv --model tree.json
    """
    from mltrees.measure import evaluation

    curves = {"roc": roc, "precision-recall": precision_recall}
    outputs = [*files, *filter(None, curves.values())]
    check_outputs(outputs, (data, test, model, valid), PLOT_SUFFIXES)
    rows: dict[str, Any] = {"test": test, "cv": cv, "model": model, "valid": valid}
    result = evaluation.evaluate(
        data, positive=positive, threshold=threshold, **rows, **reading, **growing
    )
    for kind, path in curves.items():
        if path:
            result.save(path, kind=kind)
    result.save(*files)
    echo_result(result, as_json)
    announce(*outputs)


@click.command(cls=Headed)
@click.argument("data")
@click.option("--valid", metavar="DATA", help="Validation rows, to score and to prune with.")
@test_option
@files_option("Write to this file: .csv, or a plot as .png, .svg or .pdf.")
@growing_options
@reading_options
def curve(
    data: str,
    valid: str | None,
    test: str | None,
    files: tuple[Path, ...],
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Follow accuracy against node count while growing and pruning.

    Prints CSV unless -o is given. A bundled set brings its own validation and test rows.

    \b
    Examples:
      mltrees curve adult-split --prune greedy -o curves.png
      mltrees curve train.csv --valid valid.csv --test test.csv > curves.csv
    """
    from mltrees.measure import curves

    check_outputs(files, (data, valid, test), CURVE_SUFFIXES)
    result = curves.curve(data, valid=valid, test=test, **reading, **growing)
    result.save(*files)
    announce(*files)
    if not files:
        echo(result.to_csv(), end="")

"""Grow a tree, prune it greedily on a validation file, and predict that file and a test file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

import mltrees
from mltrees._util.files import CURVE_SUFFIXES, check_outputs, write_files
from mltrees._util.messages import note, plural
from mltrees.cli.script import Script
from mltrees.data.dataset import NO_CLASS
from mltrees.data.loading import load_rows
from mltrees.data.readers.text import read_text
from mltrees.data.words import find_values
from mltrees.learn.options import CHOICES
from mltrees.measure.curves import Curves

FILE = click.Path(path_type=Path)


def with_labels(rows: mltrees.Dataset, path: Path) -> mltrees.Dataset:
    """The rows with the classes that a file lists, one a line."""
    words = [line.strip() for line in read_text(path).rstrip().splitlines()]
    codes = find_values(words, rows.schema.classes)
    if None in codes:
        line = codes.index(None)
        raise mltrees.InputError(
            f"{path}, line {line + 1}: {words[line][:60]!r} is not a class; write one a line"
        )
    if len(codes) != len(rows):
        raise mltrees.InputError(
            f"{path} has {plural(len(codes), 'label')}, but {rows.origin.name} has "
            f"{plural(len(rows), 'row')}; write one for each row, in order"
        )
    return replace(rows, labels=np.array(codes))


def save_curves(tree: mltrees.DecisionTree, test: mltrees.Dataset, path: Path) -> None:
    assert tree.fit is not None
    labelled = test.take(test.labels != NO_CLASS)
    if not labelled:
        note(f"{test.origin.name} has no classes, so no test curve; --test-labels supplies them")
    Curves.of(tree.fit, labelled).save(path)


# The defaults are the best setting that choose_defaults.py finds.
@click.command(cls=Script, context_settings={"show_default": True})
@click.argument("trainfile", type=FILE)
@click.argument("validfile", type=FILE)
@click.argument("testfile", type=FILE)
@click.argument("validpred", type=FILE)
@click.argument("testpred", type=FILE)
@click.option("--criterion", type=click.Choice(CHOICES["criterion"]), default="gain-ratio")
@click.option("--numeric", type=click.Choice(CHOICES["numeric"]), default="threshold")
@click.option("--splits", type=click.Choice(CHOICES["splits"]), default="binary")
@click.option("--min-leaf", default=10, help="A split needs two branches with this many rows.")
@click.option(
    "--cut-penalty/--no-cut-penalty",
    default=None,
    help="Charge a threshold for how many were tried.  [default: on, but for gini or median]",
)
@click.option("--plot", type=FILE, help="Write both accuracy plots: .png, .svg, .pdf or .csv.")
@click.option("--test-labels", type=FILE, help="TESTFILE's classes, one a line, for the plots.")
def main(
    trainfile: Path,
    validfile: Path,
    testfile: Path,
    validpred: Path,
    testpred: Path,
    plot: Path | None,
    test_labels: Path | None,
    **growing: Any,
) -> None:
    """Write a class a line to VALIDPRED and TESTPRED. TESTFILE's classes are never learned from."""
    inputs = [path for path in (trainfile, validfile, testfile, test_labels) if path]
    check_outputs(filter(None, (validpred, testpred, plot)), inputs)
    if plot:
        check_outputs([plot], (), CURVE_SUFFIXES)
    elif test_labels:
        raise mltrees.InputError("--test-labels is only for the plots; add --plot FILE")
    if growing["cut_penalty"] is None:
        growing["cut_penalty"] = growing["criterion"] != "gini" and growing["numeric"] != "median"

    train = mltrees.load(trainfile, target=-1)
    valid, test = load_rows(validfile, train.schema), load_rows(testfile, train.schema)
    if train.schema.classes == ("-1",) or (valid.labels == NO_CLASS).all():
        raise mltrees.InputError(
            f"{trainfile} and {validfile} must both give their rows' classes; "
            "name the files in the order training, validation, test"
        )
    if test_labels:
        test = with_labels(test, test_labels)
    tree = mltrees.build(train, valid=valid, prune="greedy", **growing)

    outputs = {validpred: valid, testpred: test}
    write_files({path: "\n".join(tree.predict(rows)) + "\n" for path, rows in outputs.items()})
    if plot:
        save_curves(tree, test, plot)
    click.echo(tree.summary, err=True)


if __name__ == "__main__":
    main()

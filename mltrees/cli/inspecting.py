"""The commands that show what a tree has learnt: importance and partition."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mltrees
from mltrees._util.files import CURVE_SUFFIXES, PLOT_SUFFIXES, check_outputs
from mltrees._util.messages import InputError
from mltrees._util.text import printable, spell_ratio, to_csv
from mltrees.cli.options import (
    Headed,
    files_option,
    growing_options,
    json_option,
    reading_options,
    valid_option,
)
from mltrees.cli.shell import announce, echo, echo_json
from mltrees.draw.saving import save_result
from mltrees.learn.options import check_not_growing

if TYPE_CHECKING:
    from mltrees.model import DecisionTree

model_option = click.option(
    "--model", metavar="MODEL", help="Use this saved or hand-written tree; grow nothing."
)


@click.command(cls=Headed)
@click.argument("data", metavar="DATA|MODEL.json", required=False)
@model_option
@json_option
@files_option("Write to this file: .csv, or a plot as .png, .svg or .pdf.")
@growing_options
@valid_option
@reading_options
def importance(
    data: str | None,
    model: str | None,
    as_json: bool,
    files: tuple[Path, ...],
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Rank the attributes by the impurity that their splits remove.

    \b
    Examples:
      mltrees importance adult --preset c45
      mltrees importance tree.json -o importance.png
    """
    from mltrees._util.terminal import aligned

    check_outputs(files, (data, model, valid), CURVE_SUFFIXES)
    tree, rows = _tree_and_rows(data, model, growing | {"valid": valid}, reading)
    if rows is not None:
        raise InputError("importances come from the model's own counts; give DATA or --model")
    shares = tree.feature_importances.sort_values(ascending=False, kind="stable").to_dict()
    header = ("attribute", "importance")
    table = [header, *shares.items()]
    save_result(files, tree.sources, tree.plot_importances, csv=lambda: to_csv(table))
    lines = [(printable(str(name)), spell_ratio(share)) for name, share in shares.items()]
    if as_json:
        echo_json(shares)
    else:
        echo(aligned([header, *lines]))
    announce(*files)


@click.command(cls=Headed)
@click.argument("data", metavar="DATA|MODEL.json", required=False)
@model_option
@click.option("--x", metavar="ATTRIBUTE", help="Plot this across.  [default: the first tested]")
@click.option("--y", metavar="ATTRIBUTE", help="Plot this upwards.  [default: the next tested]")
@files_option("The picture to write: .png, .svg or .pdf.", required=True)
@growing_options
@valid_option
@reading_options
def partition(
    data: str | None,
    model: str | None,
    x: str | None,
    y: str | None,
    files: tuple[Path, ...],
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Draw a tree's regions and rows over two attributes.

    With both --x and --y, the tree is grown on those two alone.

    \b
    Examples:
      mltrees partition iris --max-depth 3 -o regions.png
      mltrees partition my.csv --model my-answer.txt --x age --y income -o regions.png
    """
    check_outputs(files, (data, model, valid), PLOT_SUFFIXES)
    only = [x, y] if x and y else []
    tree, rows = _tree_and_rows(data, model, growing | {"valid": valid}, reading, only)
    save_result(files, tree.sources, lambda: tree.plot_partition(rows, x=x, y=y, **reading))
    announce(*files)


def _tree_and_rows(
    data: str | None,
    model: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
    only: Sequence[str] = (),
) -> tuple["DecisionTree", str | None]:
    """The tree grown on DATA, or `only` some attributes; or else the model, and any DATA."""
    from mltrees.learn.fit import Inputs

    if model is None and data and data.lower().endswith(".json"):
        data, model = None, data
    if model is not None:
        check_not_growing(growing if data else growing | reading)
        return mltrees.load_tree(model), data
    if data is None:
        raise InputError("give DATA to grow a tree on, or --model")
    valid = growing.pop("valid")
    inputs = Inputs.read(data, reading | growing)
    if only:
        inputs = replace(inputs, data=inputs.data.only(only))
    checks = inputs.pruning_rows(valid)
    return mltrees.build(inputs.data, valid=checks, **inputs.options.keywords()), None

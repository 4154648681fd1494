"""The commands that make or use one tree: build, show and predict."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import mltrees
from mltrees._util.files import check_outputs, write_file
from mltrees._util.messages import InputError
from mltrees.cli.options import (
    Headed,
    drawing_options,
    file_option,
    files_option,
    format_option,
    growing_options,
    reading_options,
    threshold_option,
    valid_option,
)
from mltrees.cli.shell import announce, echo
from mltrees.formats.registry import EXTENSIONS, FORMATS, format_of

if TYPE_CHECKING:
    from mltrees.model import DecisionTree

tree_files_option = files_option(
    "Write to this file, by its extension: .json, .svg, .png, .pdf, ..."
)


def check_destinations(files: tuple[Path, ...], form: str | None, *inputs: str | None) -> None:
    """Refuse a bad `-o` before any slow work."""
    check_outputs(files, inputs)
    for path in files:
        format_of(path, form)


def is_printed(
    files: tuple[Path, ...], form: str | None, extensions: dict[str, str] = EXTENSIONS
) -> bool:
    """A result is printed if there are no files, or if none of them takes the chosen format."""
    written = [format_of(path, form, extensions) for path in files]
    return not files or form not in (None, *written)


def deliver(
    tree: "DecisionTree", files: tuple[Path, ...], form: str | None, drawing: dict[str, Any]
) -> None:
    """Write the files, and print the tree if that is wanted."""
    text = tree.format(form or "text", **drawing) if is_printed(files, form) else ""
    if files:
        tree.save(*files, form=form, **drawing)
    echo(text, end="")
    if files:
        click.echo(f"Wrote {', '.join(map(str, files))} ({tree.summary}).", err=True)


@click.command(cls=Headed)
@click.argument("data")
@format_option(FORMATS)
@tree_files_option
@growing_options
@valid_option
@reading_options
@drawing_options
def build(
    data: str,
    form: str | None,
    files: tuple[Path, ...],
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
    drawing: dict[str, Any],
) -> None:
    """Grow a tree, and print, draw or save it.

    \b
    Examples:
      mltrees build golf --criterion gini
      mltrees build my.csv --preset c45 -o tree.svg -o tree.json
    """
    check_destinations(files, form, data, valid)
    deliver(mltrees.build(data, valid=valid, **reading, **growing), files, form, drawing)


@click.command(cls=Headed)
@click.argument("model")
@format_option(FORMATS)
@tree_files_option
@drawing_options
def show(model: str, form: str | None, files: tuple[Path, ...], drawing: dict[str, Any]) -> None:
    """Print or draw a saved or hand-written tree.

    \b
    Examples:
      mltrees show tree.json --format rules
      mltrees show my-answer.txt -o tree.png
    """
    check_destinations(files, form, model)
    deliver(mltrees.load_tree(model), files, form, drawing)


@click.command(cls=Headed)
@click.argument("model")
@click.argument("data")
@click.option("--proba", is_flag=True, help="Add each class's share of the votes, as CSV.")
@click.option("--why", is_flag=True, help="Add each row's path, as CSV.")
@click.option("--leaf", is_flag=True, help="Add the number of each row's leaf, as CSV.")
@click.option("--positive", metavar="CLASS", help="The class that --threshold is for.")
@threshold_option
@click.option(
    "--with",
    "carry",
    metavar="COLUMNS",
    multiple=True,
    help="Put these columns of DATA first, as CSV.",
)
@file_option("Write to this file; a .csv file gets a header.")
@reading_options
def predict(
    model: str,
    data: str,
    proba: bool,
    why: bool,
    leaf: bool,
    positive: str | None,
    threshold: float | None,
    carry: tuple[str, ...],
    file: Path | None,
    reading: dict[str, Any],
) -> None:
    """Give the class or number of each row, one a line.

    \b
    Examples:
      mltrees predict tree.json new-rows.csv
      mltrees predict tree.json new-rows.csv --proba --why
      mltrees predict tree.json test.csv --with PassengerId -o submission.csv
    """
    from mltrees._util.text import to_csv
    from mltrees.data.loading import load_rows

    if model == data == "-":
        raise InputError("the model and the rows cannot both come from standard input")
    tree = mltrees.load_tree(model)
    if reading.get("target", target := tree.flat.schema.target) != target:
        raise InputError(f"--target has no meaning for a tree that predicts {target!r}")
    rows = load_rows(data, tree.flat.schema, carry=carry, **reading)
    carried = rows.origin.carried
    heading = target if carried and target not in carried else "predicted"
    predictions = tree.predict(rows, positive=positive, threshold=threshold)
    columns = [*carried.items(), (heading, predictions.tolist())]
    if proba:
        shares = tree.predict_proba(rows).round(6)
        columns += [(f"p({label})", share.tolist()) for label, share in shares.items()]
    if leaf:
        columns.append(("leaf", tree.leaves(rows).to_numpy(object, na_value="").tolist()))
    if why:
        columns.append(("why", tree.why(rows)))

    header, values = zip(*columns, strict=True)
    if len(columns) > 1 or (file and file.suffix.lower() == ".csv"):
        text = to_csv([header, *zip(*values, strict=True)])
    else:
        text = "".join(f"{' '.join(str(label).splitlines())}\n" for label in values[0])
    if file:
        write_file(file, text, [model, *rows.origin.files])
    else:
        echo(text, end="")
    announce(file)

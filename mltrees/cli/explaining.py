"""The commands that show how a tree came about: explain and report."""

from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees._util.files import check_outputs
from mltrees._util.messages import InputError
from mltrees.cli.options import (
    Headed,
    colours_option,
    file_option,
    files_option,
    format_option,
    growing_options,
    json_option,
    reading_options,
    test_option,
    valid_option,
)
from mltrees.cli.shell import announce, echo
from mltrees.cli.trees import is_printed
from mltrees.formats.registry import DOCUMENT_EXTENSIONS


@click.command(cls=Headed)
@click.argument("data")
@click.option(
    "--node",
    "nodes",
    type=int,
    multiple=True,
    metavar="N",
    help="A node, by the number that `build` prints. Can be repeated.",
)
@click.option("--all", "every", is_flag=True, help="Every node in full, however large the tree.")
@format_option(DOCUMENT_EXTENSIONS.values())
@json_option
@files_option(f"Write to this file, by its extension: {', '.join(DOCUMENT_EXTENSIONS)}.")
@growing_options
@valid_option
@reading_options
def explain(
    data: str,
    nodes: tuple[int, ...],
    every: bool,
    form: str | None,
    as_json: bool,
    files: tuple[Path, ...],
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Show the worked arithmetic behind a tree.

    A small tree is explained in full, and a large one by its top levels.

    \b
    Examples:
      mltrees explain tennis --node 1
      mltrees explain golf --criterion gini -o working.tex
    """
    if every and nodes:
        raise InputError("give --node or --all, not both")
    if as_json and form not in (None, "json"):
        raise InputError(f"give --json or --format {form}, not both")
    form = "json" if as_json else form
    check_outputs(files, (data, valid))
    printing = is_printed(files, form, DOCUMENT_EXTENSIONS)

    tree = mltrees.build(data, valid=valid, **reading, **growing)
    explanation = tree.explain("all" if every else nodes or None)
    explanation.save(*files, form=form)
    if printing:
        echo(explanation.format(form or "text"), end="")
    announce(*files)


@click.command(cls=Headed)
@click.argument("data")
@file_option("The page to write: .html.", required=True)
@test_option
@click.option("--cv", type=int, metavar="K", help="Score by stratified K-fold cross-validation.")
@click.option("--no-rows", is_flag=True, help="Leave the data rows out of the page.")
@colours_option
@growing_options
@valid_option
@reading_options
def report(
    data: str,
    file: Path,
    test: str | None,
    cv: int | None,
    no_rows: bool,
    colours: str | None,
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Write an interactive page that works offline.

    Without --test or --cv, a bundled set's own test part is scored, or else --cv is 10.

    \b
    Examples:
      mltrees report golf -o golf.html
      mltrees report my.csv --preset c45 --no-rows -o report.html
    """
    mltrees.write_report(
        data,
        file,
        test=test,
        cv=cv,
        valid=valid,
        rows=not no_rows,
        colours=colours,
        **reading,
        **growing,
    )
    announce(file)

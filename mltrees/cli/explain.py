from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees._util.files import check_outputs
from mltrees._util.messages import InputError
from mltrees.cli.growing import growing_options, valid_option
from mltrees.cli.options import files_option, json_option
from mltrees.cli.outputs import is_printed
from mltrees.cli.reading import reading_options
from mltrees.cli.shell import announce, echo
from mltrees.teach.explain.formats import EXTENSIONS, FORMATS


@click.command()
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
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="The format to print, or to write to a .txt file.  [default: text]",
)
@json_option
@files_option(f"Write to this file, by its extension: {', '.join(EXTENSIONS)}.")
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
    printing = is_printed(files, form, EXTENSIONS)

    tree = mltrees.build(data, valid=valid, **reading, **growing)
    explanation = tree.explain("all" if every else nodes or None)
    explanation.save(*files, form=form)
    if printing:
        echo(explanation.format(form or "text"), end="")
    announce(*files)

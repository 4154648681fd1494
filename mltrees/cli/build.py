from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees.cli.drawing import drawing_options
from mltrees.cli.growing import growing_options, valid_option
from mltrees.cli.outputs import check_destinations, deliver, format_option, tree_files_option
from mltrees.cli.reading import reading_options


@click.command()
@click.argument("data")
@format_option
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

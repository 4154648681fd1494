from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees.cli.drawing import drawing_options
from mltrees.cli.outputs import check_destinations, deliver, format_option, tree_files_option


@click.command()
@click.argument("model")
@format_option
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

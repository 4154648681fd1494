"""Where a tree goes: the options and the last step that `build` and `show` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mltrees.cli.options import files_option
from mltrees.cli.shell import echo
from mltrees.files import check_outputs
from mltrees.outputs import FORMS, form_of

if TYPE_CHECKING:
    from mltrees.model import DecisionTree

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(FORMS, case_sensitive=False),
    help="The form to print, or to write to a .txt file.  [default: text]",
)

tree_files_option = files_option(
    "Write to this file, by its extension: .json, .svg, .png, .pdf, ..."
)


def check_destinations(files: tuple[Path, ...], form: str | None, *inputs: str | None) -> None:
    """Refuse a bad `-o` before any slow work."""
    check_outputs(files, inputs)
    for path in files:
        form_of(path, form)


def deliver(
    tree: "DecisionTree", files: tuple[Path, ...], form: str | None, drawing: dict[str, Any]
) -> None:
    """Write the files. Print the tree if there are none, or if none took the chosen form."""
    printing = not files or form not in (None, *(form_of(path, form) for path in files))
    text = tree.format(form or "text", **drawing) if printing else ""
    tree.save(*files, form=form, **drawing)
    echo(text, end="")
    if files:
        click.echo(f"Wrote {', '.join(map(str, files))} ({tree.summary}).", err=True)

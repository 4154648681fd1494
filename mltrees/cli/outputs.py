"""Where a tree goes: the options and the last step that `build` and `show` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mltrees._util.files import check_outputs
from mltrees.cli.options import files_option
from mltrees.cli.shell import echo
from mltrees.outputs import EXTENSIONS, FORMS, form_of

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


def is_printed(
    files: tuple[Path, ...], form: str | None, extensions: dict[str, str] = EXTENSIONS
) -> bool:
    """A result is printed if there are no files, or if none of them takes the chosen form."""
    written = [form_of(path, form, extensions) for path in files]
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

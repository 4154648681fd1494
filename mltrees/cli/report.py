from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees.cli.growing import growing_options, valid_option
from mltrees.cli.options import file_option
from mltrees.cli.reading import reading_options
from mltrees.cli.shell import announce


@click.command()
@click.argument("data")
@file_option("The page to write: .html.", required=True)
@click.option("--test", metavar="DATA", help="Score the tree on these rows.")
@click.option("--cv", type=int, metavar="K", help="Score by stratified K-fold cross-validation.")
@click.option("--no-rows", is_flag=True, help="Leave the data rows out of the page.")
@growing_options
@valid_option
@reading_options
def report(
    data: str,
    file: Path,
    test: str | None,
    cv: int | None,
    no_rows: bool,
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
        data, file, test=test, cv=cv, valid=valid, rows=not no_rows, **reading, **growing
    )
    announce(file)

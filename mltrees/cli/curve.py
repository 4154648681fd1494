from pathlib import Path
from typing import Any

import click

from mltrees._util.files import CURVE_SUFFIXES, check_outputs
from mltrees.cli.growing import growing_options
from mltrees.cli.options import files_option
from mltrees.cli.reading import reading_options
from mltrees.cli.shell import announce, echo


@click.command()
@click.argument("data")
@click.option("--valid", metavar="DATA", help="Validation rows, to score and to prune with.")
@click.option("--test", metavar="DATA", help="Test rows, to score only.")
@files_option("Write to this file: .csv, or a plot as .png, .svg or .pdf.")
@growing_options
@reading_options
def curve(
    data: str,
    valid: str | None,
    test: str | None,
    files: tuple[Path, ...],
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Follow accuracy against node count while growing and pruning.

    Prints CSV unless -o is given. A bundled set brings its own validation and test rows.

    \b
    Examples:
      mltrees curve adult-split --prune greedy -o curves.png
      mltrees curve train.csv --valid valid.csv --test test.csv > curves.csv
    """
    from mltrees.measure import curves

    check_outputs(files, (data, valid, test), CURVE_SUFFIXES)
    result = curves.curve(data, valid=valid, test=test, **reading, **growing)
    result.save(*files)
    announce(*files)
    if not files:
        echo(result.to_csv(), end="")

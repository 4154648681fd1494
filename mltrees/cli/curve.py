from pathlib import Path
from typing import Any

import click

from mltrees.cli.growing import growing_options
from mltrees.cli.reading import reading_options
from mltrees.measure.outputs import CURVE_SUFFIXES, check_destinations


@click.command()
@click.argument("data")
@click.option("--valid", metavar="DATA", help="Validation rows, to score and to prune with.")
@click.option("--test", metavar="DATA", help="Test rows, to score only.")
@click.option(
    "-o",
    "--output",
    "files",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE",
    help="Write to this file: .csv, or a plot as .png, .svg or .pdf. Can be repeated.",
)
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

    check_destinations(files, CURVE_SUFFIXES, data, valid, test)
    result = curves.curve(data, valid=valid, test=test, **reading, **growing)
    if files:
        result.save(*files)
        click.echo(f"Wrote {', '.join(map(str, files))}.", err=True)
    else:
        click.echo(result.to_csv(), nl=False)

"""The commands about tables: datasets, export and describe."""

from pathlib import Path

import click

from mltrees._util.files import PLOT_SUFFIXES, check_outputs
from mltrees.cli.options import Headed, files_option, json_option, reading_options
from mltrees.cli.shell import announce, echo_result
from mltrees.data.bundled import SETS
from mltrees.data.keywords import Reading
from mltrees.draw.saving import save_result

LINE = "{:<16}{:>6}{:>12}{:>9}  {:<25}{}"


@click.command(cls=Headed)
def datasets() -> None:
    """List the bundled data sets.

    Give a set's name wherever DATA goes, or NAME:PART for one of its other parts.

    \b
    Example:
      mltrees datasets
      mltrees describe adult:test
    """
    click.echo(LINE.format("name", "rows", "attributes", "classes", "other parts", "credit"))
    for name, (rows, attributes, classes, credit) in SETS.items():
        parts = ", ".join(f"{part} {count:,}" for part, count in rows.items() if part != "train")
        click.echo(
            LINE.format(name, f"{rows['train']:,}", attributes, classes or "number", parts, credit)
        )


@click.command(cls=Headed)
@click.argument("name")
@click.argument("folder", metavar="DIR")
@click.option("--force", is_flag=True, help="Replace files that are there with other content.")
def export(name: str, folder: str, force: bool) -> None:
    """Write a bundled set's files, as its course hands them out.

    \b
    Example:
      mltrees export adult-split data
    """
    from mltrees.data.bundled.sets import export as export_set

    for path in export_set(name, folder, force):
        click.echo(path)


@click.command(cls=Headed)
@click.argument("source", metavar="DATA")
@files_option("Plot the target by each attribute's values, as .png, .svg or .pdf.")
@json_option
@reading_options
def describe(source: str, files: tuple[Path, ...], as_json: bool, reading: Reading) -> None:
    """Show how a table was read: types, values, missing values and classes.

    \b
    Example:
      mltrees describe house-votes -o votes.png
    """
    from mltrees.data.loading import load
    from mltrees.data.summary import describe as summarise

    check_outputs(files, [source], PLOT_SUFFIXES)
    data = load(source, **reading)
    if files:
        from mltrees.draw.plots import class_bars

        save_result(files, data.origin.files, lambda: class_bars(data))
    echo_result(summarise(data), as_json)
    announce(*files)

from pathlib import Path

import click

from mltrees._util.files import PLOT_SUFFIXES, check_outputs, write_files
from mltrees.cli.options import files_option, json_option
from mltrees.cli.reading import reading_options
from mltrees.cli.shell import announce, echo, echo_json
from mltrees.data.options import Reading


@click.command()
@click.argument("source", metavar="DATA")
@files_option("Plot the classes by each attribute's values, as .png, .svg or .pdf.")
@json_option
@reading_options
def describe(source: str, files: tuple[Path, ...], as_json: bool, reading: Reading) -> None:
    """Show how a table was read: types, values, gaps and classes.

    \b
    Example:
      mltrees describe house-votes -o votes.png
    """
    from mltrees.data.loading import load
    from mltrees.data.summary import describe as summarise

    check_outputs(files, [source], PLOT_SUFFIXES)
    data = load(source, **reading)
    if files:
        from mltrees.draw.plots import class_bars, figure_bytes

        figure = class_bars(data)
        write_files({path: figure_bytes(figure, path) for path in files}, data.origin.files)
    if as_json:
        echo_json(summarise(data).to_dict())
    else:
        echo(summarise(data))
    announce(*files)

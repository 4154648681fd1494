"""`mltrees describe`."""

import click

from mltrees.cli.options import json_option
from mltrees.cli.reading import reading_options
from mltrees.data.options import Reading


@click.command()
@click.argument("source", metavar="DATA")
@click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    help="Plot the classes by each attribute's values, as .png, .svg or .pdf.",
)
@json_option
@reading_options
def describe(source: str, outputs: tuple[str, ...], as_json: bool, reading: Reading) -> None:
    """Show how a table was read: types, values, gaps and classes.

    \b
    Example:
      mltrees describe house-votes -o votes.png
    """
    import json
    from pathlib import Path

    from mltrees.data.loading import load
    from mltrees.data.summary import describe as summarise
    from mltrees.files import check_outputs, write_files

    data = load(source, **reading)
    if outputs:
        from mltrees.draw.plots import class_bars, figure_bytes

        check_outputs(outputs, data.origin.files)
        figure = class_bars(data)
        write_files({Path(path): figure_bytes(figure, path) for path in outputs})
    summary = summarise(data)
    click.echo(json.dumps(summary.to_dict(), indent=2, ensure_ascii=False) if as_json else summary)

import click

from mltrees.data.bundled import SETS

LINE = "{:<16}{:>6}{:>12}{:>9}  {:<25}{}"


@click.command()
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
        click.echo(LINE.format(name, f"{rows['train']:,}", attributes, classes, parts, credit))

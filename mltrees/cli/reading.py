"""The reading options, shared by every command that reads a table."""

import click

from mltrees.cli.options import Decorator, option_group


def _columns(name: str, text: str) -> Decorator:
    return click.option(name, metavar="COLUMNS", multiple=True, help=text)


reading_options = option_group(
    "reading",
    click.option(
        "--target",
        metavar="COLUMN",
        help="The class: a name, or a position from 1.  [default: last]",
    ),
    _columns("--ignore", "Leave these columns out: names or positions, with commas between."),
    _columns("--keep", "Keep these columns, though they look like row labels."),
    _columns("--categorical", "Read these columns' numbers as categories; or 'all'."),
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    click.option(
        "--names", metavar="NAMES", help="Names for all the columns, with commas between."
    ),
    click.option("--na", metavar="WORDS", multiple=True, help="More values that mean a gap."),
    click.option(
        "--delimiter", metavar="CHAR", help="The character between cells; also 'tab' or 'space'."
    ),
    click.option("--decimal", metavar="CHAR", help="The decimal mark: '.' or ','."),
    click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252."),
    click.option("--sheet", metavar="SHEET", help="A workbook's sheet, by name or position."),
    click.option(
        "--keep-case", is_flag=True, default=None, help="Keep 'Yes' and 'yes' as different values."
    ),
)

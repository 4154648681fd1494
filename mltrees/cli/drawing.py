"""The options of a tree's figure, shared by every command that draws one."""

import click

from mltrees.cli.options import option_group
from mltrees.draw.style import Style

drawing_options = option_group(
    "drawing",
    click.option("--plain", is_flag=True, default=None, help="Draw in black and white."),
    click.option(
        "--left-to-right/--top-down",
        default=None,
        help="Which way to draw.  [default: top-down, unless more fits the other way]",
    ),
    click.option(
        "--show-depth", type=int, metavar="N", help="Draw down to this depth and fold the rest."
    ),
    click.option(
        "--all",
        "all_nodes",
        is_flag=True,
        default=None,
        help="Draw every node, not just what can be read on one page.",
    ),
    click.option(
        "--merge-leaves/--no-merge-leaves",
        default=None,
        help="Draw sibling leaves of one class as one.  [default: if the page is too small]",
    ),
    click.option("--scores", is_flag=True, default=None, help="Draw impurity and gain on nodes."),
    click.option(
        "--highlight",
        metavar="ROW",
        help='Draw one row\'s path in bold: its number, or "outlook=Sunny,windy=True".',
    ),
    click.option("--legend/--no-legend", default=None, help="Draw the legend.  [default: legend]"),
    click.option("--font", metavar="NAME", help="The figure's font.  [default: Arial]"),
    click.option(
        "--dpi", type=int, metavar="N", help=f"Pixels an inch in a PNG.  [default: {Style.dpi}]"
    ),
)

from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees._util.messages import InputError, plural
from mltrees.cli.growing import criterion_option
from mltrees.cli.options import Decorator, option_group
from mltrees.teach.exercise.request import LIMITS
from mltrees.teach.exercise.themes import THEMES


def _size(name: str, text: str, default: str) -> Decorator:
    least, most = LIMITS[name]
    shown = f"{text}, {least} to {most}.  [default: {default}]"
    return click.option(f"--{name}", type=int, metavar="N", help=shown)


@click.command()
@click.option("--seed", default=0, metavar="N", help="Picks the exercise.  [default: 0]")
@option_group(
    "wishes",
    _size("rows", "Rows in the table", "4 more than 4 times the depth"),
    _size("attributes", "Attributes in the table", "4, or 5 at depth 4"),
    _size("depth", "Tests on the tree's longest path", "2"),
    criterion_option,
    click.option(
        "--theme",
        type=click.Choice(list(THEMES), case_sensitive=False),
        help="What the table is about.  [default: any]",
    ),
)
@_size("count", "Different exercises to make", "1")
@click.option("--solution", is_flag=True, help="Print the solution, and not the sheet.")
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Write DIR/sheets and DIR/solutions, in Markdown and LaTeX, with each table as CSV.",
)
def exercise(
    seed: int, wishes: dict[str, Any], count: int | None, solution: bool, folder: Path | None
) -> None:
    """Make a practice table with its worked solution.

    \b
    Examples:
      mltrees exercise --seed 7
      mltrees exercise --seed 7 --criterion gini --count 200 -o week3
    """
    from mltrees.teach.exercise.exercise import save_exercises

    if solution and folder:
        raise InputError("-o writes the solutions as well, so it takes no --solution")
    made = mltrees.exercise(seed, count=1 if count is None else count, **wishes)
    if folder is None:
        click.echo("\n\n".join(str(each.solution if solution else each) for each in made))
        return
    save_exercises(made, folder)
    places = f"{folder / 'sheets'} to hand out, and {folder / 'solutions'} to keep"
    click.echo(f"Wrote {plural(len(made), 'exercise')}: {places}.", err=True)

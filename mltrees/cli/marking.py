"""The commands that set and mark work: exercise and check."""

from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees._util.messages import InputError, plural
from mltrees.cli.options import (
    Decorator,
    Headed,
    criterion_option,
    file_option,
    growing_options,
    json_option,
    option_group,
    reading_options,
    valid_option,
)
from mltrees.cli.shell import BadInput, announce, echo, echo_json
from mltrees.teach.exercise.request import LIMITS, THEMES

WRONG_TREE = 1


@click.command(cls=Headed)
@click.argument("data")
@click.argument("trees", metavar="TREE...", nargs=-1, required=True, type=Path)
@click.option("--details", is_flag=True, help="Show every fault of every tree in full.")
@json_option
@file_option("Write the marks as CSV.")
@growing_options
@valid_option
@reading_options
def check(
    data: str,
    trees: tuple[Path, ...],
    details: bool,
    as_json: bool,
    file: Path | None,
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Say whether a tree is a right answer, and if not, where and why.

    TREE is a file in the text, tree, dict, json or adult format or as Weka prints it, or a folder
    of them. The growing options state the algorithm. The exit status is 0 if every tree is right, 2
    if any cannot be read, and otherwise 1.

    \b
    Examples:
      mltrees check golf mine.txt --criterion gini
      mltrees check car submissions/ -o marks.csv
    """
    from mltrees.teach.check.marking import check_all, check_one
    from mltrees.teach.check.verdicts import check_marks_file

    if file:
        check_marks_file(file)
    if is_one := len(trees) == 1 and not trees[0].is_dir():
        marks = check_one(data, trees[0], valid, reading | growing)
    else:
        marks = check_all(data, trees, valid=valid, **reading, **growing)
    if file:
        marks.save(file)
    if as_json:
        echo_json(marks.to_dict())
    else:
        echo(marks[0].text(details) if is_one else marks.text(details))
    announce(file)
    if not marks:
        raise click.exceptions.Exit(BadInput.exit_code if marks.count("unreadable") else WRONG_TREE)


def _size(name: str, text: str, default: str) -> Decorator:
    least, most = LIMITS[name]
    shown = f"{text}, {least} to {most}.  [default: {default}]"
    return click.option(f"--{name}", type=int, metavar="N", help=shown)


@click.command(cls=Headed)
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

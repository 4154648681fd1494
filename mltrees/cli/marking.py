"""The commands that set and mark work: exercise and check."""

import re
from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees._util.files import write_file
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
from mltrees.formats.registry import DOCUMENT_EXTENSIONS, EXTENSIONS
from mltrees.teach.exercise.request import LIMITS, THEMES

WRONG_TREE = 1


roster_option = click.option(
    "--roster", type=Path, metavar="FILE", help="The class: a CSV file, or a name a line."
)


@click.command(cls=Headed)
@click.argument("data")
@click.argument("trees", metavar="TREE...", nargs=-1, required=True, type=Path)
@click.option("--details", is_flag=True, help="Show every fault of every tree in full.")
@click.option("--show-tree", is_flag=True, help="Show each tree as it was read.")
@click.option(
    "--rename",
    multiple=True,
    metavar="OWN=DATA",
    help="Read a student's word as one of the data's. Can be repeated.",
)
@roster_option
@json_option
@file_option("Write the marks as CSV.")
@click.option("--feedback", type=Path, metavar="DIR", help="Write a file for each student.")
@click.option(
    "--gradescope",
    type=Path,
    metavar="FILE",
    help="Mark TREE as one student's, and write an autograder's results.json.",
)
@growing_options
@valid_option
@reading_options
def check(
    data: str,
    trees: tuple[Path, ...],
    details: bool,
    show_tree: bool,
    rename: tuple[str, ...],
    roster: Path | None,
    as_json: bool,
    file: Path | None,
    feedback: Path | None,
    gradescope: Path | None,
    valid: str | None,
    growing: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Say whether a tree is a right answer, and if not, where and why.

    TREE is a file with a tree in it, in nearly any layout, or the folder or zip file that a course
    site exports. The growing options state the algorithm; or DATA is a folder of exercises.
    The exit status is 0 if every tree is right, 2 if any is missing or needs a person, and
    otherwise 1.

    \b
    Examples:
      mltrees check golf mine.txt --criterion gini
      mltrees check car submissions.zip -o marks.csv --feedback feedback
    """
    from mltrees.teach.check.exports import is_export
    from mltrees.teach.check.marking import Assignment, readable
    from mltrees.teach.check.verdicts import check_marks_file

    if file:
        check_marks_file(file)
    assignment = Assignment(data, valid, None, dict(map(_renaming, rename)), reading | growing)
    if is_one := len(trees) == 1 and bool(gradescope or not (roster or is_export(trees[0]))):
        marks = assignment.mark_one(trees[0])
        marks = marks if gradescope else readable(marks)
    else:
        marks = assignment.mark_all(trees, roster)
    if gradescope:
        marks.save_gradescope(gradescope)
    if file:
        marks.save(file)
    if feedback:
        marks.save_feedback(feedback)
    if as_json:
        echo_json(marks.to_dict())
    else:
        echo((marks[0] if is_one else marks).text(details, show_tree))
    announce(file, feedback, gradescope)
    if not marks:
        is_marked = not any(verdict.problem for verdict in marks)
        raise click.exceptions.Exit(WRONG_TREE if is_marked else BadInput.exit_code)


def _renaming(text: str) -> tuple[str, str]:
    """The sign in a class such as `<=50K` is not the one that parts the two words."""
    if not (words := re.fullmatch(r"(.*?[^<>])=(.+)", text)):
        raise InputError(f"--rename takes the student's word, = and the data's, not {text!r}")
    return words[1].strip(), words[2].strip()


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
@roster_option
@click.option("--solution", is_flag=True, help="Print the solution, and not the sheet.")
@click.option(
    "-o",
    "--output",
    type=Path,
    metavar="PATH",
    help="Write a folder of sheets and solutions, or one .html, .md, .tex or .txt file.",
)
def exercise(
    seed: int,
    wishes: dict[str, Any],
    count: int | None,
    roster: Path | None,
    solution: bool,
    output: Path | None,
) -> None:
    """Make a practice table with its worked solution.

    \b
    Examples:
      mltrees exercise --seed 7 -o sheet.html
      mltrees exercise --seed 7 --criterion gini --roster class.csv -o week3
    """
    from mltrees.teach.exercise.exercise import save_exercises

    form = output and DOCUMENT_EXTENSIONS.get(output.suffix.lower())
    if output and not form and output.suffix.lower() in EXTENSIONS:
        raise InputError(
            f"cannot write {output}; name a folder, or an .html, .md, .tex or .txt file"
        )
    if solution and output and not form:
        raise InputError("-o writes the solutions as well, so it takes no --solution")
    count = 1 if count is None and not roster else count
    made = mltrees.exercise(seed, count=count, roster=roster, **wishes)
    papers = [each.solution if solution else each for each in made]
    if output is None:
        click.echo("\n\n".join(map(str, papers)))
    elif form:
        if len(papers) > 1:
            raise InputError(f"{output} can hold one exercise; for more, name a folder")
        write_file(output, papers[0].format(form), [roster] if roster else [])
        announce(output)
    else:
        save_exercises(made, output)
        places = f"{output / 'sheets'} to hand out, and {output / 'solutions'} to keep"
        click.echo(f"Wrote {plural(len(made), 'exercise')}: {places}.", err=True)

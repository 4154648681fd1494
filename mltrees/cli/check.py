from pathlib import Path
from typing import Any

import click

from mltrees.cli.growing import growing_options, valid_option
from mltrees.cli.options import file_option, json_option
from mltrees.cli.reading import reading_options
from mltrees.cli.shell import BadInput, announce, echo, echo_json

WRONG_TREE = 1


@click.command()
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

    TREE is a file in the text, tree, dict, json or adult form or as Weka prints it, or a folder of
    them. The growing options state the algorithm. The exit status is 0 if every tree is right, 2 if
    any cannot be read, and otherwise 1.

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

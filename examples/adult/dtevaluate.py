"""Print the confusion matrix of a predictions file, and the figures that follow from it."""

from pathlib import Path

import click

from mltrees._util.messages import InputError
from mltrees.cli.script import Script
from mltrees.data.readers.text import read_text
from mltrees.measure.confusion import Confusion

POSITIVE, NEGATIVE = CLASSES = ">50K", "<=50K"


def evaluate(predictions: Path) -> Confusion:
    true, predicted = [], []
    for number, line in enumerate(read_text(predictions).split("\n"), 1):
        match [label.strip('".') for label in line.upper().replace(",", " ").split()]:
            case []:
                continue
            case [first, second] if first in CLASSES and second in CLASSES:
                true.append(first)
                predicted.append(second)
            case _:
                raise InputError(
                    f"{predictions}, line {number}: cannot read {line[:60]!r}; write the true "
                    f"class, a comma and the predicted one, each {POSITIVE} or {NEGATIVE}"
                )
    if not true:
        raise InputError(f"{predictions} has no predictions; write them with dtclassify.py")
    return Confusion.of_labels(true, predicted, CLASSES, POSITIVE)


@click.command(cls=Script)
@click.argument("predictions", type=click.Path(path_type=Path))
def main(predictions: Path) -> None:
    """Score the `true,predicted` lines of PREDICTIONS, with >50K as the positive class."""
    click.echo(evaluate(predictions))


if __name__ == "__main__":
    main()

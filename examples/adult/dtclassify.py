"""Classify a prepared file by a model file alone."""

from pathlib import Path

import click
from preprocessing import check_prepared

import mltrees
from mltrees._util.files import write_file
from mltrees._util.text import to_csv
from mltrees.cli.script import Script
from mltrees.data.loading import load_rows

# A model that was written by hand may have a small k.
SPELLING = {"<=50k": "<=50K", ">50k": ">50K"}


def classify(modelfile: Path, testfile: Path, predictions: Path) -> None:
    tree = mltrees.load_tree(modelfile)
    check_prepared(testfile)
    rows = load_rows(testfile, tree.flat.schema, target=-1)
    true = [rows.schema.classes[code] if code >= 0 else "?" for code in rows.labels.tolist()]
    columns = ([SPELLING.get(name, name) for name in names] for names in (true, tree.predict(rows)))
    write_file(predictions, to_csv(zip(*columns, strict=True)), [modelfile, testfile])


@click.command(cls=Script)
@click.argument("modelfile", type=click.Path(path_type=Path))
@click.argument("testfile", type=click.Path(path_type=Path))
@click.argument("predictions", type=click.Path(path_type=Path))
def main(modelfile: Path, testfile: Path, predictions: Path) -> None:
    """Write a line `true,predicted` to PREDICTIONS for each row of TESTFILE, in order."""
    classify(modelfile, testfile, predictions)


if __name__ == "__main__":
    main()

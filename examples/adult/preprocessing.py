"""Prepare a UCI Adult file for the tree. The rules are in mltrees/data/bundled/adult.py."""

import re
from pathlib import Path

import click

from mltrees._util.files import write_file
from mltrees._util.messages import InputError, plural
from mltrees.cli.script import Script
from mltrees.data.bundled.adult import prepare, read_adult
from mltrees.data.bundled.sets import to_csv
from mltrees.data.readers.text import read_text

ENDS_IN_INCOME = re.compile(r"(?i)[,;\t]\W*50K\W*$")


def preprocess(datafile: Path, datareadyfile: Path) -> str:
    """Write the prepared file, and say what became of the rows."""
    table = read_adult(read_text(datafile), str(datafile))
    read = len(table)
    if not read:
        raise InputError(f"{datafile} has no rows of data")
    ready = prepare(table)
    write_file(datareadyfile, to_csv(ready), [datafile])
    return (
        f"Kept {len(ready):,} of {plural(read, 'row')}; {read - len(ready):,} had a missing value."
    )


def check_prepared(path: Path) -> None:
    """Refuse a raw file, or another file given in a prepared one's place."""
    header, _, rows = read_text(path).strip().partition("\n")
    has_header = re.search("[,;\t]", header) and not ENDS_IN_INCOME.search(header)
    if not has_header or not ENDS_IN_INCOME.search(rows.lstrip().partition("\n")[0]):
        raise InputError(
            f"{path} is not a prepared file, which has a header and then rows that end in >50K "
            "or <=50K; run preprocessing.py first, and check the order of the arguments"
        )


@click.command(cls=Script)
@click.argument("datafile", type=click.Path(path_type=Path))
@click.argument("datareadyfile", type=click.Path(path_type=Path))
def main(datafile: Path, datareadyfile: Path) -> None:
    """Drop DATAFILE's incomplete rows, group its values, and write DATAREADYFILE with a header."""
    click.echo(preprocess(datafile, datareadyfile), err=True)


if __name__ == "__main__":
    main()

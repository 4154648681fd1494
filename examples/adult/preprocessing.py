"""Prepare a UCI Adult file for the tree. The rules are in mltrees/data/adult.py."""

from pathlib import Path

import click

from mltrees.cli.shell import Program
from mltrees.data.adapters import to_csv
from mltrees.data.adult import prepare, read_adult
from mltrees.data.text import read_text
from mltrees.files import write_file
from mltrees.messages import InputError, plural


def preprocess(datafile: Path, datareadyfile: Path) -> str:
    """Write the prepared file, and say what became of the rows."""
    table = read_adult(read_text(datafile), str(datafile))
    read = len(table)
    if not read:
        raise InputError(f"{datafile} has no rows of data")
    ready = prepare(table)
    write_file(datareadyfile, to_csv(ready), [datafile])
    return f"Kept {len(ready):,} of {plural(read, 'row')}; {read - len(ready):,} had a gap."


@click.command(cls=Program)
@click.argument("datafile", type=click.Path(path_type=Path))
@click.argument("datareadyfile", type=click.Path(path_type=Path))
def main(datafile: Path, datareadyfile: Path) -> None:
    """Drop DATAFILE's incomplete rows, group its values, and write DATAREADYFILE with a header."""
    click.echo(preprocess(datafile, datareadyfile), err=True)


if __name__ == "__main__":
    main()

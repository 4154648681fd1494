from pathlib import Path
from typing import Any

import click

import mltrees
from mltrees._util.files import write_file
from mltrees._util.messages import InputError
from mltrees.cli.options import file_option
from mltrees.cli.reading import reading_options
from mltrees.cli.shell import announce, echo


@click.command()
@click.argument("model")
@click.argument("data")
@click.option("--proba", is_flag=True, help="Add each class's share of the votes, as CSV.")
@click.option("--why", is_flag=True, help="Add each row's path, as CSV.")
@file_option("Write to this file; a .csv file gets a header.")
@reading_options
def predict(
    model: str, data: str, proba: bool, why: bool, file: Path | None, reading: dict[str, Any]
) -> None:
    """Give the class of each row, in order.

    \b
    Examples:
      mltrees predict tree.json new-rows.csv
      mltrees predict tree.json new-rows.csv --proba --why
    """
    from mltrees._util.text import to_csv
    from mltrees.data.loading import load_rows

    if model == data == "-":
        raise InputError("the model and the rows cannot both come from standard input")
    tree = mltrees.load_tree(model)
    rows = load_rows(data, tree.flat.schema, **reading)
    columns = [("predicted", tree.predict(rows).tolist())]
    if proba:
        shares = tree.predict_proba(rows).round(6)
        columns += [(f"p({label})", share.tolist()) for label, share in shares.items()]
    if why:
        columns.append(("why", tree.why(rows)))

    header, values = zip(*columns, strict=True)
    if proba or why or (file and file.suffix.lower() == ".csv"):
        text = to_csv([header, *zip(*values, strict=True)])
    else:
        text = "".join(f"{' '.join(str(label).splitlines())}\n" for label in values[0])
    if file:
        write_file(file, text, [model, *rows.origin.files])
    else:
        echo(text, end="")
    announce(file)

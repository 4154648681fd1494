"""Columns whose names and values are declared ahead of the rows, as in ARFF and C4.5 files."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mltrees._util.messages import listing
from mltrees.data.table import Kind, Table
from mltrees.data.words import find_values


class Declaration(NamedTuple):
    name: str
    kind: Kind
    values: Sequence[str] = ()


def declare(table: Table, declarations: Sequence[Declaration], gap_words: Sequence[str]) -> None:
    """Name and type the columns. A value that is neither declared nor a gap is an error."""
    for position, (name, kind, values) in enumerate(declarations):
        column = replace(table.columns[position], name=name, kind=kind)
        if kind == "declared":
            values, words = list(dict.fromkeys(values)), column.words or ()
            found = find_values(words, values)
            for word, code in zip(words, found, strict=True):
                if code is None and word not in gap_words:
                    raise table.error(
                        column.first_row(word),
                        f"{word[:60]!r} is not a declared value of {name!r} ({listing(values)}); "
                        "mend it, declare it, or make it a gap with --na",
                    )
            column = column.reworded([None if c is None else values[c] for c in found], values)
        table.columns[position] = column

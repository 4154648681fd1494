"""Finding the reader for whatever a user gives as data."""

import io
import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, listing
from mltrees.data.adapters import ADAPTERS
from mltrees.data.arff import looks_like_arff, read_arff
from mltrees.data.bundled import SETS
from mltrees.data.dataset import Dataset
from mltrees.data.numbers import number_in
from mltrees.data.options import FORMAT_OPTIONS, Reading, gap_words
from mltrees.data.schema import Schema
from mltrees.data.table import GAP_CODE, Column, Table
from mltrees.data.text import STDIN, decode_table, name_of, read_bytes, read_open_file

ZIP_MARK = b"PK\x03\x04"

NOT_TABLES = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel file; save it as plain xlsx or CSV",
    rb"\s*+<(!doctype|html|\?xml)": "a web page or XML, not a table; download the raw file",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the real file with git lfs pull",
    rb"""\s*+(\[\s*+[\[{'"]|\{\s*+['"])""": "JSON or a Python list; save the table as CSV",
}
"""How files begin that are often mistaken for tables, and what to say of each."""

OPTIONS_OF_FORMATS: dict[str, Collection[str]] = {
    "delimited text": ("header", "delimiter", "decimal", "encoding", "keep_case"),
    "xlsx": ("header", "sheet", "decimal", "keep_case"),
    "ARFF": ("encoding", "decimal", "keep_case"),
    "C4.5": ("encoding", "decimal", "keep_case"),
}


def read_table(source: Any, reading: Reading, schema: Schema | None = None) -> Table:
    """The table in any source. `schema` is that of the tree which the rows are for, if any."""
    if isinstance(source, Dataset):
        table = _table_of_dataset(source)
    elif isinstance(source, str) and source.partition(":")[0] in SETS:
        table = _read_bundled(source)
    elif isinstance(source, str | os.PathLike):
        table = _read_file(source, reading, schema)
    elif isinstance(source, io.IOBase):
        table = _read_open_file(cast(IO[Any], source), reading, schema)
    else:
        from mltrees.data.frames import read_frame

        table = read_frame(source)

    # Rows for a tree are read with the training table's options, which may not all apply.
    usable = OPTIONS_OF_FORMATS.get(table.details.get("format", ""), ())
    for option in FORMAT_OPTIONS if schema is None else ():
        if option in reading and option not in usable:
            flag = "--" + option.replace("_", "-")
            raise InputError(f"{flag} has no meaning for {table.name}; leave it out")
    if not len(table) and (schema is None or table.from_text):
        raise InputError(f"{table.name} has no rows of data")
    if gaps := gap_words(reading):
        table.columns = [_with_gaps(column, gaps) for column in table.columns]
    return table


def _read_bundled(source: str) -> Table:
    name, _, part = source.partition(":")
    parts = SETS[name].rows
    if part and part not in parts:
        raise InputError(f"{name} has no part {part!r}; it has {listing(parts)}")
    table = ADAPTERS[name].read(part or "train")
    table.name, table.bundled, table.from_text = source, True, False
    table.details = {"format": "bundled set"}
    if part in ("", "train"):
        table.parts = {other: f"{name}:{other}" for other in parts if other != "train"}
    if Path(source).is_file():
        table.notes.append(f"{source} is the bundled set; for the file, write ./{source}")
    return table


def _read_file(path: PathLike, reading: Reading, schema: Schema | None) -> Table:
    from mltrees.data import c45

    notes, files = list[str](), list[Path]()
    if path != STDIN:
        if table := c45.read_pair(Path(path), reading, notes, files):
            return table
        _check_exists(path)
        files.append(Path(path))
    table = _read_content(read_bytes(path), name_of(path), reading, schema)
    table.files, table.notes = files, notes + table.notes
    return table


def _read_open_file(file: IO[Any], reading: Reading, schema: Schema | None) -> Table:
    table = _read_content(read_open_file(file, "the file"), "the file", reading, schema)
    if isinstance(path := getattr(file, "name", None), str):
        table.files.append(Path(path))
    return table


def _read_content(content: bytes, source: str, reading: Reading, schema: Schema | None) -> Table:
    """The table in a file's bytes, whose format is told from how they begin."""
    for opening, fault in NOT_TABLES.items():
        if re.match(opening, content, re.IGNORECASE):
            raise InputError(f"{source} is {fault}")
    if content.startswith(ZIP_MARK):
        from mltrees.data.xlsx import read_xlsx

        return read_xlsx(content, source, reading, schema)

    text, encoding = decode_table(content, source, reading.get("encoding"))
    del content
    if looks_like_arff(text) or source.lower().removesuffix(".gz").endswith(".arff"):
        table = read_arff(text, source, reading)
    else:
        from mltrees.data.delimited import read_delimited

        table = read_delimited(text, source, reading, schema)
    table.details["encoding"] = encoding
    if "encoding" not in reading and not encoding.startswith(("ascii", "utf")):
        hint = f"read {source} as {encoding}; if letters look wrong, give --encoding"
        table.notes.insert(0, hint)
    return table


def _check_exists(path: PathLike) -> None:
    if os.path.exists(path):  # noqa: PTH110 (Path.exists fails on a name that is too long)
        return
    from difflib import get_close_matches

    name = str(path)[:200]
    if "\n" in name:
        raise InputError("this is a table's text, not a file's name; wrap it in io.StringIO")
    if not isinstance(path, str) or Path(name).suffix:  # Only a string can name a set.
        raise InputError(f"there is no file {name!r}; check its name, and the folder you are in")
    close = get_close_matches(name.lower(), SETS, n=1)
    mend = f"did you mean {close[0]}?" if close else f"the bundled sets are {listing(SETS)}"
    raise InputError(f"there is no file or bundled set {name!r}; {mend}")


def _table_of_dataset(data: Dataset) -> Table:
    schema, origin = data.schema, data.origin
    columns = [
        Column(a.name, cells)
        if a.values is None
        else Column(a.name, np.nan_to_num(cells, nan=GAP_CODE).astype(int), a.values, "declared")
        for a, cells in zip(schema.attributes, data.cells, strict=True)
    ]
    columns.append(
        Column(schema.target, data.labels, schema.classes, "declared", schema.class_type)
    )
    places = {name: place for place, name in enumerate(schema.layout)}
    columns.sort(key=lambda column: places.get(column.name, len(places)))
    table = Table(origin.name, columns, from_text=False, bundled=origin.bundled)
    table.target, table.weights = schema.target, data.weights
    table.files, table.parts = list(origin.files), dict(origin.parts)
    return table


def _with_gaps(column: Column, words: list[str]) -> Column:
    """With these words as gaps; a number among them is a gap however it is spelled."""
    numbers = [n for word in words if (n := number_in(word)) is not None]
    if column.words is None:
        numbers += [np.inf, -np.inf] if "inf" in words else []
        gaps = np.isin(column.cells, numbers)
        return replace(column, cells=np.where(gaps, np.nan, column.cells)) if gaps.any() else column
    return column.reworded(
        [None if w in words or (numbers and number_in(w) in numbers) else w for w in column.words]
    )

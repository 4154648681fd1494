"""Finding the reader for whatever a user gives as data."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, listing
from mltrees.data.bundled import SETS
from mltrees.data.dataset import Dataset
from mltrees.data.grid import MISSING_CODE, Column, Grid, Sheet
from mltrees.data.keywords import Reading, refuse
from mltrees.data.readers import c45
from mltrees.data.readers.arff import looks_like_arff, read_arff
from mltrees.data.readers.delimited import read_delimited
from mltrees.data.readers.text import STDIN, decode_table, name_of, read_bytes, read_open_file
from mltrees.data.schema import Schema

ZIP_MARK = b"PK\x03\x04"

NOT_TABLES = {
    rb"\xd0\xcf\x11\xe0": "an old or locked Excel file; save it as plain xlsx or CSV",
    rb"\s*+<(!doctype|html|\?xml)": "a web page or XML, not a table; download the raw file",
    rb"PAR1|ARROW1": "a Parquet or Arrow file; save it as CSV, or pass it in as a DataFrame",
    rb"%PDF-": "a PDF, not a table; copy the table into a spreadsheet",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the real file with git lfs pull",
    rb"""\s*+(\[\s*+[\[{'"]|\{\s*+['"])""": "JSON or a Python list; save the table as CSV",
}
"""How files begin that are often mistaken for tables, and what to say of each."""

OPTIONS_OF_FORMATS = {
    "delimited text": {"header", "skip", "delimiter", "encoding", "keep_case"},
    "xlsx": {"header", "skip", "sheet", "keep_case"},
    "ARFF": {"encoding", "keep_case"},
    "C4.5": {"encoding", "keep_case"},
}
"""The options that only some formats have a use for."""


def read_source(source: Any, reading: Reading, schema: Schema | None) -> Grid | Sheet:
    """The cells in a file or in memory. `schema` is that of the tree which they are for, if any."""
    if isinstance(source, Dataset):
        return _grid_of_dataset(source)
    if isinstance(source, str | os.PathLike):
        return _read_file(source, reading, schema)
    if isinstance(source, io.IOBase):
        content, path = (
            read_open_file(cast(IO[Any], source), "the file"),
            getattr(source, "name", 0),
        )
        files = (Path(path),) if isinstance(path, str) else ()
        return replace(_read_content(content, "the file", reading, schema), files=files)
    from mltrees.data.readers.memory import read_memory

    return read_memory(source)


def check_options(cells: Grid | Sheet, reading: Reading) -> None:
    """Refuse an option that this format would ignore."""
    usable = OPTIONS_OF_FORMATS.get(cells.details.get("format", ""), set())
    refuse(reading, sorted(set().union(*OPTIONS_OF_FORMATS.values()) - usable), cells.name)


def _read_file(path: PathLike, reading: Reading, schema: Schema | None) -> Grid | Sheet:
    if path == STDIN:
        return _read_content(read_bytes(path), name_of(path), reading, schema)
    files, notes = [Path(path)], []
    if names_path := c45.names_file(Path(path)):
        try:
            return c45.read_c45(Path(path), names_path, reading)
        except c45.NotDeclarationsError as error:
            if names_path == Path(path) or not c45.SUFFIX.search(str(path)):
                raise
            files.append(names_path)
            notes.append(f"read {path} by itself, since {error}")
    _check_exists(path)
    cells = _read_content(read_bytes(path), name_of(path), reading, schema)
    return replace(cells, files=tuple(files), notes=(*notes, *cells.notes))


def _read_content(
    content: bytes, source: str, reading: Reading, schema: Schema | None
) -> Grid | Sheet:
    """The cells in a file's bytes, whose format is told from how they begin."""
    for opening, fault in NOT_TABLES.items():
        if re.match(opening, content, re.IGNORECASE):
            raise InputError(f"{source} is {fault}")
    if content.startswith(ZIP_MARK):
        from mltrees.data.readers.xlsx import read_xlsx

        return read_xlsx(content, source, reading)

    text, encoding = decode_table(content, source, reading.get("encoding"))
    del content
    cells: Grid | Sheet
    if looks_like_arff(text) or source.lower().removesuffix(".gz").endswith(".arff"):
        cells = read_arff(text, source, reading)
    else:
        text = c45.without_comments(text) if c45.SUFFIX.search(source) else text
        cells = read_delimited(text, source, reading, schema)
    is_guess = "encoding" not in reading and not encoding.startswith(("ascii", "utf"))
    notes = (f"read {source} as {encoding}; if letters look wrong, give --encoding",) * is_guess
    return replace(cells, details={**cells.details, "encoding": encoding}, notes=notes)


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
    fix = f"did you mean {close[0]}?" if close else f"the bundled sets are {listing(SETS)}"
    raise InputError(f"there is no file or bundled set {name!r}; {fix}")


def _grid_of_dataset(data: Dataset) -> Grid:
    schema, origin = data.schema, data.origin
    columns = [
        Column(a.name, cells, scale=a.scale)
        if a.values is None
        else Column(
            a.name,
            np.nan_to_num(cells, nan=MISSING_CODE).astype(int),
            a.values,
            "declared",
            is_ordered=a.is_ordered,
        )
        for a, cells in zip(schema.attributes, data.cells, strict=True)
    ]
    objects = dict(zip(schema.classes, schema.class_values, strict=True))
    target = Column(schema.target, data.labels, schema.classes, "declared", objects=objects)
    columns.append(target if schema.classes else Column(schema.target, data.labels))
    places = {name: place for place, name in enumerate(schema.layout)}
    return Grid(
        origin.name,
        sorted(columns, key=lambda column: places.get(column.name, len(places))),
        range(1, len(data) + 1),
        unit="row",
        from_text=False,
        is_declared=True,
        bundled=origin.bundled,
        target=schema.target,
        weights=data.weights,
        files=origin.files,
        parts=origin.parts,
    )

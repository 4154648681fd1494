"""The rows of a large file, through pandas' parser.

Columns of measurements go straight to floats, so that no string is made for their cells.
"""

import csv
import io
import re
import warnings
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from mltrees._util.progress import progress
from mltrees._util.text import MISSING, spell_number
from mltrees.data.frames import column_of
from mltrees.data.layout import Layout
from mltrees.data.numbers import decimal_mark, is_number_or_gap
from mltrees.data.options import Reading
from mltrees.data.table import Column, Record, Table

MEASUREMENTS = 20
"""A column of measurements opens with more different numbers than this."""

GAPS = ["", MISSING, "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"]

# Before 3.1, pandas may miss the nearest float unless it is asked not to.
_VERSION = tuple(int(part) for part in pd.__version__.split(".")[:2])
EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _VERSION < (3, 1) else {}


def read_bulk(
    text: str, delimiter: str, quote: str, layout: Layout, rows: Iterable[Record], reading: Reading
) -> Table:
    """The unnamed columns of `rows`, which are gone through only if the text is irregular."""
    sample = _sample_columns([row for row in layout.sample if len(row.cells) == layout.width])
    marks = {_decimal_mark(words) for words in sample} - {None}
    decimal = reading.get("decimal") or ("," if marks == {","} and delimiter != "," else ".")
    measured = [
        kind != "categorical" and _are_measurements(words, decimal, reading)
        for words, kind in zip(sample, layout.kinds, strict=True)
    ]
    settings = {"sep": delimiter, "quotechar": quote, "decimal": decimal}

    table = _read_lines(text, layout.source, layout.sample[0].line, measured, settings)
    last_name = layout.names[layout.needed - 1] if layout.names else ""
    if table is None or _has_any(table.columns[layout.needed - 1], "", last_name):
        text, lines = _rewritten(rows, delimiter, quote)  # A row is short, or repeats the header.
        columns = _parse(text, 0, measured, settings)
        table = Table(layout.source, columns, lambda row: f"line {lines[row]}")
    if decimal == "," and any(measured):
        table.details["decimal"] = "comma"
    return table


def split_at_commas(
    text: str, source: str, top: Sequence[Record], numeric: Sequence[bool], reading: Reading
) -> Table | None:
    """The rows from `top` on, with their quotes left in; None if a line has another width."""
    measured = [
        is_numeric and _are_measurements(words, ".", reading)
        for words, is_numeric in zip(_sample_columns(top), numeric, strict=True)
    ]
    table = _read_lines(text, source, top[0].line, measured, {"quoting": csv.QUOTE_NONE})
    return None if table is None or _has_any(table.columns[-1], "") else table


def _sample_columns(rows: Sequence[Record]) -> list[list[str]]:
    """Each column's cells in these rows, less the gaps."""
    columns = zip(*(row.cells for row in rows), strict=True)
    return [[word for word in map(str.strip, cells) if word not in GAPS] for cells in columns]


def _are_measurements(words: Sequence[str], decimal: str, reading: Reading) -> bool:
    """Whether these are numbers whose spelling will not be missed, as a category's would be."""
    different = set(words)
    plain = re.compile(rf"[+-]?(?!0[0-9])[0-9]*[{decimal}]?[0-9]+(?:[eE][+-]?[0-9]+)?")
    if "categorical" in reading or len(different) <= MEASUREMENTS:
        return False
    if not all(map(plain.fullmatch, different)):
        return False
    seldom_repeat = len(different) > 0.7 * len(words)
    return seldom_repeat or all(spell_number(float(w.replace(",", "."))) == w for w in different)


def _decimal_mark(words: Iterable[str]) -> str | None:
    some = sorted(set(words))[:MEASUREMENTS]
    return decimal_mark(some) if all(map(is_number_or_gap, some)) else None


def _has_any(column: Column, *words: str) -> bool:
    """Whether the column has a gap, or one of these words."""
    return bool(column.gaps.any()) or any(word.strip() in words for word in column.words or ())


def _read_lines(
    text: str, source: str, first: int, measured: list[bool], settings: dict[str, Any]
) -> Table | None:
    """The rows from line `first` on; None unless each line is one row, and none is too long."""
    start = sum(len(line[0]) for line in islice(re.finditer(r".*\n", text), first - 1))
    end = len(text) - len(text[-1000:]) + len(text[-1000:].rstrip())
    try:
        columns = _parse(text, start, measured, settings)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        return None
    table = Table(source, columns, lambda row: f"line {first + row}")
    return table if len(table) == text.count("\n", start, end) + 1 else None


def _rewritten(rows: Iterable[Record], delimiter: str, quote: str) -> tuple[str, Sequence[int]]:
    """The rows as regular text, and the line that each came from."""
    text, lines = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), array("l")
    writer = csv.writer(text, delimiter=delimiter, quotechar=quote, lineterminator="\n")
    for line, cells in rows:
        writer.writerow(cells)
        lines.append(line)
    text.seek(0)
    return text.read(), lines


def _parse(text: str, start: int, measured: list[bool], settings: dict[str, Any]) -> list[Column]:
    # Text is read as objects, since pandas would respell TRUE and 007 as categories.
    gaps: Any = {position: GAPS for position, is_so in enumerate(measured) if is_so}
    with warnings.catch_warnings(), progress("Reading", len(text)) as advance:
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)  # It tells of a row too long.
        stream: Any = _TextStream(text, start, advance)
        frame: pd.DataFrame = pd.read_csv(
            stream,
            names=range(len(measured)),
            index_col=False,
            skipinitialspace=True,
            dtype={position: object for position, is_so in enumerate(measured) if not is_so},
            na_values=gaps,
            keep_default_na=False,
            **settings,
            **EXACT,
        )
    numeric = [dtype.kind in "iuf" for dtype in frame.dtypes]
    if numeric != measured:  # A word turned up among the measurements.
        del frame
        return _parse(text, start, numeric, settings)
    columns = (column_of("", series) for _, series in frame.items())
    return [Column("", column.cells, column.words) for column in columns]


class _TextStream(io.TextIOBase):
    """Like StringIO, which would make a copy of four bytes a character."""

    def __init__(self, text: str, start: int, advance: Callable[[float], None]) -> None:
        self.text, self.start, self.advance = text, start, advance

    def read(self, size: int | None = -1, /) -> str:
        end = len(self.text) if size is None or size < 0 else self.start + size
        part, self.start = self.text[self.start : end], end
        self.advance(len(part))
        return part

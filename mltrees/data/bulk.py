"""The rows of a large delimited file, through pandas' parser.

Columns of measurements go straight to floats, so that no string is made for their cells.
"""

import csv
import io
import re
import warnings
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import pandas as pd

from mltrees.data.frames import column_of
from mltrees.data.layout import Layout
from mltrees.data.numbers import decimal_mark, is_number_or_gap
from mltrees.data.table import Column, Record, Table
from mltrees.spelling import GAP

MEASUREMENTS = 20
"""A column that opens with more different numbers than this holds measurements."""

GAPS = ["", GAP, "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"]

# Before 3.1, pandas may miss the nearest float unless it is asked not to.
_VERSION = tuple(int(part) for part in pd.__version__.split(".")[:2])
EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _VERSION < (3, 1) else {}


class _TextStream(io.TextIOBase):
    """Like StringIO, which would make a copy of four bytes a character."""

    def __init__(self, text: str, start: int) -> None:
        self.text, self.start = text, start

    def read(self, size: int | None = -1, /) -> str:
        end = len(self.text) if size is None or size < 0 else self.start + size
        part, self.start = self.text[self.start : end], end
        return part


def read_bulk(
    text: str,
    delimiter: str,
    quote: str,
    layout: Layout,
    rows: Iterable[Record],
    decimal: str | None,
) -> Table:
    """The unnamed columns of `rows`, which are gone through only if the text is irregular."""
    top = [row.cells for row in layout.sample if len(row.cells) == layout.width]
    sample = [set(cells).difference(GAPS) for cells in zip(*top, strict=True)]
    marked = (mark for words in sample if (mark := _decimal_mark(words)))
    decimal = decimal or ("," if set(marked) == {","} and delimiter != "," else ".")
    plain = re.compile(rf"[+-]?(?!0[0-9])[0-9]*[{decimal}]?[0-9]+(?:[eE][+-]?[0-9]+)?")
    measured = [len(words) > MEASUREMENTS and all(map(plain.fullmatch, words)) for words in sample]
    settings = {"sep": delimiter, "quotechar": quote, "decimal": decimal, **EXACT}

    first = layout.sample[0].line
    start = sum(len(line[0]) for line in islice(re.finditer(r".*\n", text), first - 1))
    end = len(text) - len(text[-1000:]) + len(text[-1000:].rstrip())
    lines: Sequence[int] = range(first, first + text.count("\n", start, end) + 1)
    columns = None
    with suppress(pd.errors.ParserError, pd.errors.ParserWarning):
        columns = _parse(text, start, measured, settings)
    if columns is None or len(columns[0].cells) != len(lines) or not _is_whole(columns, layout):
        text, lines = _rewritten(rows, delimiter, quote)
        columns = _parse(text, 0, measured, settings)
    details = {"decimal": "comma"} if decimal == "," and any(measured) else {}
    return Table(layout.source, columns, lambda row: f"line {lines[row]}", details=details)


def _decimal_mark(words: Iterable[str]) -> str | None:
    some = sorted(words)[:MEASUREMENTS]
    return decimal_mark(some) if all(map(is_number_or_gap, some)) else None


def _is_whole(columns: Sequence[Column], layout: Layout) -> bool:
    """Whether no row is short, and none repeats the header."""
    last = columns[layout.needed - 1]
    name = layout.names[layout.needed - 1] if layout.names else ""
    return not last.gaps.any() and not {"", name} & {word.strip() for word in last.words or ()}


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
    stream: Any = _TextStream(text, start)
    # Text is read as objects, since pandas would respell TRUE and 007 as categories.
    gaps: Any = {position: GAPS for position, is_so in enumerate(measured) if is_so}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)  # It tells of a row too long.
        frame: pd.DataFrame = pd.read_csv(
            stream,
            names=range(len(measured)),
            index_col=False,
            skipinitialspace=True,
            dtype={position: object for position, is_so in enumerate(measured) if not is_so},
            na_values=gaps,
            keep_default_na=False,
            **settings,
        )
    numeric = [dtype.kind in "iuf" for dtype in frame.dtypes]
    if numeric != measured:  # A word turned up among the measurements.
        del frame
        return _parse(text, start, numeric, settings)
    columns = (column_of("", series) for _, series in frame.items())
    return [Column("", column.cells, column.words) for column in columns]

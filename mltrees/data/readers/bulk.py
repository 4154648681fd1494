"""A short cut through a large file whose lines are all alike: pandas' parser.

It gives the grid that the ordinary way would, but plain numbers go straight to floats.
pandas uses threads only on a file that it opens itself, so the text is shared among them here.
"""

import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from mltrees._util.arrays import THREADS, Array, map_threads
from mltrees._util.text import MISSING, spell_number
from mltrees.data.grid import Column, Grid, Row
from mltrees.data.keywords import Reading
from mltrees.data.numbers import decimal_mark, means_missing, number_in
from mltrees.data.readers.text import count_bytes, lines_of

SAMPLE_CELLS, SAMPLE_ROWS = 20_000, 300
MEASUREMENTS = 20
"""A column of measurements opens with more different numbers than this."""

PART, PART_PER_COLUMN = 4_000_000, 25_000
"""The most characters that a thread takes at a time: more if there are many columns to set up."""

NOT_WORDS = ("true", "false", "inf", "-inf", "infinity")

# Before 3.1, pandas may miss the nearest float unless it is asked not to.
_VERSION = tuple(int(part) for part in pd.__version__.split(".")[:2])
EXACT: dict[str, Any] = {"float_precision": "round_trip"} if _VERSION < (3, 1) else {}


def read_bulk(
    text: str,
    source: str,
    rows: Iterable[Row],
    may_be_numbers: Sequence[bool],
    delimiter: str,
    quote: str,
    reading: Reading,
) -> Grid | None:
    """The unnamed columns from the first of `rows` on; None unless each line is one full row."""
    width = len(may_be_numbers)
    top = list(islice(rows, min(SAMPLE_ROWS, SAMPLE_CELLS // width + 1)))
    if not top or any(len(row.cells) != width for row in top) or "\0" in text:
        return None
    sample = [set(map(str.strip, cells)) for cells in zip(*(row.cells for row in top), strict=True)]
    known = [[word for word in words if not means_missing(word)] for words in sample]
    marks = {decimal_mark(words) for words in known if _are_plain(words, ".,", len(top))} - {None}
    decimal = reading.get("decimal") or (marks.pop() if len(marks) == 1 else None)
    decimal = None if decimal == delimiter else decimal
    types, missing_words = list[str | None](), {"", MISSING}
    for may_be, words, values in zip(may_be_numbers, sample, known, strict=True):
        if may_be and "categorical" not in reading and _are_plain(values, decimal or "", len(top)):
            types.append(None)
            missing_words |= words.difference(values)
        else:
            types.append(_text_type(values, len(top)))

    first, text_lines = top[0].line, lines_of(text)
    start = sum(map(len, islice(text_lines, first - 1)))
    opening = "".join(islice(text_lines, len(top))).removesuffix("\n").encode()
    parts = list(_parts(text, start, max(PART, PART_PER_COLUMN * width)))

    def read(part: bytes, **settings: Any) -> list["pd.Series[Any]"]:
        # pandas goes by the rows that it has seen, so each part is read after the first ones.
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(b"\n".join([opening, part])),
            sep=delimiter,
            quotechar=quote,
            decimal=decimal or ".",
            header=None,
            skipinitialspace=True,
            keep_default_na=False,
            low_memory=False,  # Else pandas 2 misses a row too long at the start of a block.
            **settings,
            **EXACT,
        )
        return [series for _, series in frame[len(top) :].items()]

    try:
        columns = _parse(parts, read, types, missing_words, decimal is not None)
    except pd.errors.ParserError:  # A row is too long, or a part ends inside a quoted cell.
        return None
    count, ending = len(columns[0].cells), text[-1000:]
    line_count = _count(parts, "\n") - (len(ending) - len(ending.rstrip("\n"))) + 1
    if line_count != count or _has_short_rows(parts, columns, delimiter):
        return None
    lines = range(first, first + count)
    return Grid(source, columns, lines, decimal=decimal, missing_words=tuple(sorted(missing_words)))


def _text_type(words: Sequence[str], rows: int) -> str:
    """Categories are the quicker for words that repeat, but pandas would respell TRUE and 007."""
    has_word = any(number_in(word) is None and word.lower() not in NOT_WORDS for word in words)
    return "category" if has_word and 2 * len(words) < rows else "object"


def _are_plain(words: Sequence[str], marks: str, rows: int) -> bool:
    """Whether these are numbers whose spelling will not be missed, as a class's would be."""
    fraction = rf"(?:[{marks}][0-9]+(?:[eE][+-]?[0-9]+)?)?" if marks else ""
    if not words or not all(map(re.compile(rf"-?(?!0[0-9])[0-9]+{fraction}").fullmatch, words)):
        return False
    has_fractions = any(float(word.replace(",", ".")) % 1 for word in words)
    if len(words) > max(MEASUREMENTS, 0 if has_fractions else 0.7 * rows):
        return True
    return all(spell_number(float(word.replace(",", "."))) == word for word in words)


def _parts(text: str, start: int, most: int) -> Iterator[bytes]:
    """The text from `start` on, in runs of whole lines that the threads can share evenly."""
    length = len(text) - start
    size = length // (THREADS * math.ceil(length / most / THREADS)) if length > most else most
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end].encode()
        start = end


def _count(parts: Sequence[bytes], character: str) -> int:
    return sum(count_bytes(part, character) for part in parts)


def _parse(
    parts: Sequence[bytes],
    read: Callable[..., list["pd.Series[Any]"]],
    types: list[str | None],
    missing_words: set[str],
    knows_decimal: bool,
) -> list[Column]:
    """The columns, each as its type of text or, where that is None, as numbers.

    What the first rows did not show takes another try: more `missing_words`, or else more text.
    """
    texts = {position: type_ for position, type_ in enumerate(types) if type_}
    missing = {position: missing_words for position, type_ in enumerate(types) if not type_}
    pieces = map_threads(partial(read, dtype=texts, na_values=missing), parts, is_large=True)
    columns = map_threads(_joined, list(zip(types, *pieces, strict=True)), len(parts) > 1)
    failed = [p for p in missing if not _are_numbers(columns[p].cells, knows_decimal)]
    if not failed:
        return columns
    words = {word for word in pd.unique(columns[failed[0]].cells) if isinstance(word, str)}
    if more := set(filter(means_missing, words)) - missing_words:
        missing_words |= more
    else:
        types = ["object" if p in failed else type_ for p, type_ in enumerate(types)]
    return _parse(parts, read, types, missing_words, knows_decimal)


def _joined(type_and_pieces: tuple[Any, ...]) -> Column:
    """One column, from its piece of each part."""
    type_, *pieces = type_and_pieces
    if type_ == "category":
        cells: Any = union_categoricals(pieces)
    else:
        cells = np.concatenate([piece.to_numpy() for piece in pieces])
    if type_ is None:
        return Column("", cells)
    codes, words = pd.factorize(cells)
    return Column("", codes, words.tolist())


def _are_numbers(cells: Array, knows_decimal: bool) -> bool:
    """Whether no word turned up among them, nor a point that may part thousands."""
    kind = cells.dtype.kind
    return kind in "iu" or (kind == "f" and (knows_decimal or not (np.floor(cells) < cells).any()))


def _has_short_rows(parts: Sequence[bytes], columns: Sequence[Column], delimiter: str) -> bool:
    """pandas pads a short row, so that only the number of delimiters gives it away."""
    last = columns[-1]
    if not last.missing.any() and "" not in (last.words or ()):
        return False
    quoted = sum(
        int(column.counts @ [word.count(delimiter) for word in column.words])
        for column in columns
        if column.words
    )
    return _count(parts, delimiter) - quoted != len(last.cells) * (len(columns) - 1)

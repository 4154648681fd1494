"""A short cut through a large file whose lines are all alike: pandas' parser.

It gives the grid that the ordinary way would, but plain numbers go straight to floats.
"""

import io
import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from mltrees._util.text import MISSING, spell_number
from mltrees.data.grid import Column, Grid, Row
from mltrees.data.keywords import Reading
from mltrees.data.numbers import decimal_mark, is_number_or_missing, means_missing
from mltrees.data.readers.text import lines_of

SAMPLE_CELLS, SAMPLE_ROWS = 20_000, 300
MEASUREMENTS = 20
"""A column of measurements opens with more different numbers than this."""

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
    sample = [list(map(str.strip, cells)) for cells in zip(*(r.cells for r in top), strict=True)]
    marks = {decimal_mark(words) for words in sample if _are_plain(words, ".,")} - {None}
    decimal = reading.get("decimal") or (marks.pop() if len(marks) == 1 else None)
    decimal = None if decimal == delimiter else decimal
    numeric = [
        may_be and "categorical" not in reading and _are_plain(words, decimal or "")
        for may_be, words in zip(may_be_numbers, sample, strict=True)
    ]
    among_numbers = (
        w for words, is_so in zip(sample, numeric, strict=True) if is_so for w in words
    )
    missing_words = sorted(filter(means_missing, {"", MISSING, *among_numbers}))

    types = [
        None if is_so else _text_type(words) for words, is_so in zip(sample, numeric, strict=True)
    ]

    first = top[0].line
    body = text[sum(map(len, islice(lines_of(text), first - 1))) :].encode()
    settings = {"sep": delimiter, "quotechar": quote, "decimal": decimal or "."}
    try:
        columns = _parse(body, types, missing_words, decimal is not None, settings)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        return None
    count, ending = len(columns[0].cells), body[-1000:]
    line_count = _count(body, "\n") - (len(ending) - len(ending.rstrip(b"\n"))) + 1
    if line_count != count or _has_short_rows(body, columns, delimiter):
        return None
    lines = range(first, first + count)
    return Grid(source, columns, lines, decimal=decimal, missing_words=tuple(missing_words))


def _text_type(words: Sequence[str]) -> str:
    """Categories are the quicker for words that repeat, but pandas would respell TRUE and 007."""
    has_word = not all(is_number_or_missing(w) or w.lower() in NOT_WORDS for w in words)
    return "category" if has_word and 2 * len(set(words)) < len(words) else "object"


def _are_plain(words: Sequence[str], marks: str) -> bool:
    """Whether these are numbers whose spelling will not be missed, as a category's would be."""
    different = {word for word in set(words) if not means_missing(word)}
    fraction = rf"(?:[{marks}][0-9]+(?:[eE][+-]?[0-9]+)?)?" if marks else ""
    if not different or not all(
        map(re.compile(rf"-?(?!0[0-9])[0-9]+{fraction}").fullmatch, different)
    ):
        return False
    seldom_repeat = len(different) > max(MEASUREMENTS, 0.7 * len(words))
    return seldom_repeat or all(spell_number(float(w.replace(",", "."))) == w for w in different)


def _parse(
    body: bytes,
    types: list[str | None],
    missing_words: list[str],
    knows_decimal: bool,
    settings: dict[str, Any],
) -> list[Column]:
    """The columns, each as its type of text or, where that is None, as numbers."""
    missing: Any = {position: missing_words for position, type_ in enumerate(types) if not type_}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)  # It tells of a row too long.
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(body),
            names=range(len(types)),
            index_col=False,
            skipinitialspace=True,
            dtype={position: type_ for position, type_ in enumerate(types) if type_},
            na_values=missing,
            keep_default_na=False,
            **settings,
            **EXACT,
        )
    columns = [series for _, series in frame.items()]
    found = [
        t or (None if _are_numbers(c, knows_decimal) else "object")
        for t, c in zip(types, columns, strict=True)
    ]
    if found != types:
        return _parse(body, found, missing_words, knows_decimal, settings)
    return [
        _words(c) if t else Column("", c.to_numpy()) for t, c in zip(types, columns, strict=True)
    ]


def _are_numbers(series: "pd.Series[Any]", knows_decimal: bool) -> bool:
    """Whether no word turned up among them, nor a point that may part thousands."""
    kind = series.dtype.kind
    return kind in "iu" or (kind == "f" and (knows_decimal or not (series % 1 > 0).any()))


def _words(series: "pd.Series[Any]") -> Column:
    codes, words = pd.factorize(series)
    return Column("", codes, words.tolist())


def _count(body: bytes, character: str) -> int:
    """As `bytes.count`, in a fraction of its time."""
    parts = np.array_split(np.frombuffer(body, np.uint8), len(body) // 2**16 + 1)
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)


def _has_short_rows(body: bytes, columns: Sequence[Column], delimiter: str) -> bool:
    """pandas pads a short row, so that only the number of delimiters gives it away."""
    last = columns[-1]
    if not last.missing.any() and "" not in (last.words or ()):
        return False
    quoted = sum(
        int(column.counts @ [word.count(delimiter) for word in column.words])
        for column in columns
        if column.words
    )
    return _count(body, delimiter) - quoted != len(last.cells) * (len(columns) - 1)

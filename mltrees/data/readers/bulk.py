"""A short cut through a large file whose lines are all alike: pandas' parser.

It gives the grid that the ordinary way would, but plain numbers go straight to floats.
"""

import io
import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from mltrees._util.text import MISSING, spell_number
from mltrees.data.grid import Column, Grid, Row
from mltrees.data.keywords import Reading
from mltrees.data.numbers import decimal_mark, means_missing, number_in
from mltrees.data.readers.text import count_bytes, lines_of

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

    first = top[0].line
    above, content = "".join(islice(lines_of(text), first - 1)).encode(), text.encode()
    stream, body = io.BytesIO(content), memoryview(content)[len(above) :]
    settings = {"sep": delimiter, "quotechar": quote, "decimal": decimal or "."}
    try:
        stream.seek(len(above))
        columns = _parse(stream, types, missing_words, decimal is not None, settings)
    except (pd.errors.ParserError, pd.errors.ParserWarning):
        return None
    count, ending = len(columns[0].cells), content[-1000:]
    line_count = count_bytes(body, "\n") - (len(ending) - len(ending.rstrip(b"\n"))) + 1
    if line_count != count or _has_short_rows(body, columns, delimiter):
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


def _parse(
    stream: io.BytesIO,
    types: list[str | None],
    missing_words: set[str],
    knows_decimal: bool,
    settings: dict[str, Any],
) -> list[Column]:
    """The columns, each as its type of text or, where that is None, as numbers.

    What the first rows did not show takes another try: more `missing_words`, or else more text.
    """
    start = stream.tell()
    missing: Any = {position: missing_words for position, type_ in enumerate(types) if not type_}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)  # It tells of a row too long.
        frame: pd.DataFrame = pd.read_csv(
            stream,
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
    failed = [p for p, c in enumerate(columns) if not (types[p] or _are_numbers(c, knows_decimal))]
    if failed:
        words = {word for word in columns[failed[0]].unique() if isinstance(word, str)}
        if more := set(filter(means_missing, words)) - missing_words:
            missing_words |= more
        else:
            types = ["object" if p in failed else type_ for p, type_ in enumerate(types)]
        stream.seek(start)
        return _parse(stream, types, missing_words, knows_decimal, settings)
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


def _has_short_rows(body: memoryview, columns: Sequence[Column], delimiter: str) -> bool:
    """pandas pads a short row, so that only the number of delimiters gives it away."""
    last = columns[-1]
    if not last.missing.any() and "" not in (last.words or ()):
        return False
    quoted = sum(
        int(column.counts @ [word.count(delimiter) for word in column.words])
        for column in columns
        if column.words
    )
    return count_bytes(body, delimiter) - quoted != len(last.cells) * (len(columns) - 1)

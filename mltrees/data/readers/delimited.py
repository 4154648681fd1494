"""CSV, TSV and other text whose cells are parted by a delimiter or aligned by blanks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from mltrees._util.messages import InputError
from mltrees.data.grid import Grid, Heading, Row, Sheet, reach
from mltrees.data.keywords import DELIMITER_NAMES, Reading, skipped_lines
from mltrees.data.limits import check_marks
from mltrees.data.readers.text import is_large, lines_of
from mltrees.data.schema import Schema
from mltrees.data.words import find_values

DELIMITERS = "\t;|,\N{FULLWIDTH COMMA}"
"""Of two that part the lines equally well the earlier wins, since commas also mark decimals."""

ALIGNMENTS = (r" *+\t[ \t]*+", r"[ \t]{2,}+|\t", r"[ \t]++")
"""What may part aligned columns: tabs; tabs or wide spaces; any blanks."""

NO_DELIMITER = "\x1f"
SAMPLE_LINES, SAMPLE_CHARACTERS = 100, 200_000
QUOTED_ROW = re.compile(r'^"(?=.*[,;\t])((?:[^"\n]|"")*+)"$', re.MULTILINE)
QUOTED_CELL = re.compile(r'"[^"]*+"')
SINGLE_QUOTED = re.compile(
    r"(?:^|(?<=[,;|\t]) *+|(?<=') ++)'([^'\n]*+'(?![^\s,;|]))?", re.MULTILINE
)


class Dialect(NamedTuple):
    """How cells are parted. With an `alignment`, each match of that pattern stands for a tab."""

    delimiter: str
    quote: str = '"'
    alignment: str | None = None


def read_delimited(text: str, source: str, reading: Reading, schema: Schema | None) -> Sheet:
    """The rows of delimited text. `schema` is that of the tree which they are for, if any."""
    if spans := skipped_lines(reading):
        lines = enumerate(lines_of(text), 1)
        text = "".join("\n" if any(n in span for span in spans) else line for n, line in lines)
    sample = _sample(text)
    if "delimiter" not in reading and _is_one_column(sample, schema):
        dialect = Dialect(NO_DELIMITER)
    else:
        if all(map(QUOTED_ROW.fullmatch, sample.split("\n"))):
            # A spreadsheet that expected another delimiter has saved each row as one cell.
            text = QUOTED_ROW.sub(lambda row: row[1].replace('""', '"'), text)
        dialect = _evenest_dialect(_sample(text), reading.get("delimiter"))
    text = _unaligned(text, dialect)
    check_marks(source, text, dialect.delimiter, "cells")

    def in_bulk(heading: Heading) -> Grid | None:
        if not is_large(text) or not dialect.delimiter.isascii():
            return None
        from mltrees.data.readers.bulk import read_bulk

        rows = (row for row in _rows(text, dialect, source) if row.line >= heading.first_line)
        may_be_numbers = [kind != "categorical" for kind in heading.kinds or ()]
        may_be_numbers += [True] * (heading.width - len(may_be_numbers))
        return read_bulk(text, source, rows, may_be_numbers, *dialect[:2], reading)

    names = {NO_DELIMITER: "none"} | {d: name for name, d in reversed(DELIMITER_NAMES.items())}
    shown = "blanks" if dialect.alignment else names.get(dialect.delimiter, dialect.delimiter)
    return Sheet(
        source,
        lambda: _rows(text, dialect, source),
        line_count=lambda: text.count("\n"),
        in_bulk=in_bulk,
        details={"format": "delimited text", "delimiter": shown},
    )


def _rows(text: str, dialect: Dialect, source: str) -> Iterator[Row]:
    settings: dict[str, Any] = {"delimiter": dialect.delimiter, "quotechar": dialect.quote}
    settings["skipinitialspace"] = True
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in lines_of(text):
            taken.append(line if line.strip(" \n\0\x1a") else "\n")
            yield taken[-1]

    start = 1
    try:
        for cells in csv.reader(lines(), **settings):
            if (
                len(taken) > 1
            ):  # A lost quote would swallow rows, so here sloppy quoting is refused.
                next(csv.reader(taken, strict=True, **settings))
            if cells:
                yield Row(start, cells)
            start += len(taken)
            taken.clear()
    except csv.Error as error:
        raise InputError(
            f"{source}, line {start}: a quote is opened and not closed, or a cell is longer than "
            f"{csv.field_size_limit():,} characters; fix it, or check --delimiter"
        ) from error


def _sample(text: str) -> str:
    """Whole lines from the top of the text, if even one of them is short enough."""
    top = text[:SAMPLE_CHARACTERS]
    lines = top.split("\n")
    whole = lines if len(top) == len(text) else lines[:-1] or lines
    return "\n".join(islice(filter(str.strip, whole), SAMPLE_LINES))


def _is_one_column(sample: str, schema: Schema | None) -> bool:
    """Whether whole lines are the name or the values of a tree's only attribute."""
    if schema is None or len(schema.attributes) != 1:
        return False
    (attribute,) = schema.attributes
    lines = [line.strip('" ') for line in sample.split("\n")]
    known = [attribute.name, *(attribute.values or ())]
    return find_values(lines, known).count(None) < len(lines)


def _evenest_dialect(sample: str, given: str | None) -> Dialect:
    """The dialect under which the most lines have one width."""
    quoted = [opening[1] for opening in SINGLE_QUOTED.finditer(sample)]
    quote = "'" if quoted and all(quoted) and '"' not in sample else '"'

    def evenness(dialect: Dialect) -> int:
        widths = Counter[int]()
        with suppress(InputError):  # The sample may end inside a quoted cell.
            for _, cells in _rows(_unaligned(sample, dialect), dialect, ""):
                widths[len(cells)] += len(cells) > 1 and reach(cells) > 0
        return max(widths.values(), default=0)

    dialects = [Dialect(mark, quote) for mark in given or DELIMITERS if mark in sample]
    scores = {dialect: evenness(dialect) for dialect in dialects or [Dialect(given or ",", quote)]}
    best = max(scores, key=scores.__getitem__)
    if given:
        may_be_aligned = given in "\t "
    else:
        is_rare = 2 * scores[best] <= QUOTED_CELL.sub("", sample).count("\n") + 1
        marks_decimals = best.delimiter == "," and not re.search(r"\D,|,\D", sample)
        may_be_aligned = best.delimiter == "\t" or is_rare or marks_decimals
    if may_be_aligned:
        dialects = [Dialect("\t", quote, alignment) for alignment in ALIGNMENTS]
        scores |= {dialect: evenness(dialect) for dialect in dialects}
    return max(scores, key=scores.__getitem__)


def _unaligned(text: str, dialect: Dialect) -> str:
    """The text with one tab between cells, if they are aligned."""
    if dialect.alignment is None:
        return text
    quote, alignment = dialect.quote, dialect.alignment
    part = re.compile(
        rf"({quote}[^{quote}\n]*+{quote})|{alignment}" if quote in text else alignment
    )
    tab = (lambda match: match[1] or "\t") if part.groups else "\t"
    return "\n".join(part.sub(tab, line.strip(" \t")) for line in text.split("\n"))

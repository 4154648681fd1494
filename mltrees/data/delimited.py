"""CSV, TSV and other text whose cells are parted by a delimiter or aligned by blanks."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from mltrees._util.messages import InputError
from mltrees.data.layout import find_layout
from mltrees.data.limits import check_size
from mltrees.data.options import DELIMITER_NAMES, Reading
from mltrees.data.schema import Schema
from mltrees.data.table import Record, Table, table_of
from mltrees.data.text import LARGE, lines_of
from mltrees.data.words import BLANKS

DELIMITERS = ",;\t| \N{FULLWIDTH COMMA}"
SAMPLE_LINES, SAMPLE_CHARACTERS = 100, 20_000
QUOTED_ROW = re.compile(r'^"(?=.*[,;\t])((?:[^"\n]|"")*+)"$', re.MULTILINE)
ALIGNMENTS = (r" *+\t[ \t]*+", r"[ \t]{2,}+|\t", r"[ \t]++")
"""What may part aligned columns: tabs; tabs or wide gaps; any blanks."""


class Dialect(NamedTuple):
    delimiter: str
    quote: str = '"'


def read_delimited(text: str, source: str, reading: Reading, schema: Schema | None) -> Table:
    """The table in delimited text."""
    may_be_one_column = schema is not None and len(schema.attributes) == 1
    if not may_be_one_column and all(map(QUOTED_ROW.fullmatch, _sample(text).split("\n"))):
        # A spreadsheet that expected another delimiter has saved each row as one cell.
        text = QUOTED_ROW.sub(lambda row: row[1].replace('""', '"'), text)
    delimiter = reading.get("delimiter")
    dialect = Dialect(delimiter) if delimiter else _sniffed(_sample(text))
    check_size(source, text.count(dialect.delimiter), "cells")
    shown = next((n for n, d in DELIMITER_NAMES.items() if d == dialect.delimiter), None)
    if dialect.delimiter in "\t " and (gap := _alignment(_sample(text), dialect)):
        text, dialect, shown = _unaligned(text, gap), Dialect("\t", dialect.quote), "blanks"

    layout = find_layout(records_of(text, dialect, source), source, "line", reading, schema)
    rows = layout.rows(records_of(text, dialect, source))
    if len(text) > LARGE and layout.sample and dialect.delimiter.isascii():
        from mltrees.data.bulk import read_bulk

        table = read_bulk(text, *dialect, layout, rows, reading)
    else:
        table = table_of(source, rows, layout.width, text.count("\n"))
    table.details |= {"format": "delimited text", "delimiter": shown or dialect.delimiter}
    return layout.finish(table)


def records_of(text: str, dialect: Dialect, source: str) -> Iterator[Record]:
    """The rows that are not empty."""
    delimiter, quote = dialect
    reader = csv.reader(lines_of(text), delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start:
                _check_line_breaks(cells, delimiter, f"{source}, line {start}")
            if cells and (cells[0].strip(BLANKS) or "".join(cells).strip(BLANKS)):
                yield Record(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{source}, line {start}: a cell is longer than {csv.field_size_limit():,} "
            "characters; close its quote, or check --delimiter"
        ) from error


def _check_line_breaks(cells: list[str], delimiter: str, place: str) -> None:
    """A quoted cell may hold a line break; one that holds whole rows has lost its last quote."""
    for later in (cell.partition("\n")[2] for cell in cells):
        if delimiter != " " and later.count(delimiter) >= max(len(cells) - 1, 1):
            raise InputError(f"{place}: a quote is opened and not closed; mend it")


def _sample(text: str) -> str:
    """Whole lines from the top of the text, if even one of them is short enough."""
    top = text[:SAMPLE_CHARACTERS]
    lines = top.split("\n")
    whole = lines if len(top) == len(text) else lines[:-1] or lines
    return "\n".join([line for line in whole if line.strip()][:SAMPLE_LINES])


def _sniffed(sample: str) -> Dialect:
    import clevercsv

    found = clevercsv.Detector().detect(sample.replace("\0", ""), delimiters=DELIMITERS)
    return Dialect(found.delimiter or ",", found.quotechar or '"') if found else Dialect(",")


def _alignment(sample: str, dialect: Dialect) -> str | None:
    """The kind of gap that parts the lines more evenly than the delimiter does, if any."""

    def evenness(text: str, dialect: Dialect) -> int:
        widths = Counter(len(cells) for _, cells in records_of(text, dialect, "the file"))
        return max((count for width, count in widths.items() if width > 1), default=0)

    tabs = Dialect("\t", dialect.quote)
    scores = {None: evenness(sample, dialect)}
    choices = scores | {gap: evenness(_unaligned(sample, gap), tabs) for gap in ALIGNMENTS}
    return max(choices, key=choices.__getitem__)


def _unaligned(text: str, gap: str) -> str:
    """The text with one tab for each gap between cells."""
    part = re.compile(rf'("[^"\n]*+")|{gap}' if '"' in text else gap)
    tab = (lambda match: match[1] or "\t") if part.groups else "\t"
    return "\n".join(part.sub(tab, line.strip(" \t")) for line in text.split("\n"))

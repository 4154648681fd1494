"""Weka's ARFF files: @attribute lines that declare the columns, then @data and the rows."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from itertools import chain, islice

import numpy as np

from mltrees._util.messages import InputError, plural
from mltrees._util.text import MISSING
from mltrees.data.declared import Declaration, declare
from mltrees.data.layout import HEAD_CELLS, HEAD_ROWS
from mltrees.data.limits import check_size
from mltrees.data.numbers import number_in
from mltrees.data.options import Reading, gap_words
from mltrees.data.table import Kind, Record, Table, table_of
from mltrees.data.text import LARGE, lines_of
from mltrees.data.words import trimmed

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
BEFORE_COMMENT = re.compile(rf"""(?:(?<![^\s,{{])(?:{QUOTED})|[^%])*+""")
VALUE = re.compile(rf"""\s*+({QUOTED}|(?!['"])[^,]*+)\s*+(,|$)""")
WHOLE_TOKEN = re.compile(rf"""\s*+(?:{QUOTED}|[^'"%{{}}]*+)\s*+""")
WORD = re.compile(rf"{QUOTED}|\S+")
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]++)\s*(.+)", re.IGNORECASE)
SPARSE_ENTRY = re.compile(rf"""\s*+([0-9]{{1,9}})\s++({QUOTED}|[^,'"][^,]*+)\s*+(?:,|$)""")
WEIGHT = re.compile(r",\s*+\{([^{}]*+)\}$")
OPENING = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
KINDS: dict[str, Kind] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "categorical",
    "date": "date",
}


def looks_like_arff(text: str) -> bool:
    return OPENING.match(text) is not None


def read_arff(text: str, source: str, reading: Reading) -> Table:
    """The table in an ARFF file, dense or sparse, with the rows' weights if it has any."""
    lines = _lines(text)
    declarations, data_line = _header(lines, source)
    width, line_count = len(declarations), text.count("\n") - data_line
    check_size(source, width, "columns")
    check_size(source, line_count * width, "cells")

    weights = array("d")
    records = _records(lines, declarations, weights, source)
    top = list(islice(records, max(min(HEAD_ROWS, HEAD_CELLS // width), 1)))
    table = None
    if len(text) > LARGE and top:
        table = _read_plain(text, source, top, declarations, reading)
    if table is None:
        table = table_of(source, chain(top, records), width, line_count)
        table.weights = np.array(weights) if weights.count(1) < len(weights) else None
    table.columns = [
        column.reworded([*map(_value, column.words)]) if column.words else column
        for column in table.columns
    ]
    declare(table, declarations, gap_words(reading))
    table.details["format"] = "ARFF"
    return table


def _read_plain(
    text: str,
    source: str,
    top: Sequence[Record],
    declarations: Sequence[Declaration],
    reading: Reading,
) -> Table | None:
    """A large file's rows at once; None if they hold comments, braces or quoted commas."""
    from mltrees.data.bulk import split_at_commas

    numeric = [declaration.kind == "numeric" for declaration in declarations]
    table = split_at_commas(text, source, top, numeric, reading)
    if table is None:
        return None
    tokens = (token for column in table.columns for token in column.words or ())
    return table if all(map(WHOLE_TOKEN.fullmatch, tokens)) else None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that hold more than a comment."""
    for number, line in enumerate(lines_of(text), 1):
        if "%" in line and (kept := BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _header(lines: Iterator[tuple[int, str]], source: str) -> tuple[list[Declaration], int]:
    """The attributes, and the number of the @data line."""
    declarations: list[Declaration] = []
    for number, line in lines:
        place, keyword = f"{source}, line {number}", line.split(maxsplit=1)[0].lower()
        if line.lower() == "@data" and declarations:
            return declarations, number
        if keyword == "@attribute":
            while "{" in line and "}" not in line and (more := next(lines, None)):
                line += " " + more[1]
            declarations.append(_declaration(line, place))
        elif keyword != "@relation":
            expected = "@attribute or @data" if declarations else "@relation or @attribute"
            raise InputError(f"{place}: expected {expected}, not {line[:40]!r}")
    raise InputError(f"{source} has no @data line, which an ARFF file needs before its rows")


def _declaration(line: str, place: str) -> Declaration:
    if not (parts := ATTRIBUTE.fullmatch(line)):
        raise InputError(f"{place}: write an attribute as @attribute NAME TYPE")
    name, kind = _unquoted(parts[1]), parts[2]
    if kind.startswith("{") and kind.endswith("}"):
        tokens = _tokens(kind[1:-1], place)
        return Declaration(
            name, "declared", [_unquoted(token) for token in tokens if token.strip()]
        )
    if (word := re.split(r"[\s\[]", kind)[0].lower()) not in KINDS:
        raise InputError(
            f"{place}: a tree cannot use {name!r}, whose type is {kind[:40]!r}; "
            "make it numeric, string or a list of values in braces"
        )
    return Declaration(name, KINDS[word])


def _records(
    rows: Iterable[tuple[int, str]],
    declarations: Sequence[Declaration],
    weights: MutableSequence[float],
    source: str,
) -> Iterator[Record]:
    """Each row's tokens, still in their quotes. Each row's weight is added to `weights`."""
    width = len(declarations)
    zeros = [_sparse_default(declaration) for declaration in declarations]
    for number, line in rows:
        place = f"{source}, line {number}"
        weights.append(1)
        if line.endswith("}") and (weight := WEIGHT.search(line)):
            weights[-1], line = _weight(weight[1], place), line[: weight.start()].rstrip()
        tokens = _sparse(line, zeros, place) if line.startswith("{") else _tokens(line, place)
        if len(tokens) == width + 1 and not tokens[-1].strip():
            tokens.pop()
        if len(tokens) != width:
            raise InputError(
                f"{place} has {plural(len(tokens), 'value')}, but the file declares "
                f"{plural(width, 'attribute')}; write ? for a gap, and quote a value with a comma"
            )
        yield Record(number, tokens)


def _tokens(line: str, place: str) -> list[str]:
    """The values between commas or, on a line that has none, between blanks."""
    if "," not in line:
        return WORD.findall(line)
    if "'" not in line and '"' not in line:
        return line.split(",")
    tokens, start = [], 0
    while value := VALUE.match(line, start):
        tokens.append(value[1])
        if not value[2]:
            return tokens
        start = value.end()
    raise InputError(f"{place}: a quote is not closed, or a comma is missing after it")


def _sparse(line: str, zeros: list[str], place: str) -> list[str]:
    """The tokens of a row like {1 red, 4 2.5}, which lists only what is not zero."""
    tokens, entries, start = zeros.copy(), line[1:].removesuffix("}").strip(), 0
    while (entry := SPARSE_ENTRY.match(entries, start)) and int(entry[1]) < len(tokens):
        tokens[int(entry[1])], start = entry[2], entry.end()
    if start < len(entries) or not line.endswith("}"):
        raise InputError(
            f"{place}: write a sparse row as {{INDEX VALUE, ...}}, "
            f"with each index from 0 to {len(tokens) - 1}"
        )
    return tokens


def _sparse_default(declaration: Declaration) -> str:
    """What a sparse row means by silence: zero, or the first declared value."""
    if declaration.values:
        return "'" + re.sub(r"(['\\])", r"\\\1", declaration.values[0]) + "'"
    return "0" if declaration.kind == "numeric" else MISSING


def _weight(text: str, place: str) -> float:
    weight = number_in(text.strip(), ".")
    if weight is None or not 0 < weight < math.inf:
        raise InputError(f"{place}: a row's weight must be a number above 0, not {text[:40]!r}")
    return weight


def _value(token: str) -> str | None:
    return None if token.strip() in (MISSING, "") else _unquoted(token)


def _unquoted(token: str) -> str:
    token = trimmed(token)
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])

"""Weka's ARFF files: @attribute lines that declare the columns, then @data and the rows."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from mltrees._util.messages import InputError, plural
from mltrees._util.text import MISSING
from mltrees.data.grid import Column, Declaration, Grid, Kind, Row, grid_of
from mltrees.data.keywords import Reading, given_missing_words
from mltrees.data.limits import check_size
from mltrees.data.numbers import number_in
from mltrees.data.readers.text import is_large, lines_of
from mltrees.data.words import trimmed

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
BEFORE_COMMENT = re.compile(rf"""(?:(?<![^\s,{{])(?:{QUOTED})|[^%])*+""")
VALUE = re.compile(rf"""\s*+({QUOTED}|(?!['"])[^,]*+)\s*+(,|$)""")
WORD = re.compile(rf"""{QUOTED}|[^\s,]+""")
UNCLOSED = re.compile(rf"""(?!(?:{QUOTED})$)['"]""")
NOT_PLAIN = ("{", "%", '"', "\\", "'?'")
"""Without these, rows that have one value between each two commas are ordinary CSV."""

ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]++)\s*(.+)", re.IGNORECASE)
SPARSE_ENTRY = re.compile(rf"""\s*+([0-9]{{1,9}})\s++({QUOTED}|[^,'"][^,]*+)\s*+(?:,|$)""")
WEIGHT = re.compile(r"(?<=.)\{([^{}]*+)\}$")
OPENING = re.compile(r"(?:\s*+%.*+)*+\s*+@(?:relation|attribute)\s", re.IGNORECASE)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
KINDS: dict[str, Kind] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "categorical",
    "date": "numeric",
}
JAVA_DATE_PARTS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "EEEE": "%A"},
    **{"E": "%a", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p"},
    **{"Z": "%z", "X": "%z", "z": "%Z"},
}


def looks_like_arff(text: str) -> bool:
    return OPENING.match(text) is not None


def read_arff(text: str, source: str, reading: Reading) -> Grid:
    """The table in an ARFF file, dense or sparse, with the rows' weights if it has any."""
    lines = _lines(text)
    attributes, data_line = _header(lines, source)
    declarations = [_declaration(*attribute) for attribute in attributes]
    width, line_count = len(declarations), text.count("\n") - data_line
    check_size(source, width, "columns")
    check_size(source, line_count * width, "cells")

    grid = _in_bulk(text, source, declarations, reading) if is_large(text) else None
    if grid is None:
        weights = array("d")
        grid = grid_of(source, _rows(lines, declarations, weights, source), width, line_count)
        columns = [column.reworded([*map(_value, column.words or ())]) for column in grid.columns]
        has_weights = weights.count(1) < len(weights)
        grid = replace(grid, columns=columns, weights=np.array(weights) if has_weights else None)

    columns = list(grid.columns)
    for position, (name, type_, place) in enumerate(attributes):
        if type_.lower().startswith("date"):
            columns[position] = _dates(grid, replace(columns[position], name=name), type_[4:])
        elif not any(" " in word for word in columns[position].words or ()):
            # No row has a value with a blank, so as in Weka, blanks part the declared ones too.
            declarations[position] = _declaration(name, type_, place, at_blanks=True)
    grid = replace(grid, columns=columns, details={"format": "ARFF"})
    return grid.declared(declarations, given_missing_words(reading))


def _in_bulk(
    text: str, source: str, declarations: Sequence[Declaration], reading: Reading
) -> Grid | None:
    from mltrees.data.readers.bulk import read_bulk

    data = re.search(r"(?im)^\s*+@data\b.*", text)
    if not data or any(text.find(mark, data.end()) >= 0 for mark in NOT_PLAIN):
        return None
    _header(lines := _lines(text), source)
    rows = (Row(number, line.split(",")) for number, line in lines)
    numeric = [declaration.kind == "numeric" for declaration in declarations]
    grid = read_bulk(text, source, rows, numeric, ",", "'", reading | {"decimal": "."})
    if grid is None or any("" in (column.words or ()) for column in grid.columns):
        return None
    return grid.with_columns(column.tidied() for column in grid.columns)


def _dates(grid: Grid, column: Column, java_pattern: str) -> Column:
    """The column's dates in ISO's spelling, which is also ARFF's default."""

    def translated(part: re.Match[str]) -> str:
        if not part[2]:
            return part[1]
        return JAVA_DATE_PARTS.get(part[0]) or JAVA_DATE_PARTS.get(part[2], part[0])

    if not (java_pattern := _unquoted(java_pattern)):
        return column
    pattern, column = re.sub(r"'([^']*)'|([a-zA-Z])\2*", translated, java_pattern), column.worded
    dates = []
    for word in column.words or ():
        try:
            dates.append(str(datetime.strptime(word, pattern)))
        except (ValueError, re.error):
            raise grid.error(
                column.first_row(word),
                f"{word[:60]!r} in {column.name!r} is not a date like {java_pattern}; fix either",
            ) from None
    return column.reworded(dates)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that hold more than a comment."""
    for number, line in enumerate(lines_of(text), 1):
        if "%" in line and (kept := BEFORE_COMMENT.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _header(
    lines: Iterator[tuple[int, str]], source: str
) -> tuple[list[tuple[str, str, str]], int]:
    """Each attribute's name, type and place; and the number of the @data line."""
    attributes: list[tuple[str, str, str]] = []
    for number, line in lines:
        place, keyword = f"{source}, line {number}", line.split(maxsplit=1)[0].lower()
        if line.lower() == "@data" and attributes:
            return attributes, number
        if keyword == "@attribute":
            while "{" in line and "}" not in line and (more := next(lines, None)):
                line += " " + more[1]
            if not (parts := ATTRIBUTE.fullmatch(line)):
                raise InputError(f"{place}: write an attribute as @attribute NAME TYPE")
            attributes.append((_unquoted(parts[1]), parts[2], place))
            _declaration(*attributes[-1])  # A relational attribute is refused before its parts.
        elif keyword != "@relation":
            expected = "@attribute or @data" if attributes else "@relation or @attribute"
            raise InputError(f"{place}: expected {expected}, not {line[:40]!r}")
    raise InputError(f"{source} has no @data line, which an ARFF file needs before its rows")


def _declaration(name: str, type_: str, place: str, at_blanks: bool = False) -> Declaration:
    if type_.startswith("{") and type_.endswith("}"):
        listed = type_[1:-1]
        tokens = (None if at_blanks else _between_commas(listed)) or _words(listed, place)
        return Declaration(name, "declared", [_unquoted(t) for t in tokens if t.strip()])
    if (word := re.split(r"[\s\[]", type_)[0].lower()) not in KINDS:
        raise InputError(
            f"{place}: a tree cannot use {name!r}, whose type is {type_[:40]!r}; "
            "make it numeric, date, string or a list of values in braces"
        )
    return Declaration(name, KINDS[word])


def _rows(
    lines: Iterable[tuple[int, str]],
    declarations: Sequence[Declaration],
    weights: MutableSequence[float],
    source: str,
) -> Iterator[Row]:
    """Each row's tokens, still in their quotes. Each row's weight is added to `weights`."""
    width = len(declarations)
    zeros = [_sparse_default(declaration) for declaration in declarations]
    for number, line in lines:
        place = f"{source}, line {number}"
        weights.append(1)
        if line.endswith("}") and (weight := WEIGHT.search(line)):
            weights[-1], line = _weight(weight[1], place), line[: weight.start()].rstrip(", \t")
        tokens = _sparse(line, zeros, place) if line[:1] == "{" else _dense(line, width, place)
        yield Row(number, tokens)


def _dense(line: str, width: int, place: str) -> list[str]:
    """A row's tokens. To Weka any run of commas and blanks parts two; others write plain CSV."""
    cells = _between_commas(line) or []
    if len(cells) == width and all(cells):
        return cells
    if len(words := _words(line, place)) == width:
        return words
    if len(cells) >= width and not "".join(cells[width:]).strip():
        return cells[:width]
    raise InputError(
        f"{place} has {plural(len(words), 'value')}, but the file declares "
        f"{plural(width, 'attribute')}; write ? for a missing value, and quote one with a comma"
    )


def _between_commas(line: str) -> list[str] | None:
    if "'" not in line and '"' not in line:
        return line.split(",") if "," in line else None
    tokens, start = [], 0
    while value := VALUE.match(line, start):
        tokens.append(value[1])
        if not value[2]:
            return tokens
        start = value.end()
    return None


def _words(line: str, place: str) -> list[str]:
    words = WORD.findall(line)
    if any(map(UNCLOSED.match, words)):
        raise InputError(f"{place}: a quote is opened and not closed")
    return words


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
    if weight is None or not 0 <= weight < math.inf:
        raise InputError(f"{place}: a row's weight must be a number, 0 or more, not {text[:40]!r}")
    return weight


def _value(token: str) -> str | None:
    return None if token.strip() in (MISSING, "") else _unquoted(token)


def _unquoted(token: str) -> str:
    token = trimmed(token)
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])

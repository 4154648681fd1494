"""C4.5's files: NAME.names declares the columns, and NAME.data and NAME.test hold the rows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mltrees._util.messages import InputError, plural
from mltrees.data.grid import Declaration, Grid, Kind, Row, grid_of
from mltrees.data.keywords import Reading, given_missing_words
from mltrees.data.limits import check_marks, check_size
from mltrees.data.readers.text import decode_table, lines_of, read_bytes
from mltrees.data.words import BLANKS, trimmed

SUFFIX = re.compile(r"\.(names|data|test)(\.gz)?$", re.IGNORECASE)
COMMENT = re.compile(r"(?<!\\)\|.*")
COMMA, COLON = re.compile(r"(?<!\\),"), re.compile(r"(?<!\\):")
FULL_STOP = re.compile(r"(?<!\\)\.\s*+$")
NEXT_ON_LINE = re.compile(r"(?<!\\)\.\s++(?=[^,.:]++:)")
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("continuous", "date", "time", "timestamp"), "numeric"),
    **dict.fromkeys(("ignore", "label"), "ignored"),
}
NOT_APPLICABLE = "N/A"
UNSUPPORTED = {
    r"[^:]*:=": "an attribute defined by a formula",
    r"attributes (in|ex)cluded\s*:": "a list of attributes to include or exclude",
    r"case weight\s*:": "a case weight",
}
"""What C5.0 added to the format and is not read here."""


class NotDeclarationsError(InputError):
    """A .names file is prose about the data, as many of UCI's are."""


def names_file(path: Path) -> Path | None:
    """The .names file that goes with a .names, .data or .test file, or with their common stem."""
    return _beside(path, "names") if SUFFIX.search(path.name) or not _is_file(path) else None


def read_c45(path: Path, names_path: Path, reading: Reading) -> Grid:
    """The table that the path belongs to."""
    suffix = SUFFIX.search(path.name)
    part = suffix[1].lower() if suffix else "names"
    data_path = _beside(path, "data") if part == "names" else path
    if data_path is None:
        raise InputError(f"{names_path} only declares columns; its rows belong in a .data file")
    declarations, target = _read_names(_read(names_path, reading)[0], str(names_path))
    text, encoding = _read(data_path, reading)
    source, width = str(data_path), len(declarations)
    check_marks(source, text, ",", "cells")
    grid = grid_of(source, _rows(text, source, width), width, text.count("\n"))
    test_path = _beside(path, "test") if part != "test" else None
    return replace(
        grid,
        columns=[c.reworded([*map(_plain, c.words or ())]).tidied() for c in grid.columns],
        target=target,
        files=(names_path, data_path),
        parts={"test": str(test_path)} if test_path else {},
        details={"format": "C4.5", "encoding": encoding},
    ).declared(declarations, [NOT_APPLICABLE, *given_missing_words(reading)])


def without_comments(text: str) -> str:
    """The rows of a .data file less their | comments, unless bars are what parts their cells."""
    rows = COMMENT.sub("", text)
    return rows if "," in rows else text


def _read_names(text: str, source: str) -> tuple[list[Declaration], str]:
    """The columns in the order of the rows' cells, and the name of the target."""
    (number, first), *entries = _entries(text)
    declarations = [_declaration(entry, f"{source}, line {line}") for line, entry in entries]
    check_size(source, len(declarations), "columns")
    for line, entry in entries:
        for opening, feature in UNSUPPORTED.items():
            if re.match(opening, entry, re.IGNORECASE):
                raise InputError(
                    f"{source}, line {line} has C5.0's syntax for {feature}, which mltrees does "
                    "not read; take the line out, and choose columns with --ignore"
                )
    classes, names = _values(first), [declaration.name for declaration in declarations]
    if len(classes) == 1 and classes[0] in names:  # As C5.0 allows: the target is an attribute.
        return declarations, classes[0]
    if not classes or not names or COLON.search(first):
        raise NotDeclarationsError(
            f"{source}, line {number}: expected the classes, with commas between, "
            "and then a line NAME: VALUES for each attribute"
        )
    target = "class" if "class" not in names else "(class)"
    return [*declarations, Declaration(target, "declared", classes)], target


def _read(path: Path, reading: Reading) -> tuple[str, str]:
    return decode_table(read_bytes(path), str(path), reading.get("encoding"))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _beside(path: Path, kind: str) -> Path | None:
    stem = path.parent / SUFFIX.sub("", path.name)
    endings = (f".{kind}", f".{kind}.gz", f".{kind.upper()}")
    return next(filter(_is_file, (Path(f"{stem}{ending}") for ending in endings)), None)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines_of(text), 1):
        if line := (COMMENT.sub("", line) if "|" in line else line).strip(BLANKS):
            yield number, line


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each declaration. It ends with its line, unless a comma or colon carries it on."""
    start, pieces = 1, list[str]()
    for number, line in _lines(text):
        if pieces and not pieces[-1].endswith((",", ":")) and not line.startswith(","):
            yield from ((start, entry) for entry in NEXT_ON_LINE.split(" ".join(pieces)))
            pieces = []
        start = start if pieces else number
        pieces.append(line)
    yield from ((start, entry) for entry in NEXT_ON_LINE.split(" ".join(pieces)))


def _declaration(entry: str, place: str) -> Declaration:
    name, *rest = COLON.split(entry, maxsplit=1)
    values = _values(rest[0].strip().removeprefix("[ordered]")) if rest else []
    if not values or not name.strip():
        raise NotDeclarationsError(f"{place} is not NAME: continuous or NAME: VALUE, VALUE")
    name, word = _plain(name), values[0].lower()
    if len(values) == 1 and word in KINDS:
        return Declaration(name, KINDS[word])
    if len(values) == 1 and re.fullmatch(r"discrete(?: \d+)?", word):
        return Declaration(name, "categorical")
    return Declaration(name, "declared", values, is_ordered="[ordered]" in entry)


def _values(text: str) -> list[str]:
    return [value for value in map(_plain, COMMA.split(FULL_STOP.sub("", text))) if value]


def _plain(word: str) -> str:
    """A name without its escapes, and with one space for each run of blanks."""
    word = " ".join(trimmed(word).split())
    return re.sub(r"\\([,:.|\\])", r"\1", word) if "\\" in word else word


def _rows(text: str, source: str, width: int) -> Iterator[Row]:
    for number, line in _lines(text):
        cells = COMMA.split(line) if "\\" in line else line.split(",")
        if line.endswith(".") and not line.endswith("\\."):
            cells[-1] = cells[-1][:-1]
        if len(cells) != width:
            raise InputError(
                f"{source}, line {number} has {plural(len(cells), 'value')}, but the .names file "
                f"declares {width}, the target included; write ? for a missing value"
            )
        yield Row(number, cells)

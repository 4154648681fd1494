"""C4.5's files: NAME.names declares the columns, and NAME.data and NAME.test hold the rows."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mltrees._util.messages import InputError, plural
from mltrees.data.declared import Declaration, declare
from mltrees.data.limits import check_size
from mltrees.data.options import Reading, gap_words
from mltrees.data.table import Kind, Record, Table, table_of
from mltrees.data.text import decode_table, lines_of, read_bytes
from mltrees.data.words import BLANKS, tidied, trimmed

SUFFIX = re.compile(r"\.(names|data|test)(\.gz)?$", re.IGNORECASE)
COMMENT = re.compile(r"(?<!\\)\|.*")
COMMA, COLON = re.compile(r"(?<!\\),"), re.compile(r"(?<!\\):")
FULL_STOP = re.compile(r"(?<!\\)\.\s*+$")
NEXT_ON_LINE = re.compile(r"(?<!\\)\.\s++(?=[^,.:]++:)")
KINDS: dict[str, Kind] = {"continuous": "numeric", "ignore": "ignored", "label": "ignored"}


def read_pair(path: Path, reading: Reading, notes: list[str], files: list[Path]) -> Table | None:
    """The table that a .names, .data or .test file belongs to, or None if it is not C4.5's.

    Many a .names file is prose about the data, so a .data file does not depend on its being read;
    `notes` and `files` then get word of it.
    """
    suffix = SUFFIX.search(path.name)
    stem = path.parent / SUFFIX.sub("", path.name)
    kind, names_path = suffix[1].lower() if suffix else None, _beside(stem, "names")
    if names_path is None or (kind != "names" and _is_file(path) == (kind is None)):
        return None
    data_path = path if kind in ("data", "test") else _beside(stem, "data")
    if data_path is None:
        raise InputError(f"{names_path} only declares columns; its rows belong in {stem}.data")
    try:
        names_text = _read(names_path, reading)[0]
        declarations, target = read_names(names_text, str(names_path))
    except InputError as error:
        if data_path != path:
            raise
        notes.append(f"read {path} by itself, since {error}")
        files.append(names_path)
        return None

    text, encoding = _read(data_path, reading)
    table = read_data(text, str(data_path), declarations, gap_words(reading))
    table.target, table.files = target, [names_path, data_path]
    table.details = {"format": "C4.5", "encoding": encoding}
    if kind != "test" and (test_path := _beside(stem, "test")):
        table.parts["test"] = str(test_path)
    return table


def read_names(text: str, source: str) -> tuple[list[Declaration], str]:
    """The columns in the order of the rows' cells, and the name of the class."""
    entries = _entries(text)
    number, first = next(entries, (1, ""))
    declarations = [_declaration(entry, f"{source}, line {line}") for line, entry in entries]
    check_size(source, len(declarations), "columns")
    classes, names = _values(first), [declaration.name for declaration in declarations]
    if len(classes) == 1 and classes[0] in names:  # As C5.0 allows: the class is an attribute.
        return declarations, classes[0]
    if not classes or not names or COLON.search(first):
        raise InputError(
            f"{source}, line {number}: expected the classes, with commas between, "
            "and then a line NAME: VALUES for each attribute"
        )
    target = "class" if "class" not in names else "(class)"
    return [*declarations, Declaration(target, "declared", classes)], target


def read_data(
    text: str, source: str, declarations: Sequence[Declaration], gaps: Sequence[str] = ()
) -> Table:
    """The rows of a .data or .test file."""
    check_size(source, text.count(","), "cells")
    width = len(declarations)
    table = table_of(source, _records(text, source, width), width, text.count("\n"))
    table.columns = [
        tidied(column.reworded([_plain(word) for word in column.words or ()]))
        for column in table.columns
    ]
    declare(table, declarations, gaps)
    return table


def _read(path: Path, reading: Reading) -> tuple[str, str]:
    return decode_table(read_bytes(path), str(path), reading.get("encoding"))


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _beside(stem: Path, kind: str) -> Path | None:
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
    values = _values(rest[0]) if rest else []
    if not values or not name.strip():
        raise InputError(f"{place} is not NAME: continuous or NAME: VALUE, VALUE")
    name, word = _plain(name), values[0].lower()
    if len(values) == 1 and word in KINDS:
        return Declaration(name, KINDS[word])
    if len(values) == 1 and re.fullmatch(r"discrete(?: \d+)?", word):
        return Declaration(name, "categorical")
    return Declaration(name, "declared", values)


def _values(text: str) -> list[str]:
    return [value for value in map(_plain, COMMA.split(FULL_STOP.sub("", text))) if value]


def _plain(word: str) -> str:
    """A name without its escapes, and with one space for each run of blanks."""
    word = " ".join(trimmed(word).split())
    return re.sub(r"\\([,:.|\\])", r"\1", word) if "\\" in word else word


def _records(text: str, source: str, width: int) -> Iterator[Record]:
    for number, line in _lines(text):
        cells = COMMA.split(line) if "\\" in line else line.split(",")
        if line.endswith(".") and not line.endswith("\\."):
            cells[-1] = cells[-1][:-1]
        if len(cells) != width:
            raise InputError(
                f"{source}, line {number} has {plural(len(cells), 'value')}, but the .names file "
                f"declares {width}, the class included; write ? for a gap"
            )
        yield Record(number, cells)

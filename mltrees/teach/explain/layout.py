"""Fitting text and tables into lines of a fixed width."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from mltrees.teach.explain.document import Table

GUTTER = 2
NARROWEST = 12
"""A column is not squeezed to less than this."""

# Where a line may break, from best to worst.
BREAKS = (
    re.compile(r"(?<= )|(?<=,)(?=[^\d ])"),  # After a blank, or a comma that is in no number
    re.compile(r"(?<=\w[-_,])"),
    re.compile(""),
)


def width(text: str) -> int:
    """The columns that text takes in a terminal.

    >>> width("rain"), width("色泽"), width("e\N{COMBINING ACUTE ACCENT}")
    (4, 4, 1)
    """
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def wrap(text: str, room: int) -> list[str]:
    """The text as lines, broken within a word only if it must be. Nothing is lost but blanks.

    >>> wrap("colour in {red,green,blue}", 15)
    ['colour in {red,', 'green,blue}']
    """
    if width(text) <= room:
        return [text]
    lines, used = [""], 0
    for piece in _pieces(text, room, BREAKS):
        if used + width(piece.rstrip(" ")) > room and piece != " ":
            lines, used = [*lines, ""], 0
        lines[-1] += piece
        used += width(piece)
    return [line.rstrip(" ") for line in lines]


def _pieces(text: str, room: int, breaks: Sequence[re.Pattern[str]]) -> Iterator[str]:
    for piece in breaks[0].split(text):
        if width(piece.rstrip(" ")) <= room or len(breaks) == 1:
            yield piece
        else:
            yield from _pieces(piece, room, breaks[1:])


class Panel(NamedTuple):
    """Some columns of a table. The header, and then each row, is a list of lines of cells."""

    columns: Sequence[int]
    widths: Sequence[int]
    rows: Sequence[Sequence[Sequence[str]]]


def panels(table: Table, room: int) -> Iterator[Panel]:
    """The table in so much room: cells wrap, and columns that still do not fit go in a new panel.

    Every panel starts with the first column.
    """
    widths = _widths(table, room)
    groups = [[0]]
    for column in range(1, len(widths)):
        if sum(widths[at] + GUTTER for at in groups[-1]) + widths[column] > room:
            groups.append([0])
        groups[-1].append(column)
    for group in groups:
        rows = [
            list(zip_longest(*(wrap(row[at], widths[at]) for at in group), fillvalue=""))
            for row in (table.header, *table.rows)
        ]
        yield Panel(group, [widths[at] for at in group], rows)


def _widths(table: Table, room: int) -> list[int]:
    """Each column's width. The widest give way, if that is enough to keep the table whole."""
    columns = list(zip(table.header, *table.rows, strict=True))
    full = [max(map(width, column)) for column in columns]
    # A heading may wrap before anything else does.
    tight = [max(map(width, [*column[1:], *column[0].split(" ")])) for column in columns]
    spare = room - GUTTER * (len(columns) - 1)
    if sum(full) <= spare:
        return full
    for most in range(room, NARROWEST - 1, -1):
        if sum(widths := [min(wanted, most) for wanted in tight]) <= spare:
            return _widened(widths, full, spare - sum(widths))
    return [min(wanted, room // 3) for wanted in tight]


def _widened(widths: list[int], full: list[int], spare: int) -> list[int]:
    """Give what room is left to the columns that lack least."""
    for column in sorted(range(len(widths)), key=lambda at: full[at] - widths[at]):
        more = min(full[column] - widths[column], spare)
        widths[column], spare = widths[column] + more, spare - more
    return widths

"""Fitting text to a terminal's columns."""

import re
from collections.abc import Container, Iterator, Sequence

WIDTH = 100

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
    from wcwidth import wcswidth

    return max(wcswidth(text), 0) or len(text)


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


def hanging(text: str, lead: str = "") -> str:
    """The text after the lead, with its later lines indented to match."""
    lines = wrap(text, max(WIDTH - width(lead), 0))
    return lead + ("\n" + " " * width(lead)).join(lines)


def aligned(rows: Sequence[Sequence[str]], left: Container[int] = (0,), spacing: int = 2) -> str:
    """Rows of cells as a table. The `left` columns are flush left, and the others flush right.

    >>> print(aligned([["class", "rows"], ["色泽", "9"]]))
    class  rows
    色泽      9
    """
    from tabulate import simple_separated_format, tabulate  # Late: it is slow to import.

    return tabulate(
        rows,
        # Only a named format lets a cell have several lines.
        tablefmt="plain" if spacing == 2 else simple_separated_format(" " * spacing),
        colalign=["left" if column in left else "right" for column in range(len(rows[0]))],
        disable_numparse=True,
        preserve_whitespace=True,
    )

"""Measuring and wrapping text without opening a font."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from mltrees._util.text import spell_weight

# Helvetica's widths in ems, by groups of like letters.
WIDTHS = {
    letter: width
    for letters, width in {
        "ijl'|": 0.23,
        "ftI .,:;!/\\[]·": 0.28,
        'r()-{}`"*': 0.35,
        "cksvxyzJ": 0.5,
        "+<=>≤~FTZ": 0.6,
        "ABEKPSVXY&": 0.67,
        "wCDHNRU": 0.72,
        "GOQ": 0.78,
        "mM%": 0.86,
        "W@…": 1.0,
    }.items()
    for letter in letters
}
USUAL_WIDTH = 0.56


def on_one_line(text: str) -> str:
    r"""The text on one line, with a blank for each character that no file or font can hold.

    >>> on_one_line("two\nlines")
    'two lines'
    """
    return "".join(
        letter if letter.isprintable() or letter in "\u200c\u200d" else " "  # Persian needs these.
        for letter in unicodedata.normalize("NFC", text)
    )


def spell_rows(weight: float) -> str:
    """A count of rows in few characters.

    >>> spell_rows(32561.4), spell_rows(5 / 13), spell_rows(1 / 435)
    ('32,561', '0.38', '0.0023')
    """
    if weight >= 1000:
        return f"{weight:,.0f}"
    return f"{weight:.2g}" if 0 < weight < 0.01 else spell_weight(weight)


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """About how wide the text is, in multiples of its font size.

    >>> ems("ill") < ems("WWW") == ems("西瓜甜")
    True
    """
    return sum(WIDTHS.get(letter) or _unlisted_width(letter) for letter in text)


def shorten(text: str, room: float) -> str:
    """The text within so many ems. Its middle goes, since like names differ at either end.

    >>> shorten("temperature at nine", 6)
    'temp…t nine'
    """
    text = on_one_line(text)
    if ems(text) <= room:
        return text
    head = _head(text, (room - ems("…")) * 0.55)
    return head + "…" + _head(text[::-1], room - ems(head + "…"))[::-1]


def wrap(text: str, room: float, most_lines: int = 3) -> list[str]:
    """The text as lines of at most so many ems; the last is shortened if need be.

    >>> wrap("physician-fee-freeze", 7)
    ['physician-fee-', 'freeze']
    """
    lines: list[str] = []
    text = on_one_line(text).strip()
    while ems(text) > room and len(lines) < most_lines - 1:
        head = _head(text, room)
        end = max(head.rfind(mark) for mark in " -_/") + 1 or len(head)
        lines.append(text[:end].rstrip())
        text = text[end:].lstrip()
    return [*lines, shorten(text, room)]


def wrap_list(items: Sequence[str], room: float) -> list[str]:
    """The items as lines, broken between items where that is enough.

    >>> wrap_list(["low", "med", "high", "vhigh"], 5)
    ['low, med,', 'high, vhigh']
    """
    mark = ";" if any("," in item for item in items) else ","
    marked = [*(item + mark for item in items[:-1]), *items[-1:]]
    return flow([piece for item in marked for piece in wrap(item, 1.25 * room)], room, " ")


def flow(pieces: Sequence[str], room: float, joint: str) -> list[str]:
    """The pieces, as many to a line as fit."""
    lines: list[str] = []
    for piece in pieces:
        if lines and ems(joined := lines[-1] + joint + piece) <= room:
            lines[-1] = joined
        else:
            lines.append(piece)
    return lines


def _head(text: str, room: float) -> str:
    """The longest start of the text that fits."""
    for end, letter in enumerate(text):
        room -= ems(letter)
        if room < 0:
            return text[:end]
    return text


def is_square(letter: str) -> bool:
    """Whether it fills a whole em, as Chinese letters do."""
    return unicodedata.east_asian_width(letter) in ("W", "F")


def _unlisted_width(letter: str) -> float:
    if is_square(letter):
        return 1.0
    return 0.72 if letter.isupper() else USUAL_WIDTH

"""Measuring and wrapping text without opening a font."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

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

LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"
UNSEEN_MARKS = "\u200c\u200d" + LEFT_TO_RIGHT  # Persian needs the first two.

WORD = re.compile(r".+?(?: +|(?<=\w)[-_/]+ *|$)")
"""A word, with whatever a line may break after."""

LONGEST_WORD = 32
"""A longer run of letters is no word, but an address or a code, and may be broken."""


def on_one_line(text: str) -> str:
    r"""The text on one line, with a blank for each character that no file or font can hold.

    >>> on_one_line("two\nlines")
    'two lines'
    """
    return "".join(
        letter if letter.isprintable() or letter in UNSEEN_MARKS else " "
        for letter in unicodedata.normalize("NFC", text)
    )


def in_order(name: str) -> str:
    """The name, marked so that Hebrew or Arabic in it leaves what stands beside it in place."""
    runs_leftward = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"{LEFT_TO_RIGHT}{name}{LEFT_TO_RIGHT}" if runs_leftward else name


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


def abridged(names: Iterable[str], room: float, most_lines: int = 1) -> dict[str, str]:
    """Each name in about so many lines of so many ems. The words that tell it apart are kept.

    >>> names = [f"the mean temperature at {hour} in the morning" for hour in ("six", "nine")]
    >>> list(abridged(names, 11).values())
    ['the … six in … morning', 'the … nine … morning']
    """
    words = {name: _words(name) for name in names}
    # A tree of the names' beginnings. Where it forks, a word tells some names from others.
    beginnings: dict[str, Any] = {}
    ways = {}
    for name, own in words.items():
        ways[name] = way = [beginnings]
        for word in own:
            way.append(way[-1].setdefault(word, {}))

    short = {}
    for name, own in words.items():
        forks = [at for at, choices in enumerate(ways[name][:-1]) if len(choices) > 1]
        short[name] = _abridged(own, forks or [0], room, most_lines)
    uses = Counter(short.values())
    return {name: text if uses[text] == 1 else on_one_line(name) for name, text in short.items()}


def shorten(text: str, room: float) -> str:
    """A text that stands alone, within about so many ems."""
    return abridged([text], room)[text]


def _abridged(words: list[str], forks: list[int], room: float, most_lines: int) -> str:
    """The words at the forks, and then as many as fit around the last fork and at both ends."""

    def text_of(kept: set[int]) -> str:
        runs = groupby(range(len(words)), kept.__contains__)
        parts = ("".join(words[at] for at in run) if is_kept else "…" for is_kept, run in runs)
        return " ".join(part.strip() for part in parts)

    def distance(at: int) -> float:
        from_fork = at - forks[-1] - 0.5 if at > forks[-1] else 2 * (forks[-1] - at)
        return min(at, len(words) - 0.75 - at, from_fork)

    if len(_lines(words, room)) <= most_lines:
        return "".join(words)
    first, *others = [*reversed(forks), *sorted(range(len(words)), key=distance)]
    kept = {first}
    for at in others:
        if len(wrap(text_of(kept | {at}), room)) > most_lines:
            break
        kept.add(at)
    return text_of(kept)


def wrap(text: str, room: float) -> list[str]:
    """The text as lines of at most so many ems. A longer word stays whole, on a line of its own.

    >>> wrap("physician-fee-freeze", 7), wrap("internationalisation", 7)
    (['physician-fee-', 'freeze'], ['internationalisation'])
    """
    return _lines(_words(text), room)


def _lines(words: list[str], room: float) -> list[str]:
    return [line.strip() for line in flow(words, room, "")] or [""]


def _words(text: str) -> list[str]:
    words = []
    for word in WORD.findall(on_one_line(text).strip()):
        if not word.isascii() and any(map(is_square, word)):  # Chinese may break anywhere.
            words += re.findall(r"[!-~]+ *|. *", word)
        else:
            words += [word] if len(word) <= LONGEST_WORD else re.findall(r".[^A-Z]{0,7}", word)
    return words


def wrap_list(items: Sequence[str], room: float) -> list[str]:
    """The items as lines, broken between items where that is enough.

    >>> wrap_list(["low", "med", "high", "vhigh"], 5)
    ['low, med,', 'high, vhigh']
    """
    mark = ";" if any("," in item for item in items) else ","
    items = [in_order(item) for item in items] if len(items) > 1 else items
    marked = [*(item + mark for item in items[:-1]), *items[-1:]]
    return flow([piece for item in marked for piece in wrap(item, 1.25 * room)], room, " ")


def flow(pieces: Sequence[str], room: float, joint: str) -> list[str]:
    """The pieces, as many to a line as fit."""
    lines: list[str] = []
    for piece in pieces:
        if lines and ems((joined := lines[-1] + joint + piece).rstrip()) <= room:
            lines[-1] = joined
        else:
            lines.append(piece)
    return lines


def is_square(letter: str) -> bool:
    """Whether it fills a whole em, as Chinese letters do."""
    return unicodedata.east_asian_width(letter) in ("W", "F")


def _unlisted_width(letter: str) -> float:
    if is_square(letter):
        return 1.0
    if letter in UNSEEN_MARKS:
        return 0.0
    return 0.72 if letter.isupper() else USUAL_WIDTH

"""When two spellings are one word."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from mltrees.data.dates import date_in
from mltrees.data.numbers import StoredNumber, number_in

BLANKS = " \t\n\r\v\f\0\xa0\u2009\u200b\u202f\u3000\ufeff"
INITIALS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
"""Pairs of letters that stand for words, so that their case does not matter."""

POINT_ZERO = re.compile(r"(-?\d+)[.,]0{1,2}")


def trimmed(word: str) -> str:
    """Without the blanks around it, and with each accented letter as one character."""
    if type(word) is StoredNumber:
        return word
    return unicodedata.normalize("NFC", word.strip(BLANKS))


def folded(word: str) -> str:
    """A word apart from its letter case, the width of its letters and the blanks around it."""
    return unicodedata.normalize("NFKC", word).strip(BLANKS).casefold()


def bare(name: str) -> str:
    """A name apart from its letter case and punctuation.

    >>> bare("Credit_Rating") == bare("credit rating")
    True
    """
    return "".join(filter(str.isalnum, folded(name)))


def spelling_key(values: Sequence[str]) -> Callable[[str], str]:
    """A function that gives one result for all the spellings of one of a column's values.

    >>> key = spelling_key(["Yes", "Aa", "1"])
    >>> key("YES.") == key("Yes"), key("1.0") == key("1"), key("aa") == key("Aa")
    (True, True, False)
    """
    letters = {folded(value) for value in values[:10] if len(value) == 1}
    are_initials = letters in INITIALS

    def key(word: str) -> str:
        if whole := POINT_ZERO.fullmatch(word):
            return whole[1]
        plain = " ".join(folded(word).removesuffix(".").split())
        # The case of a short code matters: the genotypes Aa and aa differ.
        is_word = plain == "no" or sum(map(str.isalpha, plain)) >= 3
        return plain if is_word or (are_initials and plain in letters) else word.removesuffix(".")

    return key


def find_names(names: Sequence[str], among: Sequence[str]) -> list[int | None]:
    """Each name's position: an exact match, else the only one apart from case and punctuation.

    >>> find_names(["Wind", "hr per week", "x"], ["wind", "hr_per_week"])
    [0, 1, None]
    """
    found = _find(names, among, (str, folded, lambda name: bare(name) or None))
    exact = set(names).intersection(among)
    return [
        None if position is None or (among[position] in exact and name not in exact) else position
        for name, position in zip(names, found, strict=True)
    ]


def find_values(
    words: Sequence[str], among: Sequence[str], key: Callable[[str], str] | None = None
) -> list[int | None]:
    """Each word's position: an exact match, else the only one that is spelled another way.

    Without a `key` that tells spellings, letter case never matters.

    >>> find_values(["yes", ">50K.", "1.0", "AA"], ["Yes", ">50K", "1", "Aa", "aa"])
    [0, 1, 2, None]
    """
    spellings = [key] if key else [folded, lambda word: folded(word).removesuffix(".")]
    return _find(words, among, (str, *spellings, number_in, date_in))


def position_of(wanted: Any, names: Sequence[str]) -> int | None:
    """The index of something given by name, or by position from 1 (or from -1, the last)."""
    text = str(wanted)
    if text in names:
        return names.index(text)
    if re.fullmatch(r"-?[0-9]{1,9}", text):
        position = int(text)
        return (position - (position > 0)) % len(names) if 0 < abs(position) <= len(names) else None
    return find_names([text], names)[0]


def _find(
    words: Sequence[str], among: Sequence[str], keys: Iterable[Callable[[str], Hashable]]
) -> list[int | None]:
    """Match by each key in turn, for as long as some word has no match."""
    found: list[int | None] = [None] * len(words)
    for key in keys:
        if None not in found:
            break
        positions = defaultdict(list)
        for position, candidate in enumerate(among):
            positions[key(candidate)].append(position)
        positions.pop(None, None)
        for index, word in enumerate(words if positions else ()):
            if found[index] is None and len(matches := positions.get(key(word), [])) == 1:
                found[index] = matches[0]
    return found

"""When two spellings are one word."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from mltrees._util.messages import listing
from mltrees._util.text import MISSING
from mltrees.data.numbers import number_in
from mltrees.data.table import Column

BLANKS = " \t\n\r\v\f\0\xa0\u2009\u200b\u202f\u3000\ufeff"


def trimmed(word: str) -> str:
    """Without the blanks around it, and with each accented letter as one character."""
    return unicodedata.normalize("NFC", word.strip(BLANKS))


def tidied(column: Column) -> Column:
    """With its words trimmed, and with gaps for empty cells and question marks."""
    if column.words is None:
        return column
    return column.reworded([None if w in ("", MISSING) else w for w in map(trimmed, column.words)])


def folded(word: str) -> str:
    """A word apart from its letter case, the width of its letters and the blanks around it."""
    return unicodedata.normalize("NFKC", word).strip(BLANKS).casefold()


def bare(name: str) -> str:
    """A name apart from its letter case and punctuation.

    >>> bare("Credit_Rating") == bare("credit rating")
    True
    """
    return "".join(filter(str.isalnum, folded(name)))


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


def find_values(words: Sequence[str], among: Sequence[str]) -> list[int | None]:
    """Each word's position: an exact match, else the only one that is spelled another way.

    >>> find_values(["yes", ">50K.", "1.0", "AA"], ["Yes", ">50K", "1", "Aa", "aa"])
    [0, 1, 2, None]
    """
    return _find(words, among, (str, folded, lambda w: folded(w).removesuffix("."), number_in))


def merge_spellings(column: Column, is_class: bool, notes: list[str]) -> Column:
    """Give words that differ only in letter case or a closing full stop their first spelling."""
    first: dict[str, str] = {}
    words = column.words or ()
    merged = [first.setdefault(_spelling_key(word, is_class), word) for word in words]
    changes = [f"{old!r} as {new!r}" for old, new in zip(words, merged, strict=True) if old != new]
    if not changes:
        return column
    notes.append(f"in {column.name!r}, read {listing(changes, 5)}; --keep-case keeps them apart")
    return column.reworded(merged)


def _spelling_key(word: str, is_class: bool) -> str:
    key = folded(word).removesuffix(".")
    if key == "no" or sum(map(str.isalpha, key)) >= 3:
        return key
    # The case of a short code matters: the genotypes Aa and aa differ.
    return word.removesuffix(".") if is_class else word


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
        for index, word in enumerate(words):
            if found[index] is None and len(matches := positions.get(key(word), [])) == 1:
                found[index] = matches[0]
    return found

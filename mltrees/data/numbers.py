"""Numbers as people write them: 2.5, 2,5, 1,500.25, 1.500,25 and 1 500."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from mltrees._util.arrays import Floats

NO_NUMBER = frozenset({"na", "n/a", "#n/a", "nan", "null"})
"""Gaps among numbers, in any letter case. Among words they are words."""

PLAIN = re.compile(r"[0-9eE+.-]*")
AMOUNT = re.compile(
    r"(?P<before>-?+)(?P<currency>[$€£¥₹]?+)\s?+(?P<number>-?\d[\d.,]*+)(?P<after>-?+)"
    r"\s?+(?P<unit>[%$€£¥₹]|°?[^\W\d_]{0,3})"
)
GROUP_MARKS = " '\xa0\u2019\u202f"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{GROUP_MARKS}]\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+\u2212-]?(?:{digits})(?:[eE][+-]?\d+)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
FROM_FULL_WIDTH = str.maketrans("\uff0b\uff0d\uff0e", "+-.")  # Such digits already match \d.
TO_PLAIN = {
    ".": str.maketrans("\u2212", "-", "," + GROUP_MARKS),
    ",": str.maketrans("\u2212,", "-.", "." + GROUP_MARKS),
}


def number_in(word: str, decimal: str = ".,") -> float | None:
    """The number that a word spells, under the first of these decimal marks that suits it.

    >>> number_in("2,5"), number_in("1.500,25"), number_in("1,500", ","), number_in("0_15")
    (2.5, 1500.25, 1.5, None)
    """
    word = word if word.isascii() else word.translate(FROM_FULL_WIDTH)
    for mark in decimal:
        if PATTERNS[mark].fullmatch(word):
            return float(word.translate(TO_PLAIN[mark]))
    return None


def numbers_in(words: Sequence[str], decimal: str) -> Floats:
    """Each word's number, or NaN."""
    if decimal == "." and PLAIN.fullmatch("".join(words)):
        with suppress(ValueError):
            return np.array(words, float)
    numbers = (number_in(word, decimal) for word in words)
    return np.array([math.nan if number is None else number for number in numbers])


def is_number_or_gap(word: str) -> bool:
    return number_in(word) is not None or word.lower() in NO_NUMBER


def decimal_mark(words: Iterable[str]) -> str | None:
    """The decimal mark, by the first number that can be read in only one way.

    >>> decimal_mark(["1,500", "2,25"]), decimal_mark(["1,500.5"]), decimal_mark(["1,500", "7"])
    (',', '.', None)
    """
    for word in words:
        marks = [mark for mark, pattern in PATTERNS.items() if pattern.fullmatch(word)]
        if len(marks) == 1:
            return marks[0]
    return None


def without_unit(words: Sequence[str]) -> tuple[list[str], str] | None:
    """Numbers less the unit that they all carry and with a plain minus sign; and that unit.

    >>> without_unit(["$1,200", "($35)", "NA"]), without_unit(["2", "4", "5more"])
    ((['1,200', '-35', 'NA'], '$'), None)
    """
    plain, units = [], set()
    for word in words:
        is_bracketed = word.startswith("(") and word.endswith(")")
        parts = AMOUNT.fullmatch(word[1:-1] if is_bracketed else word)
        if word.lower() in NO_NUMBER:
            plain.append(word)
        elif parts and number_in(parts["number"]) is not None:
            is_negative = is_bracketed or parts["before"] or parts["after"]
            plain.append("-" * bool(is_negative) + parts["number"])
            units.add(parts["currency"] + parts["unit"])
        else:
            return None
    return (plain, units.pop()) if len(units) == 1 else None

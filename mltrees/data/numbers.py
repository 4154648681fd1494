"""Numbers as people write them: 2.5, 2,5, 1,500.25, 1 500, $12, 85% and (3.5)."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.data.schema import Notation

NOT_AVAILABLE = frozenset({"na", "n/a", "#n/a", "nan", "null"})
"""What programs write for a missing value, in any letter case."""

NO_NUMBER = NOT_AVAILABLE | {
    *("", "?", ".", "unknown", "missing", "n.a.", "<na>", "nat", "\\n"),
    *("#div/0!", "#value!", "#num!", "#ref!", "#null!"),
}
"""Missing values among numbers or dates. Among words they are words."""

PLAIN = re.compile(r"[0-9eE+.-]*")
GROUP_MARKS = " '\xa0\u2019\u202f"
AMOUNT = re.compile(
    r"(?P<before>[-+\u2212]?+)(?P<currency>(?:[A-Z]{0,2}[$€£¥₹]|(?:USD|EUR|GBP|CHF|Rs\.?))?+)\s?+"
    rf"(?P<digits>-?\.?\d(?:[\d.,]|[{GROUP_MARKS}](?=\d))*+)(?P<after>-$)?+"
    r"(?P<unit>\s?+[%$€£¥₹]|\s?+°?[^\W\d_]{0,3}(?:/[^\W\d_]{1,3})?|\s[^\W\d_]{4,12})"
)


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{GROUP_MARKS}]\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    digits = rf"(?:{grouped}{lakhs}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+\u2212-]?(?:{digits})(?:[eE][+-]?\d+)?")


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
FROM_FULL_WIDTH = str.maketrans("\uff0b\uff0d\uff0e", "+-.")  # Such digits already match \d.
TO_PLAIN = {
    ".": str.maketrans("\u2212", "-", "," + GROUP_MARKS),
    ",": str.maketrans("\u2212,", "-.", "." + GROUP_MARKS),
}


class StoredNumber(str):
    """A cell that a workbook holds as a number. Its point is a decimal point in any country."""

    __slots__ = ()


class Amount(NamedTuple):
    """A number's sign and digits, apart from its unit."""

    digits: str
    unit: str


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


def is_number(word: str) -> bool:
    return number_in(word) is not None


def means_missing(word: str) -> bool:
    """Whether a word would be a missing value in a column of numbers."""
    return word.strip().lower() in NO_NUMBER


def is_number_or_missing(word: str) -> bool:
    return is_number(word) or means_missing(word)


def amount_in(word: str) -> Amount | None:
    """The number in a word that may have a unit, or an accountant's minus.

    >>> amount_in("($1,200)"), amount_in("101-X")
    (Amount(digits='-1,200', unit='$'), None)
    """
    word = word.strip()
    if is_number(word):
        return Amount(word, "")
    is_bracketed = word.startswith("(") and word.endswith(")")
    parts = AMOUNT.fullmatch(word[1:-1] if is_bracketed else word)
    if not parts or not is_number(parts["digits"]):
        return None
    is_negative = is_bracketed or parts["before"].strip("+") or parts["after"]
    unit = parts["currency"] + parts["unit"].strip()
    return Amount("-" * bool(is_negative) + parts["digits"], unit)


def plain_numbers(words: Sequence[str]) -> Floats | None:
    """The words' numbers, quickly, if all are written as a program would write them."""
    if PLAIN.fullmatch("".join(words)):
        with suppress(ValueError):
            return np.array(words, float)
    return None


def numbers_in(words: Sequence[str], notation: Notation) -> Floats:
    """Each word's number, or NaN if it does not fit the notation. A bare number fits any unit.

    >>> numbers_in(["1.250,5 kg", "7", "500 g"], Notation(decimal=",", unit="kg")).tolist()
    [1250.5, 7.0, nan]
    """
    if notation.decimal != "," and (numbers := plain_numbers(words)) is not None:
        return numbers
    return np.array([_number_under(notation, word) for word in words], float)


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


def _number_under(notation: Notation, word: str) -> float | None:
    amount = amount_in(word)
    if amount is None or (amount.unit and not is_same_unit(amount.unit, notation.unit)):
        return None
    mark = "." if isinstance(word, StoredNumber) else notation.decimal or "."
    number = number_in(amount.digits, mark)
    if number is not None and notation.is_fraction and amount.unit:
        return float(Decimal(repr(number)).scaleb(-2))  # Dividing floats could miss 0.07.
    return number


def is_same_unit(one: str, other: str) -> bool:
    """Years and a year are in one unit, but m and ms are two."""
    return one == other or (
        len(one + other) > 3 and one.removesuffix("s") == other.removesuffix("s")
    )

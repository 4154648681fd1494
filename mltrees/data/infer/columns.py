"""Whether a column holds categories, numbers or dates, and how it writes them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse, islice
from typing import TypeVar

from mltrees._util.messages import listing
from mltrees.data.dates import DATE_ORDERS, Scale, date_in, is_date, time_in
from mltrees.data.grid import Column, Grid
from mltrees.data.keywords import Reading
from mltrees.data.numbers import (
    NOT_AVAILABLE,
    Amount,
    StoredNumber,
    amount_in,
    decimal_mark,
    is_number_or_missing,
    is_same_unit,
    means_missing,
    number_in,
    plain_numbers,
)
from mltrees.data.schema import Notation
from mltrees.data.words import spelling_key

SAMPLE = 1000
"""This many of a column's different words tell what kind it is."""

SEVERAL, MANY = 5, 10
"""Counts of different numbers, past which a word among them is suspect, or surely a slip."""

MAX_STRAYS = SAMPLE // 20
DIGIT = re.compile(r"\d")

OPEN_ENDED = re.compile(r"^[<>≤≥]|\d\+$|more", re.IGNORECASE)
"""The end of a short scale, as in 1, 2, 3, 4, 5, 6+."""

DAY_AND_MONTH = re.compile(r"(?<![\d/.-])\d\d?[-/.]\d\d?[-/.]\d")

Mark = TypeVar("Mark")


def is_quantity(word: str) -> bool:
    """Whether a word is a number, an amount in a unit that has a sign, or a date."""
    amount = amount_in(word)
    return not amount.unit[:1].isalpha() if amount else is_date(word)


def missing_among_numbers(words: Sequence[str]) -> list[str]:
    """The words that mean a missing value, if there are others and those are all numbers."""
    if plain_numbers(words) is not None or not all(map(is_number_or_missing, words[:SAMPLE])):
        return []
    found = list(filter(means_missing, words))
    return found if len(found) < len(words) else []


def missing_words_in(grid: Grid) -> list[str]:
    """NA and its like, where a file has them among numbers: there they mean missing throughout."""
    found = list(grid.missing_words)
    for column in grid.columns if grid.from_text and not grid.is_declared else ():
        found += missing_among_numbers(column.words or ())
    return [word for word in dict.fromkeys(found) if word.lower() in NOT_AVAILABLE]


def scale_of(column: Column, grid: Grid) -> Scale | None:
    """What a column's cells stand for; None for categories. A stray word is an error later."""
    if column.words is None:
        return column.scale
    if column.kind in ("categorical", "declared"):
        return None
    sample = column.words[:SAMPLE]
    if not grid.from_text and column.kind == "open" and all(map(str.isdecimal, sample)):
        return None  # Somebody has made text of these on purpose.
    known = [word for word in sample if not means_missing(word)]
    if known and plain_numbers(known) is not None:
        return "number"
    if DIGIT.search("".join(known)):
        tests: dict[Scale, Callable[[str], bool]] = {
            "number": _test_of_numbers(known),
            "datetime": is_date,
            "time": lambda word: time_in(word) is not None,
        }
        for scale, test in tests.items():
            strays = list(islice(filterfalse(test, known), MAX_STRAYS + 1))
            if _are_slips(column, strays, len(known) - len(strays)):
                return scale
    return "number" if column.kind == "numeric" else None


def _test_of_numbers(words: Sequence[str]) -> Callable[[str], bool]:
    """Whether a word is a number in the unit of these. Among a few, 4th and 2- are codes."""
    unit = _unit(words)
    unit = "" if unit[:1].isalpha() and len(words) < SEVERAL else unit
    may_be_signed = len(words) >= MANY and any(number_in(word) is not None for word in words)

    def test(word: str) -> bool:
        amount = amount_in(word)
        if amount is None or amount.unit:
            return amount is not None and is_same_unit(amount.unit, unit)
        return amount.digits == word.strip() or may_be_signed or not word.strip("(-)").isalnum()

    return test


def _unit(words: Sequence[str]) -> str:
    """The commonest unit. A letter beside one number in many is a slip."""
    if plain_numbers(words) is not None:
        return ""
    units = Counter(amount.unit for amount in map(amount_in, words) if amount and amount.unit)
    unit = max(units, key=units.__getitem__, default="")
    return "" if unit[:1].isalpha() and 2 * units.total() < len(words) else unit


def _are_slips(column: Column, strays: Sequence[str], fitting: int) -> bool:
    """Whether these words are too few, among so many different values, to be categories."""
    if not strays:
        return True
    if fitting < SEVERAL or fitting <= 2 * len(strays) or len(strays) > max(3, fitting / 20):
        return False
    if fitting >= MANY and fitting > 3 * len(strays):
        return True
    rows = column.counts[[word in strays for word in column.words or ()]].sum()
    return rows <= 2 and not all(map(OPEN_ENDED.search, strays))


def categories_of(grid: Grid, column: Column, keep_case: bool, notes: list[str]) -> list[str]:
    """A column's values in order of appearance, each in its first spelling."""
    if column.kind == "declared":
        return list(column.words or ())
    if column.words is None:
        worded = column.worded
        return list((worded if grid.bundled else worded.in_order_of_appearance()).words or ())
    words = list(column.words)
    if grid.bundled and column.kind == "numeric":
        return sorted(words, key=float)
    if not grid.from_text:
        return words
    missing = missing_among_numbers(words)
    words = [word for word in words if word not in missing]
    strays = [word for word in words if number_in(word) is None]
    if len(words) > 3 * len(strays) > 0 and not all(map(OPEN_ENDED.search, strays)):
        place = grid.place(column.first_row(strays[0]))
        notes.append(
            f"{column.name!r} is categorical because of {strays[0]!r} on {place}; "
            "if that is a missing value, name it in --na"
        )
    if keep_case:
        return words
    key, first = spelling_key(words), dict[str, str]()
    changes = [f"{w!r} as {to!r}" for w in words if (to := first.setdefault(key(w), w)) != w]
    if changes:
        notes.append(
            f"in {column.name!r}, read {listing(changes, 5)}; --keep-case keeps them apart"
        )
    return list(first.values())


def notations_of(
    grid: Grid,
    columns: Sequence[tuple[Column, Scale]],
    reading: Reading,
    remembered: Mapping[str, Notation],
) -> dict[str, Notation]:
    """How each of these columns is written. `remembered` is the training table's way.

    A decimal mark is the one given, else the one that the column proves, else the file's, else
    the remembered one. A remembered unit or order of day and month is never guessed again.
    """
    amounts = {c.name: _amounts(c) for c, scale in columns if c.words and scale == "number"}
    marks = {name: decimal_mark(a.digits for a in some) for name, some in amounts.items()}
    orders = {c.name: _date_order(c) for c, scale in columns if c.words and scale != "number"}
    file_mark, file_order = _agreed([*marks.values(), grid.decimal]), _agreed([*orders.values()])

    notations = {}
    for column, _ in columns:
        old = remembered.get(name := column.name)
        if name in orders:
            order = (
                reading.get("date_order") or (old and old.date_order) or orders[name] or file_order
            )
            notations[name] = Notation(date_order=order or _unproved_order(grid, column))
        elif name in amounts:
            mark = reading.get("decimal") or marks[name] or file_mark or (old and old.decimal)
            mark = mark or _unproved_mark(grid, column, amounts[name])
            words = [word for word in (column.words or ())[:SAMPLE] if not means_missing(word)]
            is_fraction = any(isinstance(w, StoredNumber) and w.endswith("%") for w in words)
            notations[name] = replace(
                old or Notation(None, _unit(words), is_fraction), decimal=mark
            )
        else:
            notations[name] = Notation(grid.decimal) if old is None else old
    return notations


def _agreed(marks: Sequence[Mark | None]) -> Mark | None:
    shown = set(marks) - {None}
    return shown.pop() if len(shown) == 1 else None


def _amounts(column: Column) -> list[Amount]:
    """The numbers that were typed with a point or a comma, up to the first that shows which."""
    amounts = []
    for word in column.words or ():
        is_marked = ("." in word or "," in word) and not isinstance(word, StoredNumber)
        if is_marked and (amount := amount_in(word)):
            amounts.append(amount)
            if decimal_mark([amount.digits]):
                break
    return amounts


def _unproved_mark(grid: Grid, column: Column, amounts: Sequence[Amount]) -> str | None:
    """A point is taken for the decimal mark, unless the likes of 1.250 stand beside 950."""
    if not amounts:
        return None
    digits = [amount.digits for amount in amounts]
    has_hundreds = any(re.fullmatch(r"\D*[1-9]\d\d?\D*", word) for word in column.words or ())
    is_padded = any(number.endswith("0") for number in digits)
    is_european = grid.details.get("delimiter") == "semicolon"
    example = next((number for number in digits if "," in number), digits[0])
    if "," in example or is_european or (has_hundreds and is_padded):
        word = next(word for word in column.words or () if example.lstrip("-") in word)
        raise grid.error(
            column.first_row(word),
            f"the mark in {word} ({column.name!r}) may part decimals or thousands; "
            "give the file's decimal mark, as --decimal . or --decimal ,",
        )
    return "."


def _with_day_and_month(column: Column) -> Iterator[str]:
    """The dates that are written like 01/02/03."""
    words = column.words or ()
    return filter(
        DAY_AND_MONTH.search, words if DAY_AND_MONTH.search(" ".join(words[:SAMPLE])) else ()
    )


def _date_order(column: Column) -> str | None:
    """The order of day and month, by the first date that can be read in only one way."""
    for word in _with_day_and_month(column):
        orders = [order for order in DATE_ORDERS if date_in(word, order) is not None]
        if orders and orders[:2] != ["dmy", "mdy"]:
            return orders[0]
    return None


def _unproved_order(grid: Grid, column: Column) -> str | None:
    """The day comes first where a date is written with points; else the user is asked."""
    for word in _with_day_and_month(column):
        if date_in(word) is None and is_date(word):
            if word.count(".") > 1:
                return "dmy"
            raise grid.error(
                column.first_row(word),
                f"{word} in {column.name!r} may have the day or the month first; "
                "give --date-order dmy or --date-order mdy",
            )
    return None

"""Whether a column holds categories, numbers or dates, and how it writes them."""

import re
from collections.abc import Callable, Mapping, Sequence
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
    means_missing,
    number_in,
    plain_numbers,
    units_in,
)
from mltrees.data.schema import Notation
from mltrees.data.words import spelling_key

SAMPLE = 1000
"""This many of a column's different words tell what kind it is."""

SEVERAL, MANY = 5, 10
"""Counts of different numbers, past which a word among them is suspect, or surely a slip."""

OPEN_ENDED = re.compile(r"^[<>≤≥]|\d\+$|more", re.IGNORECASE)
"""The end of a short scale, as in 1, 2, 3, 4, 5, 6+."""

DAY_AND_MONTH = re.compile(r"(?<![\d/.-])\d\d?[-/.]\d\d?[-/.]\d")

Mark = TypeVar("Mark")


def missing_words_in(grid: Grid) -> list[str]:
    """NA and its like, where a file has them among numbers: there they mean missing throughout."""
    found = list(grid.missing_words)
    for column in grid.columns if grid.from_text and not grid.is_declared else ():
        words = column.words or ()
        if all(map(is_number_or_missing, words[:SAMPLE])) and not all(map(means_missing, words)):
            found += filter(means_missing, words)
    return [word for word in dict.fromkeys(found) if word.lower() in NOT_AVAILABLE]


def scale_of(column: Column, from_text: bool) -> Scale | None:
    """What a column's cells stand for; None for categories. A stray word is an error later."""
    if column.words is None:
        return column.scale
    if column.kind in ("categorical", "declared"):
        return None
    sample = column.words[:SAMPLE]
    if not from_text and column.kind == "open" and all(map(str.isdecimal, sample)):
        return None  # Somebody has made text of these on purpose.
    known = [word for word in sample if not means_missing(word)]
    if not known:  # As a category, it can later be given any value.
        return "number" if column.kind == "numeric" else None
    if plain_numbers(known) is not None or _are_amounts(known):
        return "number"
    with_digits = [word for word in known if any(map(str.isdecimal, word[:24]))]
    for scale, test in SCALE_TESTS.items():
        fitting = set(filter(test, with_digits))
        if fitting and _are_slips(column, [w for w in known if w not in fitting], len(fitting)):
            return scale
    return "number" if column.kind == "numeric" else None


def _is_number(word: str) -> bool:
    """Whether a word is a number, bare or in a unit that has a sign, such as $ or %."""
    amount = amount_in(word)
    return amount is not None and (amount.digits == word.strip() or _is_sign(amount.unit))


def _is_sign(unit: str) -> bool:
    return bool(unit) and not unit[0].isalpha()


SCALE_TESTS: dict[Scale, Callable[[str], bool]] = {
    "number": _is_number,
    "datetime": is_date,
    "time": lambda word: time_in(word) is not None,
}


def _are_amounts(words: Sequence[str]) -> bool:
    """Whether the words are numbers in one unit, or with an accountant's minus."""
    amounts = []
    for word in words:
        if (amount := amount_in(word)) is None:
            return False
        amounts.append(amount)
    units = units_in(amounts)
    if units:  # With letters, as in 4th or 2B, a few values are likelier categories.
        return len(units) == 1 and (len(words) >= SEVERAL or _is_sign(units[0]))
    signed = [word for word in words if number_in(word) is None]
    could_be_grades = all(word.strip("(-)").isalnum() for word in signed)
    return len(signed) < len(words) and (len(words) >= MANY or not signed or not could_be_grades)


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
    strays = [word for word in words if number_in(word) is None]
    if len(strays) < len(words) and all(map(means_missing, strays)):
        words = [word for word in words if word not in strays]
    elif len(words) > 3 * len(strays) > 0 and not all(map(OPEN_ENDED.search, strays)):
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
    columns: Mapping[str, tuple[Column, Scale]],
    reading: Reading,
    remembered: Mapping[str, Notation],
) -> dict[str, Notation]:
    """How each of these columns is written, by attribute. `remembered` is the training table's way.

    A decimal mark is the one given, else the one that the column proves, else the file's, else
    the remembered one. A remembered unit or order of day and month is never guessed again.
    """
    texts = {name: column for name, (column, _) in columns.items() if column.words}
    amounts = {n: _amounts(c) for n, c in texts.items() if columns[n][1] == "number"}
    marks = {name: decimal_mark(a.digits for a in some) for name, some in amounts.items()}
    orders = {name: _date_order(c) for name, c in texts.items() if name not in amounts}
    file_mark, file_order = _agreed([*marks.values(), grid.decimal]), _agreed([*orders.values()])

    notations = {}
    for name, (column, _) in columns.items():
        old = remembered.get(name)
        if name in orders:
            order = (
                reading.get("date_order") or (old and old.date_order) or orders[name] or file_order
            )
            notations[name] = Notation(date_order=order or _unproved_order(grid, column))
        elif name in amounts:
            mark = reading.get("decimal") or marks[name] or file_mark or (old and old.decimal)
            mark = mark or _unproved_mark(grid, column, amounts[name])
            unit, is_fraction = (old.unit, old.is_fraction) if old else _unit(column)
            notations[name] = Notation(mark, unit, is_fraction)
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


def _unit(column: Column) -> tuple[str, bool]:
    """The column's commonest unit, and whether it is a workbook's percentage."""
    words = (column.words or ())[:SAMPLE]
    if plain_numbers(words) is not None:
        return "", False
    units = [amount.unit for amount in map(amount_in, words) if amount and amount.unit]
    if not units or (not _is_sign(units[0]) and 2 * len(units) < len(words)):
        return "", False  # A letter beside one number in many is a slip.
    unit = max(dict.fromkeys(units), key=units.count)
    return unit, any(isinstance(word, StoredNumber) and word.endswith("%") for word in words)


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


def _date_order(column: Column) -> str | None:
    """The order of day and month, by the first date that can be read in only one way."""
    words = column.words or ()
    for word in filter(DAY_AND_MONTH.search, words if _has_day_and_month(column) else ()):
        orders = [order for order in DATE_ORDERS if date_in(word, order) is not None]
        if orders and orders[:2] != ["dmy", "mdy"]:
            return orders[0]
    return None


def _has_day_and_month(column: Column) -> bool:
    return any(map(DAY_AND_MONTH.search, (column.words or ())[:SAMPLE]))


def _unproved_order(grid: Grid, column: Column) -> str | None:
    """The day comes first where a date is written with points; else the user is asked."""
    for word in (column.words or ()) if _has_day_and_month(column) else ():
        if date_in(word) is None and is_date(word):
            if word.count(".") > 1:
                return "dmy"
            raise grid.error(
                column.first_row(word),
                f"{word} in {column.name!r} may have the day or the month first; "
                "give --date-order dmy or --date-order mdy",
            )
    return None

"""Whether a column holds numbers or categories, and its cells as the one or the other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.messages import InputError
from mltrees.data.numbers import (
    NO_NUMBER,
    decimal_mark,
    is_number_or_gap,
    number_in,
    numbers_in,
    without_unit,
)
from mltrees.data.options import Reading
from mltrees.data.table import Column, Table
from mltrees.data.words import merge_spellings

SAMPLE = 1000
"""This many of a column's different words tell what kind it is."""

SEVERAL, MANY = 5, 10
"""Counts of different numbers, past which a word among them is suspect, or surely a slip."""

OPEN_ENDED = re.compile(r"^[<>≤≥]|\d\+$|more", re.IGNORECASE)
"""The end of a short scale, as in 1, 2, 3, 4, 5, 6+."""


@dataclass
class Converter:
    """Reads a table's columns as numbers or as categories."""

    table: Table
    reading: Reading

    def is_numeric(self, column: Column) -> bool:
        """Whether the column is to be read as numbers; if so, a stray word is an error later."""
        if column.kind == "date":
            raise InputError(
                f"{self.table.name}: {column.name!r} holds dates, which a tree cannot test; "
                "leave it out with --ignore, or name it in --categorical"
            )
        if column.words is None or column.kind != "open":
            return column.words is None or column.kind == "numeric"
        sample = column.words[:SAMPLE]
        if not sample:  # Nothing but gaps: as a category, it can later be given any value.
            return False
        if not np.isnan(numbers_in(sample, ".")).any():
            return True
        words = [word for word in sample if not is_number_or_gap(word)]
        return not words or _are_amounts(sample, words) or self._are_slips(column, words)

    def _are_slips(self, column: Column, words: list[str]) -> bool:
        """Whether these words are too few, among too many numbers, to be categories."""
        numbers = len((column.words or ())[:SAMPLE]) - len(words)
        if numbers < SEVERAL or numbers <= 2 * len(words):
            return False
        rows = column.look_up([word in words for word in column.words or ()], 0).sum()
        is_scale = numbers < MANY and all(map(OPEN_ENDED.search, words))
        if (rows <= 2 and not is_scale) or (numbers >= MANY and numbers > 3 * len(words)):
            return True
        self.table.notes.append(
            f"{column.name!r} is categorical because of {words[0]!r} on "
            f"{self.table.place(column.first_row(words[0]))}; if that is a gap, name it in --na"
        )
        return False

    def numbers(self, column: Column, mend: str = "") -> tuple[Floats, Floats]:
        """Each row's number and each word's. `mend` is one more way out, for the message."""
        numbers = self._word_numbers(column, mend)
        cells = column.cells if column.words is None else column.look_up(numbers, np.nan)
        if cells.dtype.kind == "f" and (endless := np.isinf(cells)).any():
            raise self.table.error(
                int(endless.argmax()),
                f"the number in {column.name!r} is infinite; mend it, or make it a gap",
            )
        return cells, numbers

    def _word_numbers(self, column: Column, mend: str) -> Floats:
        """The number that each of a column's words spells."""
        words = column.words or ()
        numbers = numbers_in(words, self._decimal(column))
        for word in (words[code] for code in np.flatnonzero(np.isnan(numbers)).tolist()):
            if word.lower() in NO_NUMBER:
                continue
            if number_in(word) is None and (amounts := without_unit(words)):
                plain = replace(column, words=amounts[0])
                self.table.notes.append(
                    f"read {column.name!r} as numbers, so that {word!r} is "
                    f"{amounts[0][list(words).index(word)]}; --categorical keeps them as text"
                )
                return self._word_numbers(plain, mend)
            place, text = column.first_row(word), f"{word[:60]!r} in {column.name!r}"
            if number_in(word) is not None:
                raise self.table.error(
                    place, f"{text} has the wrong decimal mark; mend it, or give --decimal"
                )
            raise self.table.error(
                place, f"{text} is not a number; mend it, or make it a gap with --na{mend}"
            )
        return numbers

    def categories(self, column: Column, is_class: bool = False) -> Column:
        """The column with its values as words."""
        if self.table.bundled and column.kind == "numeric":
            column = Column(column.name, self.numbers(column)[0])
        if column.words is None:
            return column.worded(ascending=self.table.bundled)
        if column.kind == "declared" or not self.table.from_text:
            return column
        column = without_number_gaps(column)
        if self.reading.get("keep_case"):
            return column
        return merge_spellings(column, is_class, self.table.notes)

    def _decimal(self, column: Column) -> str:
        """The column's decimal mark: as told, else by its own numbers, else by the file's."""
        words = column.words or ()
        marked = [word for word in words if "," in word or "." in word]
        mark = self.reading.get("decimal") or decimal_mark(marked)
        if marked and not mark:
            mark = self._file_decimal
            for word in (word for word in marked if number_in(word) is not None):
                if mark == "," and "." in word:
                    self.table.notes.append(
                        f"in {column.name!r}, read the point in {word} as a thousands mark, "
                        "since the file has decimal commas"
                    )
                    break
                if not mark and "," in word:
                    raise self.table.error(
                        column.first_row(word),
                        f"the comma in {word} ({column.name!r}) may mark decimals or thousands; "
                        "give --decimal , for decimals or --decimal . for thousands",
                    )
        if marked and mark == ",":
            self.table.details["decimal"] = "comma"
        return mark or "."

    @cached_property
    def _file_decimal(self) -> str | None:
        """The decimal mark of the file's columns of numbers, if they show one and agree."""
        samples = (column.words[:SAMPLE] for column in self.table.columns if column.words)
        marks = {decimal_mark(words) for words in samples if all(map(is_number_or_gap, words))}
        for column in self.table.columns:
            if column.words is None and (column.cells % 1 > 0).any():
                marks.add("," if self.table.details.get("decimal") == "comma" else ".")
        marks.discard(None)
        return marks.pop() if len(marks) == 1 else None


def _are_amounts(sample: Sequence[str], words: Sequence[str]) -> bool:
    """Whether the words are numbers with a unit or an accountant's minus, such as 85% or (20)."""
    if len(sample) < SEVERAL or not (amounts := without_unit(sample)):
        return False
    unit = amounts[1]
    if not unit and len(words) == len(sample):
        return False
    # With letters, as in 4th or 5 yr, or as the grade 2-, a few values are likelier categories.
    could_be_codes = unit.isalpha() or all(word.strip("(-)").isalnum() for word in words)
    return len(sample) >= MANY or not could_be_codes


def without_number_gaps(column: Column) -> Column:
    """With NA and its like as gaps, if all the other words are numbers."""
    words = column.words
    if words is None or not all(map(is_number_or_gap, words)):
        return column
    return column.reworded([None if word.lower() in NO_NUMBER else word for word in words])

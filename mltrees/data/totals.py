"""The row of totals or averages that a spreadsheet may have under its table."""

import re

from mltrees.data.header import has_known_value
from mltrees.data.numbers import number_in
from mltrees.data.schema import Schema
from mltrees.data.table import Table

TOTAL = re.compile(r"(grand |sub)?(totals?|sum|average|mean):?", re.IGNORECASE)


def drop_totals(table: Table, schema: Schema | None) -> None:
    """Leave out a last row of totals. One that ends in a class like the other rows' is data."""
    last, first, classes = len(table) - 1, table.columns[0], table.columns[-1]
    word = first.word_at(last)
    if last < 2 or not TOTAL.fullmatch(word) or first.first_row(word) != last:
        return
    label = classes.word_at(last)
    has_class = bool(label) and classes.first_row(label) < last
    is_grade = word.lower() in ("average", "mean") and bool(label) and number_in(label) is None
    if not (has_class or is_grade or has_known_value([word], schema)):
        table.notes.append(f"skipped {table.place(last)} ({word!r}), which holds totals")
        table.keep_rows(slice(last))

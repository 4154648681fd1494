"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# What a spreadsheet would run. A signed number and a lone sign are harmless, and are common labels.
FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]*$))")


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV. Text that would be taken for a formula gets an apostrophe before it.

    >>> print(to_csv([["=1+1", "-1", "a,b", 0.5]]), end="")
    '=1+1,-1,"a,b",0.5
    """
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell

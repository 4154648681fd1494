"""How names, values and numbers are written, so that every output spells them alike."""

import csv
import io
import json
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

MISSING = "?"

PLAIN_WORD = re.compile(r"[\w.+-]+")

# What a spreadsheet would run. A signed number and a lone sign are harmless, and are common labels.
FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]*$))")

_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def spell_word(word: str | None) -> str:
    """A name or value: bare if it is plain, else as a JSON string. None is a missing value.

    >>> print(spell_word("Sunny"), spell_word(">50K"), spell_word(None), spell_word("?"))
    Sunny ">50K" ? "?"
    """
    if word is None:
        return MISSING
    return word if PLAIN_WORD.fullmatch(word) else spell_json(word)


def printable(text: str) -> str:
    """The text as it is or, if some of it could not be seen, as a JSON string."""
    return text if text.isprintable() else spell_json(text)


def spell_json(value: object) -> str:
    r"""Strict JSON on one line. Letters stay as they are; what cannot be seen is escaped.

    >>> print(spell_json(["né", "a\u2028b"]))
    ["né", "a\u2028b"]
    """
    text = _to_json(value)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def spell_number(number: float) -> str:
    """The shortest text that reads back as exactly this number.

    >>> spell_number(54.0), spell_number(0.15), spell_number(5e-10)
    ('54', '0.15', '5e-10')
    """
    return repr(float(number) + 0.0).removesuffix(".0")  # Adding zero turns -0.0 into 0.0.


def spell_weight(weight: float) -> str:
    """A count of rows, to two places where missing values have made it fractional.

    >>> spell_weight(14.0), spell_weight(5 / 13)
    ('14', '0.38')
    """
    return f"{weight:.2f}".rstrip("0").rstrip(".")


def spell_ratio(ratio: float | None) -> str:
    """A ratio to four places, with a half rounded up as it is by hand.

    >>> spell_ratio(2 / 3), spell_ratio(3501 / 4000), spell_ratio(None)
    ('0.6667', '0.8753', 'undefined')
    """
    if ratio is None:
        return "undefined"
    return str(Decimal(str(ratio)).quantize(Decimal("0.0001"), ROUND_HALF_UP))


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

"""How names, values and numbers are written, so that every output spells them alike."""

import json
import re

GAP = "?"

PLAIN_WORD = re.compile(r"[\w.+-]+")

_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def spell_word(word: str | None) -> str:
    """A name or value: bare if it is plain, else as a JSON string. None is a gap.

    >>> print(spell_word("Sunny"), spell_word(">50K"), spell_word(None), spell_word("?"))
    Sunny ">50K" ? "?"
    """
    if word is None:
        return GAP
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
    """A count of rows, to two places where gaps have made it fractional.

    >>> spell_weight(14.0), spell_weight(5 / 13)
    ('14', '0.38')
    """
    return f"{weight:.2f}".rstrip("0").rstrip(".")

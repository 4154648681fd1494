"""Reading words and conditions: `spelling` in reverse, and lenient about how they were typed."""

import json
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from mltrees._util.text import MISSING
from mltrees.data.dates import read_spelled
from mltrees.data.schema import Schema
from mltrees.formats.lines import Line, quotation
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf

CURLY_QUOTED = r"\u201c[^\u201c\u201d]*\u201d|\u2018[^\u2018\u2019]*\u2019"
# A quotation mark beside a letter or digit belongs to the word, as in `Don't` and `5" disk`.
QUOTED = re.compile(rf"""(?<![\w\\])(?:"(?:[^"\\]|\\.)*+"|'[^']*'|{CURLY_QUOTED})(?!\w)""")

CLASS_IS = re.compile(r"(?i)(?:class|value)\s*(?:==|[=:])")
SIGN = re.compile(r"<=|>=|==|!=|[=<>≤≥≠]")
MEMBERSHIP = re.compile(r"(?:\sin|∈)\s*[{\[(]", re.IGNORECASE)
NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
DECIMAL_COMMA = re.compile(r"[+-]?(?![1-9][0-9]{0,2},[0-9]{3}$)[0-9]+,[0-9]+")
"""As in `77,5`, but not `1,500`, which may be a thousands mark."""

SYNONYMS = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}
OPPOSITES = {"<=": ">", ">": "<=", "<": ">=", ">=": "<"}

ELSE = "else"
"""In place of a condition: whatever the node's other branches leave over."""


class Phrase(NamedTuple):
    """A condition in three parts. What it means can depend on the branches beside it."""

    attribute: str
    sign: str
    operand: str


def masked(text: str) -> str:
    """The text with its quoted words blotted out, so that a search cannot stray into them.

    >>> masked('a="x: y": b')
    'a="____": b'
    """
    return QUOTED.sub(lambda quoted: '"' + "_" * (len(quoted[0]) - 2) + '"', text)


def split_at_commas(text: str) -> list[str]:
    """The items of a list, in which quoted words may hold commas."""
    return [text[slice(*item.span())] for item in re.finditer("[^,]+", masked(text.rstrip()))]


def read_word(text: str, line: Line) -> str:
    """A name or class, with or without quotation marks."""
    text = text.strip()
    if not text:
        raise line.error(f"a name or value is missing in {quotation(line.text)}")
    if not QUOTED.fullmatch(text):
        return text
    if not text.startswith('"'):
        return text[1:-1]
    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        raise line.error(f"cannot read {quotation(text)}; double each backslash in it") from None


def read_value(text: str, line: Line) -> str | None:
    """A word, or None for a bare `?`."""
    return None if text.strip() == MISSING else read_word(text, line)


def is_condition(text: str) -> bool:
    mask = masked(text)
    return bool(SIGN.search(mask) or MEMBERSHIP.search(mask))


def read_conditions(branches: Sequence[tuple[str, Line]], schema: Schema | None) -> list[Condition]:
    """The conditions on all the branches of one node.

    The schema, if there is one, only says which values are left for an `else` or a `!=`.
    """
    phrases: list[Phrase] = []
    for text, line in branches:
        phrases.append(_otherwise(phrases, line) if text == ELSE else _read_phrase(text, line))
    # Beside `age=31-40`, the branch `age<=30` is no threshold: it names the category `<=30`.
    categorical = any(p.sign not in OPPOSITES and p.operand != MISSING for p in phrases)

    conditions: list[Condition] = []
    for (attribute, sign, operand), (_, line) in zip(phrases, branches, strict=True):
        if sign == "=":
            conditions.append(Equals(attribute, read_value(operand, line)))
        elif sign == "in":
            values = tuple(read_value(item, line) for item in split_at_commas(operand))
            conditions.append(OneOf(attribute, values))
        elif sign == "!=":
            taken = [Equals(attribute, read_value(operand, line))] if operand else conditions
            conditions.append(_the_rest(attribute, taken, schema, line))
        elif categorical:
            conditions.append(Equals(attribute, sign + operand))
        else:
            conditions.append(_side_of_threshold(attribute, sign, operand, line))
    return conditions


def _read_phrase(text: str, line: Line) -> Phrase:
    text = text.strip()
    mask = masked(text)
    sign, opening = SIGN.search(mask), MEMBERSHIP.search(mask)
    if opening and mask[-1] in "}])" and not (sign and sign.start() < opening.start()):
        return Phrase(read_word(text[: opening.start()], line), "in", text[opening.end() : -1])
    if not sign or sign.end() == len(text):
        raise line.error(
            f"{quotation(text)} is not a condition; write one like outlook=Sunny, age<=30 "
            "or colour in {red,blue}"
        )
    attribute, operand = read_word(text[: sign.start()], line), text[sign.end() :].strip()
    return Phrase(attribute, SYNONYMS.get(sign[0], sign[0]), operand)


def _otherwise(earlier: Sequence[Phrase], line: Line) -> Phrase:
    match earlier:
        case [Phrase(attribute, sign, threshold)] if sign in OPPOSITES:
            return Phrase(attribute, OPPOSITES[sign], threshold)
        case [Phrase(attribute), *_]:
            return Phrase(attribute, "!=", "")
    raise line.error("there is an else with no condition before it")


def _the_rest(
    name: str, taken: Sequence[Condition], schema: Schema | None, line: Line
) -> Condition:
    """The condition that holds for the attribute's other values."""
    named = {str(v).casefold() for c in taken if isinstance(c, Equals | OneOf) for v in c.values}
    for attribute in schema.attributes if schema else ():
        if attribute.name.casefold() == name.casefold():
            rest = tuple(v for v in attribute.values or () if v.casefold() not in named)
            if rest:
                return OneOf(name, rest) if len(rest) > 1 else Equals(name, rest[0])
    raise line.error(
        f"cannot tell which values of {quotation(name)} are left for this else or != branch; "
        "name them, as in colour=red or colour in {red,blue}"
    )


def _side_of_threshold(attribute: str, sign: str, operand: str, line: Line) -> AtMost | Above:
    if DECIMAL_COMMA.fullmatch(operand):
        operand = operand.replace(",", ".")
    threshold, scale = read_spelled(read_word(operand, line)) or (math.nan, "number")
    if NUMBER.fullmatch(operand):
        threshold = float(operand)
    if sign in ("<", ">="):
        threshold = math.nextafter(threshold, -math.inf)  # Among floats, x < c is x <= this.
    if not math.isfinite(threshold):
        raise line.error(
            f"{quotation(operand)} after {sign} is not a number such as 30 or 2.5, or a date; "
            'for a category, write = and the value, as in income=">50K"'
        )
    return (AtMost if sign.startswith("<") else Above)(attribute, threshold, scale)

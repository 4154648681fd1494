"""Cutting a line into words, signs and marks."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from mltrees.formats.vocabulary import Vocabulary


class Kind(IntEnum):
    """Tokens are the keys of caches, and whole numbers are the quickest to hash."""

    WORD = auto()
    QUOTED = auto()
    SIGN = auto()
    MARK = auto()  # A colon, comma, arrow or the like
    OPEN = auto()
    CLOSE = auto()
    # What `outline` makes of some brackets:
    SET = auto()
    COUNTS = auto()
    NUMBERS = auto()


class Token(NamedTuple):
    """`space` is what stood before it. A bracket that was taken whole has its `items`."""

    kind: Kind
    text: str
    space: str = " "
    items: tuple["Token", ...] = ()

    @property
    def mark(self) -> str:
        """Its text as punctuation. A comma in quotation marks is a name, and so has none."""
        return "" if self.kind == Kind.QUOTED else self.text


LINES_REMEMBERED = 1 << 14
"""The same few lines come again and again, in one tree and across a class."""

CURLY_QUOTED = r"\u201c[^\u201c\u201d]*\u201d|\u2018[^\u2018\u2019]*\u2019"
# A quotation mark beside a letter or digit belongs to the word, as in `Don't` and `5" disk`.
QUOTED = rf"""(?<![\w\\])(?:u?"(?:[^"\\]|\\.)*+"|u?'(?:[^'\\]|\\.)*+'|{CURLY_QUOTED})(?!\w)"""

SIGNS = {
    "<=": r"<=|≤|⩽|(?:less|smaller) than or equal to\b|at most\b",
    ">=": r">=|≥|⩾|(?:greater|more) than or equal to\b|at least\b",
    "!=": r"!==?|≠|<>|is not\b(?! in\b)|(?:is )?not in(?=\s*[{\[(])|∉",
    "<": r"<|(?:less|smaller) than\b",
    ">": r">|(?:greater|more) than\b",
    "=": r"={1,3}|∈|(?<=[^=\s]\s)(?:is )?in(?=\s*[{\[(])|\.equals(?=\()|%in%",
}
IS = r"(?<=[^\s:] )(?:is equal to|equals|is)\b(?!\s*[=?])"
UNIT = r" \([a-z/%]{1,5}\)(?=\s*[<>≤≥])"
COLUMN = rf"\w++\[\d+\]|\w++{UNIT}"
"""As in `x[3]` and `width (cm)`."""
ARROW = r"""-+>|=+>(?=[\s'"\[]|[^\W\d])|[→⇒➔]"""
WORD = r"""(?:(?!-+>|\.equals\()[^\s=<>!≤≥≠∈:,;?()\[\]{}|→⇒]|(?<=\d):(?=\d\d\b))+"""

# What says nothing of the tree: a record's `is_leaf`, what Python's `repr` puts around a value, a
# comment, a terminal's colours, and the `row` of `row["Outlook"]`. The groups are what is kept.
WRAPPING = re.compile(
    rf"""['"]?\b(?i:(?:is_?)?leaf['"]?\s*[:=]\s*(?:true|false))\b,?
    | ({QUOTED}) | (?:np|numpy)\.(?:(True|False)_|(?!array)\w+\(((?:{QUOTED}|[^()])*)\))
    | \s\#\s.* | ,\s*dtype=[^)]* | <class\ '[\w.]+'>, | <function\ .*?0x\w+>, | \x1b\[[\d;]*m
    | (?<![\w.])(?![\w.]*equals)[\w.]++(?=\([\[{{]|\[['"]|(?<=\.get)\() | \[:,\s*(?=\d+\])""",
    re.VERBOSE,
)


@lru_cache(LINES_REMEMBERED)
def tokens_of(text: str, vocabulary: Vocabulary) -> tuple[Token, ...]:
    """The tokens of a line. A name of the data's stays whole, whatever is in it.

    >>> [token.text for token in tokens_of("x[3]≤2.5 -> 'a b'", Vocabulary())]
    ['x[3]', '<=', '2.5', '->', 'a b']
    """
    text = WRAPPING.sub(_unwrapped, text)
    tokens, end = [], 0
    for found in _pattern(vocabulary).finditer(text):
        name, word = str(found.lastgroup), found[0]
        if name.startswith("SIGN"):
            name, word = "SIGN", [*SIGNS, "="][int(name[-1])]
        elif name == "QUOTED":
            word = unquoted(word)
        tokens.append(Token(Kind[name.rstrip("_")], word, text[end : found.start()]))
        end = found.end()
    return tuple(tokens)


def _unwrapped(found: re.Match[str]) -> str:
    return found[1] or found[2] or found[3] or "[" * found[0].startswith("[")


@lru_cache(16)
def _pattern(vocabulary: Vocabulary) -> re.Pattern[str]:
    odd = [name for name in vocabulary.names if not name.isalnum() and name.strip("? ")]
    odd += [name for name in vocabulary.names if name.lower() in ("is", "equals")]
    names = "|".join(map(_any_spacing, sorted(odd, key=len, reverse=True))) or "(?!)"
    signs = "|".join(f"(?P<SIGN{n}>{sign})" for n, sign in enumerate([*SIGNS.values(), IS]))
    return re.compile(
        rf"(?P<QUOTED>{QUOTED})|(?P<WORD_>(?:{names})(?:{UNIT})?(?![\w+-]*\w|\.\w)|{COLUMN}|&&|\|\|(?=\s))"
        rf"|(?P<MARK_>{ARROW})|{signs}|(?P<OPEN>[(\[{{])|(?P<CLOSE>[)\]}}])"
        rf"|(?P<WORD>{WORD}|!)|(?P<MARK>\S)",
        re.IGNORECASE,
    )


def _any_spacing(name: str) -> str:
    return "[ _-]".join(map(re.escape, re.split(r"(?<=[^\W\d_])[ _-](?=[^\W\d_])", name)))


def unquoted(text: str) -> str:
    """What is between quotation marks, with the escapes of JSON or Python undone."""
    text = text.removeprefix("u")
    if "\\" in text:
        with suppress(ValueError):
            return str(json.loads(text, strict=False))
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="error"):
            return str(ast.literal_eval(text))
    return text[1:-1]


def masked(text: str) -> str:
    """The text with its quoted words blotted out, so that a search cannot stray into them.

    >>> masked('a="x: y": b')
    'a="____": b'
    """
    return re.sub(QUOTED, lambda quoted: '"' + "_" * (len(quoted[0]) - 2) + '"', text)


def joined(tokens: Sequence[Token]) -> str:
    """Tokens as they were written, but for quotation marks."""
    return "".join(token.space * (at > 0) + token.text for at, token in enumerate(tokens))

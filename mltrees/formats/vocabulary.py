"""The words that a tree may use: a table's own names, and the words that programs put around them.

With no table, any word that is no keyword may be a name, and only its place tells what it names.
"""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from enum import Enum, Flag, StrEnum, auto
from functools import cache
from typing import NamedTuple

from mltrees.data.numbers import is_number, number_in
from mltrees.data.schema import Schema
from mltrees.data.words import bare, find_names, find_values


class Role(Flag):
    """What a word could name."""

    NONE = 0
    ATTRIBUTE = auto()
    VALUE = auto()
    CLASS = auto()
    ANY = ATTRIBUTE | VALUE | CLASS


class Keyword(Enum):
    """Words that name nothing in the data."""

    IF = "if when where"
    ELSE = "else otherwise"
    ELIF = "elif elseif elsif"
    AND = "and && &"
    OR = "or ||"
    NOT = "not !"
    THEN = "then"
    RETURN = "return"
    LEAF = (
        "class label leaf predict predicts predicted prediction result results answer decision "
        "output outcome target classify classification fit yval mean"
    )
    THRESHOLD = "threshold thresh cutoff cut"
    COLUMN = "feature feat attribute attr column col variable index idx"
    SCORE = (
        "gain ig entropy gini impurity error errors err ratio score samples sample n count counts "
        "rows instances examples size depth level node id rule weight weights support accuracy "
        "confidence prob probability p mse squared sd std variance cover loss distribution"
    )
    FILLER = (
        "is split splitting on by at the as to go in "
        "test question root tree branch branches child children subtree subtrees value values val "
        "name case best info information def print"
    )


KEYWORDS = {word: keyword for keyword in Keyword for word in keyword.value.split()}

SIDES = dict.fromkeys(("true", "yes", "t", "y", "left", "l", "tb"), True)
SIDES |= dict.fromkeys(("false", "no", "f", "n", "right", "r", "fb"), False)
"""The words for the two sides of a question, and whether it holds there."""

NO_WORDS = ("None", "null", "nan", "NaN", "?")
"""Unquoted, these are a missing value or no class, unless the data has such a word."""

TRUTHS = {"true": "yes", "yes": "true", "false": "no", "no": "false"}

# Blanks and underscores, and hyphens between letters; before a digit a hyphen may be a minus.
SPACING = re.compile(r"[\s_]|(?<=[^\W\d])-(?=[^\W\d])")
NUMBERED_COLUMN = re.compile(r"(?i)(?:x|f|feature|feat|row|obj|col|column)[_ \[]?(\d{1,6})\]?")
DEGREES = ("not", "non", "no", "never", "very")
MIN_LIKENESS = 0.75
MIN_LETTERS = 4
"""A shorter word is too easily like another by chance."""


class Convention(StrEnum):
    """What nearly all programs mean where their output does not say. The feedback repeats it."""

    LEFT_HOLDS = "The left or first branch was read as the one where its test holds."
    AT_MOST = "A threshold with no sign was read as <=."
    EXACT = "Thresholds that are numbers from their columns were read as not rounded."
    COLUMNS = "Numbered columns were counted as in scikit-learn (x[0]) or MATLAB (x1)."
    CLASSES = "Numbers for classes were read as counting them from 0, in sorted order."
    VALUES = "Numbers for categories were read as counting them from 0, in sorted order."


class Column(NamedTuple):
    """An attribute, by position. A one-hot column has the `value` for which it holds 1."""

    position: int
    value: str | None = None
    is_numbered: bool = False


@cache
def keyword_of(word: str) -> Keyword | None:
    """What a word does, if each part of it is a keyword.

    >>> keyword_of("Info_Gain").name, keyword_of("classLabel").name, keyword_of("leaf_width")
    ('SCORE', 'LEAF', None)
    """
    if word.lower() in KEYWORDS:
        return KEYWORDS[word.lower()]
    kinds = {KEYWORDS.get(part) for part in _parts(word)}
    ranked = (Keyword.THRESHOLD, Keyword.LEAF, Keyword.SCORE, Keyword.COLUMN, Keyword.FILLER)
    return None if None in kinds else next((kind for kind in ranked if kind in kinds), None)


@cache
def side_of(word: str) -> bool | None:
    """Whether a word such as `yes` or `false_branch` is the side on which a question holds."""
    parts = [part for part in _parts(word) if part in SIDES or part not in KEYWORDS]
    return SIDES.get(parts[0]) if len(parts) == 1 else None


def _parts(word: str) -> list[str]:
    return [part.lower() for part in re.split(r"[\s_-]+|(?<=[a-z])(?=[A-Z])", word) if part]


def spelled_as(word: str, among: Sequence[str]) -> int | None:
    """The word's position, apart from letter case, the spelling of a number, and spacing.

    >>> spelled_as("very good", ["Good", "Very-Good"]), spelled_as("1.0", ["-1", "1"])
    (1, 1)
    """
    (found,) = find_values([word], among)
    if found is None:
        (found,) = find_values([SPACING.sub("", word)], [SPACING.sub("", one) for one in among])
    return found


def is_like(word: str, name: str) -> bool:
    """Whether a word could be a name that is misspelt, cut short or drawn out.

    They must start alike, since a prefix (`abnormal`, `vhigh`) changes the meaning, as digits do.

    >>> is_like("Week", "Weak"), is_like("temp", "Temperature"), is_like("a1", "a2")
    (True, True, False)
    >>> is_like("setosa", "Iris-setosa"), is_like("Rainy", "High"), is_like("good", "not good")
    (True, False, False)
    """
    short, long = sorted((bare(word), bare(name)), key=len)
    if TRUTHS.get(short) == long:
        return True
    first, *rest = _parts(name) or [""]
    if len(short) >= MIN_LETTERS and rest[-1:] == [bare(word)] and first not in DEGREES:
        return True  # As `setosa` for `Iris-setosa`
    if short[:1] != long[:1] or re.findall(r"[\d<>+]+", word) != re.findall(r"[\d<>+]+", name):
        return False
    if len(short) < MIN_LETTERS:
        return short.isalpha() and long.startswith(short) and short == bare(word)
    return long.startswith(short) or SequenceMatcher(None, short, long).ratio() >= MIN_LIKENESS


class Vocabulary:
    """The names in one table, and what each written word could mean among them.

    Args:
        schema: The table's, if it is at hand.
        renamed: The data's word for each of the writer's own.
        names: Without a table, words that are names though they look like keywords.
        against: A convention to take the other way.
        in_two: The attributes that the algorithm splits in two. An `elif` on one is another node.
    """

    def __init__(
        self,
        schema: Schema | None = None,
        renamed: Mapping[str, str] | None = None,
        names: Iterable[str] = (),
        against: Convention | None = None,
        in_two: Container[str] = (),
    ) -> None:
        self.schema, self.against, self._in_two = schema, against, in_two
        self.renamed = {own.casefold(): word for own, word in (renamed or {}).items()}
        self.attributes = schema.attributes if schema else ()
        self.classes = schema.classes if schema else ()
        self.values = tuple(dict.fromkeys(v for a in self.attributes for v in a.values or ()))
        self._one_hot = {
            bare(attribute.name + value): Column(position, value)
            for position, attribute in enumerate(self.attributes)
            for value in attribute.values or ()
        }
        known = {*names, *self.renamed, *self.classes, *self.values}
        self.names = known | {attribute.name for attribute in self.attributes}
        self._folded = {name.casefold() for name in self.names}
        self.roles, self.column = cache(self._roles), cache(self._column)
        self.find, self.label = cache(self._find), cache(self._label)

    @property
    def is_open(self) -> bool:
        return self.schema is None

    def knows(self, word: str) -> bool:
        return word.casefold() in self._folded

    def keyword(self, word: str) -> Keyword | None:
        """The data's own names come before keywords."""
        if self.knows(word):
            return None
        is_target = self.schema and bare(word) == bare(self.schema.target)
        return Keyword.LEAF if is_target else keyword_of(word)

    def is_binary(self, name: str | None) -> bool:
        column = self.column(name or "")
        return bool(column and self.attributes[column.position].name in self._in_two)

    def values_of(self, name: str) -> tuple[str, ...] | None:
        """The values of a written attribute; None if it is numeric or unknown."""
        column = self.column(name)
        return self.attributes[column.position].values if column else None

    def numbered(self, words: Sequence[str], convention: Convention | None) -> list[str]:
        """Classes or values in the order in which scikit-learn's encoders number them."""
        numbers = [number_in(word) for word in words]
        keys: Sequence[object] = words if None in numbers else numbers
        return [word for _, word in sorted(zip(keys, words, strict=True))][
            :: -1 if convention and self.against == convention else 1
        ]

    def _find(self, word: str, among: tuple[str, ...]) -> int | None:
        """The position of the only one that a word can mean."""
        word = self.renamed.get(word.casefold(), word)
        if (found := spelled_as(word, among)) is not None:
            return found
        # A name that the data has elsewhere is no misspelling.
        if self.knows(word):
            return None
        alike = [position for position, name in enumerate(among) if is_like(word, name)]
        return alike[0] if len(alike) == 1 else None

    def _label(self, word: str) -> str | None:
        """The class that a word means."""
        if (found := self.find(word, self.classes)) is not None:
            return self.classes[found]
        number = number_in(word)
        if number in range(len(self.classes)) and not any(map(is_number, self.classes)):
            return self.numbered(self.classes, Convention.CLASSES)[int(number or 0)]
        return None

    def _column(self, word: str) -> Column | None:
        names = tuple(attribute.name for attribute in self.attributes)
        word = self.renamed.get(word.casefold(), word)
        # As in `row.Outlook`, and in `cat__Outlook_Sunny` from a ColumnTransformer.
        for name in word, re.split(r"\.|__|\$", word)[-1]:
            if (position := find_names([name], names)[0]) is not None:
                return Column(position)
            if bare(name) in self._one_hot:
                return self._one_hot[bare(name)]
        if numbered := NUMBERED_COLUMN.fullmatch(word):
            from_one = word[0] in "xX" and word[1].isdigit()
            position = int(numbered[1]) - (from_one != (self.against == Convention.COLUMNS))
            return Column(position, is_numbered=True) if 0 <= position < len(names) else None
        is_taken = self.schema and find_names([word], self.schema.layout) != [None]
        if len(word) < MIN_LETTERS or is_taken or (position := self.find(word, names)) is None:
            return None
        return Column(position)

    def _roles(self, word: str) -> Role:
        if self.is_open:
            return Role.ANY
        if is_number(word) and not self.knows(word) and word.casefold() not in self.renamed:
            is_value = spelled_as(word, self.values) is not None
            is_class = not self.classes or self.label(word) is not None
            return Role(is_value * Role.VALUE.value + is_class * Role.CLASS.value)
        roles = Role.ATTRIBUTE if self.column(word) else Role.NONE
        # Among other output, a short word is taken only as it stands.
        if self.knows(word) or len(word) >= MIN_LETTERS or word.lower() in TRUTHS:
            if self.find(word, self.values) is not None:
                roles |= Role.VALUE
            if self.find(word, self.classes) is not None:
                roles |= Role.CLASS
        return roles

"""What a line says: its tests, its names and its counts, without its scores and small talk."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from mltrees.data.dates import read_spelled
from mltrees.data.numbers import is_number, number_in
from mltrees.formats.tokens import LINES_REMEMBERED, Kind, Token, joined, tokens_of
from mltrees.formats.vocabulary import (
    NO_WORDS,
    Convention,
    Keyword,
    Role,
    Vocabulary,
    side_of,
)

OPPOSITES = {"<=": ">", ">": "<=", "<": ">=", ">=": "<", "=": "!=", "!=": "="}
MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<"}
"""The signs of thresholds, and each as it reads from right to left."""

CONNECTIVES = (Keyword.IF, Keyword.ELSE, Keyword.ELIF, Keyword.AND, Keyword.OR, Keyword.THEN)
NAMELESS = (*CONNECTIVES, Keyword.RETURN)
DECORATION = re.compile(r"^[*_`#~]+|^-+(?![\d.])|[*_`~]+$|--+$")


@dataclass(frozen=True)
class Test:
    """`outlook = Sunny` or `age <= 30`. A branch such as `<= 30` has no attribute of its own."""

    __test__ = False  # Whatever pytest makes of the name.

    attribute: str | None
    sign: str
    values: tuple[str | None, ...]
    is_set: bool = False
    assumes: Convention | None = None

    @property
    def is_threshold(self) -> bool:
        return self.sign in MIRRORED

    @property
    def opposite(self) -> "Test":
        return replace(self, sign=OPPOSITES[self.sign])


@dataclass(frozen=True)
class Word:
    """A name on its own. What it names depends on its `roles` and on where it stands.

    `after` is the keyword, such as `class` or `return`, that announced it. `has_colon` says that
    a colon or an arrow follows it.
    """

    text: str | None
    roles: Role
    after: Keyword | None = None
    has_colon: bool = False

    @property
    def is_number(self) -> bool:
        return is_number(self.text or "")

    @property
    def side(self) -> bool | None:
        return side_of(self.text) if self.text and not self.after else None


@dataclass(frozen=True)
class Counts:
    """The rows of each class. If the classes were not named, they are numbered from 0."""

    weights: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Unclear:
    """Something that would change a tree's meaning, but cannot be read."""

    cause: str


Phrase: TypeAlias = Test | Word | Counts | Unclear | Keyword
"""The only keywords that are left in are ELSE, ELIF and, at the start of a line, AND and THEN."""

Term: TypeAlias = Word | Keyword | Token


@lru_cache(LINES_REMEMBERED)
def phrases_of(tokens: Sequence[Token], vocabulary: Vocabulary, is_literal: bool) -> list[Phrase]:
    """What the tokens of one line say, from the top of the tree down.

    >>> words = Vocabulary()
    >>> phrases_of(tokens_of("if x > 2 (gain 0.3)", words), words, False)[0].values
    ('2',)
    """
    if not is_literal:
        tokens = list(_opened(tokens, vocabulary))
    terms = list(_terms(tokens, vocabulary, is_literal))
    return _in_order(_paired(list(_phrases(terms, vocabulary)), vocabulary), vocabulary)


def _opened(tokens: Sequence[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """A dictionary's key may hold a whole test, or a label such as `Leaf: Yes`."""
    for place, token in enumerate(tokens):
        is_operand = place and tokens[place - 1].kind == Kind.SIGN
        if token.kind != Kind.QUOTED or is_operand or vocabulary.knows(token.text):
            yield token
        elif len(inner := tokens_of(token.text, vocabulary)) > 1 and (
            not vocabulary.is_open or any(each.kind == Kind.SIGN for each in inner[1:])
        ):
            yield from inner
        else:
            yield token


# From tokens to terms: runs of words become names and keywords.


def _terms(tokens: Sequence[Token], vocabulary: Vocabulary, is_literal: bool) -> Iterator[Term]:
    place = 0
    while place < len(tokens):
        token, end = tokens[place], place + 1
        is_operand = place > 0 and tokens[place - 1].kind == Kind.SIGN
        if token[:2] == (Kind.QUOTED, "?") and not vocabulary.roles("?"):
            yield Word(None, Role.VALUE | Role.CLASS)
        elif token.kind == Kind.QUOTED:
            is_name = is_literal or is_operand or len(token.text) < 2
            keyword = None if is_name else vocabulary.keyword(token.text)
            yield keyword or Word(token.text, vocabulary.roles(token.text))
        elif token.kind == Kind.WORD:
            term, end = _term_at(tokens, place, is_operand, vocabulary)
            is_asked = end < len(tokens) and tokens[end] == (Kind.MARK, "?", "", ())
            is_attribute = vocabulary.is_open and is_asked and not is_operand
            yield (
                replace(term, roles=Role.ATTRIBUTE)
                if isinstance(term, Word) and is_attribute
                else term
            )
        elif token.text == "?" and (is_operand or not place or tokens[place - 1].mark == ":"):
            yield Word(None, Role.VALUE | Role.CLASS)
        else:
            yield token
        place = end


def _term_at(
    tokens: Sequence[Token], start: int, is_operand: bool, vocabulary: Vocabulary
) -> tuple[Term, int]:
    """The name or keyword that starts here, and where it ends."""
    first, stop = tokens[start], start + 1
    while stop < len(tokens) and tokens[stop].kind == Kind.WORD:
        stop += 1
    following = tokens[stop] if stop < len(tokens) else Token(Kind.MARK, "")
    is_subject = following.kind == Kind.SIGN
    is_numeral = is_number(first.text)

    if is_operand and is_numeral and tokens[start - 1].mark in MIRRORED:
        rest = tokens[start + 1 : start + 3]  # Of a decimal comma
        is_cut = len(rest) == 2 and re.fullmatch(r"[+-]?\d+,\d+", joined([first, *rest]))
        end = start + (3 if is_cut else 1)
        return Word(joined(tokens[start:end]), Role.NONE), end
    # One letter is a keyword only as in `n=14`; else it is likelier a value.
    keyword = vocabulary.keyword(first.text)
    keyword = None if len(first.text) == 1 and first.text.isalpha() and not is_subject else keyword
    is_thresholded = stop == start + 1 and is_subject and following.text in MIRRORED
    if keyword and not (is_thresholded and keyword not in NAMELESS and vocabulary.is_open):
        whole = joined(tokens[start:stop])
        is_name = not vocabulary.is_open and vocabulary.roles(whole) and vocabulary.knows(whole)
        if not (is_name or (is_operand and (vocabulary.is_open or keyword != Keyword.NOT))):
            return keyword, start + 1

    # Without a table, a name may hold a mild keyword, as "first class" does.
    is_mild = vocabulary.is_open and not is_numeral and not (is_operand and is_subject)
    end = start + 1
    while end < stop and len(tokens[end].space) < 2:
        inner = vocabulary.keyword(tokens[end].text)
        if inner and not (is_mild and inner not in NAMELESS and _is_last(tokens, end, stop)):
            break
        end += 1
    whole = joined(tokens[start:end])
    has_names = any(vocabulary.knows(token.text) for token in tokens[start:end])
    if not vocabulary.is_open and not (
        vocabulary.knows(whole) if has_names else vocabulary.roles(whole)
    ):
        # An unknown word before a value may be part of it, so it is not passed over.
        end = end if is_operand and not (is_numeral or vocabulary.roles(first.text)) else start + 1
    return _name(joined(tokens[start:end]), is_operand or is_subject, vocabulary), end


def _is_last(tokens: Sequence[Token], place: int, stop: int) -> bool:
    """Whether no number follows this keyword, as one would follow a score."""
    after = [token for token in tokens[place + 1 : stop + 2] if token.kind == Kind.WORD]
    return (
        not after
        or number_in(after[0].text) is None
        or any(t.mark in MIRRORED for t in tokens[stop : stop + 1])
    )


def _name(text: str, is_in_test: bool, vocabulary: Vocabulary) -> Term:
    if not vocabulary.knows(text):
        if not any(map(str.isalnum, text)) and not is_in_test:
            return Token(Kind.MARK, text)
        if not (vocabulary.is_open and is_in_test):
            text = DECORATION.sub("", text) or text
        if text in NO_WORDS and not (vocabulary.is_open and is_in_test):
            return Word(None, Role.VALUE | Role.CLASS)
    return Word(text, vocabulary.roles(text))


# From terms to phrases


def _phrases(terms: Sequence[Term], vocabulary: Vocabulary) -> Iterator[Phrase]:
    terms = list(_with_columns([t for t in terms if not _is(t, Kind.CLOSE)], vocabulary))
    after: Keyword | None = None  # The keyword that has just been passed
    is_negated, place = False, 0
    while place < len(terms):
        term, place = terms[place], place + 1
        following = terms[place] if place < len(terms) else None
        if isinstance(term, Keyword):
            is_negated ^= term == Keyword.NOT
            if term in CONNECTIVES:
                yield term
            is_weaker = term == Keyword.FILLER or (term, after) == (Keyword.SCORE, Keyword.LEAF)
            after = after if is_weaker and after and not _is_figure(following) else term
            continue
        said: list[Phrase] = []
        # A sign with no subject says nothing in `Is x > 2?` or in `value = [9, 5]`.
        if (
            isinstance(term, Token)
            and term[:2] == (Kind.SIGN, "=")
            and not _is(following, Kind.SIGN)
        ):
            continue
        if _is(term, Kind.SIGN) or (isinstance(term, Word) and _is(following, Kind.SIGN)):
            subject = term if isinstance(term, Word) else None
            said, place = _comparison(subject, after, terms, place - (not subject), vocabulary)
        elif isinstance(term, Word):
            is_count = _is_figure(term) and following == Keyword.SCORE and not after
            is_count &= not any(_is_figure(t) for t in terms[place + 1 : place + 3])
            has_colon = isinstance(following, Token) and following.text[-1:] in (":", ">", "→")
            if has_colon and place == 1 and _is_figure(term):  # A number as a dictionary's key
                term = replace(term, roles=term.roles | Role.VALUE)
            said = [] if is_count else _alone(replace(term, has_colon=has_colon), after)
        elif term.kind == Kind.COUNTS:
            pairs = zip(term.items[::2], term.items[1::2], strict=True)
            said = [Counts(tuple((name.text, number_in(n.text) or 0) for name, n in pairs))]
        elif term.kind == Kind.NUMBERS:
            stands_alone = place == 1 or _is(terms[place - 2], Kind.MARK)
            said = _numbers(term, after, stands_alone, vocabulary)
        elif term.text == "unclosed":
            said = [Unclear("a brace is never closed, so the tree may be cut short")]
        else:
            if term.text in (",", "|", ";"):
                after = None
                yield Keyword.OR
            continue
        for phrase in said:
            yield _negated(phrase) if is_negated else phrase
        after, is_negated = None, False


def _with_columns(terms: Sequence[Term], vocabulary: Vocabulary) -> Iterator[Term]:
    """A whole number after a word such as `feature` is a column."""
    is_announced = False
    for term in terms:
        if is_announced and isinstance(term, Word) and str(term.text).isdecimal():
            name = str(term.text) if vocabulary.knows(str(term.text)) else f"feature_{term.text}"
            term = Word(name, vocabulary.roles(name) & Role.ATTRIBUTE)
        is_between = isinstance(term, Token) and term.text in ":="
        is_announced = term == Keyword.COLUMN or (is_announced and is_between)
        yield Keyword.FILLER if term == Keyword.COLUMN else term


def _is(term: Term | None, kind: Kind) -> bool:
    return isinstance(term, Token) and term.kind == kind


def _is_figure(term: Term | None) -> bool:
    """Whether it is a number or a percentage."""
    return isinstance(term, Word) and is_number((term.text or "").removesuffix("%"))


def _alone(word: Word, after: Keyword | None) -> list[Phrase]:
    if _is_figure(word) and after == Keyword.SCORE:
        return []
    if _is_figure(word) and after == Keyword.THRESHOLD:
        return [Test(None, "<=", (word.text,), assumes=Convention.AT_MOST)]
    if _is_figure(word) and after == Keyword.FILLER:  # As in a record's `value: 2.5`
        return [replace(word, roles=word.roles | Role.VALUE)]
    if word.text is None and after not in (None, Keyword.THEN, Keyword.LEAF, Keyword.RETURN):
        return []  # An empty field of a record
    return [replace(word, after=after) if after in (Keyword.LEAF, Keyword.RETURN) else word]


def _numbers(
    token: Token, after: Keyword | None, stands_alone: bool, vocabulary: Vocabulary
) -> list[Phrase]:
    """Bare figures say nothing, but for scikit-learn's `value` and a leaf such as `[1]`."""
    numbers = [number_in(item.text) for item in token.items]
    if token.text != "[" or None in numbers or after == Keyword.SCORE:
        return []
    if len(numbers) == 1 and (stands_alone or after):
        return _alone(Word(token.items[0].text, vocabulary.roles(token.items[0].text)), after)
    if after == Keyword.FILLER and len(numbers) > 1:
        names = vocabulary.numbered(vocabulary.classes, None) or map(str, range(len(numbers)))
        if len(names := list(names)) == len(numbers):
            return [Counts(tuple(zip(names, [number or 0 for number in numbers], strict=True)))]
    return []


def _comparison(
    subject: Word | None,
    after: Keyword | None,
    terms: Sequence[Term],
    place: int,
    vocabulary: Vocabulary,
) -> tuple[list[Phrase], int]:
    """What is said by the sign at this place, and where the next phrase starts."""
    signs = []
    while place < len(terms) and isinstance(sign := terms[place], Token) and _is(sign, Kind.SIGN):
        signs.append(sign.text)
        place += 1
    while place + 1 < len(terms) and _is(terms[place], Kind.OPEN):
        place += 1
    operand = terms[place] if place < len(terms) else None
    if len(signs) > 1 and isinstance(operand, Word):  # `age = <=30`, or `age is <= 30`
        text = f"{signs[-1]}{operand.text}"
        is_name = vocabulary.is_open or vocabulary.knows(text) or not _is_figure(operand)
        if signs[-1] in MIRRORED and is_name:
            signs, operand = signs[:1], Word(text, vocabulary.roles(text))
    sign_text = signs[-1]

    if subject and isinstance(operand, Token) and operand.kind == Kind.SET:
        test = Test(subject.text, sign_text, _members(operand, vocabulary), is_set=True)
        is_unclear = test.is_threshold and len(test.values) != 1
        return [Unclear(f"{sign_text} needs one number") if is_unclear else test], place + 1
    if not isinstance(operand, Word):
        return _alone(subject, after) if subject else [], place

    if sign_text in MIRRORED and not _is_threshold(operand):
        if subject and _is_threshold(subject) and Role.ATTRIBUTE in operand.roles:
            # In `30 < age <= 60`, the attribute is also the subject of the next sign.
            goes_on = place + 1 < len(terms) and _is(terms[place + 1], Kind.SIGN)
            return [Test(operand.text, MIRRORED[sign_text], (subject.text,))], place + (not goes_on)
        text = f"{sign_text}{operand.text}"  # As in `>50K`
        if subject and Role.ATTRIBUTE in subject.roles and not vocabulary.knows(text):
            return [Test(subject.text, sign_text, (operand.text,))], place + 1
        sign_text, operand = "=", Word(text, vocabulary.roles(text))
    if subject and Role.ATTRIBUTE in subject.roles:
        # `Outlook = 0.247` is that attribute's score.
        is_score = sign_text == "=" and not operand.roles & Role.VALUE and "." in str(operand.text)
        is_score &= _is_figure(operand) and bool(vocabulary.values_of(str(subject.text)))
        return [] if is_score else [Test(subject.text, sign_text, (operand.text,))], place + 1
    if sign_text != "=":
        is_score = after == Keyword.SCORE and not subject
        test = Test(subject.text if subject else None, sign_text, (operand.text,))
        return [] if is_score else [test], place + 1
    if not subject:
        return _alone(operand, after), place + 1
    is_side = subject.side is not None and not subject.roles
    if _is_figure(operand) and not is_side:  # A score of some name of its own
        return [], place + 1
    if subject.roles or subject.side is not None:
        return [subject, operand], place + 1
    if operand.roles == Role.VALUE:  # An attribute that the data lacks
        return [Test(subject.text, "=", (operand.text,))], place + 1
    return [operand], place + 1


def _is_threshold(term: Term | None) -> bool:
    return _is_figure(term) or (isinstance(term, Word) and bool(read_spelled(term.text or "")))


def _members(values: Token, vocabulary: Vocabulary) -> tuple[str | None, ...]:
    """The values of a set. MATLAB parts them with blanks alone."""
    items: list[list[Token]] = [[]]
    by_commas = any(token[:2] == (Kind.MARK, ",") for token in values.items)
    is_one = bool(values.items) and vocabulary.knows(joined(values.items))
    for token in values.items:
        if token[:2] == (Kind.MARK, ",") or (token.space and not by_commas and not is_one):
            items.append([])
        if token[:2] != (Kind.MARK, ","):
            items[-1].append(token)
    return tuple(
        None if item[0][:2] == (Kind.MARK, "?") else joined(item) for item in items if item
    )


def _negated(phrase: Phrase) -> Phrase:
    if isinstance(phrase, Test):
        return phrase.opposite
    if isinstance(phrase, Word) and Role.VALUE in phrase.roles:
        return Test(None, "!=", (phrase.text,))
    if isinstance(phrase, Word) and phrase.roles:
        return Unclear(f"cannot tell what 'not {phrase.text}' means")
    return phrase


# Putting phrases together


def _paired(phrases: Sequence[Phrase], vocabulary: Vocabulary) -> list[Phrase]:
    """Join an attribute to the value or threshold after it, and values that go the same way."""
    paired: list[Phrase] = []
    is_listed = False  # Whether a comma or `or` has just been passed
    for phrase in phrases:
        if phrase == Keyword.OR:
            is_listed = True
            continue
        last = paired[-1] if paired else None
        if both := _as_one(last, phrase, is_listed, vocabulary):
            paired[-1] = both
        elif not _is_unknown(phrase) or not is_listed:
            paired.append(phrase)
        is_listed = False
    # Unknown words are small talk, but the last may be a leaf's class or a side of a question.
    return [phrase for phrase in paired[:-1] if not _is_unknown(phrase)] + paired[-1:]


def _is_unknown(phrase: Phrase) -> bool:
    return isinstance(phrase, Word) and not phrase.roles and phrase.side is None


def _as_one(
    first: Phrase | None, second: Phrase, is_listed: bool, vocabulary: Vocabulary
) -> Test | None:
    def is_value_of(name: str | None, word: Word) -> bool:
        values = vocabulary.values_of(name or "")
        return bool(
            values and word.text and word.roles and vocabulary.find(word.text, values) is not None
        )

    match first, second:
        case Word(name, roles), Test(None) as test if Role.ATTRIBUTE in roles and (
            not vocabulary.is_open or test.assumes
        ):
            return replace(test, attribute=name)
        case Word(name), Word(text, _, None) as word if is_value_of(name, word):
            return Test(name, "=", (text,))
        case Test(name, "=") as test, Test(other, "=", more) if (
            is_listed and name == other is not None
        ):
            return replace(test, values=test.values + more, is_set=True)
        case Test(name, "=" | "!=") as test, Word(text, roles, None) as word if is_listed and (
            (roles == Role.VALUE and not name) or is_value_of(name, word)
        ):
            return replace(test, values=(*test.values, text), is_set=True)
        case Word(one, Role.VALUE), Word(text, Role.VALUE) if is_listed:
            return Test(None, "=", (one, text), is_set=True)
    return None


def _in_order(phrases: list[Phrase], vocabulary: Vocabulary) -> list[Phrase]:
    """Put a branch before what it leads to, as it is not in `"Yes" if wind == "Weak"`."""
    ordered: list[Phrase] = []
    put_off: list[Phrase] = []
    for place, phrase in enumerate(phrases):
        last = ordered[-1] if ordered else None
        is_test_next = any(isinstance(one, Test) for one in phrases[place + 1 : place + 2])
        if phrase == Keyword.IF and is_test_next and isinstance(last, Word) and _is_class(last):
            put_off = [ordered.pop()] if _ends_with_test(phrases[place:]) else []
        if phrase == Keyword.IF and last == Keyword.ELSE:
            ordered[-1] = Keyword.ELIF
        elif phrase == Keyword.ELSE:
            ordered, put_off = [*ordered, *put_off, phrase], []
        elif phrase not in (Keyword.IF, Keyword.AND, Keyword.THEN) or (
            not place and phrase != Keyword.IF
        ):
            ordered.append(phrase)
    ordered += put_off
    match ordered:
        # As in `Humidity (Outlook = Sunny)` and `Yes [Overcast]`.
        case [Word(_, Role.ATTRIBUTE | Role.CLASS) as head, Test() | Word(_, Role.VALUE) as branch]:
            is_own = isinstance(branch, Test) and (
                vocabulary.column(branch.attribute or "") == vocabulary.column(head.text or "")
            )
            if head.side is None and not is_own and not head.after:
                return [branch, head]
    return ordered


def _is_class(word: Word) -> bool:
    return Role.CLASS in word.roles


def _ends_with_test(phrases: Sequence[Phrase]) -> bool:
    """Whether the tests here have no class after them, before any `else`."""
    end = phrases.index(Keyword.ELSE) if Keyword.ELSE in phrases else len(phrases)
    return end > 0 and isinstance(phrases[end - 1], Test)

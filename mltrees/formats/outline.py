"""How deep each part of a printed tree lies, whether it is indented or in brackets.

{'sky': {'Sun': 'Yes', 'Rain': 'No'}}    becomes    'sky':
                                                        'Sun': 'Yes'
                                                        'Rain': 'No'
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from mltrees.data.numbers import is_number
from mltrees.formats.lines import NODE_NUMBER, Line
from mltrees.formats.tokens import LINES_REMEMBERED, Kind, Token, joined, tokens_of
from mltrees.formats.vocabulary import Keyword, Role, Vocabulary, keyword_of, side_of

MAX_NESTING = 400
NESTING = {Kind.OPEN: 1, Kind.CLOSE: -1}

Tokens: TypeAlias = tuple[Token, ...]


class Entry(NamedTuple):
    """A line, or an item of a bracket. `number` is the writer's own for the node that it starts."""

    depth: int
    tokens: Tokens
    line: Line
    number: int | None = None


# Blanks, bars, bullets and the strokes of a drawing; but not a minus sign, nor the `>` of `> 30`.
MARGIN = re.compile(
    r"""(?:[\s|¦\u2500-\u25ff•·↳]++|:\.\.\.|:(?=\s\s)|\.{2,}+(?!\d)|[+`\\*]?[-_=]{2,}+(?!>)
    |(?<=\|)[-_]|[-+*`\\%.](?=\s)|-(?=[^\W\d])|[-=]+>(?!\d)|[→⇒]|>(?=\s*[^\W\d]|>))*+""",
    re.VERBOSE,
)
ARROW = re.compile(r"[-=]{1,2}>\s*$")
BARS = re.compile(r"(?:\|(?:\t| {0,3}))+")
NUMBERED = re.compile(
    rf"(?:\[({NODE_NUMBER})\]|({NODE_NUMBER})[.)]?)\s+(?=[^\s=<>:(→]|:\S)(?!->)|({NODE_NUMBER}):(?=\[|leaf)"
)


class Row(NamedTuple):
    """An entry that is still text."""

    depth: int
    line: Line
    number: int | None = None


def indented(lines: Sequence[Line], vocabulary: Vocabulary) -> Iterator[Row]:
    """Each line's depth, and its text without its margin or its number."""
    margins = [found[0] if (found := MARGIN.match(line.text)) else "" for line in lines]
    # Where bars are all the drawing that there is, they give the depth however they are spaced.
    by_bars = all(BARS.fullmatch(margin) for margin in margins if "|" in margin)
    texts = [line.text[len(margin) :] for line, margin in zip(lines, margins, strict=True)]
    starts = [NUMBERED.match(text) for text in texts]
    # If all are alike, the number is the start of an attribute's name.
    are_numbers = len(lines) == 1 or not all(starts) or len({s[0] for s in starts if s}) > 1
    for line, margin, text, start in zip(lines, margins, texts, starts, strict=True):
        # An arrow sets a line only a little further in, however wide it is.
        width = len(ARROW.sub(" ", margin.expandtabs(4)) if ">" in margin else margin.expandtabs(4))
        depth = 4 * margin.count("|") if by_bars and "|" in margin else width
        if start and are_numbers and not _starts_with_name(text, vocabulary):
            depth += start.end() * (")" in start[0])  # rpart lines its numbers up on the right.
            yield Row(
                depth, Line(line.number, text[start.end() :]), int(start[start.lastindex or 0])
            )
        else:
            yield Row(depth, Line(line.number, text))


def _starts_with_name(text: str, vocabulary: Vocabulary) -> bool:
    """Whether its number is part of a name, or is a value with only its counts after it."""
    first, second, *_ = *text.split(maxsplit=2), ""
    is_value = vocabulary.knows(first) and second.startswith(("[", "{"))
    return is_value or vocabulary.knows(f"{first} {second.rstrip(':')}")


def outline(rows: Iterable[Row], vocabulary: Vocabulary, is_literal: bool) -> list[Entry]:
    """The entries of a text. If `is_literal`, all that is in quotation marks is a name."""
    entries: list[Entry] = []
    for run in _runs(rows, vocabulary):
        first, lines = run[0], tuple(entry.tokens for entry in run)
        for depth, tokens, at, is_first in _unplaced(lines, vocabulary, is_literal):
            number = first.number if is_first else None
            entries.append(Entry(first.depth + depth, tuple(tokens), run[at].line, number))
    return entries


def _runs(rows: Iterable[Row], vocabulary: Vocabulary) -> Iterator[list[Entry]]:
    """Each line by itself; or several, where a bracket is open and a line plainly goes on."""
    run: list[Entry] = []
    unclosed = 0
    for depth, line, number in rows:
        text = line.text if unclosed else _with_brackets(line.text, vocabulary)
        if not (tokens := tokens_of(text, vocabulary)):
            continue
        if run and not (unclosed and _goes_on(run[-1].tokens, tokens)):
            yield run
            run, unclosed = [], 0
        run.append(Entry(depth, tokens, line, number))
        for token in tokens:
            unclosed = max(unclosed + NESTING.get(token.kind, 0), 0)
            if unclosed >= MAX_NESTING:
                raise line.error(f"brackets may be nested at most {MAX_NESTING} deep")
    if run:
        yield run


def _goes_on(line: Tokens, following: Tokens) -> bool:
    if _is_code(line) or _is_code(following):
        return False
    last, first = line[-1], following[0]
    is_cut = last.kind == Kind.OPEN or (last.kind == Kind.MARK and last.text in ",:")
    return is_cut or first.kind in NESTING or first.mark == ","


def _is_code(line: Tokens) -> bool:
    """The braces of an `if` say no more than its indentation does."""
    return any(token.kind == Kind.WORD and token.text in ("if", "else", "return") for token in line)


@lru_cache(LINES_REMEMBERED)
def _with_brackets(text: str, vocabulary: Vocabulary) -> str:
    """Counts that stand bare, as in `Yes: 4, No: 0`, are given brackets like any others."""
    return text if re.search(r"[(\[{]", text) else _bare_counts(vocabulary).sub(_bracketed, text)


@lru_cache(16)
def _bare_counts(vocabulary: Vocabulary) -> re.Pattern[str]:
    names = [re.escape(name) for name in vocabulary.classes if not is_number(name)]
    name = rf"(?<!\w)(?:{'|'.join(names) or '(?!)'})(?!\w)"
    pair = rf"(?:{name} ?[:=] ?\d+\b|\b\d+ {name})"
    return re.compile(rf"{pair}(?:(?:, ?| ?/ ?| ){pair})+", re.IGNORECASE)


def _bracketed(counts: re.Match[str]) -> str:
    return f"[{re.sub(r'(?<=[0-9]) (?=[^/]+[:=])', ', ', counts[0])}]"


class Group(NamedTuple):
    """What is between a pair of brackets."""

    opener: Token
    parts: list["Part"]
    height: int = 1  # 1 if no group is in it


Part: TypeAlias = tuple[Token | Group, int]
"""With the position of its line in the run."""


class Unplaced(NamedTuple):
    """An entry wherever its run stands: `depth` and `line` count from the run's first line."""

    depth: int
    tokens: list[Token]
    line: int
    is_first: bool = False


@lru_cache(LINES_REMEMBERED)
def _unplaced(run: Sequence[Tokens], vocabulary: Vocabulary, is_literal: bool) -> list[Unplaced]:
    """Pair the brackets of a run up, and set what is in them out as entries."""
    groups = [Group(Token(Kind.OPEN, ""), [])]  # Those that are open

    def close(line: int) -> None:
        group = groups.pop()
        inner = [part.height for part, _ in group.parts if isinstance(part, Group)]
        groups[-1].parts.append((group._replace(height=1 + max(inner, default=0)), line))

    for line, tokens in enumerate(run):
        for token in tokens:
            if token.kind == Kind.OPEN:
                groups.append(Group(token, []))
            elif token.kind == Kind.CLOSE and len(groups) > 1:
                close(line)
            else:
                groups[-1].parts.append((token, line))
    is_code = _is_code(run[0])
    is_cut_short = not is_code and any(group.opener.text == "{" for group in groups)
    while len(groups) > 1:
        close(len(run) - 1)
    entries = [Unplaced(0, [], 0, is_first=True)]
    Brackets(vocabulary, is_literal).spread(groups[0].parts, entries, 0, is_code=is_code)
    if is_cut_short and len(entries) > 1:
        entries[-1].tokens.append(Token(Kind.OPEN, "unclosed"))
    return [entry for entry in entries if entry.tokens]


class Brackets(NamedTuple):
    """Tells what each pair of brackets holds: a subtree, a set, counts, or a part of one line."""

    vocabulary: Vocabulary
    is_literal: bool

    def spread(
        self,
        parts: Sequence[Part],
        entries: list[Unplaced],
        depth: int,
        is_nested: bool = False,
        is_code: bool = False,
    ) -> None:
        """Add these parts to the last entry; but each item of a nest of brackets is a new one."""
        for part, line in parts:
            tokens = entries[-1].tokens
            if isinstance(part, Token):
                tokens.append(part)
            elif (whole := self._whole(part, tokens, is_nested)) is not None:
                tokens += whole
            elif is_code or not (is_nested or _is_nest(part)):
                tokens.append(part.opener)
                self.spread(part.parts, entries, depth, is_code=is_code)
                tokens.append(Token(Kind.CLOSE, ")"))
            else:
                items = self._items(part)
                # Brackets around one item of a list put it no deeper than the others.
                inner = depth + (not (is_nested and len(items) == len(parts) == 1))
                for item in items:
                    entries.append(Unplaced(inner, [], item[0][1]))
                    self.spread(item, entries, inner, is_nested=True)
                entries.append(Unplaced(depth, [], line))

    def _items(self, group: Group) -> list[list[Part]]:
        """Its items. A record's fields come in any order, so its subtrees are put last."""
        items: list[list[Part]] = [[]]
        for part in group.parts:
            if isinstance(part[0], Token) and part[0][:2] == (Kind.MARK, ","):
                items.append([])
            else:
                items[-1].append(part)
        items = [item for item in items if item]
        keys = [key.text for (key, _), *rest in items if isinstance(key, Token) and rest]
        if not self.is_literal and any(map(self.vocabulary.keyword, keys)):
            items.sort(key=_holds_subtree)
        return items

    def _whole(self, group: Group, before: list[Token], is_nested: bool) -> list[Token] | None:
        """What a group stands for if it is a set of values, some figures or nothing."""
        tokens = [part for part, _ in group.parts if isinstance(part, Token)]
        words = [token for token in before if token.kind != Kind.MARK][-2:]
        last = words[-1] if words else Token(Kind.MARK, "")
        keyword = self.vocabulary.keyword(last.text) if last.kind == Kind.WORD else None
        if keyword == Keyword.SCORE and not group.opener.space and last.text.lower() != "node":
            return []  # As in `Gain(S, Wind)`.
        if group.height > 1:
            return None
        if self._is_set(before[-2:], tokens):
            return [Token(Kind.SET, "", items=tuple(tokens))]
        if joined(tokens) == "no rows":  # As our own `tree` format has it
            return []
        if not tokens:
            return [Token(Kind.WORD, "None")] if is_nested else []
        # After an attribute, `{0: 1, 1: 0}` is its branches.
        may_branch = self.is_literal or (
            last.kind != Kind.MARK
            and not self.vocabulary.keyword(last.text)
            and Role.ATTRIBUTE in self.vocabulary.roles(last.text)
        )
        if not (is_nested and may_branch) and (counts := self._counts(group.opener, tokens)):
            return [counts]
        items = tuple(token for token in tokens if token.kind != Kind.MARK or token.text == "?")
        are_figures = all(t.kind == Kind.WORD and FIGURES.fullmatch(t.text) for t in items)
        if are_figures and not (may_branch and is_nested) and ":" not in joined(tokens):
            return [Token(Kind.NUMBERS, group.opener.text, items=items)]
        return list(tokens) if is_nested and len(tokens) == 1 else None

    def _is_set(self, before: list[Token], tokens: list[Token]) -> bool:
        if len(before) < 2 or before[1].kind != Kind.SIGN:
            return False
        is_name = before[0].kind == Kind.QUOTED or not self.vocabulary.keyword(before[0].text)
        has_pairs = any(token[:2] in ((Kind.MARK, ":"), (Kind.SIGN, "=")) for token in tokens)
        return is_name and not has_pairs and Role.ATTRIBUTE in self.vocabulary.roles(before[0].text)

    def _counts(self, opener: Token, tokens: list[Token]) -> Token | None:
        """Classes, each with a number before or after it. The `items` put the class first."""
        pairs: list[list[Token]] = [[]]
        for token in tokens:
            pieces = (
                [token.text] if token.kind == Kind.QUOTED else _at_slashes(token, self.vocabulary)
            )
            for piece in pieces:
                if token.mark and piece in (",", "/", ";", "|"):
                    pairs.append([])
                elif token.kind in (Kind.WORD, Kind.QUOTED):
                    pairs[-1].append(token._replace(text=piece))
        items: list[Token] = []
        for pair in pairs:
            if len(pair) < 2:
                return None
            is_count_last = is_number(pair[-1].text.removesuffix("%"))
            name, count = (pair[:-1], pair[-1]) if is_count_last else (pair[1:], pair[0])
            word = joined(name)
            is_keyword = name[0].kind == Kind.WORD and self.vocabulary.keyword(name[0].text)
            is_class = Role.CLASS in self.vocabulary.roles(word) and not is_keyword
            if not is_class or not is_number(count.text.removesuffix("%")):
                return None
            items += [Token(Kind.QUOTED, word), Token(Kind.WORD, count.text.removesuffix("%"))]
        signs = {token.text for token in tokens if token.kind == Kind.SIGN}
        is_test = signs - {"="} or (signs and len(pairs) == 1 and opener.text != "{")
        is_figures = all(FIGURES.fullmatch(token.mark) or token.mark == "," for token in tokens)
        is_figures &= not (
            self.vocabulary.is_open
            and self.vocabulary.knows(items[0].text)
            and opener.text == "["
            and tokens[1].mark != ","
        )
        return None if is_test or is_figures else Token(Kind.COUNTS, "", items=tuple(items))


FIGURES = re.compile(r"[-+]?[\d.][\d.eE+/%-]*|[/+-]")


def _at_slashes(token: Token, vocabulary: Vocabulary) -> list[str]:
    if vocabulary.knows(token.text):
        return [token.text]
    return [piece for piece in re.split("(/)", token.text) if piece]


def _is_nest(group: Group) -> bool:
    """Whether it holds a tree, and not just one test such as `[x in {a, b}]`."""
    has_sign = any(isinstance(part, Token) and part.kind == Kind.SIGN for part, _ in group.parts)
    has_items = any(isinstance(part, Token) and part.mark == "," for part, _ in group.parts)
    return group.height > 1 + (has_sign and not has_items)


def _holds_subtree(item: Sequence[Part]) -> bool:
    key = item[0][0]
    if isinstance(key, Group) or side_of(key.text) is not None:
        return True
    is_score = keyword_of(key.text) == Keyword.SCORE
    return not is_score and any(isinstance(part, Group) for part, _ in item)

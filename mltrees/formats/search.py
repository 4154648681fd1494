"""Telling trees from the titles, logs and predictions that are printed around them."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple

from mltrees._util.messages import InputError
from mltrees.formats.assembly import Assembly, Misfit, Statement, says_something
from mltrees.formats.lines import quotation
from mltrees.formats.outline import Entry
from mltrees.formats.phrases import Counts, Test, Unclear, Word, phrases_of
from mltrees.formats.vocabulary import Keyword, Role, Vocabulary

MAX_RETRIED = 200
CARRYING_ON = (Keyword.AND, Keyword.THEN)


class Piece(NamedTuple):
    """Statements that fit together, as a list of rules or in an `assembly`.

    `misfit` is the next statement, with the reason why it is not one of them.
    """

    statements: Sequence[Statement]
    assembly: Assembly | None = None
    misfit: tuple[Statement, InputError] | None = None
    start: int = 0

    @property
    def leaves(self) -> int:
        drafts = self.assembly.root.breadth_first() if self.assembly else ()
        named = (
            d for d in drafts if d.is_leaf and ((d.counts and d.counts.weights) or not d.is_blank)
        )
        return sum(1 for _ in named) if self.assembly else len(self.statements)

    @property
    def has_branch(self) -> bool:
        return not self.assembly or bool(self.assembly.root.branches)

    @property
    def is_finished(self) -> bool:
        drafts = self.assembly.root.breadth_first() if self.assembly else ()
        return all(draft.branches or draft.is_leaf for draft in drafts)


def search(
    entries: Sequence[Entry], vocabulary: Vocabulary, is_literal: bool
) -> Iterator[Piece | InputError]:
    """Each tree, and an error for all that looks like a damaged one.

    One class or one path is a tree only if it stands alone; else it is a prediction.
    """
    statements = _statements(entries, vocabulary, is_literal)
    pieces = list(_pieces(statements, vocabulary))
    is_alone = len(pieces) == 1 and all(each.title_depth is None for each in statements)
    is_alone &= sum(len(piece.statements) for piece in pieces) == len(statements)
    is_alone &= len(statements) == 1 or any(piece.has_branch for piece in pieces)
    has_rules = any(not piece.assembly for piece in pieces)
    is_alone &= not statements or entries[-1].line.number == statements[-1].line.number
    for place, piece in enumerate(pieces):
        leaves, first = piece.leaves, piece.statements[0]
        # Weka prints a lone leaf after a colon, and MATLAB as node 1.
        is_marked = first.line.text.startswith(": ") or (first.number == 1 and len(pieces) == 1)
        is_marked &= len(piece.statements) == 1
        is_enough = (
            leaves > 1
            or (is_alone and not piece.misfit)
            or (leaves == 1 and is_marked and not piece.has_branch)
        )
        if is_enough and _is_inside(piece, statements):
            yield first.line.error(f"cannot tell what {quotation(first.line.text)} lies under")
        if doubt := (is_enough and _loose_end(pieces, place)):
            yield doubt
        elif is_enough and (piece.is_finished or not piece.misfit) and (leaves or piece.has_branch):
            yield piece
        elif piece.misfit and piece.has_branch and (leaves > 1 or _runs_on(piece)):
            yield piece.misfit[1]
        elif has_rules and piece.assembly and piece.has_branch and leaves:
            yield first.line.error(f"{quotation(first.line.text)} is apart from the other rules")


def _is_inside(piece: Piece, statements: Sequence[Statement]) -> bool:
    """Whether more than a title and a footer stand further out, in the same block of lines."""
    first, start = piece.statements[0], piece.start
    outer: set[int] = set()
    for run in reversed(range(start + 1)), range(start, len(statements)):
        for one, other in pairwise(statements[place] for place in run):
            if abs(one.line.number - other.line.number) > 1 or len(outer) > 2:
                break
            outer |= {other.line.number} if other.depth + 1 < first.depth else set()
    return len(outer) > 2


def _runs_on(piece: Piece) -> bool:
    """Whether the line that does not fit looks like more of the same tree."""
    if not (piece.misfit and piece.has_branch):
        return False
    after, first = piece.misfit[0], piece.statements[0]
    is_next = after.title_depth is None or after.title_depth > first.depth
    is_unclear = isinstance(after.phrases[-1], Unclear)
    return is_unclear or (is_next and after.depth > first.depth and not _is_path(after))


def _loose_end(pieces: Sequence[Piece], place: int) -> InputError | None:
    """Why a tree may be only a part of what was printed, if it may."""
    piece = pieces[place]
    if piece.misfit and _runs_on(piece):
        return piece.misfit[1]
    for before, after in pairwise(pieces[max(place - 1, 0) : place + 2]):
        other = after if before is piece else before
        if before.misfit and before.misfit[0] is after.statements[0] and other.has_branch:
            touches = after.statements[0].title_depth is None and after.assembly
            is_scrap = other.leaves == 1 or (other.leaves and not other.is_finished)
            if (touches and is_scrap) or _runs_on(before):
                return before.misfit[1]
    return None


def _statements(
    entries: Sequence[Entry], vocabulary: Vocabulary, is_literal: bool
) -> list[Statement]:
    """What the entries say. A line that starts with `and` or `then` carries on a rule."""
    statements: list[Statement] = []
    title_depth = None
    for depth, tokens, line, number in entries:
        phrases = list(phrases_of(tokens, vocabulary, is_literal))
        phrases = phrases or [Counts(())] * (line.text == "root")
        last = statements[-1].phrases if statements else []
        awaits_class = bool(last) and (isinstance(last[-1], Test) or last[-1] == Keyword.ELSE)
        if phrases and isinstance(phrases[0], Keyword) and phrases[0] in CARRYING_ON:
            is_rule = phrases.pop(0) == Keyword.AND or (
                len(phrases) == 1 and not isinstance(phrases[0], Test)
            )
            if is_rule and awaits_class:
                last += phrases
                continue
        is_said = any(says_something(each) or isinstance(each, Counts) for each in phrases)
        # Where no rows come, a leaf may have any word for its class.
        if is_said or (phrases and awaits_class and depth > statements[-1].depth):
            statements.append(Statement(depth, phrases, line, number, title_depth))
            title_depth = None
        elif any(token.text[:1].isalnum() for token in tokens):
            title_depth = depth if title_depth is None else min(depth, title_depth)
    return statements


def _pieces(statements: Sequence[Statement], vocabulary: Vocabulary) -> Iterator[Piece]:
    rule_ends = _rule_ends(statements, vocabulary)
    start = 0
    while start < len(statements):
        if start in rule_ends:
            piece = _rules(statements, start, rule_ends[start])
        else:
            piece = _assembled(statements, start, vocabulary)
        if _is_heading(piece):
            start += 1
            continue
        if piece.statements:
            yield piece._replace(start=start)
        start += max(len(piece.statements), 1)


def _is_heading(piece: Piece) -> bool:
    """Whether a title may have been taken for an attribute, since it has led to no leaf."""
    is_short = 1 < len(piece.statements) < MAX_RETRIED
    return is_short and not piece.leaves and isinstance(piece.statements[0].phrases[0], Word)


def _assembled(statements: Sequence[Statement], start: int, vocabulary: Vocabulary) -> Piece:
    first = statements[start]
    assembly = Assembly(first, vocabulary)

    def is_apart(statement: Statement) -> bool:
        """After a title, only another branch of the root can be part of the same tree."""
        is_titled = statement.title_depth is not None and statement.title_depth <= first.depth
        is_deep = statement.depth > (assembly.root.branch_depth or first.depth)
        return is_titled and is_deep and assembly.path[-1].is_leaf

    for place in range(start, len(statements)):
        statement, after = statements[place], statements[place + 1 : place + 2]
        try:
            if statement.depth <= first.depth and _is_path(statement):
                raise Misfit("a rule cannot be part of an indented tree")
            if is_apart(statement):
                raise Misfit("it follows a title")
            assembly.add(statement, after[0].depth if after else -1)
        except Misfit as misfit:
            error = statement.line.error(f"cannot read {quotation(statement.line.text)}: {misfit}")
            return Piece(statements[start:place], assembly, (statement, error))
    return Piece(statements[start:], assembly)


def _is_rule(statement: Statement) -> bool:
    """Whether it has tests, and after them only a class or its counts."""
    phrases = statement.phrases
    if len(phrases) < 2 or not isinstance(phrases[0], Test):
        return False
    match list(dropwhile(lambda phrase: isinstance(phrase, Test), phrases)):
        case [Word(_, roles), *rest] if Role.CLASS in roles:
            return not any(map(says_something, rest))
        case [Counts()]:
            return True
    return False


def _is_path(statement: Statement) -> bool:
    """Whether it is a rule with several tests."""
    return _is_rule(statement) and isinstance(statement.phrases[1], Test)


def _may_be_merged(rule: Statement, vocabulary: Vocabulary) -> bool:
    """Whether its one test may stand for several, as `size=M` does for `size!=S and size!=L`."""
    test = rule.phrases[0]
    is_if_then = " then " in rule.line.text.lower() and not rule.depth
    return is_if_then and isinstance(test, Test) and vocabulary.is_binary(test.attribute)


def _rule_ends(statements: Sequence[Statement], vocabulary: Vocabulary) -> dict[int, int]:
    """Where the list ends that each rule starts. Rules of one test each are an indented tree."""
    ends, end, has_path = {}, len(statements), False
    for place, each in reversed(list(enumerate(statements))):
        if not _is_rule(each):
            end, has_path = place, False
        elif has_path := has_path or _is_path(each) or _may_be_merged(each, vocabulary):
            ends[place] = end
    return ends


def _rules(statements: Sequence[Statement], start: int, end: int) -> Piece:
    for after in statements[end : end + 1]:
        if isinstance(after.phrases[0], Test | Keyword) and after.title_depth is None:
            error = after.line.error(f"cannot read {quotation(after.line.text)} as a rule")
            return Piece(statements[start:end], None, (after._replace(depth=10**9), error))
    return Piece(statements[start:end])

"""From a tree as it was printed to anytree nodes with conditions on their branches."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from mltrees.data.dates import read_spelled
from mltrees.data.numbers import number_in
from mltrees.formats.assembly import Draft, Statement
from mltrees.formats.lines import Line, UnlinkedNode, link, quotation
from mltrees.formats.phrases import Counts, Test, Word
from mltrees.formats.rule_lists import Rule
from mltrees.formats.vocabulary import Convention, Vocabulary
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf, just_below
from mltrees.tree.node import Node

OTHER = "(other)"
"""Where no table says which values an `else` leaves, this stands for them all."""

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?")
DECIMAL_COMMA = re.compile(r"[+-]?(?![1-9][0-9]{0,2},[0-9]{3}$)[0-9]+,[0-9]+")
"""As in `77,5`, but not `1,500`, which may be a thousands mark."""


class Finisher:
    """Finishes one tree, and keeps what a marker should know of how it was printed.

    Attributes:
        assumed: The conventions that it was read by.
        thresholds: Its thresholds, with the digits that were printed.
        is_one_hot: Whether it tests a column for each value.
        has_other: Whether some branch is for OTHER values.
    """

    def __init__(self, vocabulary: Vocabulary, assumed: set[Convention]) -> None:
        self.vocabulary, self.assumed = vocabulary, assumed
        self.thresholds: list[Decimal] = []
        self.is_one_hot = self.has_other = False

    def tree(self, root: Draft) -> Node:
        drafts = root.breadth_first()
        numbers = _numbers(drafts)
        # The values that tests above have sent another way, by attribute.
        gone: dict[Draft, dict[str, set[str | None]]] = {root: {}}
        unlinked = []
        for draft in drafts:
            tests, children = [test for test, _ in draft.branches], [c for _, c in draft.branches]
            conditions = self.conditions(tests, draft.line, gone.get(draft, {}))
            gone |= {
                child: self.narrowed(gone[draft], condition, conditions)
                for child, condition in zip(children, conditions, strict=True)
                if child.branches
            }
            branches = [*zip(conditions, (numbers[child] for child in children), strict=True)]
            branches.sort(key=lambda branch: OTHER in getattr(branch[0], "values", ()))
            node = self.node(draft, numbers[draft])
            unlinked.append(UnlinkedNode(node, branches, f"line {draft.line.number}"))
        return link(unlinked)

    def rule(self, statement: Statement) -> Rule:
        draft, conditions = Draft(statement.line), []
        gone: dict[str, set[str | None]] = {}
        for phrase in statement.phrases:
            if isinstance(phrase, Test):
                tests = [phrase, phrase.opposite] if phrase.sign == "!=" else [phrase]
                sides = self.conditions(tests, statement.line, gone)
                conditions.append(sides[0])
                gone = self.narrowed(gone, sides[0], sides)
            elif isinstance(phrase, Counts):
                draft.counts = phrase
            elif isinstance(phrase, Word):
                draft.label = draft.label or phrase
        return Rule(conditions, self.node(draft, 0), statement.line)

    def node(self, draft: Draft, number: int) -> Node:
        """A leaf that gives only its counts has its commonest class."""
        counts = {name: n for name, n in (draft.counts.weights if draft.counts else ()) if n}
        if not math.isfinite(sum(counts.values())):
            raise draft.line.error("a count is too large to be a number of rows")
        if draft.branches:
            return Node(number, counts=counts)
        if not draft.is_leaf:
            raise draft.line.error(
                f"{quotation(draft.line.text)} leads nowhere; add a class, as in "
                "'outlook=Overcast: Yes', or indent branches under it"
            )
        if draft.label and (draft.label.roles or not counts):
            label = draft.label.text
            # Counts that are numbered belong to other names than a class that is named.
            return Node(
                number, None, label, {} if "0" in counts and label not in counts else counts
            )
        return Node(number, None, max(counts, key=counts.__getitem__, default=None), counts)

    @staticmethod
    def narrowed(
        gone: dict[str, set[str | None]], taken: Condition, branches: Sequence[Condition]
    ) -> dict[str, set[str | None]]:
        if not isinstance(taken, Equals | OneOf):
            return gone
        named = {v for branch in branches for v in getattr(branch, "values", ())}
        name = taken.attribute
        return gone | {name: gone.get(name, set()) | named.difference(taken.values)}

    def conditions(
        self, tests: Sequence[Test], line: Line, gone: dict[str, set[str | None]]
    ) -> list[Condition]:
        """The conditions on the branches of one node."""
        tests = list(tests)
        if len(tests) == 2 and tests[1].sign == "else":
            tests[1] = tests[0].opposite
        tests = [self._decoded(test, line) for test in tests]
        # Beside `age=31-40`, the branch `age<=30` is no threshold: it names the category `<=30`.
        is_categorical = any(test.sign == "=" and test.values != (None,) for test in tests)
        conditions: list[Condition] = []
        for test in tests:
            name, values = str(test.attribute), test.values
            if test.is_threshold and not is_categorical:
                conditions.append(self._side(test, line))
            elif test.is_threshold:
                conditions.append(Equals(name, f"{test.sign}{values[0]}"))
            elif test.sign == "=":
                conditions.append(OneOf(name, values) if test.is_set else Equals(name, values[0]))
            else:
                taken = values or [v for c in conditions for v in getattr(c, "values", ())]
                conditions.append(self._rest(name, taken, gone.get(name, set()), line))
        return conditions

    def _decoded(self, test: Test, line: Line) -> Test:
        """A test of a one-hot column, or of categories by their numbers, in the data's words."""
        column = self.vocabulary.column(str(test.attribute))
        if not column or len(test.values) != 1:
            return test
        attribute, text = self.vocabulary.attributes[column.position], str(test.values[0])
        if column.is_numbered:
            self.assumed.add(Convention.COLUMNS)
        values = attribute.values or ()
        if column.value is not None:
            self.is_one_hot = True
            number = {"true": 1, "false": 0}.get(text.lower(), number_in(text))
            holds = [code for code in (0, 1) if number is not None and _meets(code, test, number)]
            if len(holds) != 1:
                raise line.error(f"{quotation(str(test.attribute))} can only be 0 or 1")
            return Test(attribute.name, "=" if holds[0] else "!=", (column.value,))
        number = number_in(text)
        is_named = self.vocabulary.find((test.sign.strip("=") and test.sign + text) or text, values)
        if number is None or is_named is not None or not 0 <= number <= len(values) - 1:
            return test
        if any(re.search(r"\d", value) for value in values):
            return test
        self.assumed.add(Convention.VALUES)
        ordered = enumerate(self.vocabulary.numbered(values, Convention.VALUES))
        chosen = tuple(value for code, value in ordered if _meets(code, test, number))
        return Test(test.attribute, "=", chosen, is_set=len(chosen) != 1)

    def _rest(
        self, name: str, taken: Sequence[str | None], gone: set[str | None], line: Line
    ) -> Condition:
        """The condition for the values that are not taken, and can get this far."""
        if self.vocabulary.is_open:
            self.has_other = True
            return Equals(name, OTHER)
        values = self.vocabulary.values_of(name)
        if values is None:
            column = self.vocabulary.column(name)
            numbers = [number_in(word or "") for word in taken]
            if column and numbers in ([0], [1]):  # A column of 0 and 1, which is read as numbers
                return Equals(name, str(1 - int(numbers[0] or 0)))
            raise line.error(f"cannot tell which values of {quotation(name)} its else or != means")
        named = {self.vocabulary.find(word, values) for word in (*taken, *gone) if word}
        rest = tuple(value for code, value in enumerate(values) if code not in named)
        return Equals(name, rest[0]) if len(rest) == 1 else OneOf(name, rest)

    def _side(self, test: Test, line: Line) -> AtMost | Above:
        text = str(test.values[0]).strip()
        text = text.replace(",", ".") if DECIMAL_COMMA.fullmatch(text) else text
        threshold, scale = read_spelled(text) or (math.nan, "number")
        if NUMBER.fullmatch(text):
            threshold = float(text)
            self.thresholds.append(Decimal(text))
        if test.sign in ("<", ">="):
            threshold = just_below(threshold)
        if not math.isfinite(threshold):
            raise line.error(
                f"{quotation(text)} after {test.sign} is not a number such as 30 or 2.5, or a "
                'date; for a category, write = and the value, as in income=">50K"'
            )
        return (AtMost if test.sign[0] == "<" else Above)(str(test.attribute), threshold, scale)


def _meets(code: int, test: Test, number: float) -> bool:
    if test.sign == "!=":
        return code != number
    return "<=>"[(code >= number) + (code > number)] in test.sign


def _numbers(drafts: Sequence[Draft]) -> dict[Draft, int]:
    """The writer's own, if each node has one; else breadth first from 1."""
    own = {draft: draft.number for draft in drafts if draft.number is not None}
    # A root that has no line of its own takes the number before the others.
    own.setdefault(drafts[0], min(own.values(), default=2) - 1)
    if len(set(own.values())) == len(drafts):
        return own
    return {draft: number for number, draft in enumerate(drafts, 1)}

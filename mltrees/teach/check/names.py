"""Matching a student's names, values and classes to the data's."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache

import numpy as np

from mltrees._util.messages import InputError, listing
from mltrees._util.text import MISSING, spell_word
from mltrees.data.dataset import Dataset
from mltrees.data.numbers import number_in
from mltrees.data.schema import Attribute, default_names
from mltrees.data.words import find_names
from mltrees.formats.lines import quotation
from mltrees.formats.reading import Reading
from mltrees.formats.vocabulary import NO_WORDS, Convention, Vocabulary, spelled_as
from mltrees.learn.missing import RULES
from mltrees.learn.node import MISSING_VALUE, words_for
from mltrees.learn.options import Options
from mltrees.teach.check.student_tree import Span, StudentNode, span_of
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf, Side
from mltrees.tree.from_nodes import MAX_BRANCHES
from mltrees.tree.node import Node

MAX_DEPTH = 2_000
"""Each fault holds its path, so the memory for a deep chain grows as the square of its depth."""

WEKA_DECIMALS = 6

RENAME = "--rename says what a word means"


class NameMatcher:
    """Puts trees into one table's spelling, and remembers each match for the next tree."""

    def __init__(self, data: Dataset, options: Options, vocabulary: Vocabulary) -> None:
        self.data, self.schema, self.options = data, data.schema, options
        self.vocabulary = vocabulary
        self.branch = cache(self._branch)
        self.numbers = cache(lambda position: np.unique(data.cells[position]))

    def student_tree(self, reading: Reading) -> list[StudentNode]:
        """The tree's nodes, breadth first."""
        model, slack = reading.model, self._slack(reading)
        pairs = [(model.root, StudentNode(model.root.number), 0)]
        for written, node, depth in pairs:
            node.label, node.rest_goes_right = self._label(written), model.unknown_goes_right
            if not (children := written.children):
                continue
            if depth >= MAX_DEPTH:
                raise InputError(f"it is deeper than {MAX_DEPTH:,} tests, which is the limit")
            try:
                node.attribute = self._tested(children)
                for child in children:
                    condition, spans = self.branch(node.attribute, child.condition)
                    node.children.append(StudentNode(child.number, node, condition, spans))
                self._refuse_merged(children, node)
            except InputError as error:
                raise InputError(f"node {node.number} {error}") from None
            if isinstance(side := node.children[0].condition, Side) and side.scale == "number":
                node.slack = slack(side.bound) * self.schema.attributes[node.attribute].is_numeric
            pairs += [(*pair, depth + 1) for pair in zip(children, node.children, strict=True)]
        return [node for _, node, _ in pairs]

    def loose_matches(self, root: Node) -> dict[str, str]:
        """The data's word for each of a tree's that is more than another way to write it."""
        pairs: list[tuple[str | None, str | None]] = []
        nodes = root.breadth_first()
        for label, condition in dict.fromkeys((n.is_leaf and n.label, n.condition) for n in nodes):
            if label:
                pairs.append((label, self.vocabulary.label(label)))
            if condition and (column := self.vocabulary.column(condition.attribute)):
                meant, _ = self.branch(column.position, condition)
                pairs.append((condition.attribute, meant.attribute))
                if isinstance(condition, Equals | OneOf) and isinstance(meant, Equals | OneOf):
                    pairs += zip(condition.values, meant.values, strict=True)
        words = ((own, meant) for own, meant in dict.fromkeys(pairs) if own and meant)
        return {own: meant for own, meant in words if spelled_as(own, [meant]) is None}

    def _slack(self, reading: Reading) -> Callable[[float], float]:
        """Half a unit in the last place, by the most places or digits that any threshold has."""
        written = [number.as_tuple() for number in reading.thresholds]
        places = max((-int(number.exponent) for number in written), default=0)
        digits = max((len(number.digits) for number in written), default=0)
        sides = (n.condition for n in reading.model.root.breadth_first())
        # Short thresholds that are all numbers from their columns were likely chosen as such.
        are_values = places < 2 and all(self._is_a_value(s) for s in sides if isinstance(s, Side))
        if not written or (are_values and self.vocabulary.against != Convention.EXACT):
            return lambda _: 0
        return lambda bound: 10.0 ** max(-places, Decimal(bound).adjusted() + 1 - digits) / 2

    def _is_a_value(self, side: Side) -> bool:
        column = self.vocabulary.column(side.attribute)
        return bool(column and side.bound in self.numbers(column.position))

    def _refuse_merged(self, written: Sequence[Node], node: StudentNode) -> None:
        """Two words that were taken for one value show that one of them is no misspelling."""
        words: dict[Condition | None, str] = {}
        for own, child in zip(written, node.children, strict=True):
            if isinstance(own.condition, Equals) and (word := own.condition.value):
                first = words.setdefault(child.condition, word)
                if word != first and spelled_as(word, [first]) is None:
                    raise InputError(f"has branches for both {first!r} and {word!r}; {RENAME}")

    def unknown_class(self, tree: Sequence[StudentNode]) -> str | None:
        """The message for a class that the data lacks. Where no rows come, any word will do."""
        known = {None, *self.schema.classes}
        for leaf in tree:
            if (
                self.schema.classes
                and leaf.counts
                and not leaf.children
                and leaf.label not in known
            ):
                return (
                    f"node {leaf.number} names the class {quotation(str(leaf.label))}, but the "
                    f"classes of {self.data.origin.name} are {_listed(self.schema.classes)}"
                )
        return None

    def _label(self, node: Node) -> str | None:
        return node.label and (self.vocabulary.label(node.label) or node.label)

    def _tested(self, children: Sequence[Node]) -> int:
        if len(children) > MAX_BRANCHES // 2:  # The rest is room for the branches that it lacks.
            raise InputError(f"has more than {MAX_BRANCHES // 2:,} branches")
        names: dict[int, str] = {}
        for name in (child.condition.attribute if child.condition else "" for child in children):
            if not (column := self.vocabulary.column(name)):
                raise InputError(f"tests {quotation(name)}, {self._no_such_attribute(name)}")
            names.setdefault(column.position, name)
        if len(names) > 1:
            first, second, *_ = map(quotation, names.values())
            raise InputError(f"tests both {first} and {second}; it may test one")
        return next(iter(names))

    def _no_such_attribute(self, name: str) -> str:
        schema = self.schema
        text = f"but the attributes of {self.data.origin.name} are {_listed(schema.names)}"
        if find_names([name], [schema.target]) != [None]:
            return f"{text}; that is its class, unless --target names another"
        if find_names([name], schema.layout) != [None]:
            return f"{text}; that column was left out (see --keep and --ignore)"
        if list(schema.layout) == default_names(len(schema.layout)):
            return f"{text}; it has no header, so name its columns with --names"
        return text

    def _branch(self, position: int, condition: Condition) -> tuple[Condition, list[Span]]:
        """The condition in the data's spelling, and the values that meet it."""
        attribute = self.schema.attributes[position]
        if isinstance(condition, Equals):
            condition = self._as_meant(position, condition)
        if isinstance(condition, Equals | OneOf):
            return self._named(attribute, condition)
        if attribute.values is not None:
            return self._threshold_among_categories(attribute, condition)
        threshold = (
            self._unrounded(position, condition.threshold)
            if self.options.c45_rules
            else condition.threshold
        )
        side = type(condition)(attribute.name, threshold, attribute.scale)
        return side, [span_of(side)]

    def _as_meant(self, position: int, key: Equals) -> Condition:
        """What a dictionary's key stands for: without quotation marks, `None` may be a category."""
        values, word = self.schema.attributes[position].values, key.value
        may_be_missing = RULES[self.options.missing].is_a_value or np.isnan(
            self.numbers(position)[-1]
        )
        if values and word is None and not may_be_missing:
            named = (one for one in NO_WORDS if spelled_as(one, values) is not None)
            return Equals(key.attribute, next(named, None))
        return key

    def _named(
        self, attribute: Attribute, condition: Equals | OneOf
    ) -> tuple[Condition, list[Span]]:
        codes = [self._code(attribute, word) for word in condition.values]
        words = tuple(words_for(attribute, codes))
        spans = [(code, code) for code in codes]
        if isinstance(condition, Equals):
            return Equals(attribute.name, words[0]), spans
        return OneOf(attribute.name, words), spans

    def _code(self, attribute: Attribute, word: str | None) -> float:
        if word is None:
            return MISSING_VALUE
        values = attribute.values
        code = number_in(word) if values is None else self.vocabulary.find(word, values)
        if code is None and word != MISSING:
            holds = self._holds(attribute)
            raise InputError(f"has a branch for {quotation(word)}, but {holds}; {RENAME}")
        return MISSING_VALUE if code is None else code

    def _threshold_among_categories(
        self, attribute: Attribute, side: AtMost | Above
    ) -> tuple[Condition, list[Span]]:
        """A category that looks like a threshold, as `<=30` does, or numbers as categories."""
        values, written = attribute.values or (), str(side)
        word = written.removeprefix(spell_word(side.attribute))
        if spelled_as(word, values) is not None:
            return self._named(attribute, Equals(attribute.name, word))
        numbers = [number for value in values if (number := number_in(value)) is not None]
        if len(numbers) < len(values):
            raise InputError(f"has the threshold {written}, but {self._holds(attribute)}")
        low, high = span_of(side)
        spans: list[Span] = [(code, code) for code, n in enumerate(numbers) if low <= n <= high]
        return type(side)(attribute.name, side.threshold), spans

    def _holds(self, attribute: Attribute) -> str:
        column = f"{spell_word(attribute.name)} in {self.data.origin.name}"
        if attribute.values is None:
            return f"{column} holds numbers"
        return f"the values of {column} are {_listed(attribute.values)}"

    def _unrounded(self, position: int, threshold: float) -> float:
        """C4.5 splits at a number in the column, and Weka prints that number rounded."""
        numbers = self.numbers(position)
        after = int(numbers.searchsorted(threshold))
        near = [n for n in numbers[max(after - 1, 0) : after + 1].tolist() if not math.isnan(n)]
        nearest = min(near, key=lambda number: abs(number - threshold), default=threshold)
        is_rounded = round(threshold, WEKA_DECIMALS) == threshold
        return (
            nearest
            if is_rounded and abs(nearest - threshold) < 0.51 * 10**-WEKA_DECIMALS
            else threshold
        )


def _listed(words: Sequence[str]) -> str:
    return listing(map(spell_word, words), 50)

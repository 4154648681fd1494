"""Matching a student's names, values and classes to the data's."""

import math
import re
import sys
from collections.abc import Sequence
from functools import cache

import numpy as np

from mltrees._util.messages import InputError, listing
from mltrees._util.text import MISSING, spell_word
from mltrees.data.dataset import Dataset
from mltrees.data.numbers import number_in
from mltrees.data.schema import Attribute, default_names
from mltrees.data.words import find_names, find_values
from mltrees.formats.json_model import Model
from mltrees.formats.lines import Line, quotation
from mltrees.formats.phrases import NUMBER, read_conditions
from mltrees.learn.missing import RULES
from mltrees.learn.node import MISSING_VALUE
from mltrees.learn.options import Options
from mltrees.teach.check.student_tree import Span, StudentNode
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.from_nodes import MAX_BRANCHES
from mltrees.tree.node import Node

# Blanks and underscores, and hyphens between letters; before a digit a hyphen may be a minus.
SPACING = re.compile(r"[\s_]|(?<=[^\W\d])-(?=[^\W\d])")

SIDE_OF_A_THRESHOLD = re.compile(rf"\s*(?:[<>]=?|[≤≥])\s*{NUMBER.pattern}\s*")

NO_VALUE_WORDS = ("None", "null", "nan")
"""Without quotation marks, the dict format takes these as missing; they may be categories."""

WEKA_DECIMALS = 6


class NameMatcher:
    """Puts trees into one table's spelling, and remembers each match for the next tree."""

    def __init__(self, data: Dataset, options: Options) -> None:
        self.data, self.schema, self.options = data, data.schema, options
        self.position = cache(lambda name: find_names([name], self.schema.names)[0])
        self.label = cache(self._label)
        self.branch = cache(self._branch)
        self.numbers = cache(lambda position: np.unique(data.cells[position]))

    def student_tree(self, model: Model) -> list[StudentNode]:
        """The tree's nodes, breadth first."""
        pairs = [(model.root, StudentNode(model.root.number))]
        for written, node in pairs:
            node.label, node.rest_goes_right = self.label(written.label), model.unknown_goes_right
            if not (children := written.children):
                continue
            try:
                node.attribute = self._tested(children)
                for child in children:
                    condition, spans = self.branch(node.attribute, child.condition)
                    node.children.append(StudentNode(child.number, node, condition, spans))
            except InputError as error:
                raise InputError(f"node {node.number} {error}") from None
            pairs += zip(children, node.children, strict=True)
        return [node for _, node in pairs]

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

    def _label(self, word: str | None) -> str | None:
        code = None if word is None else _find(word, self.schema.classes)
        return word if code is None else self.schema.classes[code]

    def _tested(self, children: Sequence[Node]) -> int:
        if len(children) > MAX_BRANCHES // 2:  # The rest is room for the branches that it lacks.
            raise InputError(f"has more than {MAX_BRANCHES // 2:,} branches")
        names = [child.condition.attribute if child.condition else "" for child in children]
        for name in names:
            if self.position(name) is None:
                raise InputError(f"tests {quotation(name)}, {self._no_such_attribute(name)}")
            if self.position(name) != self.position(names[0]):
                raise InputError(
                    f"tests both {quotation(names[0])} and {quotation(name)}; it may test one"
                )
        return int(self.position(names[0]) or 0)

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
        return side, [_span(side)]

    def _as_meant(self, position: int, key: Equals) -> Condition:
        """What a dictionary's key stands for: `'<=75'` may be a threshold, `None` a category."""
        values, word = self.schema.attributes[position].values, key.value
        if values is None and word and SIDE_OF_A_THRESHOLD.fullmatch(word):
            return read_conditions([(f"x{word}", Line(1, word))], None)[0]
        may_be_missing = RULES[self.options.missing].is_a_value or np.isnan(
            self.numbers(position)[-1]
        )
        if values and word is None and not may_be_missing:
            named = (one for one in NO_VALUE_WORDS if _find(one, values) is not None)
            return Equals(key.attribute, next(named, None))
        return key

    def _named(
        self, attribute: Attribute, condition: Equals | OneOf
    ) -> tuple[Condition, list[Span]]:
        codes = [self._code(attribute, word) for word in condition.values]
        words = tuple(word_for(attribute, code) for code in codes)
        spans = [(code, code) for code in codes]
        if isinstance(condition, Equals):
            return Equals(attribute.name, words[0]), spans
        return OneOf(attribute.name, words), spans

    def _code(self, attribute: Attribute, word: str | None) -> float:
        if word is None:
            return MISSING_VALUE
        code = number_in(word) if attribute.values is None else _find(word, attribute.values)
        if code is None and word != MISSING:
            raise InputError(f"has a branch for {quotation(word)}, but {self._holds(attribute)}")
        return MISSING_VALUE if code is None else code

    def _threshold_among_categories(
        self, attribute: Attribute, side: AtMost | Above
    ) -> tuple[Condition, list[Span]]:
        """A category that looks like a threshold, as `<=30` does, or numbers as categories."""
        values, written = attribute.values or (), StudentNode(condition=side).written_condition
        word = written.removeprefix(spell_word(side.attribute))
        if _find(word, values) is not None:
            return self._named(attribute, Equals(attribute.name, word))
        numbers = [number for value in values if (number := number_in(value)) is not None]
        if len(numbers) < len(values):
            raise InputError(f"has the threshold {written}, but {self._holds(attribute)}")
        low, high = _span(side)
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


def word_for(attribute: Attribute, value: float) -> str | None:
    """A number or a category's code, as the data spells it; None for a missing value."""
    if value == MISSING_VALUE:
        return None
    return attribute.spell(value) if attribute.values is None else attribute.values[int(value)]


def _span(side: AtMost | Above) -> Span:
    if isinstance(side, AtMost):
        return -math.inf, side.threshold
    return math.nextafter(side.threshold, math.inf), sys.float_info.max


def _find(word: str, among: Sequence[str]) -> int | None:
    """The word's position, apart from letter case, the spelling of a number, and spacing.

    >>> _find("very good", ["Good", "Very-Good"]), _find("1.0", ["-1", "1"]), _find("-1", ["1"])
    (1, 1, None)
    """
    (found,) = find_values([word], among)
    if found is None:
        (found,) = find_values([SPACING.sub("", word)], [SPACING.sub("", one) for one in among])
    return found


def _listed(words: Sequence[str]) -> str:
    return listing(map(spell_word, words), 50)

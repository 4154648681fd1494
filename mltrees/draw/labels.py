"""A tree's names, values and thresholds as short labels, which still tell them apart."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.text import MISSING, spell_number
from mltrees.data.dataset import Dataset
from mltrees.draw.lettering import abridged, wrap, wrap_list
from mltrees.tree.conditions import Condition, Equals, OneOf, Side, branch_label
from mltrees.tree.tree import Tree

LINE_ROOM = 9
"""The longest line, in ems."""

NAME_LINES = 3

MAX_EDGE_LINES = 7
MAX_OTHER_LINES = 4
"""Past this, an edge that takes whatever its siblings do not is just "the others"."""

LONGEST_IN_FULL = 10
"""A threshold of at most so many characters is never rounded."""

FEWEST_DIGITS, MOST_DIGITS = 4, 15


class Labels:
    """The labels of one tree, each as its lines. Figures and the page share them.

    Only the `rows` that it was grown on can show that a rounded threshold is true, so without
    them none is rounded.
    """

    def __init__(
        self,
        tree: Tree,
        rows: Dataset | None,
        in_full: bool = False,
        most_lines: int = MAX_EDGE_LINES,
    ) -> None:
        self._most_lines = most_lines
        self._tree, self._rows, self._in_full = tree, rows, in_full
        self._attributes = {attribute.name: attribute for attribute in tree.schema.attributes}
        self.names = abridged(tree.schema.names, LINE_ROOM, NAME_LINES)
        self._values: dict[str, dict[str, str]] = {}
        self._numbers: dict[str, Floats] = {}

    @cached_property
    def is_weighted(self) -> bool:
        """Whether the nodes' sizes are weights, and not counts of whole rows."""
        has_weights = self._rows is not None and (self._rows.row_weights != 1).any()
        return bool(has_weights or (self._tree.weights.round(6) % 1).any())

    def attribute(self, name: str) -> list[str]:
        return wrap(self.names[name], LINE_ROOM)

    def edge(
        self, own: Sequence[Condition], split: Sequence[Condition], is_rest: bool = False
    ) -> list[str]:
        """For one or more of a split's branches. `is_rest` says that no others are left."""
        if isinstance(own[0], Side):
            return [branch_label(self.shown(own[0]))]

        values = self._words(own) or ["(no value)"]  # A hand-written test may repeat one above it.
        lines = wrap_list(values, LINE_ROOM)
        if len(lines) <= MAX_OTHER_LINES or len(values) == 1 or self._in_full:
            return lines
        if is_rest or (isinstance(own[0], OneOf) and 2 * len(values) > len(self._words(split))):
            return [f"{len(values):,} other values"]
        if len(lines) <= self._most_lines:
            return lines
        named = 1
        while len(wrap_list(values[: named + 1], LINE_ROOM)) < self._most_lines:
            named += 1
        return [*wrap_list(values[:named], LINE_ROOM), f"and {len(values) - named:,} more"]

    def shown(self, condition: Condition) -> Condition:
        """The condition, with any long threshold rounded."""
        if self._in_full or self._rows is None or not isinstance(condition, Side):
            return condition
        if condition.scale != "number" or len(spell_number(condition.threshold)) <= LONGEST_IN_FULL:
            return condition
        name = condition.attribute
        if name not in self._numbers:
            self._numbers[name] = np.unique(self._rows.cells[self._tree.schema.names.index(name)])
        return replace(condition, threshold=rounded(condition.threshold, self._numbers[name]))

    def _words(self, branches: Sequence[Condition]) -> list[str]:
        conditions = [each for each in branches if isinstance(each, Equals | OneOf)]
        name = conditions[0].attribute
        if name not in self._values:
            values = self._attributes[name].values or ()
            self._values[name] = abridged(values, LINE_ROOM, NAME_LINES)
        short = self._values[name]
        return [MISSING if v is None else short[v] for each in conditions for v in each.values]


def rounded(threshold: float, numbers: Floats) -> float:
    """The threshold in the fewest digits that put each of these sorted numbers on the same side.

    >>> rounded(1 / 3, np.array([0.0, 1.0])), rounded(1 / 3, np.array([0.33332, 1.0]))
    (0.3333, 0.33333)
    """
    whole_digits = 1 + math.floor(math.log10(abs(threshold)))
    below = numbers.searchsorted(threshold, "right")
    for digits in range(FEWEST_DIGITS, MOST_DIGITS):
        short = round(threshold, digits - whole_digits)
        # Rounding a whole number saves no room, and claims zeros that are not there.
        is_shorter = len(spell_number(short)) < len(spell_number(threshold)) - 2
        if is_shorter and numbers.searchsorted(short, "right") == below:
            return short
    return threshold

"""A student's tree, as the checker holds it."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np

from mltrees._util.text import spell_number, spell_word
from mltrees.tree.conditions import Above, AtMost, Condition
from mltrees.tree.splits import EVERY_BRANCH, LEAF, Splits

MISSING = math.inf
"""Where a missing value is a value of its own, it comes after all the others."""

NO_BRANCH = -1

Span: TypeAlias = tuple[float, float]
"""The numbers, or the codes of categories, from one to another and including both."""


@dataclass(eq=False, repr=False)
class StudentNode:
    """One node of a student's tree, in the data's spelling.

    Attributes:
        number: The student's own number for it.
        spans: The values of the parent's attribute that lead here.
        rest_goes_right: Whether a value that no branch names takes the last, as in the adult
            format.
        counts: The weight of each class, once rows have come; empty if none do.
        values: The tested attribute's values among those rows, in order.
        branches: For each of those values, the child that takes it, or NO_BRANCH.
        doubled: Those that several children take. The first gets their rows.
    """

    number: int = 0
    parent: "StudentNode | None" = None
    condition: Condition | None = None
    spans: list[Span] = field(default_factory=list)
    label: str | None = None
    attribute: int = LEAF
    children: list["StudentNode"] = field(default_factory=list)
    rest_goes_right: bool = False

    counts: list[float] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    branches: list[int] = field(default_factory=list)
    doubled: list[float] = field(default_factory=list)

    @cached_property
    def written_condition(self) -> str:
        """The condition that leads here, with `<` and `>=` where the student wrote them."""
        if isinstance(self.condition, AtMost | Above) and (
            threshold := strict_threshold(self.condition.threshold)
        ):
            sign = "<" if isinstance(self.condition, AtMost) else ">="
            return f"{spell_word(self.condition.attribute)}{sign}{threshold}"
        return str(self.condition)

    @property
    def path(self) -> tuple[str, ...]:
        """The conditions on the way from the root."""
        node, conditions = self, []
        while node.parent:
            conditions.append(node.written_condition)
            node = node.parent
        return tuple(reversed(conditions))

    @property
    def divides(self) -> bool:
        """Whether its rows take more than one branch."""
        return len(set(self.branches)) > 1

    def route(self, values: list[float]) -> None:
        """Find the branch for each of these values."""
        self.values, self.branches, self.doubled = values, [NO_BRANCH] * len(values), []
        for branch, child in reversed(list(enumerate(self.children))):
            for low, high in child.spans:
                start, stop = bisect_left(values, low), bisect_right(values, high)
                taken = self.branches[start:stop]
                if taken.count(NO_BRANCH) < len(taken):
                    pairs = zip(values[start:stop], taken, strict=True)
                    self.doubled += [value for value, by in pairs if by not in (NO_BRANCH, branch)]
                self.branches[start:stop] = [branch] * len(taken)
        if self.rest_goes_right:
            last = len(self.children) - 1
            self.branches = [last if branch == NO_BRANCH else branch for branch in self.branches]

    def paired_with(self, splits: Splits, node: int) -> dict[int, "StudentNode"] | None:
        """Its children by their branches in another test, if that divides its rows alike."""
        if splits.attribute[node] != self.attribute or self.doubled:
            return None
        count = len(self.values)
        cells = np.array([self.values], float)
        cells[cells == MISSING] = np.nan
        test = splits.take(np.array([node]))
        test.attribute[0] = 0  # The one column of `cells`
        theirs = test.branches(cells, np.arange(count), np.zeros(count, np.intp)).tolist()
        pairs = set(zip(theirs, self.branches, strict=True))
        if not len(pairs) == len({*theirs}) == len({*self.branches}):
            return None
        if any((their == EVERY_BRANCH) != (own == NO_BRANCH) for their, own in pairs):
            return None
        return {their: self.children[own] for their, own in pairs if own != NO_BRANCH}


def strict_threshold(threshold: float) -> str | None:
    """The `c` of a threshold that was written `x<c`, and so was read as `x<=` the float just below.

    >>> strict_threshold(math.nextafter(2.5, 0)), strict_threshold(2.5)
    ('2.5', None)
    """
    above = spell_number(math.nextafter(threshold, math.inf))
    return above if len(above) < len(spell_number(threshold)) else None

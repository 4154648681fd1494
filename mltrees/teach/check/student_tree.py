"""A student's tree, as the checker holds it, and the training rows on their way down it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, repeat
from typing import TypeAlias

import numpy as np

from mltrees._util.text import spell_number, spell_word
from mltrees.learn.node import MISSING_VALUE, NodeRows, Split, search_together
from mltrees.tree.conditions import Above, AtMost, Condition
from mltrees.tree.splits import EVERY_BRANCH, LEAF, Splits

NO_BRANCH = EVERY_BRANCH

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
        mean: For regression, the mean of those rows' targets; `counts` are then their moments.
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
    mean: float = 0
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
        values = np.array(self.values, float)
        values[values == MISSING_VALUE] = np.nan
        theirs = splits.branches(values, np.full(len(values), node)).tolist()
        pairs = set(zip(theirs, self.branches, strict=True))
        if not len(pairs) == len({*theirs}) == len({*self.branches}):
            return None
        if any((their == EVERY_BRANCH) != (own == NO_BRANCH) for their, own in pairs):
            return None
        return {their: self.children[own] for their, own in pairs if own != NO_BRANCH}


def walk(
    all_rows: NodeRows, roots: Sequence[StudentNode]
) -> Iterator[tuple[StudentNode, NodeRows, Split | None]]:
    """Every node that rows reach, with those rows and how its test divides them.

    Trees that start alike share their rows and splits, so the work on those is done once.
    """
    level = [(root, all_rows) for root in roots]
    while level:
        search_together(rows for _, rows in level)
        below: list[tuple[StudentNode, NodeRows]] = []
        seen: dict[tuple[object, ...], Split] = {}
        for node, rows in level:
            node.counts, node.mean, split = rows.statistics.tolist(), float(rows.prediction), None
            if node.children:
                split = split_of(node, rows)
                key = rows, node.attribute, split.branch_count, split.branches.tobytes()
                split = seen.setdefault(key, split)
                pairs = zip(node.children, split.children, strict=False)
                below += [(child, its_rows) for child, its_rows in pairs if its_rows.weight]
            yield node, rows, split
        level = below


def split_of(node: StudentNode, rows: NodeRows) -> Split:
    """However a test was written, it is taken as a branch for each value that is present.

    Values that it forgets get spare branches, so that their rows do not stray into the others.
    """
    training, options = rows.training, rows.training.options
    names_missing = any((MISSING_VALUE, MISSING_VALUE) in child.spans for child in node.children)
    table = rows.table(node.attribute, missing_is_a_value=names_missing)
    node.route(table.values.tolist())
    branches = node.branches
    # A raised test may rightly meet values that it has no branch for, and shares their rows.
    may_forget = options.raise_ and (
        options.empty_branches == "drop" or training.missing.is_a_value
    )
    if NO_BRANCH in branches and not may_forget:
        in_two = rows.kind(node.attribute) != "multiway"
        spares = (repeat if in_two else count)(len(node.children))
        branches = [next(spares) if branch == NO_BRANCH else branch for branch in branches]
    branch_count = max(len(node.children), max(branches, default=0) + 1)
    return Split(rows, table, np.array(branches, np.intp), branch_count)


def strict_threshold(threshold: float) -> str | None:
    """The `c` of a threshold that was written `x<c`, and so was read as `x<=` the float just below.

    >>> strict_threshold(math.nextafter(2.5, 0)), strict_threshold(2.5)
    ('2.5', None)
    """
    above = spell_number(math.nextafter(threshold, math.inf))
    return above if len(above) < len(spell_number(threshold)) else None

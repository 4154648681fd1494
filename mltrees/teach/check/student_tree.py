"""A student's tree, as the checker holds it, and the training rows on their way down it."""

import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, repeat
from typing import TypeAlias

import numpy as np

from mltrees._util.progress import progress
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
        slack: How far its threshold may have been moved by rounding it for print.
        rounded_from: The best threshold, if its own was taken for that one, rounded.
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
    slack: float = 0
    rounded_from: float | None = None

    counts: list[float] = field(default_factory=list)
    mean: float = 0
    values: list[float] = field(default_factory=list)
    branches: list[int] = field(default_factory=list)
    doubled: list[float] = field(default_factory=list)

    @property
    def path(self) -> tuple[str, ...]:
        """The conditions on the way from the root."""
        node, conditions = self, []
        while node.parent:
            conditions.append(str(node.condition))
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
    all_rows: NodeRows, trees: Sequence[list[StudentNode]]
) -> Iterator[tuple[StudentNode, NodeRows, Split | None]]:
    """Every node that rows reach, with those rows and how its test divides them.

    Trees that start alike share their rows and splits, so the work on those is done once.
    """
    level = [(tree[0], all_rows) for tree in trees]
    with progress("Checking", sum(map(len, trees))) as advance:
        while level:
            search_together(rows for _, rows in level)
            below: list[tuple[StudentNode, NodeRows]] = []
            seen: dict[tuple[object, ...], Split] = {}
            for node, rows in level:
                node.counts, node.mean = rows.statistics.tolist(), float(rows.prediction)
                split = None
                if node.children:
                    _undo_rounding(node, rows)
                    split = split_of(node, rows)
                    key = rows, node.attribute, split.branch_count, split.branches.tobytes()
                    split = seen.setdefault(key, split)
                    pairs = zip(node.children, split.children, strict=False)
                    below += [(child, its_rows) for child, its_rows in pairs if its_rows.weight]
                yield node, rows, split
                advance(1)
            level = below


def _undo_rounding(node: StudentNode, rows: NodeRows) -> None:
    """If a threshold could be a best one rounded, divide the rows as that one does."""
    slack, node.slack = node.slack, 0
    sides = [c.condition for c in node.children if isinstance(c.condition, AtMost | Above)]
    if not slack or rows.stop or len({side.threshold for side in sides}) != 1:
        return
    written, values = sides[0], rows.table(node.attribute).values
    if not (abs(values - written.bound) <= slack).any():
        return
    if split_of(node, rows).is_best_of_attribute:
        return
    for split in rows.tied_splits(node.attribute):
        low, high = values[split.branches == 0][-1:], values[split.branches == 1][:1]
        learners = split.conditions[0]
        if not (len(high) and isinstance(learners, AtMost)):
            continue
        for best in learners.threshold, float(low[0] / 2 + high[0] / 2):
            # scikit-learn holds numbers as float32, which can tip a half either way.
            if abs(best - written.bound) <= slack + 1e-7 * abs(best):
                node.rounded_from = learners.threshold
                for child in node.children:
                    if isinstance(child.condition, AtMost | Above):
                        child.condition = replace(child.condition, threshold=learners.threshold)
                        child.spans = [span_of(child.condition)]
                return


def span_of(side: AtMost | Above) -> Span:
    if isinstance(side, AtMost):
        return -math.inf, side.threshold
    return math.nextafter(side.threshold, math.inf), sys.float_info.max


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

"""Sending the training rows down students' trees: many trees at once, a level at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count, pairwise, repeat
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, ranges, starts_of
from mltrees.learn.divide import divide
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.tally import Tally
from mltrees.learn.grow import MAX_ENTRIES
from mltrees.learn.options import Options
from mltrees.teach.check.student_tree import MISSING, NO_BRANCH, StudentNode
from mltrees.teach.check.tables import Rules, by_branch, copies, tabulate
from mltrees.tree.routing import Entries
from mltrees.tree.splits import Splits


class Nodes(NamedTuple):
    """Students' nodes at one depth, and the rows at each."""

    student_nodes: list[StudentNode]
    level: Level
    depth: int

    def only(self, wanted: Bools | Sequence[bool]) -> "Nodes":
        wanted = np.asarray(wanted, bool)
        if wanted.all():
            return self
        return Nodes(
            list(compress(self.student_nodes, wanted)), self.level.only(wanted), self.depth
        )


class InnerNodes:
    """Inner nodes that have rows, and how the students' own tests divide them.

    However a test was written, it is taken as a branch for each value that is present. Values
    that it forgets get spare branches, so that their rows do not stray into the others.
    """

    def __init__(self, rules: Rules, nodes: Nodes) -> None:
        self.rules, self.nodes = rules, nodes
        self.student_nodes, self.level, self.depth = nodes
        self.attributes = np.array([student_node.attribute for student_node in self.student_nodes])
        missing_is_a_value = [
            rules.options.missing == "value" or _names_gap(a) for a in self.student_nodes
        ]
        self.tables = tabulate(rules, self.level, self.attributes, np.array(missing_is_a_value))

        values, bounds = self.tables.values.tolist(), self.tables.tally.tables.bounds.tolist()
        has_values = ~np.isnan(self.tables.values[bounds[:-1]])
        shares = _shares_forgotten_values(rules.options)
        branches, self.branch_counts = [], []
        for student_node, (start, stop), known in zip(
            self.student_nodes, pairwise(bounds), has_values, strict=True
        ):
            if known and not student_node.values:
                student_node.route(values[start:stop])
            own = self._with_spares(student_node) if known else [0]
            branches += own
            self.branch_counts.append(
                max(len(student_node.children), 0 if shares else max(own) + 1)
            )
        self.branches = np.array(branches)

    @cached_property
    def splits(self) -> Tally:
        """Each node's branch-by-class table."""
        return by_branch(self.tables.tally, self.branches)

    def children(self) -> Nodes:
        """The next level down: the children of each node in turn, and its spare branches."""
        level, data, lengths = self.level, self.rules.data, self.tables.tally.tables.lengths
        tests = Splits.unrouted(np.zeros(len(level), np.intp), lengths)
        tests.branch_count[:] = self.branch_counts
        has_child = self.branches < tests.branch_count.repeat(lengths)
        tests.routes[ranges(tests.origin, lengths)[has_child]] = self.branches[has_child]

        rows, nodes, weights = level.entries
        entries = divide(
            tests,
            starts_of(tests.branch_count),
            self.tables.places(level)[None],
            level.labels,
            Entries(np.arange(len(rows)), nodes, weights),
            self.rules.options,
        )
        used = level.used_by_children(self.attributes, tests.branch_count)

        children = []
        for student_node, branch_count in zip(self.student_nodes, self.branch_counts, strict=True):
            children += student_node.children + [SPARE] * (
                branch_count - len(student_node.children)
            )
        below = Level.of(data, entries._replace(rows=rows[entries.rows]), used)
        return Nodes(children, below, self.depth + 1)

    def _with_spares(self, student_node: StudentNode) -> list[int]:
        if NO_BRANCH not in student_node.branches:
            return student_node.branches
        in_two = (
            self.rules.is_numeric[student_node.attribute] or self.rules.options.splits == "binary"
        )
        spares = (repeat if in_two else count)(len(student_node.children))
        return [next(spares) if branch == NO_BRANCH else branch for branch in student_node.branches]


SPARE = StudentNode()
"""Where a spare branch leads."""


def walk(rules: Rules, roots: list[StudentNode]) -> Iterator[Nodes | InnerNodes]:
    """Visit every node that rows reach, and count them there. Leaves come as plain Nodes."""
    waiting = [Nodes(roots, copies(Level.root(rules.data), np.zeros(len(roots), np.intp)), 0)]
    while waiting:
        nodes = waiting.pop()
        if len(nodes.student_nodes) > 1 and len(nodes.level.labels) > MAX_ENTRIES:
            early = np.arange(len(nodes.student_nodes)) < len(nodes.student_nodes) // 2
            waiting += [nodes.only(~early), nodes.only(early)]
            continue
        reached = (nodes.level.weights > 0) & [
            student_node is not SPARE for student_node in nodes.student_nodes
        ]
        counts = nodes.level.counts.T[reached].tolist()
        for student_node, own in zip(compress(nodes.student_nodes, reached), counts, strict=True):
            student_node.counts = own
        is_inner = np.array([bool(student_node.children) for student_node in nodes.student_nodes])
        if (reached & ~is_inner).any():
            yield nodes.only(reached & ~is_inner)
        if (reached & is_inner).any():
            yield (inner := InnerNodes(rules, nodes.only(reached & is_inner)))
            waiting.append(inner.children())


def _shares_forgotten_values(options: Options) -> bool:
    """Whether a raised test may meet values that it has no branch for, which then count as missing values."""
    return options.raise_ and (options.empty_branches == "drop" or options.missing == "value")


def _names_gap(student_node: StudentNode) -> bool:
    return any((MISSING, MISSING) in child.spans for child in student_node.children)

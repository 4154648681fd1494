"""Pruning from the leaves up: children first, keep the cheapest of leaf, branch and subtree.

The methods differ only in what a leaf costs. The smaller tree wins unless it costs over `slack`
more. Nodes at one depth do not affect each other, so they are judged together.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, ranges, starts_of
from mltrees._util.progress import progress
from mltrees._util.runs import Runs
from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.steps import Pruning, Step, Subtree, leaf_steps
from mltrees.learn.training import Training
from mltrees.tree.routing import Entries, descend
from mltrees.tree.splits import EVERY_BRANCH
from mltrees.tree.tree import Tree, branch_shares, breadth_first

MAX_ENTRIES = 1 << 17
"""Nodes with more between them are pruned half at a time, which bounds memory."""


def prune_to_leaves(tree: Tree, as_leaf: Floats, slack: float) -> Pruning:
    """Keep the cheaper of leaf and subtree, given what each node would cost as a leaf."""
    as_subtree = np.where(tree.is_leaf, as_leaf, 0)
    pruned = []
    for level in reversed(tree.levels):
        to_leaf = ~tree.is_leaf[level] & (as_leaf[level] <= as_subtree[level] + slack)
        pruned.append(level.start + np.flatnonzero(to_leaf))
        if level.start:
            cheapest = np.where(to_leaf, as_leaf[level], as_subtree[level])
            np.add.at(as_subtree, tree.parents[level], cheapest)
    return Pruning.of_leaves(tree, leaf_steps(np.concatenate(pruned), as_subtree, as_leaf))


class Visit(NamedTuple):
    """Rows at some nodes, none below another. In the entries, a node goes by its position here."""

    nodes: Ints
    rows: Entries
    valid_rows: Entries
    statistics: Floats
    labels: Array
    sources: Ints  # For each node, the position of its ancestor in the visit that these came from
    is_unshared: Bools  # Whether every row has gone down one branch since then

    def only(self, wanted: Bools) -> "Visit":
        if wanted.all():
            return self
        rows, valid_rows = self.rows.at(wanted), self.valid_rows.at(wanted)
        figures = self.statistics[:, wanted], self.labels[wanted]
        ancestry = self.sources[wanted], self.is_unshared[wanted]
        return Visit(self.nodes[wanted], rows, valid_rows, *figures, *ancestry)

    def moved_to(self, nodes: Ints) -> "Visit":
        """The same rows, to be sent down from other nodes."""
        count = len(nodes)
        return self._replace(
            nodes=nodes, sources=np.arange(count), is_unshared=np.ones(count, bool)
        )


class EditableTree:
    """A copy of the grown tree. Nodes keep their places; `origin` says whose test each holds."""

    def __init__(self, grown: Tree, training: Training, valid: Dataset) -> None:
        self.grown, self.training, self.valid = grown, training, valid
        self.origin, self.first_child = np.arange(len(grown)), grown.first_child.copy()
        self.branch_count = grown.splits.branch_count.copy()
        self.statistics, self.labels = grown.statistics / training.unit, grown.labels.copy()

    def children(self, nodes: Ints) -> Ints:
        return ranges(self.first_child[nodes], self.branch_count[nodes])

    def raise_children(self, nodes: Ints, children: Ints) -> None:
        for array in (self.origin, self.first_child, self.branch_count):
            array[nodes] = array[children]

    def subtree(self, root: int) -> Subtree:
        kept = breadth_first(self.first_child, self.branch_count, root)
        splits = self.grown.splits.take(self.origin[kept]).without(self.branch_count[kept] == 0)
        counts, labels = self.statistics[kept] * self.training.unit, self.labels[kept]
        tree = replace(self.grown, splits=splits, statistics=counts, labels=labels)
        return Subtree(tree, self.origin[kept])

    def at_root(self) -> Visit:
        root, figures = np.zeros(1, np.intp), (self.statistics[:1].T, self.labels[:1])
        rows = self.training.all_rows(), Entries.at_root(self.valid.row_weights)
        return Visit(root, *rows, *figures, root, np.ones(1, bool))

    def below(self, visit: Visit) -> Visit:
        """Move training rows to the children as growing does, and the others as predicting does."""
        training, splits = self.training, self.grown.splits.take(self.origin[visit.nodes])
        parents = np.arange(len(splits)).repeat(splits.branch_count)
        first_child = starts_of(splits.branch_count)
        rows, valid_rows = training.divide(splits, first_child, visit.rows), visit.valid_rows
        statistics, labels = training.target.summary(
            training.data.labels[rows.rows], rows.weights, rows.nodes, len(parents)
        )
        weights = training.target.weight(statistics)
        if len(valid_rows.rows):
            shares = branch_shares(weights, parents)
            valid_rows = descend(splits, first_child, shares, self.valid.cells, valid_rows)

        is_unshared = visit.is_unshared.copy()
        for table, entries in ((training.data, visit.rows), (self.valid, visit.valid_rows)):
            entries = entries.at(is_unshared, renumber=False)
            values = splits.values(table.cells, entries.rows, entries.nodes)
            has_no_branch = splits.branches(values, entries.nodes) == EVERY_BRANCH
            is_unshared[entries.nodes[has_no_branch]] = False
        labels = np.where(weights > 0, labels, visit.labels[parents])
        ancestry = visit.sources[parents], is_unshared[parents]
        return Visit(self.children(visit.nodes), rows, valid_rows, statistics, labels, *ancestry)


class Raising:
    """Pruning in which a child, with its subtree, may also take its parent's place.

    The child is tried with all of its parent's rows, which give its subtree new counts and labels.
    If it is raised, that subtree is pruned again.

    Args:
        leaf_costs: What each node of a visit would cost as a leaf.
        largest_only: Try only the child with most rows, as C4.5 does, and not every child.
    """

    def __init__(
        self,
        tree: EditableTree,
        leaf_costs: Callable[[Visit], Floats],
        slack: float,
        largest_only: bool,
    ) -> None:
        self.tree, self.leaf_costs, self.slack = tree, leaf_costs, slack
        self.largest_only = largest_only
        self.costs = np.zeros(len(tree.grown))  # Of the pruned subtree at each node
        self.arrived = np.full(len(tree.grown), np.nan)  # The weight that it was pruned with
        self.steps: list[Step] = []

    def prune(self) -> Pruning:
        # The recursion, on a stack of its own since trees can be deeper than Python's.
        todo = [(self.tree.at_root(), False)]
        work = self.tree.grown.weights * ~self.tree.grown.is_leaf
        with progress("Pruning", work.sum()) as advance:
            while todo:
                visit, children_are_pruned = todo.pop()
                if children_are_pruned:
                    advance(work[visit.nodes].sum())
                    work[visit.nodes] = 0  # A node that is judged again counts once.
                    todo.append((self._keep_cheapest(visit), False))
                elif len(visit.nodes) > 1 and len(visit.rows.rows) > MAX_ENTRIES:
                    early = np.arange(len(visit.nodes)) < len(visit.nodes) // 2
                    todo += [(visit.only(~early), False), (visit.only(early), False)]
                elif len(visit.nodes):
                    self._record(visit)
                    self.costs[visit.nodes], goes_on = self._known_costs(visit)
                    self.arrived[visit.nodes] = self._weights(visit)
                    if goes_on.any():
                        inner = visit.only(goes_on)
                        todo += [(inner, True), (self.tree.below(inner), False)]
        return Pruning(*self.tree.subtree(0), tuple(self.steps))

    def _keep_cheapest(self, visit: Visit) -> Visit:
        """Decide on nodes whose children are pruned. Gives those that must be pruned again."""
        tree, nodes = self.tree, visit.nodes
        as_leaf = self.leaf_costs(visit)
        as_subtree = Runs.of_lengths(tree.branch_count[nodes]).sums(
            self.costs[tree.children(nodes)]
        )
        as_branch, child = self._best_branches(visit)
        to_leaf = as_leaf <= np.minimum(as_subtree, as_branch) + self.slack
        to_raise = ~to_leaf & (as_branch <= as_subtree + self.slack)

        numbers = tree.origin[nodes] + 1
        self.costs[nodes] = np.where(to_leaf, as_leaf, as_subtree)
        tree.branch_count[nodes[to_leaf]] = 0
        tree.raise_children(nodes[to_raise], child[to_raise])
        self.arrived[nodes[to_raise]] = np.nan
        raised = visit.only(to_raise).moved_to(nodes[to_raise])
        for below, _ in self._send(raised):
            self._record(below)

        figures = abs(np.array([as_subtree, as_leaf, as_branch])).T.tolist()
        for at in np.flatnonzero(to_leaf | to_raise).tolist():
            subtree = tree.subtree(nodes[at]) if to_raise[at] else None
            step = Step(int(numbers[at]), *figures[at][: 3 if child[at] else 2])
            heir = int(subtree.origin[0]) + 1 if subtree else None
            self.steps.append(step._replace(raised=heir, subtree=subtree))
        return raised

    def _best_branches(self, visit: Visit) -> tuple[Floats, Ints]:
        """Each node's least cost with a child in its place, and the first child to give it."""
        tree, count = self.tree, len(visit.nodes)
        children = tree.children(visit.nodes)
        parents = np.arange(count).repeat(tree.branch_count[visit.nodes])
        if self.largest_only:  # As in J48, a tie goes to the last.
            weights = tree.training.target.weight(tree.statistics[children[::-1]].T)
            largest = Runs.of_equal(parents[::-1]).first_largest(weights, 1e-6)
            children, parents = children[::-1][largest][::-1], np.arange(count)
        is_inner = tree.branch_count[children] > 0  # A raised leaf is just a leaf.
        children, parents = children[is_inner], parents[is_inner]

        best, best_child = np.full(count, np.inf), np.zeros(count, np.intp)
        while len(children):
            trying, firsts = np.unique(parents, return_index=True)
            trial = visit.only(np.bincount(trying, minlength=count) > 0).moved_to(children[firsts])
            costs = sum(
                np.bincount(v.sources, known, len(trying)) for v, known in self._send(trial)
            )
            better = costs < best[trying] - min(self.slack, tree.training.tolerance)
            best[trying[better]] = np.asarray(costs)[better]
            best_child[trying[better]] = trial.nodes[better]
            children, parents = np.delete(children, firsts), np.delete(parents, firsts)
        return best, best_child

    def _send(self, visit: Visit) -> Iterator[tuple[Visit, Floats]]:
        """Send rows down as far as they could change a cost, with the costs where they stop."""
        while len(visit.nodes):
            costs, goes_on = self._known_costs(visit)
            yield visit, costs
            if not goes_on.any():
                return
            visit = self.tree.below(visit.only(goes_on))

    def _known_costs(self, visit: Visit) -> tuple[Floats, Bools]:
        """The cost of each subtree that the rows need not go down, and where they must go on.

        Until a row is shared, raising can only add rows to a node. So one that has the weight that
        it had has the rows that it had, and its subtree costs what it did.
        """
        weights, is_leaf = self._weights(visit), self.tree.branch_count[visit.nodes] == 0
        is_same = visit.is_unshared & (abs(weights - self.arrived[visit.nodes]) < 1e-13 * weights)
        is_same &= visit.statistics.any(axis=0)  # An empty node follows its parent's label.
        costs = np.where(
            is_leaf, self.leaf_costs(visit), np.where(is_same, self.costs[visit.nodes], 0)
        )
        return costs, ~(is_leaf | is_same)

    def _weights(self, visit: Visit) -> Floats:
        _, nodes, weights = visit.valid_rows
        checking = np.bincount(nodes, weights, len(visit.nodes))
        return self.tree.training.target.weight(visit.statistics) + checking

    def _record(self, visit: Visit) -> None:
        self.tree.statistics[visit.nodes] = visit.statistics.T
        self.tree.labels[visit.nodes] = visit.labels

"""Pruning from the leaves when a child may take its parent's place."""

from collections.abc import Callable

import numpy as np

from mltrees.arrays import Floats, Ints
from mltrees.learn.pruning.draft import Draft, Wave
from mltrees.learn.pruning.record import Pruning, Step
from mltrees.progress import progress
from mltrees.tree.routing import Entries


class Raising:
    """Judges each node after its children: it stays, becomes a leaf, or gives way to a child.

    A child is tried with all of its parent's rows, which give its subtree new counts and labels.
    If it is raised, what changed in that subtree is judged again. Of two choices the smaller tree
    wins unless it costs over `slack` more. Nodes whose children are settled are judged together.

    Args:
        draft: The tree, which is edited in place.
        leaf_costs: What each node that rows have reached would cost as a leaf.
        rivals: The children of these nodes that may be raised; a tie goes to the first listed.
    """

    def __init__(
        self,
        draft: Draft,
        leaf_costs: Callable[[Wave], Floats],
        rivals: Callable[[Draft, Ints], Ints],
        slack: float,
    ) -> None:
        self.draft, self.leaf_costs, self.rivals, self.slack = draft, leaf_costs, rivals, slack
        size = len(draft.origin)
        self.as_leaf = np.zeros(size)
        self.costs = np.zeros(size)  # Of the subtree under each settled node
        self.unsettled = np.zeros(size, np.intp)  # How many children each node is waiting for
        self.steps: list[Step] = []

    def prune(self) -> Pruning:
        draft = self.draft
        settled, resting = self._resend(np.zeros(1, np.intp), draft.all_rows())
        work = draft.grown.weights * ~draft.grown.is_leaf
        with progress("Pruning", work.sum()) as advance:
            while 0 not in settled:
                parents = draft.parents[settled]
                np.subtract.at(self.unsettled, parents, 1)
                nodes = np.unique(parents[self.unsettled[parents] == 0])
                is_due = self.unsettled[draft.parents[resting.nodes]] == 0
                entries = self._gathered(resting.take(np.flatnonzero(is_due)))
                advance(work[nodes].sum())
                work[nodes] = 0  # A node that is judged again counts once.
                settled, entries = self._judge(nodes, entries)
                resting = Entries.joined([resting.take(np.flatnonzero(~is_due)), entries])
        return Pruning(*draft.finished(), tuple(self.steps))

    def _judge(self, nodes: Ints, entries: Entries) -> tuple[Ints, Entries]:
        """Decide on these nodes. Returns those now settled, and the entries at them."""
        draft, children = self.draft, self.draft.children(nodes)
        families = nodes.searchsorted(draft.parents[children])
        as_subtree, as_leaf = np.bincount(families, self.costs[children]), self.as_leaf[nodes]
        as_branch, heirs = self._best_branches(nodes, entries)
        to_leaf = as_leaf <= np.minimum(as_subtree, as_branch) + self.slack
        to_raise = ~to_leaf & (as_branch <= as_subtree + self.slack)

        for at in (*np.flatnonzero(to_leaf), *np.flatnonzero(to_raise)):
            figures = float(as_subtree[at]), float(as_leaf[at])
            branch = float(as_branch[at]) if heirs[at] else None
            raised = int(draft.origin[heirs[at]]) + 1 if to_raise[at] else None
            self.steps.append(Step(int(draft.origin[nodes[at]]) + 1, *figures, branch, raised))

        self.costs[nodes] = np.where(to_leaf, as_leaf, as_subtree)
        draft.make_leaves(nodes[to_leaf])
        if not to_raise.any():
            return nodes, entries
        draft.replace(nodes[to_raise], heirs[to_raise])
        moving = to_raise[nodes.searchsorted(entries.nodes)]
        settled, resent = self._resend(nodes[to_raise], entries.take(moving))
        return np.concatenate([nodes[~to_raise], settled]), Entries.joined(
            [entries.take(~moving), resent]
        )

    def _best_branches(self, nodes: Ints, entries: Entries) -> tuple[Floats, Ints]:
        """Each node's least cost with a child in its place, and the first child to give it."""
        draft = self.draft
        best, heirs = np.full(len(nodes), np.inf), np.zeros(len(nodes), np.intp)
        rivals = self.rivals(draft, nodes)
        rivals = rivals[draft.splits.branch_count[rivals] > 0]  # A raised leaf is just a leaf.
        while len(rivals):
            parents, firsts = np.unique(draft.parents[rivals], return_index=True)
            children, rivals = rivals[firsts], np.delete(rivals, firsts)
            child_of = np.zeros(len(draft.origin), np.intp)
            child_of[parents] = children
            moved = entries._replace(nodes=child_of[entries.nodes])
            costs = self._trial_costs(children, moved.take(np.flatnonzero(moved.nodes)))
            at = nodes.searchsorted(parents)
            better = costs < best[at] - draft.options.tolerance
            best[at[better]], heirs[at[better]] = costs[better], children[better]
        return best, heirs

    def _trial_costs(self, nodes: Ints, entries: Entries) -> Floats:
        """What the subtrees under these nodes would cost with these rows."""
        totals = np.zeros(len(nodes))
        for wave in self.draft.send(nodes, entries):
            costs = np.where(wave.goes_on, 0, self._costs_at_rest(wave, self.leaf_costs(wave)))
            totals += np.bincount(wave.starts, costs, len(nodes))
        return totals

    def _costs_at_rest(self, wave: Wave, as_leaf: Floats) -> Floats:
        """Where rows stop short of a leaf, nothing below has changed."""
        is_leaf = self.draft.splits.branch_count[wave.nodes] == 0
        return np.where(is_leaf, as_leaf, self.costs[wave.nodes])

    def _resend(self, nodes: Ints, entries: Entries) -> tuple[Ints, Entries]:
        """Send rows down for good. Returns the nodes where they rest, and the entries there."""
        settled, resting = [], []
        for wave in self.draft.send(nodes, entries):
            self.draft.record(wave)
            self.as_leaf[wave.nodes] = self.leaf_costs(wave)
            self.costs[wave.nodes] = self._costs_at_rest(wave, self.as_leaf[wave.nodes])
            self.unsettled[wave.nodes] = self.draft.splits.branch_count[wave.nodes]
            settled.append(wave.nodes[~wave.goes_on])
            resting.append(wave.resting)
        return np.concatenate(settled), Entries.joined(resting)

    def _gathered(self, entries: Entries) -> Entries:
        """The entries moved up to their parents, where the parts of a shared row join again."""
        entries = entries._replace(nodes=self.draft.parents[entries.nodes])
        is_part = entries.weights < self.draft.row_weights[entries.rows]
        if not is_part.any():
            return entries
        parts, row_count = entries.take(np.flatnonzero(is_part)), len(self.draft.row_weights)
        keys, joins = np.unique(parts.nodes * row_count + parts.rows, return_inverse=True)
        nodes, rows = np.divmod(keys, row_count)
        joined = Entries(rows, nodes, np.asarray(np.bincount(joins, parts.weights), float))
        return Entries.joined([entries.take(np.flatnonzero(~is_part)), joined])

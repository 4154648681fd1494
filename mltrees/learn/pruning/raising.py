"""Pruning from the leaves when a child may take its parent's place."""

from collections.abc import Callable

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees._util.progress import progress
from mltrees.learn.pruning.draft import Draft, Recount
from mltrees.learn.pruning.record import Pruning, Step
from mltrees.tree.routing import MAX_ENTRIES, Entries


class Raising:
    """Judges each node after its children: it stays, becomes a leaf, or gives way to a child.

    A child is tried with all of its parent's rows, which give its subtree new counts and labels.
    If it is raised, what changed in that subtree is judged again. Of two choices the smaller tree
    wins unless it costs over `slack` more. Nodes whose children are settled are judged together.

    Args:
        draft: The tree, which is edited in place.
        leaf_costs: What each node that rows have reached would cost as a leaf.
        candidates: The children of these nodes that may be raised; a tie goes to the first listed.
    """

    def __init__(
        self,
        draft: Draft,
        leaf_costs: Callable[[Recount], Floats],
        candidates: Callable[[Draft, Ints], Ints],
        slack: float,
    ) -> None:
        self.draft, self.slack = draft, slack
        self.leaf_costs, self.candidates = leaf_costs, candidates
        size = len(draft.origin)
        self.as_leaf = np.zeros(size)
        self.costs = np.zeros(size)  # Of the subtree under each settled node
        self.unsettled = np.zeros(size, np.intp)  # How many children each node is waiting for
        self.resting: list[Entries] = []  # At settled nodes whose parents are yet to be judged
        self.steps: list[Step] = []

    def prune(self) -> Pruning:
        draft = self.draft
        settled = self._resend(np.zeros(1, np.intp), draft.all_rows())
        work = draft.grown.weights * ~draft.grown.is_leaf
        with progress("Pruning", work.sum()) as advance:
            while 0 not in settled:
                parents = draft.parents[settled]
                np.subtract.at(self.unsettled, parents, 1)
                nodes = np.unique(parents[self.unsettled[parents] == 0])
                entries = self._take_due_entries()
                advance(work[nodes].sum())
                work[nodes] = 0  # A node that is judged again counts once.
                settled = self._judge(nodes, entries)
        return Pruning(*draft.finished(), tuple(self.steps))

    def _judge(self, nodes: Ints, entries: Entries) -> Ints:
        """Decide on these nodes, given the entries at them. Returns the nodes now settled."""
        draft, children = self.draft, self.draft.children(nodes)
        families = nodes.searchsorted(draft.parents[children])
        as_subtree, as_leaf = np.bincount(families, self.costs[children]), self.as_leaf[nodes]
        as_branch, best_child = self._best_branches(nodes, entries)
        to_leaf = as_leaf <= np.minimum(as_subtree, as_branch) + self.slack
        to_raise = ~to_leaf & (as_branch <= as_subtree + self.slack)

        for at in (*np.flatnonzero(to_leaf), *np.flatnonzero(to_raise)):
            figures = float(as_subtree[at]), float(as_leaf[at])
            branch = float(as_branch[at]) if best_child[at] else None
            child = int(draft.origin[best_child[at]]) + 1 if to_raise[at] else None
            self.steps.append(Step(int(draft.origin[nodes[at]]) + 1, *figures, branch, child))

        self.costs[nodes] = np.where(to_leaf, as_leaf, as_subtree)
        draft.make_leaves(nodes[to_leaf])
        if not to_raise.any():
            self.resting.append(entries)
            return nodes
        draft.replace(nodes[to_raise], best_child[to_raise])
        moving = to_raise[nodes.searchsorted(entries.nodes)]
        self.resting.append(entries.take(~moving))
        return np.append(nodes[~to_raise], self._resend(nodes[to_raise], entries.take(moving)))

    def _best_branches(self, nodes: Ints, entries: Entries) -> tuple[Floats, Ints]:
        """Each node's least cost with a child in its place, and the first child to give it."""
        draft = self.draft
        best, best_child = np.full(len(nodes), np.inf), np.zeros(len(nodes), np.intp)
        candidates = self.candidates(draft, nodes)
        # A raised leaf is just a leaf.
        candidates = candidates[draft.splits.branch_count[candidates] > 0]
        while len(candidates):
            parents, firsts = np.unique(draft.parents[candidates], return_index=True)
            children, candidates = candidates[firsts], np.delete(candidates, firsts)
            child_of = np.zeros(len(draft.origin), np.intp)
            child_of[parents] = children
            moved = entries._replace(nodes=child_of[entries.nodes])
            costs = self._trial_costs(children, moved.take(np.flatnonzero(moved.nodes)))
            at = nodes.searchsorted(parents)
            better = costs < best[at] - draft.options.tolerance
            best[at[better]], best_child[at[better]] = costs[better], children[better]
        return best, best_child

    def _trial_costs(self, nodes: Ints, entries: Entries) -> Floats:
        """What the subtrees under these nodes would cost with these rows."""
        totals = np.zeros(len(nodes))
        for recount in self.draft.send(nodes, entries):
            costs = self._costs_at_rest(recount, self.leaf_costs(recount))
            totals += np.bincount(recount.starts, np.where(recount.goes_on, 0, costs), len(nodes))
        return totals

    def _costs_at_rest(self, recount: Recount, as_leaf: Floats) -> Floats:
        """Where rows stop short of a leaf, nothing below has changed."""
        is_leaf = self.draft.splits.branch_count[recount.nodes] == 0
        return np.where(is_leaf, as_leaf, self.costs[recount.nodes])

    def _resend(self, nodes: Ints, entries: Entries) -> Ints:
        """Send rows down for good. Returns the nodes where they rest."""
        settled = []
        for recount in self.draft.send(nodes, entries):
            self.draft.record(recount)
            self.as_leaf[recount.nodes] = self.leaf_costs(recount)
            self.costs[recount.nodes] = self._costs_at_rest(recount, self.as_leaf[recount.nodes])
            self.unsettled[recount.nodes] = self.draft.splits.branch_count[recount.nodes]
            settled.append(recount.nodes[~recount.goes_on])
            self.resting.append(recount.resting)
        return np.concatenate(settled)

    def _take_due_entries(self) -> Entries:
        """The resting entries whose parents are ready to be judged, moved up to those parents."""
        is_due = self.unsettled[self.draft.parents] == 0
        due, waiting = [], []
        while (
            self.resting
        ):  # A batch at a time, since with many missing values they fill the memory.
            batch = self.resting.pop()
            goes = is_due[batch.nodes]
            moved = batch.take(np.flatnonzero(goes))
            due.append(self._rejoined(moved._replace(nodes=self.draft.parents[moved.nodes])))
            if not goes.all():
                waiting.append(batch.take(np.flatnonzero(~goes)))
        # A deep tree leaves a small batch at every level, and those are quicker handled as one.
        are_few = 0 < sum(len(batch.rows) for batch in waiting) <= MAX_ENTRIES
        self.resting = [Entries.joined(waiting)] if are_few else waiting
        return self._rejoined(Entries.joined(due))

    def _rejoined(self, entries: Entries) -> Entries:
        """The entries, with the parts of a shared row that are at one node made one again."""
        is_part = entries.weights < self.draft.row_weights[entries.rows]
        if not is_part.any():
            return entries
        parts, row_count = entries.take(np.flatnonzero(is_part)), len(self.draft.row_weights)
        keys, joins = np.unique(parts.nodes * row_count + parts.rows, return_inverse=True)
        nodes, rows = np.divmod(keys, row_count)
        joined = Entries(rows, nodes, np.asarray(np.bincount(joins, parts.weights), float))
        return Entries.joined([entries.take(np.flatnonzero(~is_part)), joined])

"""The steps of a pruning, with what it takes to follow them."""

from collections import defaultdict

import numpy as np

from mltrees.learn.fit import Fit
from mltrees.learn.pruning.pessimistic import estimated_errors
from mltrees.teach.explain.facts import Estimate, StepFacts
from mltrees.tree.conditions import Merged, merge_conditions
from mltrees.tree.tree import Tree

MAX_ESTIMATES = 12


class Paths:
    """The merged conditions on the way to a tree's nodes. Each node's are worked out once."""

    def __init__(self, tree: Tree) -> None:
        self.nodes = tree.root.breadth_first()
        self._parents = tree.parents
        self._known: dict[int, tuple[Merged, ...]] = {0: ()}

    def __getitem__(self, index: int) -> tuple[Merged, ...]:
        way = [index]
        while way[-1] not in self._known:
            way.append(int(self._parents[way[-1]]))
        path = self._known[way.pop()]
        for node in reversed(way):
            conditions = filter(None, (*path, self.nodes[node].condition))
            path = self._known[node] = tuple(merge_conditions(conditions))
        return path


class PruningHistory:
    """What pruning did, by step and by node. `unit` is the weight of one row."""

    def __init__(self, fit: Fit, unit: float) -> None:
        self.fit, self.unit = fit, unit
        self.paths = Paths(fit.grown)
        self._steps_at: dict[int, list[int]] = defaultdict(list)
        self._leaf_since: dict[int, int] = {}
        self._raised_since: dict[int, int] = {}
        for place, step in enumerate(fit.pruning.steps):
            self._steps_at[step.node - 1].append(place)
            if step.raised is None:
                self._leaf_since[step.node - 1] = place
            else:
                self._raised_since[step.node - 1] = place
                self._steps_at[step.raised - 1] += self._steps_at.pop(step.node - 1)

    def at(self, origin: int) -> tuple[StepFacts, ...]:
        """The steps that brought this node of the grown tree to its place, or made it a leaf."""
        return tuple(map(self.step, sorted(self._steps_at.get(origin, ()))))

    def step(self, place: int) -> StepFacts:
        step, nodes = self.fit.pruning.steps[place], self.paths.nodes
        return StepFacts(
            step=place + 1,
            grown_number=step.node,
            grown_path=self.paths[step.node - 1],
            attribute=str(nodes[step.node - 1].attribute),
            as_subtree=step.as_subtree,
            as_leaf=step.as_leaf,
            as_branch=step.as_branch,
            raised=step.raised,
            raised_attribute=None if step.raised is None else nodes[step.raised - 1].attribute,
            alpha=step.alpha,
            estimates=self._estimates(place),
        )

    def _estimates(self, place: int) -> tuple[Estimate, ...]:
        grown, node = self.fit.grown, self.fit.pruning.steps[place].node - 1
        if self.fit.options.prune != "pessimistic" or self._is_under_a_raise(node, place):
            return ()
        leaves: list[int] = []
        waiting = [node]
        while waiting:
            below = waiting.pop()
            if self._raised_since.get(below, place) < place or len(leaves) >= MAX_ESTIMATES:
                return ()
            if grown.is_leaf[below] or self._leaf_since.get(below, place) < place:
                leaves += [below] if grown.weights[below] else []
            else:
                waiting += [child.number - 1 for child in self.paths.nodes[below].children[::-1]]
        nodes = np.array([node, *leaves])
        counts = grown.counts[nodes] / self.unit
        rows, expected = counts.sum(axis=1), estimated_errors(counts, self.fit.options.confidence)
        columns = nodes + 1, rows, rows - counts.max(axis=1), expected
        return tuple(map(Estimate, *(column.tolist() for column in columns)))

    def _is_under_a_raise(self, node: int, place: int) -> bool:
        """Whether an earlier step had sent the node other rows than it was grown on."""
        while node and self._raised_since:
            node = int(self.fit.grown.parents[node])
            if self._raised_since.get(node, place) < place:
                return True
        return False

"""The facts of a finished tree's nodes, each worked out on the rows that it was grown on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from mltrees._util.progress import progress
from mltrees.learn.fit import Fit
from mltrees.learn.node import rows_at, search_together
from mltrees.learn.pruning.pessimistic import estimated_errors
from mltrees.learn.training import Training
from mltrees.teach.explain.facts import Child, Estimate, NodeFacts, PruningFacts, StepFacts, Working
from mltrees.teach.explain.working import working_at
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
        counts = grown.target.for_scoring(grown.statistics[nodes].T).T / self.unit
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


class TreeFacts:
    """Gives the facts of a fitted tree. Without `show_rows`, they hold no data row."""

    def __init__(self, fit: Fit, show_rows: bool = True) -> None:
        self.fit, self.show_rows = fit, show_rows
        self.training = Training(fit.data, fit.options)
        self.history = PruningHistory(fit, self.training.unit)
        self._paths = Paths(fit.tree) if fit.pruning.steps else self.history.paths

    def nodes(
        self,
        numbers: Sequence[int],
        most_attributes: int | None = None,
        most_tried: Iterable[int] = (),
    ) -> list[NodeFacts]:
        """The facts of these nodes. Asking for many at once is far quicker than one by one.

        `most_tried` has a number for each: see `working_at`.
        """
        origins = self.fit.pruning.origin[np.array(numbers, np.intp) - 1]
        workings, tried = {}, dict(zip(origins.tolist(), most_tried, strict=False))
        with progress("Working out", len(origins)) as advance:
            for level in rows_at(self.training, self.fit.grown, origins):
                search_together(level.values())
                for index, rows in level.items():
                    workings[index] = working_at(
                        rows, most_attributes, self.show_rows, tried.get(index)
                    )
                    advance(1)
        return [
            self._facts(number - 1, origin, workings[origin])
            for number, origin in zip(numbers, origins.tolist(), strict=True)
        ]

    def pruning(self) -> PruningFacts | None:
        """The pruning as a whole, if there was one; `history.step` gives its steps."""
        fit = self.fit
        if fit.options.prune == "none":
            return None
        checks = None if fit.valid is None else len(fit.valid)
        steps = len(fit.pruning.steps)
        return PruningFacts(len(fit.grown), len(fit.tree), steps, checks, fit.pruning.alpha)

    def _facts(self, index: int, origin: int, working: Working) -> NodeFacts:
        tree, grown, node = self.fit.tree, self.fit.grown, self._paths.nodes[index]
        children = tuple(
            Child(
                child.number,
                child.condition,
                tuple(tree.statistics[child.number - 1].tolist()),
                child.label if child.is_leaf else None,
            )
            for child in node.children
            if child.condition
        )
        depth, grown_depth = _depth(tree, index), _depth(grown, origin)
        return NodeFacts(
            number=index + 1,
            parent=node.parent.number if node.parent else None,
            depth=depth,
            path=self._paths[index],
            counts=tuple(tree.statistics[index].tolist()),
            label=str(node.label),
            attribute=node.attribute,
            children=children,
            grown_number=origin + 1,
            grown_path=self.history.paths[origin],
            moved=depth < grown_depth,
            working=working,
            collapsed=bool(grown.is_leaf[origin] and working.best),
            steps=self.history.at(origin),
        )


def _depth(tree: Tree, index: int) -> int:
    return bisect_right(tree.levels, index, key=lambda level: level.stop)

"""The facts of a finished tree's nodes, each worked out on the rows that it was grown on."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from mltrees._util.arrays import Ints, ranges
from mltrees.learn.engine.level import Level
from mltrees.learn.fit import Fit
from mltrees.learn.grow import children_of
from mltrees.teach.explain.calculator import Calculator
from mltrees.teach.explain.facts import Child, NodeFacts, PruningFacts, Working
from mltrees.teach.explain.pruning_history import Paths, PruningHistory
from mltrees.tree.tree import Tree


class TreeFacts:
    """Gives the facts of a fitted tree. Without `show_rows`, they hold no data row."""

    def __init__(self, fit: Fit, show_rows: bool = True) -> None:
        self.fit = fit
        self.calculator = Calculator(fit.data, fit.options, show_rows)
        self.history = PruningHistory(fit, self.calculator.unit)
        self._paths = Paths(fit.tree) if fit.pruning.steps else self.history.paths

    def nodes(self, numbers: Sequence[int], most_attributes: int | None = None) -> list[NodeFacts]:
        """The facts of these nodes. Asking for many at once is far quicker than one by one."""
        origins = self.fit.pruning.origin[np.array(numbers, np.intp) - 1]
        workings = self._workings(origins, most_attributes)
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

    def _workings(self, origins: Ints, most_attributes: int | None) -> dict[int, Working]:
        """Send the rows down the grown tree as growing did, but only towards these nodes."""
        grown, data = self.fit.grown, self.calculator.data
        wanted, leads_on = np.zeros((2, len(grown)), bool)
        wanted[origins] = True
        for span in reversed(grown.levels[1:]):
            leads_on[grown.parents[span][wanted[span] | leads_on[span]]] = True

        workings: dict[int, Working] = {}
        level = Level.root(data)
        nodes: Ints = np.zeros(1, np.intp)
        for depth in range(len(grown.levels)):
            if (here := wanted[nodes]).any():
                found = self.calculator.workings(level.only(here), depth, most_attributes)
                workings.update(zip(nodes[here].tolist(), found, strict=True))
            if not (onward := leads_on[nodes]).any():
                break
            splits = grown.splits.take(nodes[onward])
            level = children_of(level.only(onward), splits, data, self.fit.options)
            nodes = ranges(grown.first_child[nodes[onward]], splits.branch_count)
        return workings

    def _facts(self, index: int, origin: int, working: Working) -> NodeFacts:
        tree, grown, node = self.fit.tree, self.fit.grown, self._paths.nodes[index]
        children = tuple(
            Child(
                child.number,
                child.condition,
                tuple(tree.counts[child.number - 1].tolist()),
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
            counts=tuple(tree.counts[index].tolist()),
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

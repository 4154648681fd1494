"""Going through a pruning again, step by step."""

from collections.abc import Iterator, Sequence

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.options import Options
from mltrees.learn.pruning.record import Step
from mltrees.tree.tree import Tree


def total_over_time(amounts: Floats, since: Ints, until: Ints, stop: int) -> Floats:
    """The sum at each time before `stop` of amounts that each count from `since` until `until`.

    >>> total_over_time(np.array([1.0, 10.0]), np.array([0, 1]), np.array([2, 3]), 3).tolist()
    [1.0, 11.0, 10.0]
    """
    counted = np.where(since < until, amounts, 0)
    changes = np.bincount(since, counted, stop)[:stop] - np.bincount(until, counted, stop)[:stop]
    return changes.cumsum(dtype=float)


class Replay:
    """When each node becomes a leaf, and when it goes. Time 0 is before the first step.

    `data` and `options` are those that the tree was grown with. The two arrays go by index in
    the grown tree, and hold `len(steps) + 1` for never. While a node is there, it hangs from its
    nearest ancestor that is too.

    Attributes:
        leaf_from: The time from which each node is a leaf.
        gone_from: The time from which each node is no longer in the tree.
    """

    def __init__(self, grown: Tree, steps: Sequence[Step], data: Dataset, options: Options) -> None:
        self.grown, self.steps, self.data, self.options = grown, steps, data, options
        self.never = len(steps) + 1
        self._first, self._end = _subtree_spans(grown)

        self.leaf_from = np.where(grown.is_leaf, 0, self.never)
        gone = np.full(len(grown), self.never)  # In depth-first order
        first, end = self._first.tolist(), self._end.tolist()
        for time in range(len(steps), 0, -1):  # Backwards, so that the earliest time stands.
            node, raised = steps[time - 1].node - 1, steps[time - 1].raised
            if raised is None:
                self.leaf_from[node] = time
                gone[first[node] + 1 : end[node]] = time
            else:
                gone[first[node] : first[raised - 1]] = gone[end[raised - 1] : end[node]] = time
        self.gone_from = gone[self._first]

    @property
    def has_raises(self) -> bool:
        return any(step.raised for step in self.steps)

    @property
    def sizes(self) -> Ints:
        """The number of nodes at each time."""
        gone = np.bincount(self.gone_from, minlength=self.never)[: self.never]
        sizes: Ints = len(self.grown) - gone.cumsum()
        return sizes

    def rounds_of_raises(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Runs of raises in separate subtrees, which can be done at once.

        Each is given as its times, and the indices of the nodes that go and of the raised ones.
        """
        run: list[tuple[int, int, int]] = []
        touched = np.zeros(len(self.grown), bool)
        for time, step in enumerate(self.steps, 1):
            span = slice(self._first[step.node - 1], self._end[step.node - 1])
            if run and (step.raised is None or touched[span].any()):
                yield tuple(np.transpose(run))
                run, touched = [], np.zeros_like(touched)
            if step.raised is not None:
                run.append((time, step.node - 1, step.raised - 1))
                touched[span] = True
        if run:
            yield tuple(np.transpose(run))


def _subtree_spans(tree: Tree) -> tuple[Ints, Ints]:
    """Where each node's subtree begins and ends, when the nodes stand in depth-first order."""
    sizes = tree.subtree_sums(np.ones(len(tree), np.intp))
    before = sizes.cumsum() - sizes
    first = 1 + before - before[np.minimum(tree.first_child[tree.parents], len(tree) - 1)]
    first[0] = 0
    for level in tree.levels[1:]:
        first[level] += first[tree.parents[level]]
    return first, first + sizes

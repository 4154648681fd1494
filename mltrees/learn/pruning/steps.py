"""What pruning did, and why."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees.tree.tree import Tree


class Subtree(NamedTuple):
    """A tree, and for each of its nodes the index in the grown tree of the node that it was."""

    tree: Tree
    origin: Ints


class Step(NamedTuple):
    """One subtree turned into a leaf, or replaced by one of its children.

    Nodes go by their numbers in the grown tree. A raised child keeps its own number, so later
    steps name it and not the parent whose place it took.

    The figures are the validation weight classified right, or its squared error (reduced-error
    methods); the estimated errors (pessimistic); the leaves' impurity times their share of the rows
    (cost-complexity); or the split's statistic and then its p-value (chi-square).

    Attributes:
        node: The root of the subtree.
        as_subtree: Its figure as it stood just before this step.
        as_leaf: Its figure as a leaf.
        as_branch: Its figure with the best child tried in its place; None if none was tried.
        raised: The child that took its place; None if it was made a leaf.
        alpha: In cost-complexity pruning, the least alpha at which it goes.
        subtree: What a raise put in its place, with the counts and labels that its rows gave.
    """

    node: int
    as_subtree: float
    as_leaf: float
    as_branch: float | None = None
    raised: int | None = None
    alpha: float | None = None
    subtree: Subtree | None = None

    @property
    def action(self) -> str:
        """What was done, in words.

        >>> Step(2, 5.0, 4.0).action, Step(2, 5.0, 6.0, 4.0, raised=7).action
        ('made a leaf', 'child 7 raised')
        """
        return "made a leaf" if self.raised is None else f"child {self.raised} raised"


@dataclass(frozen=True, eq=False)
class Pruning:
    """A pruned tree, and how it came from the grown one.

    Attributes:
        tree: The pruned tree.
        origin: For each of its nodes, the index in the grown tree of the node whose test it
            carries, or that was turned into this leaf.
        steps: What was done, in order.
        alpha: The alpha of cost-complexity pruning, given or chosen.
    """

    tree: Tree
    origin: Ints
    steps: tuple[Step, ...] = ()
    alpha: float | None = None

    @classmethod
    def of_leaves(cls, grown: Tree, steps: list[Step], alpha: float | None = None) -> Self:
        """The result of steps that only make leaves."""
        if not steps:
            return cls(grown, np.arange(len(grown)), alpha=alpha)
        tree, origin = grown.pruned(np.array([step.node - 1 for step in steps]))
        return cls(tree, origin, tuple(steps), alpha)


def leaf_steps(nodes: Ints, as_subtree: Floats, as_leaf: Floats) -> list[Step]:
    """The steps that make leaves of these nodes, given every node's costs."""
    columns = (nodes + 1, abs(as_subtree[nodes]), abs(as_leaf[nodes]))
    return list(map(Step, *(column.tolist() for column in columns)))

"""What a tree predicts in each cell of a grid over two attributes."""

from typing import NamedTuple, Self

import numpy as np

from mltrees._util.arrays import Array, Floats, Ints
from mltrees._util.messages import InputError
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute
from mltrees.tree.routing import SHARED
from mltrees.tree.splits import EVERY_BRANCH
from mltrees.tree.tree import Tree

MAX_CELLS = 400
"""Along one axis. With more thresholds than this, the cells are equal and about a dot wide."""

NO_ATTRIBUTE = -2
"""In place of a position: the tree has only one attribute, so the picture is a strip."""


class Axis(NamedTuple):
    """An attribute's range, divided at its thresholds or between its categories' codes."""

    position: int
    attribute: Attribute
    edges: Floats

    @classmethod
    def of(cls, tree: Tree, position: int, rows: Dataset | None) -> Self:
        attribute = Attribute("", ("",)) if position < 0 else tree.schema.attributes[position]
        if attribute.values is not None:
            return cls(position, attribute, np.arange(max(len(attribute.values), 1) + 1) - 0.5)
        thresholds = np.unique(tree.splits.threshold[tree.splits.attribute == position])
        numbers = np.append(thresholds, rows.cells[position] if rows else [])
        numbers = numbers[np.isfinite(numbers)]
        low, high = (numbers.min(), numbers.max()) if len(numbers) else (0, 0)
        margin = ((high - low) or abs(low) or 1) * (0.04 if rows else 0.4)
        edges = np.concatenate([[low - margin], thresholds, [high + margin]])
        if len(edges) > MAX_CELLS:
            edges = np.linspace(edges[0], edges[-1], MAX_CELLS)
        return cls(position, attribute, edges)

    @property
    def centres(self) -> Floats:
        centres: Floats = (self.edges[:-1] + self.edges[1:]) / 2
        return centres


class Regions(NamedTuple):
    """A tree's partition of a plane.

    Attributes:
        labels: `[y cell, x cell]`: the prediction.
        leaves: The leaf that each cell belongs to, or SHARED.
        others: The other attributes that the tree tests. They are taken as missing.
    """

    x: Axis
    y: Axis
    labels: Array
    leaves: Ints
    others: list[str]

    @classmethod
    def of(cls, tree: Tree, rows: Dataset | None, x: str | None, y: str | None) -> Self:
        """Over the attributes named, or else over the first that the tree tests."""
        names = tree.schema.names
        tested = list(dict.fromkeys(tree.splits.attribute[~tree.is_leaf].tolist()))
        given = [None if name is None else tree.schema.position_of(name) for name in (x, y)]
        if x is not None and given[0] == given[1]:
            raise InputError("--x and --y name the same attribute; choose two")
        spare = (at for at in dict.fromkeys([*tested, *range(len(names))]) if at not in given)
        chosen = [next(spare, NO_ATTRIBUTE) if at is None else at for at in given]
        across, up = (Axis.of(tree, position, rows) for position in chosen)
        others = [names[position] for position in tested if position not in chosen]
        return cls(across, up, *_predictions(tree, across, up), others)


def _predictions(tree: Tree, x: Axis, y: Axis) -> tuple[Array, Ints]:
    """Each cell's label and leaf.

    A test looks at one attribute, so a cell's weight at a node is its column's times its row's.
    Following those two is far quicker than sending every cell down the tree.
    """
    centres = x.centres, y.centres
    votes = np.zeros((len(y.centres), len(x.centres), tree.votes.shape[1]))
    leaves = np.full(votes.shape[:2], SHARED)
    waiting = [(0, [np.ones(len(each)) for each in centres])]
    while waiting:
        node, weights = waiting.pop()
        if tree.is_leaf[node]:
            columns, lines = (np.flatnonzero(each) for each in weights)
            block, parts = np.ix_(lines, columns), np.outer(weights[1][lines], weights[0][columns])
            votes[block] += parts[..., None] * tree.votes[node]
            leaves[block] = np.where(parts == 1, node, SHARED)
            continue
        attribute = tree.splits.attribute[node]
        side = int(attribute == y.position)
        branches = np.full(len(centres[side]), EVERY_BRANCH)
        if attribute in (x.position, y.position):
            branches = tree.splits.branches(centres[side], np.full(len(branches), node))
        for branch in range(tree.splits.branch_count[node]):
            child, onward = int(tree.first_child[node]) + branch, weights.copy()
            part = np.where(branches == EVERY_BRANCH, tree.shares[child], branches == branch)
            onward[side] = weights[side] * part
            if onward[side].any():
                waiting.append((child, onward))
    voted = tree.target.winners(votes.reshape(leaves.size, -1)).reshape(leaves.shape)
    return np.where(leaves == SHARED, voted, tree.labels[leaves]), leaves

"""The choices of splits, scored: the learner's for Replay, and any for "Build it yourself"."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from mltrees.data.dataset import Dataset
from mltrees.draw.labels import Labels
from mltrees.learn.fit import Fit
from mltrees.learn.node import NodeRows, Split, rows_at, search_together
from mltrees.learn.options import Options
from mltrees.learn.training import NO_SPLIT, Training
from mltrees.report.packing import with_nulls
from mltrees.report.privacy import FEWEST_ROWS_SEARCHED
from mltrees.teach.check.growth import is_right, may_be_leaf
from mltrees.tree.conditions import Side, branch_label

MAX_ROWS = 200
MAX_ATTRIBUTES = 12
MAX_POSITIONS = 5_000

MAX_RIVALS = 6
MAX_SPLITS, MAX_SEARCHES = 500, 10_000
"""Replay has the rivals at so many of the first splits, and so many splits times attributes."""


def rivals_data(fit: Fit, labels: Labels, private: bool) -> list[list[dict[str, Any]] | None]:
    """For each of the grown tree's first splits, the winner's scores and then its best rivals'."""
    tree, rivals = fit.grown, []
    count = min(MAX_SPLITS, 1 + MAX_SEARCHES // (1 + len(tree.schema.attributes)))
    splits = np.flatnonzero(~tree.is_leaf)[:count]
    for level in rows_at(Training(fit.data, fit.options), tree, splits):
        search_together(level.values())
        for index, node in level.items():
            order = np.lexsort((-node.gains, -node.scores)).tolist()
            best = [*dict.fromkeys([int(tree.splits.attribute[index]), *order])][:MAX_RIVALS]
            entries = [
                _scores(split, labels) | {"right": split.attribute in node.winners}
                for split in filter(None, map(node.best_split, best))
            ]
            rivals.append(None if private and len(node.rows) < FEWEST_ROWS_SEARCHED else entries)
    return rivals


def _scores(split: Split, labels: Labels) -> dict[str, Any]:
    """A line in a table of scores, for an attribute's best split. The gain is less the penalty."""
    node, first = split.node, split.conditions[0]
    return {
        "attribute": split.attribute,
        "threshold": branch_label(labels.shown(first)) if isinstance(first, Side) else None,
        "gain": max(float(node.gains[split.attribute]), 0),
        "penalty": split.alone.penalty if node.training.options.cut_penalty else 0,
        "score": with_nulls(node.scores)[split.attribute],
    }


def positions_data(data: Dataset, options: Options, labels: Labels) -> list[dict[str, Any]] | None:
    """The positions, starting with the root; None if the table is too large.

    A position is some rows at a node. Those that many paths lead to are kept once. Whether
    a choice is right is for `check` to say.
    """
    if len(data) > MAX_ROWS or not 0 < len(data.schema.attributes) <= MAX_ATTRIBUTES:
        return None
    if options.max_leaves:  # Whether a node may be split then depends on all the others.
        return None
    nodes, positions = [NodeRows.root(Training(data, options))], []
    places: dict[Hashable, int] = {}

    def place_of(node: NodeRows) -> int:
        order = node.rows.argsort()
        rows = node.rows[order].tobytes(), node.weights[order].round(9).tobytes()
        key = *rows, options.no_reuse and node.used, options.max_depth and node.depth
        if places.setdefault(key, len(nodes)) == len(nodes):
            nodes.append(node)
        return places[key]

    for place, node in enumerate(nodes):
        if len(nodes) > MAX_POSITIONS:
            return None
        if not place or node.depth > nodes[place - 1].depth:
            search_together(nodes[place:])
        dividing = [] if node.stop else np.flatnonzero(node.gains > NO_SPLIT).tolist()
        choices = [
            _scores(split, labels)
            | {
                "right": is_right(split),
                "edges": [labels.edge([each], split.conditions) for each in split.conditions],
                "branches": list(map(branch_label, split.conditions)),
                "children": list(map(place_of, split.children)),
            }
            for split in filter(None, map(node.best_split, dividing))
        ]
        order, unit = node.rows.argsort(), node.training.unit
        position = {
            "counts": (node.statistics * unit).tolist(),
            "label": node.prediction.item(),
            "rows": node.training.row_numbers[node.rows[order]].tolist(),
            "weights": (node.weights[order] * unit).round(4).tolist(),
            "choices": choices,
            "mayBeLeaf": may_be_leaf(node),
        }
        positions.append(position)
    return positions

"""For "build it yourself": every node that any choice of splits leads to, with its scores."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from mltrees.data.dataset import Dataset
from mltrees.learn.node import NodeRows, search_together
from mltrees.learn.options import Options
from mltrees.learn.training import NO_SPLIT, Training
from mltrees.report.packing import with_nulls
from mltrees.tree.conditions import branch_label

MAX_ROWS = 200
MAX_ATTRIBUTES = 12
MAX_POSITIONS = 5_000


def positions_data(data: Dataset, options: Options) -> list[dict[str, Any]] | None:
    """The positions, starting with the root; None if the table is too large.

    A position is some rows at a node. Those that many paths lead to are kept once.
    """
    if len(data) > MAX_ROWS or not 0 < len(data.schema.attributes) <= MAX_ATTRIBUTES:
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
            {
                "attribute": split.attribute,
                "gain": float(node.gains[split.attribute]),
                "score": with_nulls(node.scores)[split.attribute],
                "best": split.attribute in node.winners,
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
        }
        positions.append(position)
    return positions

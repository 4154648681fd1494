"""The training rows that the page carries, and the leaves that they reach."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mltrees.learn.divide import divide
from mltrees.learn.engine.level import Level
from mltrees.learn.fit import Fit
from mltrees.report.packing import pack, with_nulls
from mltrees.tree.routing import Entries
from mltrees.tree.tree import Tree

MAX_BYTES = 1_500_000
MAX_CELLS = 600_000


def packed_rows(fit: Fit, trees: Sequence[Tree]) -> tuple[int, str]:
    """As many of the first rows as there is room for, and how many that is."""
    data, arrivals = fit.data, [_at_leaves(fit, tree) for tree in trees]
    count = min(len(data), 1 + MAX_CELLS // (len(data.cells) + 1))
    while True:
        table = {
            "columns": [with_nulls(column[:count]) for column in data.cells],
            "labels": data.labels[:count].tolist(),
            "atLeaves": [_plain(found.take(found.rows < count)) for found in arrivals],
        }
        if len(packed := pack(table)) <= MAX_BYTES or count == 1:
            return count, packed
        count = max(1, int(0.9 * count * MAX_BYTES / len(packed)))


def _plain(entries: Entries) -> dict[str, Any]:
    """Rows at nodes, in the order that packs best. The weights are only for showing."""
    rows, nodes, weights = entries.take(np.lexsort((entries.nodes, entries.rows)))
    rounded = [float(f"{weight:.4g}") for weight in weights.tolist()]
    return {"rows": rows.tolist(), "nodes": nodes.tolist(), "weights": rounded}


def _at_leaves(fit: Fit, tree: Tree) -> Entries:
    """Where the rows end, under the missing-value rule for training."""
    data, resting = fit.data, []
    entries = Level.root(data).entries.take(data.row_weights > 0)
    while len(entries.rows):
        ended = tree.is_leaf[entries.nodes]
        resting.append(entries.take(ended))
        going_on = entries.take(~ended)
        entries = divide(
            tree.splits, tree.first_child, data.cells, data.labels, going_on, fit.options
        )
    return Entries.joined(resting)

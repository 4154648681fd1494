"""A tree, its pruning and its rows, packed as the page's script reads them. Nodes go by index."""

import base64
import json
import math
import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.learn.fit import Fit
from mltrees.learn.pruning.replay import Replay
from mltrees.learn.training import Training
from mltrees.teach.document.as_html import fragment
from mltrees.teach.explain.pruning_wording import step_blocks
from mltrees.teach.explain.terms import Terms
from mltrees.teach.explain.tree_facts import PruningHistory
from mltrees.tree.conditions import branch_label
from mltrees.tree.routing import Entries
from mltrees.tree.splits import MISSING_OUTCOME
from mltrees.tree.tree import Tree


def pack(value: object) -> str:
    """JSON, deflated, in base 64. Besides being small, this can hold no `</script>`.

    >>> json.loads(zlib.decompress(base64.b64decode(pack(["</script>"]))))
    ['</script>']
    """
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()


def with_nulls(numbers: Floats) -> list[float | None]:
    """The numbers with None for NaN and infinity, which JSON lacks."""
    return [number if math.isfinite(number) else None for number in numbers.tolist()]


def tree_data(tree: Tree) -> dict[str, Any]:
    """The tree's arrays. A node's `routes` start with the branch that a missing value takes."""
    splits = tree.splits
    outcomes = [len(attribute.values or range(2)) for attribute in tree.schema.attributes]
    tests = zip(splits.attribute.tolist(), splits.origin.tolist(), tree.is_leaf, strict=True)
    return {
        "branches": [branch_label(node.condition) for node in tree.root.breadth_first()],
        "counts": tree.statistics.tolist(),
        "labels": tree.labels.tolist(),
        "attributes": splits.attribute.tolist(),
        "branchCounts": splits.branch_count.tolist(),
        "thresholds": with_nulls(splits.threshold),
        "routes": [
            []
            if is_leaf
            else splits.routes[at + np.r_[MISSING_OUTCOME, : outcomes[tested]]].tolist()
            for tested, at, is_leaf in tests
        ],
    }


def pruning_data(fit: Fit) -> dict[str, Any]:
    """When each node of the grown tree changes, as in `Replay`, and why each step was taken."""
    replay = Replay(fit.grown, fit.pruning.steps)
    terms = Terms(Training(fit.data, fit.options))
    history = PruningHistory(fit, terms.unit)
    leaf_from, gone_from = np.full(len(fit.grown), replay.never), np.zeros(len(fit.grown), int)
    np.minimum.at(leaf_from, replay.origin, replay.leaf_from)
    np.maximum.at(gone_from, replay.origin, replay.gone_from)
    recounts = defaultdict(list)  # For each node that raises give new rows: when, and what it got
    versions = replay.origin, replay.born, replay.joined("statistics"), replay.joined("labels")
    for node, *version in zip(*(each[len(fit.grown) :].tolist() for each in versions), strict=True):
        recounts[node].append(version)
    return {
        "origins": fit.pruning.origin.tolist(),
        "sizes": replay.sizes.tolist(),
        "leafFrom": leaf_from.tolist(),
        "goneFrom": gone_from.tolist(),
        "recounts": recounts,
        "steps": [
            {
                "node": step.node - 1,
                "raised": step.raised and step.raised - 1,
                "why": fragment(step_blocks(terms, history.step(place))),
            }
            for place, step in enumerate(fit.pruning.steps)
        ],
    }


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
    training, resting = Training(fit.data, fit.options), []
    entries = training.all_rows()
    while len(entries.rows):
        resting.append(entries.at(tree.is_leaf, renumber=False))
        going_on = entries.at(~tree.is_leaf, renumber=False)
        entries = training.divide(tree.splits, tree.first_child, going_on)
    rows, nodes, weights = Entries.joined(resting)
    return Entries(training.row_numbers[rows], nodes, weights * training.unit)

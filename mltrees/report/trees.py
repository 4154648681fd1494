"""A tree and its pruning, as plain data for the page's script. Nodes go by index."""

from collections import defaultdict
from typing import Any

import numpy as np

from mltrees.learn.fit import Fit
from mltrees.learn.pruning.raise_replay import RaiseReplay
from mltrees.learn.pruning.replay import Replay
from mltrees.learn.stopping import in_rows
from mltrees.report.packing import with_nulls
from mltrees.teach.explain.as_html import fragment
from mltrees.teach.explain.pruning_history import PruningHistory
from mltrees.teach.explain.pruning_wording import step_blocks
from mltrees.teach.explain.terms import Terms
from mltrees.tree.conditions import branch_label
from mltrees.tree.splits import MISSING_OUTCOME
from mltrees.tree.tree import Tree


def tree_data(tree: Tree) -> dict[str, Any]:
    """The tree's arrays. A node's `routes` start with the branch that a missing value takes."""
    splits = tree.splits
    outcomes = [len(attribute.values or range(2)) for attribute in tree.schema.attributes]
    tests = zip(splits.attribute.tolist(), splits.origin.tolist(), tree.is_leaf, strict=True)
    return {
        "branches": [branch_label(node.condition) for node in tree.root.breadth_first()],
        "counts": tree.counts.tolist(),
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
    replay = Replay(fit.grown, fit.pruning.steps, fit.data, fit.options)
    _, unit = in_rows(fit.data)
    history, terms = PruningHistory(fit, unit), Terms(fit.data.schema, fit.options, unit)
    return {
        "origins": fit.pruning.origin.tolist(),
        "sizes": replay.sizes.tolist(),
        "leafFrom": replay.leaf_from.tolist(),
        "goneFrom": replay.gone_from.tolist(),
        "recounts": _recounts(replay) if replay.has_raises else {},
        "steps": [
            {
                "node": step.node - 1,
                "raised": step.raised and step.raised - 1,
                "why": fragment(step_blocks(terms, history.step(place))),
            }
            for place, step in enumerate(fit.pruning.steps)
        ],
    }


def _recounts(replay: Replay) -> dict[int, list[tuple[int, list[float], int]]]:
    """For each node that raises give new rows: the time of each change, its counts and label."""
    by_node = defaultdict(list)
    raises = RaiseReplay(replay)
    for recount, origins, times in raises.changes():
        columns = origins, times, recount.counts * raises.draft.unit, recount.labels
        for node, time, counts, label in zip(*(c.tolist() for c in columns), strict=True):
            if time:
                by_node[node].append((time, counts, label))
    return by_node

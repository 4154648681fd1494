"""A tree and its pruning, as plain data for the page's script. Nodes go by index."""

from collections import defaultdict
from typing import Any

import numpy as np

from mltrees.arrays import Ints
from mltrees.learn.fit import Fit
from mltrees.learn.pruning.draft import Wave
from mltrees.learn.pruning.replay import Replay
from mltrees.learn.stopping import in_rows
from mltrees.measure.leaves import Logbook
from mltrees.report.packing import with_nulls
from mltrees.spelling import GAP, spell_number
from mltrees.teach.explain.as_html import fragment
from mltrees.teach.explain.edits import History
from mltrees.teach.explain.voice import Voice
from mltrees.teach.explain.word_pruning import edit_blocks
from mltrees.tree.conditions import Above, AtMost, Condition
from mltrees.tree.splits import GAP_OUTCOME
from mltrees.tree.tree import Tree


def tree_data(tree: Tree) -> dict[str, Any]:
    """The tree's arrays. A node's `routes` start with the branch that a gap takes."""
    splits = tree.splits
    outcomes = [len(attribute.values or range(2)) for attribute in tree.schema.attributes]
    tests = zip(splits.attribute.tolist(), splits.origin.tolist(), tree.is_leaf, strict=True)
    return {
        "branches": [branch_label(node.condition) for node in tree.root.breadth_first()],
        "counts": tree.counts.tolist(),
        "labels": tree.labels.tolist(),
        "attributes": splits.attribute.tolist(),
        "branchCounts": splits.branch_count.tolist(),
        "cuts": with_nulls(splits.cut),
        "routes": [
            [] if is_leaf else splits.routes[at + np.r_[GAP_OUTCOME, : outcomes[tested]]].tolist()
            for tested, at, is_leaf in tests
        ],
    }


def branch_label(condition: Condition | None) -> str:
    """A condition without its attribute, which the node above has named.

    >>> branch_label(Above("age", 30.5))
    '> 30.5'
    """
    if condition is None:
        return ""
    if isinstance(condition, AtMost | Above):
        return f"{'≤' if isinstance(condition, AtMost) else '>'} {spell_number(condition.cut)}"
    return ", ".join(GAP if value is None else value for value in condition.values)


def pruning_data(fit: Fit) -> dict[str, Any]:
    """When each node of the grown tree changes, as in `Replay`, and why each step was taken."""
    replay = Replay(fit.grown, fit.pruning.steps, fit.data, fit.options)
    _, unit = in_rows(fit.data)
    history, voice = History(fit, unit), Voice(fit.data.schema, fit.options, unit)
    return {
        "origins": fit.pruning.origin.tolist(),
        "sizes": replay.sizes.tolist(),
        "leafFrom": replay.leaf_from.tolist(),
        "goneFrom": replay.gone_from.tolist(),
        "recounts": Recounts(replay, fit.data.take(np.arange(0))).by_node(),
        "steps": [
            {
                "node": step.node - 1,
                "raised": step.raised and step.raised - 1,
                "why": fragment(edit_blocks(voice, history.edit(place))),
            }
            for place, step in enumerate(fit.pruning.steps)
        ],
    }


class Recounts(Logbook):
    """Does the raises again, and notes each node's new counts and label, with their times."""

    def by_node(self) -> dict[int, list[tuple[int, list[float], int]]]:
        self.noted: dict[int, list[tuple[int, list[float], int]]] = defaultdict(list)
        if self.gives_way.any():
            self.do_raises()
        return self.noted

    def open_pages(self, wave: Wave, origins: Ints, times: Ints) -> None:
        columns = origins, times, wave.counts * self.draft.unit, wave.labels
        for node, time, counts, label in zip(*(c.tolist() for c in columns), strict=True):
            if time:
                self.noted[node].append((time, counts, label))

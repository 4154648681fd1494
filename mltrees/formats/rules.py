"""The `rules` format: one line a leaf. Also the rules as a DataFrame.

if outlook=Sunny and 70<humidity<=85 then class=No  (node 7, support 3, accuracy 100.0%)
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mltrees._util.text import spell_weight
from mltrees.tree.conditions import Merged, merge_conditions
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

if TYPE_CHECKING:
    import pandas as pd


def write(tree: Tree) -> str:
    counted = bool(tree.statistics.any())
    rules = []
    for leaf, path in paths_to_leaves(tree):
        remark = f"node {leaf.number}{_evidence(leaf, tree) if counted else ''}"
        rules.append(f"if {_premise(path)} then {leaf.prediction}  ({remark})\n")
    return "".join(rules)


def to_frame(tree: Tree) -> "pd.DataFrame":
    """A row for each leaf, under its node number."""
    import pandas as pd

    classes = dict(zip(tree.schema.classes, tree.schema.class_values, strict=True))
    rules = [
        {"node": leaf.number, "rule": _premise(path)}
        | {"predicted": classes[str(leaf.label)] if classes else leaf.value, "support": leaf.weight}
        | ({"accuracy": _accuracy(leaf)} if classes else {"sd": leaf.spread})
        for leaf, path in paths_to_leaves(tree)
    ]
    return pd.DataFrame(rules).set_index("node")


def paths_to_leaves(tree: Tree, last_is_else: bool = False) -> Iterator[tuple[Node, list[Merged]]]:
    """Each leaf from left to right, with the merged conditions on the way to it.

    With `last_is_else`, a last branch has no condition, so the first rule that fits must win.
    """
    paths: list[list[Merged]] = [[]]  # The conditions at each depth down to this node.
    for node, depth in tree.root.depth_first():
        if node.condition:
            is_else = last_is_else and node.parent and node is node.parent.children[-1]
            above = paths[depth - 1]
            paths[depth:] = [above if is_else else merge_conditions([*above, node.condition])]
        if node.is_leaf:
            yield node, paths[depth]


def _premise(path: list[Merged]) -> str:
    return " and ".join(map(str, path)) or "true"


def _evidence(leaf: Node, tree: Tree) -> str:
    """How many training rows the rule covers, and how well it fits them."""
    if not leaf.weight:
        return ", support 0"
    if leaf.spread is not None:
        return f", support {spell_weight(leaf.weight)}, sd {tree.spell_value(leaf.spread)}"
    return f", support {spell_weight(leaf.weight)}, accuracy {_accuracy(leaf):.1%}"


def _accuracy(leaf: Node) -> float:
    return leaf.counts.get(leaf.label or "", 0) / leaf.weight if leaf.weight else math.nan

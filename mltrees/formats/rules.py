"""The `rules` format: one line a leaf.

if outlook=Sunny and 70<humidity<=85 then class=No  (node 7, support 3, accuracy 100.0%)
"""

from mltrees._util.text import spell_weight
from mltrees.tree.conditions import Merged, merge_conditions
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree


def write(tree: Tree) -> str:
    counted = bool(tree.statistics.any())
    rules = []
    paths: list[list[Merged]] = [[]]  # The merged conditions at each depth down to this node.
    for node, depth in tree.root.depth_first():
        if node.condition:
            paths[depth:] = [merge_conditions([*paths[depth - 1], node.condition])]
        if node.is_leaf:
            premise = " and ".join(map(str, paths[depth])) or "true"
            remark = f"node {node.number}{_evidence(node, tree) if counted else ''}"
            rules.append(f"if {premise} then {node.prediction}  ({remark})\n")
    return "".join(rules)


def _evidence(leaf: Node, tree: Tree) -> str:
    """How many training rows the rule covers, and how well it fits them."""
    if not leaf.weight:
        return ", support 0"
    if leaf.spread is not None:
        return f", support {spell_weight(leaf.weight)}, sd {tree.spell_value(leaf.spread)}"
    accuracy = leaf.counts.get(leaf.label or "", 0) / leaf.weight
    return f", support {spell_weight(leaf.weight)}, accuracy {accuracy:.1%}"

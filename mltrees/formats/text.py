"""The `text` format: one numbered line a node.

1 if windy=True then node 2 elseif windy=False then node 3
2 class=No
3 class=Yes
"""

from mltrees.tree.node import Node
from mltrees.tree.tree import Tree


def write(tree: Tree) -> str:
    return "".join(f"{node.number} {_statement(node)}\n" for node in tree.root.breadth_first())


def _statement(node: Node) -> str:
    if node.is_leaf:
        return node.prediction
    branches = (f"{child.condition} then node {child.number}" for child in node.children)
    return "if " + " elseif ".join(branches)

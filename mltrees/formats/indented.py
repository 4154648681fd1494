"""The `tree` format: an indented drawing with class counts.

1 windy? [No 3, Yes 2]
├── 2 windy=True: class=No [No 3]
└── 3 windy=False: class=Yes [Yes 2]
"""

from mltrees._util.text import spell_weight, spell_word
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree


def write(tree: Tree) -> str:
    """The look of anytree's `RenderTree`, which recurses and so cannot draw deep trees."""
    counted = bool(tree.statistics.any())
    lines = []
    waiting = [(tree.root, "", "")]
    while waiting:
        node, margin, margin_below = waiting.pop()
        lines.append(f"{margin}{node.name}{_counts(node, tree) if counted else ''}\n")
        for place, child in enumerate(reversed(node.children)):
            fork, bar = ("├── ", "│   ") if place else ("└── ", "    ")
            waiting.append((child, margin_below + fork, margin_below + bar))
    return "".join(lines)


def _counts(node: Node, tree: Tree) -> str:
    if node.weight and node.spread is not None:
        figures = (
            f"mean {node.label}, " * bool(node.children) + f"sd {tree.spell_value(node.spread)}"
        )
        return f" [rows {spell_weight(node.weight)}, {figures}]"
    counts = (f"{spell_word(name)} {spell_weight(weight)}" for name, weight in node.counts.items())
    return f" [{', '.join(counts) or 'no rows'}]"

"""The `dict` format: the nested dictionary that most students' programs print.

{'windy': {'True': 'No', 'False': 'Yes'}}
"""

from mltrees._util.messages import InputError
from mltrees.tree.conditions import Equals
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

DEEPEST = 90
"""Each level takes two braces, and Python's parser gives up at 200."""


def write(tree: Tree) -> str:
    if tree.depth > DEEPEST:
        raise InputError(
            f"the dict format holds at most {DEEPEST} levels, since Python cannot read deeper "
            f"nesting, and this tree has {tree.depth:,}; use the text or json format"
        )
    return repr(_nested(tree.root)) + "\n"


def _nested(node: Node) -> object:
    branches = {}
    for child in node.children:
        if not isinstance(child.condition, Equals):
            raise InputError(
                f"the dict format holds only branches of one value each, and node {node.number} "
                f"has the branch {child.condition}; use the text or json format"
            )
        branches[child.condition.value] = _nested(child)
    if branches:
        return {node.attribute: branches}
    return node.label if node.value is None else node.value

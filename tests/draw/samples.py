"""Hand-made trees for the tests of figures, and the values that have broken other tools."""

from xml.etree import ElementTree

from mltrees.tree.conditions import Above, AtMost, Equals
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.node import Node

AWKWARD = [
    *("<none>", "<=50K", "R&D", '5" disk', "C:\\new\\", "\\N", "50%_a", "$$$", "=1+1", "$x$"),
    *("_first", "&lt;", "]", "[a]", "a--b", "Don't", "{x}#~^", "*", "Größe"),
]

QUESTIONS = [
    f"Rate the following: how satisfied were you with the {topic} in this course (1 to 5)"
    for topic in ("lectures", "homework")
]
REPLIES = [
    f"I somewhat agree with the statement given above, {ending} reservations of my own to add"
    for ending in ("but with", "without any")
]

SVG = "{http://www.w3.org/2000/svg}"


def svg_texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def fan(values, labels=None, attribute="x", weights=None):
    """One multiway split, with a pure leaf for each value."""
    leaves = [
        Node(0, Equals(attribute, value), label, {label: weight})
        for value, label, weight in zip(
            values, labels or values, weights or [1] * len(values), strict=True
        )
    ]
    counts = {}
    for leaf in leaves:
        counts[leaf.label] = counts.get(leaf.label, 0) + leaf.weight
    return from_nodes(Node(1, None, None, counts, leaves))


def chain(depth):
    """Each threshold takes off one row."""
    node = Node(0, Above("x", depth - 1), "b", {"b": 1})
    for level in reversed(range(depth)):
        leaf = Node(0, AtMost("x", level), "a", {"a": 1})
        condition = Above("x", level - 1) if level else None
        node = Node(0, condition, None, {"a": depth - level, "b": 1}, [leaf, node])
    return from_nodes(node)

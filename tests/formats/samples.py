"""Trees built by hand, for the tests of the written formats."""

from mltrees.data.schema import Attribute, Schema
from mltrees.formats.reading import Reader
from mltrees.formats.registry import read_tree, write_tree
from mltrees.formats.vocabulary import Vocabulary
from mltrees.tree.conditions import Above, AtMost, Equals, OneOf
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.node import Node


def node(condition, label, counts=None, *children):
    return Node(0, condition, label, counts, children)


def weather():
    """Multiway splits, with one branch that no row took."""
    windy = [
        node(Equals("windy", "True"), "No", {"No": 2}),
        node(Equals("windy", "False"), "Yes", {"Yes": 3, "No": 1}),
    ]
    outlook = [
        node(Equals("outlook", "Rainy"), "Yes", {"Yes": 3, "No": 3}, *windy),
        node(Equals("outlook", "Foggy"), "Yes"),
        node(Equals("outlook", "Very hot"), "Yes", {"Yes": 4}),
    ]
    return from_nodes(node(None, "Yes", {"Yes": 7, "No": 3}, *outlook))


def income():
    """A subset, a threshold made twice, a branch for missing values, and fractional counts."""
    low, high = "<=50K", ">50K"
    older = [
        node(AtMost("age", 60), high, {high: 3, low: 1 / 3}),
        node(Above("age", 60), low, {low: 2}),
    ]
    ages = [
        node(AtMost("age", 30.5), low, {low: 2}),
        node(Above("age", 30.5), high, {high: 3, low: 7 / 3}, *older),
        node(Equals("age", None), high, {high: 1}),
    ]
    sides = [
        node(OneOf("school", ("BSc", None)), low, {high: 4, low: 13 / 3}, *ages),
        node(OneOf("school", ("none", "HS")), low, {low: 9}),
    ]
    attributes = Attribute("age"), Attribute("school", ("none", "HS", "BSc"))
    schema = Schema(attributes, "income", (low, high), ("id", "age", "income", "school"))
    return from_nodes(node(None, low, {high: 4, low: 40 / 3}, *sides), schema)


def census():
    """Subsets only, one of them on an attribute that was tested before."""
    again = [node(OneOf("age", ("adult",)), ">50K"), node(OneOf("age", ("young", "old")), "<=50K")]
    sexes = [node(OneOf("sex", ("F",)), "<=50K"), node(OneOf("sex", ("M",)), None, None, *again)]
    ages = [
        node(OneOf("age", ("young",)), "<=50K"),
        node(OneOf("age", ("adult", "old")), None, None, *sexes),
    ]
    attributes = (
        Attribute("age", ("young", "adult", "old")),
        Attribute("race", ("a", "b")),
        Attribute("sex", ("F", "M")),
    )
    return from_nodes(node(None, None, None, *ages), Schema(attributes, "y", ("<=50K", ">50K")))


def chain(depth, pair):
    """Each level has a leaf and the next level, on the two conditions `pair(level)`."""
    below = node(pair(depth - 1)[1], "b", {"b": 1})
    for level in reversed(range(depth)):
        leaf = node(pair(level)[0], "ab"[level % 2], {"ab"[level % 2]: 1})
        below = node(pair(level - 1)[1] if level else None, None, None, leaf, below)
    return from_nodes(below)


def reread(tree, form):
    return read_tree(write_tree(tree, form), "saved")[0]


def summary(text, schema=None):
    """What is read from the text: each node's number, condition and label, in reading order."""
    parts = []
    for each, _ in (
        Reader(schema and Vocabulary(schema)).read(text).trees[0].model.root.depth_first()
    ):
        label = f" -> {each.label}" if each.is_leaf else ""
        parts.append(f"{each.number}{f' {each.condition}' if each.condition else ''}{label}")
    return "; ".join(parts)

"""From anytree nodes, as a reader or a user has made them, to flat arrays."""

import math
from collections.abc import Sequence

import numpy as np

from mltrees._util.arrays import Array, Floats, Ints, first_largest
from mltrees._util.messages import InputError
from mltrees.data.dates import Scale
from mltrees.data.limits import MAX_TARGET
from mltrees.data.schema import Attribute, Schema
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.node import Node
from mltrees.tree.splits import EVERY_BRANCH, LEAF, MISSING_OUTCOME, ROUTE_TYPE, Splits
from mltrees.tree.tree import MAX_CLASS_COUNTS, Tree

MAX_BRANCHES = np.iinfo(ROUTE_TYPE).max
# Both tables grow with the product of two sizes, so a small file could otherwise fill the memory.
MAX_ROUTES = 200_000_000


def from_nodes(root: Node, schema: Schema | None = None, unknown_goes_right: bool = False) -> Tree:
    """The tree under `root`, numbered afresh. Without a schema, it has just what the nodes name."""
    nodes, tests = [root], []
    for node in nodes:
        children = sorted(node.children, key=_place_among_siblings)
        nodes += children
        tests.append((node.number, [_condition_of(child) for child in children]))
    schema = schema or infer_schema(nodes)
    counts, labels = (
        _moments(nodes) if schema.is_regression else _counts_and_labels(nodes, schema.classes)
    )
    return Tree(schema, splits_from(schema, tests), counts, labels, unknown_goes_right)


def _moments(nodes: Sequence[Node]) -> tuple[Floats, Array]:
    """An inner node with no value of its own gets the mean of its children's."""
    values: dict[Node, float] = {}
    for node in reversed(nodes):
        if node.is_leaf and node.value is None:
            raise InputError(f"node {node.number} has neither a class nor branches")
        if not (
            abs(node.value or 0) <= MAX_TARGET
            and 0 <= node.rows <= MAX_TARGET
            and 0 <= (node.spread or 0) <= MAX_TARGET
        ):
            raise InputError(f"node {node.number} has a figure that is negative or too large")
        below = (values[child] / len(node.children) for child in node.children)
        values[node] = sum(below) if node.value is None else node.value
    moments = [(node.rows, 0, node.rows * (node.spread or 0) ** 2) for node in nodes]
    return np.array(moments, float), np.array([values[node] for node in nodes])


def _counts_and_labels(nodes: Sequence[Node], classes: Sequence[str]) -> tuple[Floats, Ints]:
    """An inner node with no counts gets its children's; with no label, its majority class."""
    if len(nodes) * len(classes) > MAX_CLASS_COUNTS:
        raise InputError(
            f"a tree of {len(nodes):,} nodes and {len(classes):,} classes is too large; "
            f"nodes times classes may be at most {MAX_CLASS_COUNTS:,}"
        )
    class_codes = {name: code for code, name in enumerate(classes)}
    counts = np.zeros((len(nodes), len(class_codes)))
    for index, node in enumerate(nodes):
        if node.is_leaf and node.label is None:
            raise InputError(f"node {node.number} has neither a class nor branches")
        for name in (node.label, *node.counts):
            if name is not None and name not in class_codes:
                raise InputError(f"node {node.number} names the unknown class {name!r}")
        for name, weight in node.counts.items():
            counts[index, class_codes[name]] = weight
    if counts.any():
        _add_up_uncounted(nodes, counts)
    labels = first_largest(counts)
    for index, node in enumerate(nodes):
        if node.label is not None:
            labels[index] = class_codes[node.label]
    return counts, labels


def _add_up_uncounted(nodes: Sequence[Node], counts: Floats) -> None:
    end = len(nodes)  # Going backwards, each node's children lie just before the last one's.
    for index, node in reversed(list(enumerate(nodes))):
        start = end - len(node.children)
        if start < end and not node.counts:
            counts[index] = counts[start:end].sum(axis=0)
        end = start


def infer_schema(nodes: Sequence[Node]) -> Schema:
    """The attributes, values and classes that the nodes mention, in order of appearance."""
    values: dict[str, dict[str | None, None]] = {}
    scales: dict[str, Scale] = {}
    for condition in (node.condition for node in nodes if node.condition):
        seen = values.setdefault(condition.attribute, {})
        if isinstance(condition, AtMost | Above):
            # Beside a threshold with a time of day, a bare date stands for its midnight.
            if scales.get(condition.attribute) != "datetime":
                scales[condition.attribute] = condition.scale
        else:
            seen.update(dict.fromkeys(condition.values))
    attributes = tuple(
        Attribute(name, scale=scales[name])
        if name in scales
        else Attribute(name, tuple(v for v in seen if v is not None))
        for name, seen in values.items()
    )
    if any(node.value is not None for node in nodes):
        return Schema(attributes, "value", ())
    classes = dict.fromkeys(name for node in nodes for name in (*node.counts, node.label))
    return Schema(attributes, "class", tuple(name for name in classes if name is not None))


def splits_from(schema: Schema, tests: Sequence[tuple[int, Sequence[Condition]]]) -> Splits:
    """Arrays for some nodes, each given as its number (for messages) and its branches' conditions.

    The branches of a threshold must come in the order `<=`, `>`, missing value.
    """
    positions = {name: position for position, name in enumerate(schema.names)}
    outcomes = [
        {None: MISSING_OUTCOME} | {value: code for code, value in enumerate(attribute.values or ())}
        for attribute in schema.attributes
    ]
    tested = [_tested_attribute(number, branches, positions) for number, branches in tests]
    room = [0 if a == LEAF else max(len(outcomes[a]) - 1, 2) for a in tested]
    if sum(room) > MAX_ROUTES:
        raise InputError(
            "the tree is too large: summed over its nodes, the attributes that they test "
            f"may have at most {MAX_ROUTES:,} values"
        )
    splits = Splits.unrouted(np.array(tested, np.intp), np.array(room, np.intp))
    for node, ((number, branches), attribute) in enumerate(zip(tests, tested, strict=True)):
        splits.branch_count[node] = len(branches)
        if branches and schema.attributes[attribute].is_numeric:
            _route_threshold(splits, node, number, branches)
        elif branches:
            _route_values(splits, node, number, branches, outcomes[attribute])
    return splits


def _place_among_siblings(node: Node) -> int:
    """Puts a threshold's sides first and in order; other branches stay as they were written."""
    places: dict[type, int] = {AtMost: 0, Above: 1}
    return places.get(type(node.condition), 2)


def _condition_of(child: Node) -> Condition:
    if child.condition is None:
        raise InputError(f"node {child.number} has no condition that leads to it")
    return child.condition


def _tested_attribute(number: int, branches: Sequence[Condition], positions: dict[str, int]) -> int:
    if not branches:
        return LEAF
    name, *others = dict.fromkeys(branch.attribute for branch in branches)
    if others:
        raise InputError(f"node {number} tests both {name!r} and {others[0]!r}; it may test one")
    if name not in positions:
        raise InputError(f"node {number} tests the unknown attribute {name!r}")
    if len(branches) > MAX_BRANCHES:
        raise InputError(f"node {number} has more than {MAX_BRANCHES:,} branches")
    return positions[name]


def _route_threshold(splits: Splits, node: int, number: int, branches: Sequence[Condition]) -> None:
    match branches:
        case [AtMost(name, threshold), Above(_, other), *rest] if (
            threshold == other and math.isfinite(threshold) and rest in ([], [Equals(name, None)])
        ):
            origin = splits.origin[node]
            splits.threshold[node] = threshold
            splits.routes[origin : origin + 2] = 0, 1
            splits.routes[origin + MISSING_OUTCOME] = 2 if rest else EVERY_BRANCH
        case _:
            raise InputError(
                f"node {number} tests the numeric attribute {branches[0].attribute!r}, "
                "so it needs one <= branch and one > branch with the same finite threshold"
            )


def _route_values(
    splits: Splits,
    node: int,
    number: int,
    branches: Sequence[Condition],
    outcomes: dict[str | None, int],
) -> None:
    origin = splits.origin[node]
    splits.is_subset[node] = any(isinstance(branch, OneOf) for branch in branches)
    for branch, condition in enumerate(branches):
        if isinstance(condition, AtMost | Above):
            raise InputError(
                f"node {number} thresholds {condition.attribute!r}, which is categorical"
            )
        for value in condition.values:
            if value not in outcomes:
                raise InputError(f"node {number}: {condition.attribute!r} has no value {value!r}")
            if splits.routes[origin + outcomes[value]] not in (EVERY_BRANCH, branch):
                raise InputError(f"node {number} sends the value {value!r} down two branches")
            splits.routes[origin + outcomes[value]] = branch

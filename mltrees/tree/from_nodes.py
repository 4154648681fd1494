"""From anytree nodes, as a reader or a user has made them, to flat arrays."""

import math
from collections.abc import Sequence

import numpy as np

from mltrees.arrays import first_largest
from mltrees.data.schema import Attribute, Schema
from mltrees.messages import InputError
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.node import Node
from mltrees.tree.splits import EVERY_BRANCH, GAP_OUTCOME, LEAF, ROUTE_TYPE, Splits
from mltrees.tree.tree import Tree

MOST_BRANCHES = np.iinfo(ROUTE_TYPE).max


def from_nodes(root: Node, schema: Schema | None = None, unknown_goes_right: bool = False) -> Tree:
    """The tree under `root`, numbered afresh. Without a schema, it has just what the nodes name."""
    nodes = [root]
    for node in nodes:
        nodes += sorted(node.children, key=_place_among_siblings)
    schema = schema or infer_schema(nodes)
    class_codes = {name: code for code, name in enumerate(schema.classes)}

    counts = np.zeros((len(nodes), len(class_codes)))
    for index, node in enumerate(nodes):
        if node.is_leaf and node.label is None:
            raise InputError(f"node {node.number} has neither a class nor branches")
        for name in (node.label, *node.counts):
            if name is not None and name not in class_codes:
                raise InputError(f"node {node.number} names the unknown class {name!r}")
        for name, weight in node.counts.items():
            counts[index, class_codes[name]] = weight
    labels = first_largest(counts)
    for index, node in enumerate(nodes):
        if node.label is not None:
            labels[index] = class_codes[node.label]

    tests = [(node.number, _sorted_conditions(node)) for node in nodes]
    return Tree(schema, splits_from(schema, tests), counts, labels, unknown_goes_right)


def infer_schema(nodes: Sequence[Node]) -> Schema:
    """The attributes, values and classes that the nodes mention, in order of appearance."""
    values: dict[str, dict[str | None, None]] = {}
    numeric = set()
    for condition in (node.condition for node in nodes if node.condition):
        seen = values.setdefault(condition.attribute, {})
        if isinstance(condition, AtMost | Above):
            numeric.add(condition.attribute)
        else:
            seen.update(dict.fromkeys(condition.values))
    attributes = tuple(
        Attribute(name, None if name in numeric else tuple(v for v in seen if v is not None))
        for name, seen in values.items()
    )
    classes = dict.fromkeys(name for node in nodes for name in (*node.counts, node.label))
    return Schema(attributes, "class", tuple(name for name in classes if name is not None))


def splits_from(schema: Schema, tests: Sequence[tuple[int, Sequence[Condition]]]) -> Splits:
    """Arrays for some nodes, each given as its number (for messages) and its branches' conditions.

    The branches of a cut must come in the order `<=`, `>`, gap.
    """
    positions = {name: position for position, name in enumerate(schema.names)}
    outcomes = [
        {None: GAP_OUTCOME} | {value: code for code, value in enumerate(attribute.values or ())}
        for attribute in schema.attributes
    ]
    tested = [_tested_attribute(number, branches, positions) for number, branches in tests]
    room = [0 if a == LEAF else max(len(outcomes[a]) - 1, 2) for a in tested]
    splits = Splits.unrouted(np.array(tested, np.intp), np.array(room, np.intp))
    for node, ((number, branches), attribute) in enumerate(zip(tests, tested, strict=True)):
        splits.branch_count[node] = len(branches)
        if branches and schema.attributes[attribute].is_numeric:
            _route_cut(splits, node, number, branches)
        elif branches:
            _route_values(splits, node, number, branches, outcomes[attribute])
    return splits


def _place_among_siblings(node: Node) -> int:
    """Puts a cut's sides first and in order; other branches stay as they were written."""
    return {AtMost: 0, Above: 1}.get(type(node.condition), 2)


def _sorted_conditions(node: Node) -> list[Condition]:
    children = sorted(node.children, key=_place_among_siblings)
    for child in children:
        if child.condition is None:
            raise InputError(f"node {child.number} has no condition that leads to it")
    return [child.condition for child in children if child.condition]


def _tested_attribute(number: int, branches: Sequence[Condition], positions: dict[str, int]) -> int:
    if not branches:
        return LEAF
    name, *others = dict.fromkeys(branch.attribute for branch in branches)
    if others:
        raise InputError(f"node {number} tests both {name!r} and {others[0]!r}; it may test one")
    if name not in positions:
        raise InputError(f"node {number} tests the unknown attribute {name!r}")
    if len(branches) > MOST_BRANCHES:
        raise InputError(f"node {number} has more than {MOST_BRANCHES:,} branches")
    return positions[name]


def _route_cut(splits: Splits, node: int, number: int, branches: Sequence[Condition]) -> None:
    match branches:
        case [AtMost(name, cut), Above(_, other), *rest] if (
            cut == other and math.isfinite(cut) and rest in ([], [Equals(name, None)])
        ):
            origin = splits.origin[node]
            splits.cut[node] = cut
            splits.routes[origin : origin + 2] = 0, 1
            splits.routes[origin + GAP_OUTCOME] = 2 if rest else EVERY_BRANCH
        case _:
            raise InputError(
                f"node {number} tests the numeric attribute {branches[0].attribute!r}, "
                "so it needs one <= branch and one > branch with the same finite cut"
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
            raise InputError(f"node {number} cuts {condition.attribute!r}, which is categorical")
        for value in condition.values:
            if value not in outcomes:
                raise InputError(f"node {number}: {condition.attribute!r} has no value {value!r}")
            if splits.routes[origin + outcomes[value]] not in (EVERY_BRANCH, branch):
                raise InputError(f"node {number} sends the value {value!r} down two branches")
            splits.routes[origin + outcomes[value]] = branch

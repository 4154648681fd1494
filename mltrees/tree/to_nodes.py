"""From flat arrays to anytree nodes."""

from collections.abc import Container

import numpy as np

from mltrees.data.schema import Schema
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.node import Node
from mltrees.tree.splits import EVERY_BRANCH, MISSING_OUTCOME, Splits
from mltrees.tree.tree import Tree


def to_nodes(tree: Tree) -> Node:
    """The root of the tree's nodes."""
    classes = tree.schema.classes
    nodes = [
        Node(index + 1, condition, classes[label])
        for index, (condition, label) in enumerate(
            zip(_branch_conditions(tree), tree.labels.tolist(), strict=True)
        )
    ]
    present = tree.counts.nonzero()
    for index, label, weight in zip(
        present[0].tolist(), present[1].tolist(), tree.counts[present].tolist(), strict=True
    ):
        nodes[index].counts[classes[label]] = weight

    # Bottom-up, because anytree looks through all of a parent's ancestors on each attachment.
    parents = tree.parents.tolist()
    for level in reversed(tree.levels[1:]):
        for node, parent in zip(nodes[level], parents[level], strict=True):
            node.parent = nodes[parent]
    return nodes[0]


def conditions_of(
    schema: Schema, splits: Splits, node: int, excluded: Container[str | None] = ()
) -> list[Condition]:
    """The conditions on one node's branches. A subset leaves out the `excluded` values."""
    attribute = schema.attributes[splits.attribute[node]]
    name, origin = attribute.name, int(splits.origin[node])
    gap_branch = int(splits.routes[origin + MISSING_OUTCOME])
    if attribute.values is None:
        cut = float(splits.cut[node])
        sides: list[Condition] = [AtMost(name, cut), Above(name, cut)]
        return sides if gap_branch == EVERY_BRANCH else [*sides, Equals(name, None)]

    routes = splits.routes[origin : origin + len(attribute.values)].tolist()
    groups: list[list[str | None]] = [[] for _ in range(splits.branch_count[node])]
    for value, branch in zip((*attribute.values, None), (*routes, gap_branch), strict=True):
        if branch != EVERY_BRANCH:
            groups[branch].append(value)
    if not splits.is_subset[node]:
        return [Equals(name, value) for (value,) in groups]
    return [OneOf(name, tuple(v for v in group if v not in excluded)) for group in groups]


def _branch_conditions(tree: Tree) -> list[Condition | None]:
    """The condition that leads to each node; a subset lists only values that can get that far."""
    conditions: list[Condition | None] = [None]
    # For each node, by attribute: the values that a subset split above has sent another way.
    elsewhere: list[dict[int, frozenset[str | None]]] = [{}]
    for node in np.flatnonzero(~tree.is_leaf).tolist():
        attribute, above = int(tree.splits.attribute[node]), elsewhere[node]
        excluded = above.get(attribute, frozenset())
        branches = conditions_of(tree.schema, tree.splits, node, excluded)
        conditions += branches
        sides = [branch.values for branch in branches if isinstance(branch, OneOf)]
        if sides:
            routed = excluded.union(*sides)
            elsewhere += [above | {attribute: routed.difference(side)} for side in sides]
        else:
            elsewhere += [above] * len(branches)
    return conditions

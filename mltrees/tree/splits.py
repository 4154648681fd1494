"""The tests of many nodes at once, as arrays."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints, starts_of
from mltrees.data.dataset import UNSEEN
from mltrees.data.schema import Schema
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf

LEAF = -1
"""In place of an attribute: the node tests nothing."""

EVERY_BRANCH = -1
"""In place of a branch: the row is shared among them all."""

MISSING_OUTCOME = UNSEEN - 1
"""The outcome of testing a missing value."""

ROUTE_TYPE = np.int16


@dataclass(frozen=True, eq=False)
class Splits:
    """One test for each of a run of nodes.

    Testing a row gives an *outcome*: the value's code for a categorical attribute, 0 or 1 for
    `<=` or `>` at a threshold, and otherwise MISSING_OUTCOME or UNSEEN. The row then takes the
    branch `routes[origin[node] + outcome]`. So thresholds, subsets and multiway splits differ only
    in routes.
    """

    attribute: Ints
    threshold: Floats  # NaN unless the attribute is numeric
    is_subset: Bools
    branch_count: Ints
    origin: Ints
    routes: Ints

    def __len__(self) -> int:
        return len(self.attribute)

    @classmethod
    def unrouted(cls, attribute: Ints, outcome_count: Ints) -> Self:
        """Tests with room for so many ordinary outcomes each, for the caller to fill in."""
        room = outcome_count - MISSING_OUTCOME
        return cls(
            attribute=attribute,
            threshold=np.full(len(attribute), np.nan),
            is_subset=np.zeros(len(attribute), bool),
            branch_count=np.zeros(len(attribute), np.intp),
            origin=starts_of(room) - MISSING_OUTCOME,
            routes=np.full(room.sum(), EVERY_BRANCH, ROUTE_TYPE),
        )

    @classmethod
    def leaves(cls, count: int) -> Self:
        """So many nodes that test nothing."""
        return cls.unrouted(np.full(count, LEAF), np.zeros(count, np.intp))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The nodes of all the parts, end to end."""
        shifts = starts_of(np.array([len(part.routes) for part in parts]))
        return cls(
            np.concatenate([part.attribute for part in parts]),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.is_subset for part in parts]),
            np.concatenate([part.branch_count for part in parts]),
            np.concatenate([part.origin + by for part, by in zip(parts, shifts, strict=True)]),
            np.concatenate([part.routes for part in parts]),
        )

    def take(self, nodes: Ints) -> Self:
        """The tests of just these nodes, in this order."""
        return type(self)(
            self.attribute[nodes],
            self.threshold[nodes],
            self.is_subset[nodes],
            self.branch_count[nodes],
            self.origin[nodes],
            self.routes,
        )

    def without(self, nodes: Ints | Bools) -> Self:
        """The same tests, but with these nodes as leaves."""
        attribute, threshold, count = (
            self.attribute.copy(),
            self.threshold.copy(),
            self.branch_count.copy(),
        )
        attribute[nodes], threshold[nodes], count[nodes] = LEAF, np.nan, 0
        return replace(self, attribute=attribute, threshold=threshold, branch_count=count)

    def values(self, cells: Floats, rows: Ints, nodes: Ints) -> Floats:
        """Each row's value of the attribute that the node beside it tests."""
        values: Floats = cells.take((self.attribute * cells.shape[1]).take(nodes) + rows)
        return values

    def branches(self, values: Floats, nodes: Ints) -> Ints:
        """The branch that each value takes at the node beside it, or EVERY_BRANCH."""
        thresholds = self.threshold.take(nodes)
        is_category = np.isnan(thresholds)
        outcomes = values * is_category + (values > thresholds)  # Quicker than np.where
        outcomes[np.isnan(values)] = MISSING_OUTCOME
        branches: Ints = self.routes.take(self.origin.take(nodes) + outcomes.astype(np.intp))
        return branches


class Steps:
    """A tree's tests, rewritten to move whole rows in as few operations as can be.

    A leaf leads to itself, and so does one more node at the end, where rows wait to be shared.
    """

    def __init__(self, tests: Splits, first_child: Ints, unknown_goes_right: bool) -> None:
        tests = Splits.joined([tests, Splits.leaves(1)])
        self.goes_on, own = tests.branch_count > 0, np.arange(len(tests))
        thresholds = np.where(self.goes_on, tests.threshold, np.inf)
        self.has_categories = bool(np.isnan(thresholds).any())
        self.first_child = np.where(self.goes_on, np.append(first_child, 0), own)
        last_child = self.first_child + tests.branch_count - 1
        self.otherwise = last_child if unknown_goes_right else np.full(len(tests), own[-1])
        # Leaves share some last routes, which send every outcome to branch 0.
        routes = np.append(tests.routes, np.zeros(2 - MISSING_OUTCOME, ROUTE_TYPE))
        origin = np.where(self.goes_on, tests.origin, len(tests.routes) - MISSING_OUTCOME)
        attribute = tests.attribute.clip(0)
        self.splits = replace(
            tests, attribute=attribute, threshold=thresholds, origin=origin, routes=routes
        )

    def after(self, values: Floats, nodes: Ints) -> Ints:
        """The node that each value leads to from the one beside it."""
        children: Ints = self.first_child.take(nodes)
        if not (self.has_categories or np.isnan(values.min())):
            children += values > self.splits.threshold.take(nodes)
            return children
        branches = self.splits.branches(values, nodes)
        children += branches
        stuck = (branches == EVERY_BRANCH).nonzero()[0]
        children[stuck] = self.otherwise.take(nodes.take(stuck))
        return children


def conditions_of(
    schema: Schema, splits: Splits, node: int, excluded: Container[str | None] = ()
) -> list[Condition]:
    """The conditions on one node's branches. A subset leaves out the `excluded` values."""
    attribute = schema.attributes[splits.attribute[node]]
    name, origin = attribute.name, int(splits.origin[node])
    missing_branch = int(splits.routes[origin + MISSING_OUTCOME])
    if attribute.values is None:
        threshold = float(splits.threshold[node])
        sides: list[Condition] = [
            side(name, threshold, attribute.scale) for side in (AtMost, Above)
        ]
        return sides if missing_branch == EVERY_BRANCH else [*sides, Equals(name, None)]

    routes = splits.routes[origin : origin + len(attribute.values)].tolist()
    groups: list[list[str | None]] = [[] for _ in range(splits.branch_count[node])]
    for value, branch in zip((*attribute.values, None), (*routes, missing_branch), strict=True):
        if branch != EVERY_BRANCH:
            groups[branch].append(value)
    if not splits.is_subset[node]:
        return [Equals(name, value) for (value,) in groups]
    return [OneOf(name, tuple(v for v in group if v not in excluded)) for group in groups]

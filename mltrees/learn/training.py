"""The rules of growing: when to stop, which splits are allowed, and where rows go.

Each is written once, on arrays, and serves one node (`node.py`) as well as many (`engine/`).
"""

import math
import re
from dataclasses import replace
from functools import cached_property, reduce
from operator import or_
from typing import Literal, TypeAlias

import numpy as np

from mltrees._util.arrays import TOLERANCE, Array, Bools, Floats, Ints, ranges
from mltrees._util.messages import InputError, listing
from mltrees._util.runs import Runs
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.data.words import find_names, find_values
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.missing import RULES, Sharing
from mltrees.learn.options import Options
from mltrees.tree.routing import Entries
from mltrees.tree.splits import EVERY_BRANCH, Splits
from mltrees.tree.targets import target_of
from mltrees.tree.tree import MAX_CLASS_COUNTS

MAX_BRANCHES = 1_000
MAX_NODES = 2_000_000

NO_SPLIT = -np.inf
"""The gain of an attribute that cannot divide a node, and the score of one that may not."""

# C4.5 wants a tenth of the average class on each side of a threshold, but never more than 25 rows.
C45_SIDE_SHARE = 0.1
C45_LARGEST_SIDE = 25

C45_CLOSEST = 1e-5
"""C4.5 puts no threshold between numbers that are this close."""

RELIABLE_DIGITS = 15

SplitKind: TypeAlias = Literal["threshold", "ordered", "subset", "multiway"]

Stop: TypeAlias = Literal["empty", "pure", "min-split", "max-depth", "no-split"]
"""Why growing ends at a node."""


class Training:
    """A table, and the options that a tree is grown on it by.

    Attributes:
        data: The rows that weigh anything, with their weights in units of one row.
        unit: The weight that the user gave to one row.
        row_numbers: Each row's position in the table that was given.
        min_branch: The known weight that two of a split's branches must reach.
    """

    def __init__(self, data: Dataset, options: Options) -> None:
        _check_table(data, options)
        self.schema, self.options, self.tolerance = data.schema, options, options.tolerance
        self.data, self.unit = in_rows(data)
        self.row_numbers = np.flatnonzero(data.row_weights > 0)
        self.class_weights = _class_weights(self.data, options.class_weight)
        self.root = _root(self.schema, options.root)
        self.target = target_of(data.schema, options.tolerance, self.class_weights)
        self.criterion, self.missing = CRITERIA[options.criterion], RULES[options.missing]
        self.min_branch = max(self.in_whole_rows(options.min_leaf) - self.tolerance, self.tolerance)
        self.min_node = self.in_whole_rows(options.min_split) - self.tolerance
        self._numbers: dict[int, Floats] = {}

    def in_whole_rows(self, limit: float) -> float:
        """A limit under 1 is a share of the rows, as in scikit-learn."""
        if not 0 < limit < 1:
            return limit
        return math.ceil(limit * float(self.data.row_weights.sum()) - TOLERANCE)

    def all_rows(self) -> Entries:
        """Every row, at node 0."""
        return Entries.at_root(self.data.row_weights)

    def split_kind(self, attribute: Attribute) -> SplitKind:
        if attribute.is_numeric:
            return "threshold"
        return (
            "ordered"
            if attribute.is_ordered
            else "subset"
            if self.options.splits == "binary"
            else "multiway"
        )

    def weighted_impurities(self, statistics: Floats) -> Floats:
        """Each node's impurity times its weight."""
        scored = self.target.for_scoring(statistics)
        return self.criterion.weighted_impurity(scored, self.target.weight(scored))

    # Stopping

    def stops(self, statistics: Floats, depth: int) -> dict[Stop, Bools | bool]:
        """Each reason to make a leaf without looking at any attribute, and where it holds."""
        options, weight = self.options, self.target.weight(statistics)
        # Less than one row outside the majority class is none; C4.5 counts fractions too.
        negligible = self.tolerance if options.c45_rules else 1 - self.tolerance
        return {
            "empty": weight == 0,
            "pure": self.target.is_pure(statistics, negligible),
            "min-split": weight < self.min_node,
            "max-depth": options.max_depth is not None and depth >= options.max_depth,
            "no-split": not self.schema.attributes,
        }

    def may_split(self, statistics: Floats, depth: int) -> Bools:
        goes_on: Bools = ~np.asarray(reduce(or_, self.stops(statistics, depth).values()))
        return goes_on

    def check_size(self, node_count: int) -> None:
        most = min(MAX_NODES, MAX_CLASS_COUNTS // max(len(self.schema.classes), 1))
        if node_count > most:
            raise InputError(
                f"the tree would have more than {most:,} nodes; "
                "make it smaller with --empty-branches drop, --max-depth or --min-leaf"
            )

    # Thresholds

    @cached_property
    def allows_any_threshold(self) -> bool:
        """Whether every threshold between whole rows is allowed, and goes by its plain gain."""
        options = self.options
        limited = self.min_branch > 1 or options.c45_rules or options.cut_penalty
        return options.numeric == "threshold" and options.threshold_by == "gain" and not limited

    def min_side(self, known_weight: Floats) -> Floats:
        """The weight that each side of a threshold must reach, among so many known rows."""
        if not self.options.c45_rules:
            return np.asarray(self.min_branch)
        share = np.minimum(
            C45_SIDE_SHARE * known_weight / len(self.schema.classes), C45_LARGEST_SIDE
        )
        side: Floats = np.maximum(self.min_branch, share - self.tolerance)
        return side

    def are_too_close(self, lows: Floats, highs: Floats) -> Bools:
        """Whether no threshold may come between these neighbours."""
        too_close: Bools = (lows + C45_CLOSEST >= highs) & self.options.c45_rules
        return too_close

    @cached_property
    def has_close_numbers(self) -> Bools:
        """Which attributes have any such neighbours."""
        found = np.zeros(len(self.schema.attributes), bool)
        for at, attribute in enumerate(self.schema.attributes if self.options.c45_rules else ()):
            if attribute.is_numeric:
                found[at] = self.are_too_close(self.numbers(at)[:-1], self.numbers(at)[1:]).any()
        return found

    def threshold_penalty(self, allowed: Ints | int, node_weight: Floats | float) -> Floats:
        """The bits that it takes to name one of so many thresholds, a row (Quinlan 1996)."""
        penalty: Floats = np.log2(np.maximum(allowed, 1)) / node_weight
        return penalty

    def thresholds(self, attributes: Ints, lows: Floats, highs: Floats) -> Floats:
        """The thresholds between these numbers. C4.5 moves each down to a number in its column."""
        middles = midpoints(lows, highs)
        if self.options.c45_rules and self.options.numeric == "threshold":
            for attribute in set(attributes.tolist()):
                numbers, own = self.numbers(attribute), attributes == attribute
                middles[own] = numbers[
                    numbers.searchsorted(middles[own] + self.tolerance, "right") - 1
                ]
        return middles

    def numbers(self, attribute: int) -> Floats:
        """A column's different numbers in order, and then NaN if any is missing."""
        if attribute not in self._numbers:
            self._numbers[attribute] = np.unique(self.data.cells[attribute])
        return self._numbers[attribute]

    def is_uninformative(self, known: Floats, missing_weight: Floats) -> Bools:
        """Whether an attribute is no candidate, because its known rows are all alike.

        Its splits would only share the other rows out again and again. With `min_gain` it cannot
        win anyway, and stays in the average gain, as in C4.5.
        """
        applies = self.missing.shares_rows and self.options.min_gain is None
        return self.target.is_pure(known, self.tolerance) & (missing_weight > 0) & applies

    # Subsets

    def subset_penalty(self, value_count: Ints | int, node_weight: Floats | float) -> Floats:
        """The bits that it takes to name one of the 2^(k-1) - 1 ways to halve k values, a row."""
        free = np.maximum(value_count, 2) - 1
        penalty: Floats = (free + np.log2(1 - 0.5**free)) / node_weight
        return penalty

    # Dividing the rows. Shares come from the other rows at a node, so those must all be given.

    def divide(self, splits: Splits, first_child: Ints, entries: Entries) -> Entries:
        """Move entries from inner nodes to their children."""
        branches = self.branches(splits, entries)
        known, sharing = self.move(entries, branches, first_child, splits.branch_count)
        return Entries.joined([known, sharing.copies()]) if sharing else known

    def branches(self, splits: Splits, entries: Entries) -> Ints:
        """The branch that each entry takes, or EVERY_BRANCH."""
        values = splits.values(self.data.cells, entries.rows, entries.nodes)
        return splits.branches(self.missing.filled(values, entries, self.tolerance), entries.nodes)

    def move(
        self, entries: Entries, branches: Ints, first_child: Ints, branch_count: Ints
    ) -> tuple[Entries, Sharing | None]:
        """Move the entries that take one branch, and work out how any others are to be shared."""
        moved = entries._replace(nodes=first_child.take(entries.nodes) + branches)
        is_shared = branches == EVERY_BRANCH
        if not is_shared.any():
            return moved, None
        known, shared = moved.take((~is_shared).nonzero()[0]), entries.take(is_shared.nonzero()[0])
        has_shared = np.bincount(shared.nodes) > 0
        families = Runs.of_lengths(branch_count[has_shared.nonzero()[0]])
        children = ranges(first_child[has_shared.nonzero()[0]], families.lengths)

        room = int(max(children.max(), known.nodes.max(initial=0))) + 1
        table: Array = np.bincount(known.nodes, known.weights, room)[None]
        lines = np.zeros_like(shared.rows)
        if self.missing.is_by_class:
            labels, lines = self.data.labels[known.rows], self.data.labels[shared.rows] + lines
            table = self.target.statistics(labels, known.weights, known.nodes, room)
        table = table[:, children]
        shares = self.missing.shares(table, table.sum(axis=0), families)
        shared = shared._replace(nodes=(has_shared.cumsum() - 1)[shared.nodes])
        return known, Sharing(shared, lines, families, children, shares)


def in_rows(data: Dataset) -> tuple[Dataset, float]:
    """The table with its weights in units of one row, and the weight of that unit.

    Weights count as given, and limits count rows. But where the weights average under 1 and most
    are under 1, as boosting's are, a row weighs their mean, or else no limit could be reached.
    Rows that weigh nothing are left out.
    """
    if data.weights is None:
        return replace(data, cells=np.ascontiguousarray(data.cells)), 1
    data = data.take(data.weights > 0)
    weights = data.row_weights
    mean = float(np.clip((weights / len(weights)).sum(), weights.min(), weights.max()))
    are_light = 0 < mean < 1 - TOLERANCE and 2 * (weights < 1).sum() > len(weights)
    # The floor keeps the squares of the weights finite.
    unit = max(mean if are_light else 1, float(weights.max(initial=0)) / 1e100)
    return replace(data, weights=weights / unit), unit


def midpoints(lows: Floats, highs: Floats) -> Floats:
    """The numbers halfway, without float noise, and always such that `low <= threshold < high`.

    >>> midpoints(np.array([0.1, -1.1, 1e308]), np.array([0.2, 1.2, 1.7e308])).tolist()
    [0.15, 0.05, 1.35e+308]
    """
    middles = lows / 2 + highs / 2
    if ((lows == np.rint(lows)) & (highs == np.rint(highs)) & (abs(middles) < 1e14)).all():
        return middles
    sizes = np.maximum(np.maximum(-lows, highs), 5e-324)
    places = RELIABLE_DIGITS - 1 - np.floor(np.log10(sizes))
    powers = 10.0 ** places.clip(0, 22)  # A float holds these exactly.
    scaled = middles * powers
    tidy = np.rint(scaled) / powers
    in_doubt = ((places < 0) | (places > 22) | (abs(scaled - np.rint(scaled)) == 0.5)).nonzero()[0]
    tidy[in_doubt] = list(
        map(round, middles[in_doubt].tolist(), places[in_doubt].astype(int).tolist())
    )
    middles = np.where((lows < tidy) & (tidy < highs), tidy, middles)
    return np.where((lows < middles) & (middles < highs), middles, lows)


def _class_weights(data: Dataset, given: str | None) -> tuple[float, ...] | None:
    """Balanced weights give every class the same total, as in scikit-learn."""
    classes = data.schema.classes
    if given is None:
        return None
    if given == "balanced":
        totals = np.bincount(data.labels, data.row_weights, len(classes))
        mean = totals.sum() / np.count_nonzero(totals)
        return tuple((mean / np.where(totals, totals, mean)).tolist())
    weights, end = [1.0] * len(classes), 0
    for pair in re.finditer(r"(.+?)=\s*(\d*\.?\d+(?:e[+-]?\d+)?)\s*(?:,|$)", given):
        (label,), end = find_values([pair[1].strip()], classes), pair.end()
        if label is None:
            raise InputError(f"--class-weight: {pair[1]!r} is not one of {listing(classes)}")
        weights[label] = float(pair[2])
    if end < len(given) or not all(1e-9 <= weight <= 1e9 for weight in weights):
        raise InputError(
            f"--class-weight is 'balanced', or classes with weights above 0, such as "
            f"'{classes[-1]}=5', not {given!r}"
        )
    return tuple(weights)


def _root(schema: Schema, name: str | None) -> int | None:
    position = None if name is None else find_names([name], schema.names)[0]
    if name is not None and position is None:
        raise InputError(f"--root: there is no attribute {name!r}; choose {listing(schema.names)}")
    return position


def _check_table(data: Dataset, options: Options) -> None:
    if not np.any(data.row_weights):
        raise InputError("there are no rows to grow a tree on, or all their weights are zero")
    if CRITERIA[options.criterion].is_for_numbers != data.schema.is_regression:
        kind, other = (
            ("a number", "classification")
            if data.schema.is_regression
            else ("a class", "regression")
        )
        raise InputError(
            f"--criterion {options.criterion} is for {other}, and the target "
            f"{data.schema.target!r} "
            f"is {kind}; choose another criterion, or give --task {other}"
        )
    for attribute in data.schema.attributes if options.splits == "multiway" else ():
        if len(attribute.values or ()) > MAX_BRANCHES:
            raise InputError(
                f"column {attribute.name!r} has {len(attribute.values or ()):,} different values, "
                f"and a multiway split takes at most {MAX_BRANCHES:,}; "
                "leave it out with --ignore, or use --splits binary"
            )

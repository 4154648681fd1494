"""One node at a time, as a person works an exercise: its rows, their splits and their scores.

>>> import mltrees
>>> from mltrees.learn.options import Options
>>> root = NodeRows.root(Training(mltrees.load("tennis"), Options()))
>>> root.gains.round(4).tolist()
[0.2467, 0.0292, 0.1518, 0.0481]
>>> split = root.best_split()
>>> print(split.conditions[0], split.children[0].statistics)
Outlook=Sunny [2. 3.]

Attributes go by position, and weights are in rows.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints
from mltrees._util.runs import Runs
from mltrees.data.schema import Attribute
from mltrees.learn.competition import Competition
from mltrees.learn.criteria import BITS
from mltrees.learn.engine.growing import MAX_ENTRIES
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.search import Search
from mltrees.learn.engine.subsets import (
    MAX_VALUES_TO_ENUMERATE,
    order_by_share,
    ordering_statistic,
    subset_masks,
)
from mltrees.learn.engine.thresholds import medians
from mltrees.learn.training import NO_SPLIT, SplitKind, Stop, Training
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.routing import Entries
from mltrees.tree.splits import EVERY_BRANCH, LEAF, Splits, conditions_of
from mltrees.tree.tree import Tree

MISSING_VALUE = math.inf
"""Where a missing value is a value of its own, it comes after all the others."""


class ValueTable(NamedTuple):
    """One attribute's contingency table at a node."""

    attribute: int
    values: Floats  # The numbers, or the categories' codes, that occur; in order
    known: Floats  # [statistic, value]
    missing: Floats  # [statistic]: the rows that are under no value
    scored: Floats  # `known`, with the missing rows put in if their rule does that
    sizes: Floats  # [value]: the weight that counts towards the limits on branches


class Searched(NamedTuple):
    """What the learner found for each attribute at a node."""

    gains: Floats
    split_informations: Floats
    conditions: Callable[[int], list[Condition]]


@dataclass(eq=False)
class NodeRows:
    """The training rows at a node, each with the part of its weight that has come so far."""

    training: Training
    search: Search
    rows: Ints
    weights: Floats
    depth: int = 0
    used: frozenset[int] = frozenset()  # The attributes that are tested on the way here
    _searched: Searched | None = field(default=None, init=False)
    _tables: dict[tuple[int, bool], ValueTable] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        target, labels = self.training.target, self.training.data.labels[self.rows]
        statistics, predictions = target.summary(labels, self.weights, self._entries.nodes, 1)
        self.statistics, self.prediction = statistics[:, 0], predictions[0]
        self.weight = float(target.weight(self.statistics))
        self.scored_weight = float(target.weight(target.for_scoring(self.statistics)))
        self.tolerance = self.training.tolerance  # Gains this close are tied.
        if self.training.schema.is_regression:
            self.tolerance *= float(self.training.criterion.impurity(statistics, statistics[0])[0])

    @classmethod
    def root(cls, training: Training) -> Self:
        rows, _, weights = training.all_rows()
        return cls(training, Search(training), rows, weights)

    @cached_property
    def stop(self) -> Stop | None:
        """Why this is a leaf whatever the attributes could gain, if it is."""
        stops = self.training.stops(self.statistics, self.depth)
        return next((reason for reason, holds in stops.items() if holds), None)

    # The competition among the attributes, each with its best split

    @property
    def gains(self) -> Floats:
        """Each attribute's best gain, less any penalty; NO_SPLIT if it has no allowed split."""
        return self._search().gains

    @property
    def split_informations(self) -> Floats:
        return self._search().split_informations

    def compete(self, gains: Floats, split_informations: Floats) -> Competition:
        """How the attributes would fare here with these figures."""
        place = self.tolerance, self._entries, self.depth
        return Competition(self.training, gains, split_informations, *place)

    @cached_property
    def competition(self) -> Competition:
        return self.compete(self.gains, self.split_informations)

    @property
    def scores(self) -> Floats:
        """What each attribute competes on; NO_SPLIT if it may not."""
        return self.competition.scores

    @cached_property
    def winners(self) -> list[int]:
        """The attributes that tie for the highest score."""
        return list(self.competition.winners.nonzero()[0].tolist())

    @property
    def gains_nothing(self) -> bool:
        return not (self.gains[self.scores > NO_SPLIT] > self.tolerance).any()

    def best_split(self, attribute: int | None = None) -> "Split | None":
        """The learner's own split on this attribute or, by default, on the first winner."""
        if attribute is None:
            return self.best_split(self.winners[0]) if self.winners else None
        if self.gains[attribute] == NO_SPLIT:
            return None
        return self.split_by(self._search().conditions(attribute))

    def tied_splits(self, attribute: int) -> list["Split"]:
        """Every split that is as good as the attribute's best."""
        splits, best = self.splits(attribute), self.best_merit(attribute)
        tied = np.flatnonzero(splits.allowed & (splits.merits >= best - self.tolerance))
        return [splits[at] for at in tied.tolist()] or [*filter(None, [self.best_split(attribute)])]

    def best_merit(self, attribute: int) -> float:
        by_ratio = (
            self.training.options.threshold_by == "ratio" and self.kind(attribute) == "threshold"
        )
        best = self.best_split(attribute) if by_ratio else None
        return best.score if best else float(self.gains[attribute])

    # Any split at all

    def table(self, attribute: int, missing_is_a_value: bool = False) -> ValueTable:
        """The rows counted by their values. The flag overrules the rule for missing values."""
        key = attribute, missing_is_a_value or self.training.missing.is_a_value
        if key not in self._tables:
            self._tables[key] = self._count(*key)
        return self._tables[key]

    def kind(self, attribute: int) -> SplitKind:
        return self.training.split_kind(self.training.schema.attributes[attribute])

    def splits(self, attribute: int) -> "SplitList":
        """Every way to split on an attribute that the options have in mind."""
        table = self.table(attribute)
        match self.kind(attribute):
            case "threshold":
                return _thresholds(self, table)
            case "subset":
                return replace(_subsets(self, table), penalty=self.subset_penalty(table))
            case "ordered":
                return _in_order(self, table, np.arange(len(table.values)))
        each_alone = np.arange(len(table.values))
        return SplitList(
            self, table, table.scored[..., None], table.sizes[:, None], lambda _: each_alone
        )

    def subset_penalty(self, table: ValueTable) -> float:
        if not self.training.options.subset_penalty or self.kind(table.attribute) != "subset":
            return 0.0
        return float(self.training.subset_penalty(len(table.values), self.scored_weight))

    def split_by(self, conditions: Sequence[Condition]) -> "Split":
        """The split that has these conditions on its branches."""
        schema = self.training.schema
        table = self.table(schema.names.index(conditions[0].attribute))
        if isinstance(conditions[0], AtMost):
            branches = (table.values > conditions[0].threshold) + (
                table.values == MISSING_VALUE
            ) * 1
        else:
            named = [each.values if isinstance(each, Equals | OneOf) else () for each in conditions]
            branch_of = {word: branch for branch, words in enumerate(named) for word in words}
            words = words_for(schema.attributes[table.attribute], table.values.tolist())
            branches = np.array([branch_of.get(word, EVERY_BRANCH) for word in words], np.intp)
        split = Split(self, table, branches, len(conditions))
        split.conditions = list(conditions)
        return split

    @property
    def _entries(self) -> Entries:
        return Entries(self.rows, np.zeros(len(self.rows), np.intp), self.weights)

    def _search(self) -> Searched:
        if self._searched is None:
            _search_level([self])
        assert self._searched is not None
        return self._searched

    def _count(self, attribute: int, missing_is_a_value: bool) -> ValueTable:
        training, rule = self.training, self.training.missing
        cells = training.data.cells[attribute][self.rows]
        values, places = np.unique(np.fmin(cells, MISSING_VALUE), return_inverse=True)
        labels = training.target.residuals(training.data.labels[self.rows], self.prediction)
        known = training.target.statistics(labels, self.weights, places, len(values) + 1)
        count = len(values) - int(values[-1] == MISSING_VALUE and not missing_is_a_value)
        values, known, missing = values[:count], known[:, :count], known[:, count]

        scored, sizes = None, training.target.weight(known)
        if count and missing.any():
            scored = rule.completed(
                known, sizes, missing[:, None], _one_run(count), training.tolerance
            )
        if scored is not None and not rule.shares_rows:
            sizes = training.target.weight(scored)
        known, missing = map(training.target.for_scoring, (known, missing))
        scored = known if scored is None else training.target.for_scoring(scored)
        return ValueTable(attribute, values, known, missing, scored, sizes)


@dataclass(eq=False)
class SplitList:
    """The ways to split a node on one attribute. Each array has an item for each way."""

    node: NodeRows
    table: ValueTable
    scored: Floats  # [statistic, branch, split]
    sizes: Floats  # [branch, split]
    branches_of: Callable[[int], Ints]
    ordered_by: int | None = (
        None  # If subsets are too many to list: the statistic that orders these
    )
    penalty: float = 0.0

    def __post_init__(self) -> None:
        self.allowed = self.has_two_branches(self.node.training.min_branch)

    def __len__(self) -> int:
        return int(self.sizes.shape[1])

    def __getitem__(self, position: int) -> "Split":
        return Split(self.node, self.table, self.branches_of(position), len(self.sizes))

    def has_two_branches(self, size: Floats | float) -> Bools:
        enough: Bools = (self.sizes >= size).sum(axis=0) >= 2
        return enough

    @cached_property
    def weights(self) -> Floats:
        """`[branch, split]`: the weight that is scored."""
        return self.node.training.target.weight(self.scored)

    @cached_property
    def gains(self) -> Floats:
        """Before the `penalty`."""
        return self.node.training.criterion.gain(self.scored, self.weights, self.node.scored_weight)

    @cached_property
    def merits(self) -> Floats:
        """What the best of them is chosen by: gain or, if the options say so, gain ratio."""
        training, gains = self.node.training, self.gains - self.penalty
        if (
            training.options.threshold_by == "ratio"
            and self.node.kind(self.table.attribute) == "threshold"
        ):
            return training.criterion.score(gains, self.split_informations, training.tolerance)
        return gains

    @cached_property
    def split_informations(self) -> Floats:
        """The entropy of the branches' weights. Rows that are not scored are one more part."""
        total = np.asarray(self.node.scored_weight)
        parts = np.vstack([self.weights, (total - self.weights.sum(axis=0)).clip(0)])
        informations: Floats = BITS(parts, total) / total
        return informations


@dataclass(eq=False)
class Split:
    """One way to divide a node's rows: a branch, or EVERY_BRANCH, for each value in a table."""

    node: NodeRows
    table: ValueTable
    branches: Ints
    branch_count: int

    @property
    def attribute(self) -> int:
        return self.table.attribute

    @cached_property
    def divides(self) -> bool:
        """Whether the rows take more than one branch."""
        return bool((self.branches != self.branches[:1]).any())

    def by_branch(self, amounts: Array) -> Floats:
        """From `[..., value]` to `[..., branch]`. Values that have no branch count as one more."""
        sums = np.zeros((self.branch_count + (EVERY_BRANCH in self.branches), *amounts.shape[:-1]))
        np.add.at(sums, self.branches, amounts.T)
        return sums.T

    @cached_property
    def alone(self) -> SplitList:
        """A list of just this split, under the limits and the penalty that apply to it."""
        node, table = self.node, self.table
        scored, sizes = (
            self.by_branch(table.scored)[..., None],
            self.by_branch(table.sizes)[:, None],
        )
        alone = SplitList(node, table, scored, sizes, lambda _: self.branches)
        alone.penalty = node.subset_penalty(table)
        if node.kind(self.attribute) == "ordered":
            alone.allowed &= np.count_nonzero(np.diff(self.branches)) == 1
        if (
            node.kind(self.attribute) == "threshold"
            and self.divides
            and not node.training.allows_any_threshold
        ):
            every = _thresholds(node, table)
            on_left = int((self.branches == self.branches[0]).sum())
            alone.allowed &= every.allowed[on_left - 1 : on_left].any()
            alone.penalty = every.penalty
        return alone

    @property
    def is_allowed(self) -> bool:
        return bool(self.alone.allowed[0])

    @property
    def gain(self) -> float:
        """Less any penalty."""
        return max(float(self.alone.gains[0]), 0) - self.alone.penalty

    @property
    def split_information(self) -> float:
        return float(self.alone.split_informations[0])

    @property
    def is_best_of_attribute(self) -> bool:
        """Whether it is allowed, and no other split on its attribute is to be preferred."""
        best = self.node.best_merit(self.attribute)
        return self.is_allowed and bool(self.alone.merits[0] >= best - self.node.tolerance)

    @property
    def score(self) -> float:
        training, information = self.node.training, self.alone.split_informations
        return float(
            training.criterion.score(np.array([self.gain]), information, training.tolerance)[0]
        )

    @cached_property
    def children(self) -> list[NodeRows]:
        """The partition: the rows of each branch."""
        node, training, entries = self.node, self.node.training, self.node._entries
        cells = training.data.cells[self.attribute][node.rows]
        if MISSING_VALUE not in self.table.values[-1:]:
            cells = training.missing.filled(cells, entries, training.tolerance)
        places = self.table.values.searchsorted(np.fmin(cells, MISSING_VALUE))
        branches = np.append(self.branches, EVERY_BRANCH)[places]
        family = np.zeros(1, np.intp), np.array([self.branch_count])
        moved, sharing = training.move(entries, branches, *family)
        if sharing:
            moved = Entries.joined([moved, sharing.copies()])
        rows, children, weights = moved.take(moved.nodes.argsort(kind="stable"))
        bounds = children.searchsorted(np.arange(self.branch_count + 1)).tolist()
        below = node.depth + 1, node.used | {self.attribute}
        return [
            NodeRows(training, node.search, rows[part], weights[part], *below)
            for part in map(slice, bounds, bounds[1:])
        ]

    @cached_property
    def conditions(self) -> list[Condition]:
        """Each branch's condition, for a split that a `SplitList` gave."""
        training, values = self.node.training, self.table.values
        attribute = training.schema.attributes[self.attribute]
        name, missing = attribute.name, [None] * int(values[-1] == MISSING_VALUE)
        if attribute.values is None:
            low, high = values[self.branches == 0][-1:], values[self.branches == 1][:1]
            between = np.array([self.attribute]), low, high if len(high) else low
            threshold = float(training.thresholds(*between)[0])
            return [
                AtMost(name, threshold, attribute.scale),
                Above(name, threshold, attribute.scale),
                *(Equals(name, None) for _ in missing),
            ]
        if self.node.kind(self.attribute) == "multiway":
            return [Equals(name, word) for word in words_for(attribute, values.tolist())]
        codes = values[self.branches == 0].tolist()
        left = dict.fromkeys(
            words_for(attribute, range(int(codes[-1]) + 1) if attribute.is_ordered else codes)
        )
        right = (word for word in (*attribute.values, *missing) if word not in left)
        return [OneOf(name, tuple(left)), OneOf(name, tuple(right))]

    def pairing(self, other: "Split") -> dict[int, int] | None:
        """The other's branch for each of its own, if the two divide the rows alike."""
        if other.attribute != self.attribute or len(other.branches) != len(self.branches):
            return None
        pairs = set(zip(self.branches.tolist(), other.branches.tolist(), strict=True))
        pairing = dict(pairs)
        return pairing if len(pairs) == len(pairing) == len(set(pairing.values())) else None


def words_for(attribute: Attribute, codes: Iterable[float]) -> list[str | None]:
    """Numbers or categories' codes, as the data spells them; None for a missing value."""
    values = attribute.values
    spell = attribute.spell if values is None else lambda code: values[int(code)]
    return [None if code == MISSING_VALUE else spell(code) for code in codes]


def search_together(nodes: Iterable[NodeRows]) -> None:
    """Work out the gains at many nodes in one go. This changes nothing but the time taken."""
    batch, size = [], 0
    for node in dict.fromkeys(nodes):
        if node._searched is None and not node.stop:
            batch.append(node)
            if (size := size + len(node.rows)) > MAX_ENTRIES:
                _search_level(batch)
                batch, size = [], 0
    if batch:
        _search_level(batch)


def rows_at(training: Training, tree: Tree, wanted: Ints) -> Iterator[dict[int, NodeRows]]:
    """The rows that these nodes of a grown tree were grown on, by index, a depth at a time."""
    is_wanted = np.bincount(wanted, minlength=len(tree)) > 0
    wanted_below = tree.subtree_sums(is_wanted * 1) - is_wanted
    level = {0: NodeRows.root(training)}
    while level:
        yield {index: node for index, node in level.items() if is_wanted[index]}
        level = {
            child_index: child
            for index, node in level.items()
            if wanted_below[index]
            for child_index, child in enumerate(
                node.split_by(conditions_of(tree.schema, tree.splits, index)).children,
                start=int(tree.first_child[index]),
            )
        }


def _search_level(nodes: Sequence[NodeRows]) -> None:
    training, search = nodes[0].training, nodes[0].search
    used = np.zeros((len(nodes), search.attribute_count), bool)
    for place, node in enumerate(nodes):
        used[place, list(node.used)] = True
    parts = (Entries(n.rows, np.full(len(n.rows), at), n.weights) for at, n in enumerate(nodes))
    found = search.candidates(Level.of(training, Entries.joined(parts), used))

    @cache
    def tests(attribute: int) -> Splits:
        tested = np.where(found.gains[:, attribute] > NO_SPLIT, attribute, LEAF)
        return search.rough_splits(found, tested).finished(training)

    def searched(place: int) -> Searched:
        figures = found.gains[place], found.split_informations[place]
        return Searched(*figures, lambda a: conditions_of(training.schema, tests(a), place))

    for place, node in enumerate(nodes):
        node._searched = searched(place)


def _thresholds(node: NodeRows, table: ValueTable) -> SplitList:
    """A threshold after each number: after the last too, if missing values are a third branch."""
    training, positions = node.training, np.arange(len(table.values))
    is_missing = table.values == MISSING_VALUE
    count = len(positions) - int(is_missing.any())  # Of the numbers

    def sides(amounts: Floats) -> Floats:
        parts = _prefixes(amounts[..., :count])
        if count == len(positions):
            return parts[..., :-1]
        third = np.broadcast_to(amounts[..., None, count:], (*parts.shape[:-2], 1, count))
        return np.concatenate([parts, third], axis=-2)

    splits = SplitList(
        node,
        table,
        sides(table.scored),
        sides(table.sizes),
        lambda at: (positions > at) + is_missing * 1,
    )
    splits.allowed = splits.has_two_branches(training.min_side(table.sizes[:count].sum()))
    numbers = table.values[:count]
    splits.allowed[: len(numbers[1:])] &= ~training.are_too_close(numbers[:-1], numbers[1:])
    if training.options.cut_penalty:
        splits.penalty = float(
            training.threshold_penalty(int(splits.allowed.sum()), node.scored_weight)
        )
    if training.options.numeric == "median" and count:
        below, _ = medians(_one_run(count), table.sizes[:count].cumsum(), training.tolerance)
        splits.allowed &= positions[: len(splits)] == below
    return splits


def _subsets(node: NodeRows, table: ValueTable) -> SplitList:
    """Every division in two or, of many values, those that keep their shares or means in order."""
    count = len(table.values)
    if count <= MAX_VALUES_TO_ENUMERATE:
        masks = subset_masks(count) if count else np.zeros((0, 0), bool)
        masks = masks ^ (2 * masks.sum(axis=0) > count)  # The shorter side comes first.
        sides = [
            np.stack([each @ masks, each @ ~masks], axis=-2) for each in (table.scored, table.sizes)
        ]
        return SplitList(node, table, sides[0], sides[1], lambda at: ~masks[:, at] * 1)

    line = int(ordering_statistic(node.training, table.scored.sum(axis=1)))
    spread = np.sqrt(node.training.target.scale(node.statistics))
    weights = node.training.target.weight(table.scored)
    splits = _in_order(
        node, table, order_by_share(table.scored[line] / spread, weights, _one_run(count))
    )
    splits.ordered_by = line
    return splits


def _in_order(node: NodeRows, table: ValueTable, order: Ints) -> SplitList:
    """Each division of the values, in this order, into a first part and the rest."""
    scored, sizes = (_prefixes(each[..., order])[..., :-1] for each in (table.scored, table.sizes))
    return SplitList(node, table, scored, sizes, lambda at: (order.argsort() > at) * 1)


def _prefixes(amounts: Floats) -> Floats:
    """From `[..., value]` to `[..., side, value]`: the sums up to each value, and after it."""
    sides = np.zeros((*amounts.shape[:-1], 2, amounts.shape[-1]))
    sides[..., 0, :] = amounts.cumsum(axis=-1)
    sides[..., 1, :-1] = amounts[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return sides


def _one_run(length: int) -> Runs:
    return Runs(np.array([0, length]))

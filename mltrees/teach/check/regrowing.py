"""The tree that a student might have had before pruning.

It is grown by the student's splits as far as they go, and by the learner's search below them.
"""

from collections import defaultdict
from dataclasses import replace
from random import Random

import numpy as np

from mltrees._util.arrays import starts_of
from mltrees.learn.builder import TreeBuilder
from mltrees.learn.collapse import collapse
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import NO_SPLIT
from mltrees.learn.engine.thresholds import midpoint
from mltrees.learn.fit import Fit
from mltrees.learn.grow import children_of
from mltrees.learn.options import Options
from mltrees.learn.stopping import in_rows, may_split
from mltrees.teach.check.findings import CHOICES, Findings, Kind
from mltrees.teach.check.growth import wrong_class
from mltrees.teach.check.names import word_for
from mltrees.teach.check.possible_splits import splits_of_best_gain
from mltrees.teach.check.student_tree import MISSING, StudentNode
from mltrees.teach.check.tables import Rules, copies
from mltrees.teach.check.walk import InnerNodes, Nodes
from mltrees.teach.search import LevelSearch
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.from_nodes import splits_from
from mltrees.tree.splits import LEAF, Splits
from mltrees.tree.tree import Tree

CHANCE_OF_A_RAISE = 0.25
"""With raising, a split that ties may stand where one of its rivals was grown and then removed."""


class Regrowth:
    """Grows it. The ties that the student's tree does not settle go by `random`, if it is given.

    Attributes:
        grown: The faults that the student's tree would have as an unpruned one.
        ties: The student's nodes at or just under which a tie went by `random`.
    """

    def __init__(self, rules: Rules, fit: Fit, grown: Findings, random: Random | None) -> None:
        self.rules, self.options, self.fit = rules, rules.options, fit
        self.grown, self.random = grown, random
        self.ties: set[StudentNode] = set()

    def tree(self, root: StudentNode) -> Tree:
        data, options = self.rules.data, self.options
        level, depth, builder = Level.root(data), 0, TreeBuilder()
        twins = {0: root}  # The student's own nodes, by their places in the level
        nearest = [root]  # For every node of the level, the last of the student's on its way
        labels: dict[int, int] = {}
        while len(level):
            places = builder.add(level)
            for node, label in self._labels(level, twins, nearest).items():
                labels[places[node]] = label
            twins = {n: twin for n, twin in twins.items() if is_followed(twin, self.grown, options)}
            splits = self._splits(level, depth, twins, nearest)
            builder.split(places, splits)

            first_child = starts_of(splits.branch_count)
            twins = {
                int(first_child[node]) + branch: child
                for node, twin in twins.items()
                if twin.divides
                for branch, child in (twin.paired_with(splits, node) or {}).items()
            }
            parents = np.arange(len(level)).repeat(splits.branch_count).tolist()
            nearest = [twins.get(node, nearest[parent]) for node, parent in enumerate(parents)]
            level, depth = children_of(level, splits, data, options), depth + 1

        tree = builder.tree(data, options)
        tree.labels[list(labels)] = list(labels.values())
        empty = tree.weights == 0
        tree.labels[empty] = tree.labels[tree.parents[empty]]
        tree = collapse(tree) if options.collapse else tree
        return replace(tree, counts=tree.counts * in_rows(self.fit.data)[1])

    def _labels(
        self, level: Level, twins: dict[int, StudentNode], nearest: list[StudentNode]
    ) -> dict[int, int]:
        """The classes that may differ from the learner's. They matter to the validation rows."""
        own = ((node, right_label(twin, self.rules)) for node, twin in twins.items())
        labels = {node: label for node, label in own if label is not None}
        if self.random and self.fit.valid is not None:
            commonest = level.counts >= level.counts.max(axis=0) - self.options.tolerance
            for node in np.flatnonzero((commonest.sum(axis=0) > 1) & (level.weights > 0)).tolist():
                if node not in labels:
                    labels[node] = self.random.choice(np.flatnonzero(commonest[:, node]).tolist())
                    self.ties.add(nearest[node])
        return labels

    def _splits(
        self, level: Level, depth: int, twins: dict[int, StudentNode], nearest: list[StudentNode]
    ) -> Splits:
        """Each node's test: its twin's, or else one of the best."""
        goes_on = may_split(level.counts, depth, self.options)
        if not (goes_on.any() and self.rules.schema.attributes):
            return Splits.leaves(len(level))
        searched = np.flatnonzero(goes_on).tolist()
        found = LevelSearch(self.rules.search, level.only(goes_on))
        given = {at: twins[node] for at, node in enumerate(searched) if node in twins}
        drawn: dict[int, StudentNode] = {}
        if self.random:
            for at, tied in sorted(self._tied_splits(found, given).items()):
                self.ties.add(nearest[searched[at]])
                if at not in given or self.random.random() < CHANCE_OF_A_RAISE:
                    drawn[at] = self.random.choice(tied)
        if drawn:
            part = copies(found.level, np.array(list(drawn)))
            routed = InnerNodes(self.rules, Nodes(list(drawn.values()), part, depth))
            given.update(zip(drawn, routed.student_nodes, strict=True))
        sources = np.zeros(len(level), np.intp)
        sources[searched] = 1 + np.arange(len(searched))
        return Splits.joined([Splits.leaves(1), _tests(self.rules, found, given)]).take(sources)

    def _tied_splits(
        self, found: LevelSearch, given: dict[int, StudentNode]
    ) -> dict[int, list[StudentNode]]:
        """By node, the splits that tie where the student's tree does not show which was taken."""
        shown = [at for at, twin in given.items() if not (self.options.raise_ and twin.children)]
        wanted = found.winners.copy()
        wanted[shown] = False
        best = defaultdict(list)
        for at, split in splits_of_best_gain(self.rules, found.level, wanted):
            best[at].append(split)
        return {at: splits for at, splits in best.items() if len(splits) > 1}


def is_followed(node: StudentNode, grown: Findings, options: Options) -> bool:
    """Whether growth follows the student here. Without raising, it follows a poor choice too."""
    kind = grown[node].kind if node in grown else None
    if not node.children:
        return kind != Kind.EARLY_STOP
    return kind is None or (node.divides and kind in CHOICES and not options.raise_)


def right_label(node: StudentNode, rules: Rules) -> int | None:
    """A leaf's class, if it is right."""
    if node.children or wrong_class(node, rules):
        return None
    return rules.schema.classes.index(str(node.label))


def _tests(rules: Rules, found: LevelSearch, given: dict[int, StudentNode]) -> Splits:
    """The learner's tests, except where one is given that divides the rows otherwise."""
    attributes = rules.search.choose(found.candidates)
    for at, split in given.items():
        if not split.divides:
            attributes[at] = LEAF
        elif found.candidates.gain[at, split.attribute] > NO_SPLIT:
            attributes[at] = split.attribute
    learners = rules.search.splits(found.candidates, attributes)

    unlike = [at for at, one in given.items() if one.divides and not one.paired_with(learners, at)]
    others = splits_from(rules.schema, [(0, _conditions(rules, given[at])) for at in unlike])
    sources = np.arange(len(learners))
    sources[unlike] = len(learners) + np.arange(len(unlike))
    return Splits.joined([learners, others]).take(sources)


def _conditions(rules: Rules, split: StudentNode) -> list[Condition]:
    """A well-formed split, with a branch for every value."""
    attribute, left = rules.schema.attributes[split.attribute], split.children[split.branches[0]]
    name, missing = attribute.name, [None] if MISSING in split.values else []
    if attribute.values is None:
        on_left, written = split.branches.count(split.branches[0]), left.condition
        low, high = split.values[on_left - 1 : on_left + 1]
        threshold = written.threshold if isinstance(written, AtMost) else midpoint(low, high)
        return [
            AtMost(name, threshold, attribute.scale),
            Above(name, threshold, attribute.scale),
            *(Equals(name, None) for _ in missing),
        ]
    values = [*attribute.values, *missing]
    if rules.options.splits == "multiway":
        return [Equals(name, value) for value in values]
    pairs = zip(split.values, split.branches, strict=True)
    side = tuple(word_for(attribute, value) for value, to in pairs if to == split.branches[0])
    return [OneOf(name, side), OneOf(name, tuple(value for value in values if value not in side))]

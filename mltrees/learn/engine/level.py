"""The nodes that are being split together."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, starts_of
from mltrees.learn.training import Training
from mltrees.tree.routing import Entries
from mltrees.tree.splits import LEAF, Splits
from mltrees.tree.targets import Classes


@dataclass(eq=False)
class Level:
    """Some nodes, counted from 0, with the training rows at each."""

    training: Training
    entries: Entries
    labels: Array  # [entry]
    statistics: Floats  # [statistic, node]
    predictions: Array  # [node]
    used: Bools  # [node, attribute]: whether it is tested on the way to the node

    def __len__(self) -> int:
        return len(self.used)

    @classmethod
    def of(cls, training: Training, entries: Entries, used: Bools) -> Self:
        labels = training.data.labels.take(entries.rows)
        summary = training.target.summary(labels, entries.weights, entries.nodes, len(used))
        return cls(training, entries, labels, *summary, used)

    @cached_property
    def weights(self) -> Floats:
        """The weight of each node."""
        return self.training.target.weight(self.statistics)

    @cached_property
    def scales(self) -> Floats:
        """The unit of each node's gains: its own impurity, where the target is a number."""
        if isinstance(self.training.target, Classes):
            return np.ones(len(self))
        return self.training.criterion.impurity(self.statistics, self.weights)

    @cached_property
    def residuals(self) -> Array:
        """The labels as they are searched. Numbers are standardised at each node, so that one
        tolerance and one running sum can serve nodes of any spread."""
        target, nodes = self.training.target, self.entries.nodes
        if isinstance(target, Classes):
            return self.labels
        spreads = np.sqrt(target.scale(self.statistics))
        residuals: Floats = (self.labels - self.predictions.take(nodes)) / spreads.take(nodes)
        return residuals

    @cached_property
    def has_whole_rows(self) -> bool:
        return bool((self.entries.weights == 1).all())

    @cached_property
    def has_distinct_rows(self) -> bool:
        """Whether no row is at two of the nodes."""
        is_here = np.zeros(len(self.training.data), bool)
        is_here[self.entries.rows] = True
        return bool(np.count_nonzero(is_here) == len(self.labels))

    def only(self, wanted: Bools) -> Self:
        """The level of just these nodes, counted afresh."""
        nodes = wanted.nonzero()[0]
        if len(nodes) == len(self):
            return self
        kept = wanted.take(self.entries.nodes).nonzero()[0]
        rows, old_nodes, weights = self.entries.take(kept)
        return type(self)(
            self.training,
            Entries(rows, (wanted.cumsum() - 1).take(old_nodes), weights),
            self.labels.take(kept),
            self.statistics.take(nodes, 1),
            self.predictions.take(nodes),
            self.used.take(nodes, 0),
        )

    def children(self, splits: Splits, depth: int) -> "Level":
        """The next level down, which is at this depth: the children of each node in turn."""
        training, target = self.training, self.training.target
        entries, is_split = self.entries, splits.attribute != LEAF
        if not is_split.all():
            entries = entries.take(is_split[entries.nodes].nonzero()[0])
        used = self.used.copy()
        used[is_split, splits.attribute[is_split]] = True
        used = used.repeat(splits.branch_count, axis=0)

        branches, first_child = training.branches(splits, entries), starts_of(splits.branch_count)
        known, sharing = training.move(entries, branches, first_child, splits.branch_count)
        if sharing is None or not isinstance(target, Classes):
            entries = Entries.joined([known, sharing.copies()]) if sharing else known
            return Level.of(training, entries, used)

        # Children that will stop at once need only count their shares, which spares most copies.
        rows, families, weights = sharing.entries
        labels = training.data.labels
        shared = target.statistics(labels[rows], weights, families, len(sharing.families))
        counts = target.statistics(labels.take(known.rows), known.weights, known.nodes, len(used))
        counts[:, sharing.children] += sharing.families.spread(shared) * sharing.shares
        copies = sharing.copies(training.may_split(counts, depth)[sharing.children])
        entries = Entries.joined([known, copies])
        majority = target.majority(counts)
        return Level(training, entries, labels.take(entries.rows), counts, majority, used)

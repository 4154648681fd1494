"""The nodes that are being split together."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.tree.routing import Entries


@dataclass(eq=False)
class Level:
    """Some nodes, counted from 0, with the training rows at each."""

    entries: Entries
    labels: Ints  # [entry]: its class
    counts: Floats  # [class, node]
    used: Bools  # [node, attribute]: whether it is tested on the way to the node

    def __len__(self) -> int:
        return len(self.used)

    @classmethod
    def of(cls, data: Dataset, entries: Entries, used: Bools) -> Self:
        labels = data.labels.take(entries.rows).astype(np.intp, copy=False)
        counts = np.zeros((len(data.schema.classes), len(used)))
        np.add.at(counts.reshape(-1), labels * len(used) + entries.nodes, entries.weights)
        return cls(entries, labels, counts, used)

    @classmethod
    def root(cls, data: Dataset) -> Self:
        """One node, with every row."""
        entries = Entries(np.arange(len(data)), np.zeros(len(data), np.intp), data.row_weights)
        return cls.of(data, entries, np.zeros((1, len(data.schema.attributes)), bool))

    @cached_property
    def weights(self) -> Floats:
        """The weight of each node."""
        weights: Floats = self.counts.sum(axis=0)
        return weights

    @cached_property
    def has_whole_rows(self) -> bool:
        return bool((self.entries.weights == 1).all())

    def used_by_children(self, attributes: Ints, branch_counts: Ints) -> Bools:
        """`used` for the next level, when these nodes test these attributes."""
        used, is_split = self.used.copy(), branch_counts > 0
        used[is_split, attributes[is_split]] = True
        return used.repeat(branch_counts, axis=0)

    def only(self, wanted: Bools) -> Self:
        """The level of just these nodes, counted afresh."""
        nodes = wanted.nonzero()[0]
        if len(nodes) == len(self):
            return self
        kept = wanted.take(self.entries.nodes).nonzero()[0]
        rows, old_nodes, weights = self.entries.take(kept)
        entries = Entries(rows, (wanted.cumsum() - 1).take(old_nodes), weights)
        labels = self.labels.take(kept)
        return type(self)(entries, labels, self.counts.take(nodes, 1), self.used.take(nodes, 0))

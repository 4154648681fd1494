"""The nodes that are being split together."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mltrees.arrays import Bools, Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.tree.routing import Entries


@dataclass(frozen=True, eq=False)
class Level:
    """Some nodes, counted from 0, with the training rows at each.

    `labels` holds each entry's class, `counts[class, node]` each node's class weights, and
    `used[node, attribute]` whether the attribute is tested on the way to the node.
    """

    entries: Entries
    labels: Ints
    counts: Floats
    used: Bools

    def __len__(self) -> int:
        return len(self.used)

    @classmethod
    def of(cls, data: Dataset, entries: Entries, used: Bools) -> Self:
        labels = data.labels[entries.rows]
        shape = (len(data.schema.classes), len(used))
        counts = np.bincount(
            labels * len(used) + entries.nodes, entries.weights, shape[0] * shape[1]
        )
        return cls(entries, labels, counts.reshape(shape), used)

    @classmethod
    def root(cls, data: Dataset) -> Self:
        """One node, with every row."""
        entries = Entries(np.arange(len(data)), np.zeros(len(data), np.intp), data.row_weights)
        return cls.of(data, entries, np.zeros((1, len(data.schema.attributes)), bool))

    def only(self, wanted: Bools) -> Self:
        """The level of just these nodes, counted afresh."""
        nodes = wanted.nonzero()[0]
        kept = wanted[self.entries.nodes].nonzero()[0]
        rows, old_nodes, weights = self.entries.take(kept)
        entries = Entries(rows, (wanted.cumsum() - 1)[old_nodes], weights)
        return type(self)(entries, self.labels[kept], self.counts.take(nodes, 1), self.used[nodes])

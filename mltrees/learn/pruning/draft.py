"""A tree that is being edited, and the rows sent down it afresh once a child has been raised."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints, first_largest, ranges
from mltrees.data.dataset import Dataset
from mltrees.learn.divide import divide
from mltrees.learn.options import Options
from mltrees.learn.stopping import in_rows
from mltrees.tree.routing import Entries, descend
from mltrees.tree.tree import Tree, branch_shares, breadth_first


class Recount(NamedTuple):
    """One level's nodes, counted afresh from the rows that came. The arrays go by `nodes`."""

    nodes: Ints
    starts: Ints  # Which of the starting nodes each lies under
    counts: Floats
    labels: Ints
    right: Floats  # Validation weight of the label's class
    fingerprints: Floats
    goes_on: Bools
    entries: Entries
    places: Ints  # For each entry, the position of its node among `nodes`

    @property
    def resting(self) -> Entries:
        """The entries that go no further."""
        return self.entries.take(np.flatnonzero(~self.goes_on[self.places]))


class Draft:
    """The grown tree under edit. Nodes keep their places; `origin` says whose test each holds.

    Validation rows, if any, are numbered after the training rows and travel with them.
    """

    def __init__(
        self, grown: Tree, data: Dataset, options: Options, valid: Dataset | None = None
    ) -> None:
        data, self.unit = in_rows(data)
        self.grown, self.options = grown, options
        self.origin = np.arange(len(grown))
        self.splits, self.first_child = grown.splits, grown.first_child
        self.parents = grown.parents.copy()
        self.counts, self.labels = grown.counts / self.unit, grown.labels.copy()

        self.training_count, self.class_count = len(data), len(grown.schema.classes)
        self.cells, self.row_weights = np.ascontiguousarray(data.cells), data.row_weights
        # A row is tallied in one of these columns: a class for training rows, the same again for
        # validation rows, and a last for the classes that the tree does not know.
        self.columns = data.labels.astype(np.intp)
        if valid is not None:
            self.cells = np.ascontiguousarray(np.hstack([data.cells, valid.cells]))
            self.row_weights = np.concatenate([data.row_weights, valid.row_weights])
            known = np.minimum(valid.labels.astype(np.intp), self.class_count)
            self.columns = np.concatenate([self.columns, self.class_count + known])

        # A node's fingerprint is the weighted sum of its rows' marks. It tells when the rows that
        # arrive are those that were there, and so saves walking a deep subtree again and again.
        self.marks = 1 + np.random.default_rng(0).random(len(self.columns))
        self.fingerprints = np.full(len(grown), np.nan)

    def children(self, nodes: Ints) -> Ints:
        return ranges(self.first_child[nodes], self.splits.branch_count[nodes])

    def make_leaves(self, nodes: Ints) -> None:
        self.splits = self.splits.without(nodes)

    def replace(self, nodes: Ints, descendants: Ints) -> None:
        """Give each node the test and children of a node below it. Then re-send its rows."""
        sources = np.arange(len(self.origin))
        sources[nodes] = descendants
        self.origin, self.first_child = self.origin[sources], self.first_child[sources]
        self.splits = self.splits.take(sources)
        self.parents[self.children(nodes)] = nodes.repeat(self.splits.branch_count[nodes])
        self.fingerprints[nodes] = np.nan

    def all_rows(self) -> Entries:
        """Every row, at the root."""
        count = len(self.columns)
        return Entries(np.arange(count), np.zeros(count, np.intp), self.row_weights)

    def send(self, nodes: Ints, entries: Entries) -> Iterator[Recount]:
        """Send the entries down from these nodes, none below another. This changes nothing.

        They stop at a leaf, or at a node that has just the rows last recorded for it.
        """
        starts, inherited = np.arange(len(nodes)), self.labels[self.parents[nodes]]
        places = np.empty(len(self.origin), np.intp)
        while len(nodes):
            places[nodes] = np.arange(len(nodes))
            at = places[entries.nodes]
            counts, valid_counts = self._tally(entries, at, len(nodes))
            filled = counts.any(axis=1)
            labels = np.where(filled, first_largest(counts, self.options.tolerance), inherited)
            right = valid_counts[np.arange(len(nodes)), labels]

            marks = entries.weights * self.marks[entries.rows]
            prints = np.asarray(np.bincount(at, marks, len(nodes)), float)
            unchanged = filled & (np.abs(prints - self.fingerprints[nodes]) <= 1e-13 * prints)
            branch_count = np.where(unchanged, 0, self.splits.branch_count[nodes])
            goes_on = branch_count > 0
            yield Recount(nodes, starts, counts, labels, right, prints, goes_on, entries, at)

            if not goes_on.any():
                return
            entries = self._move(entries.take(np.flatnonzero(goes_on[at])), nodes[goes_on])
            nodes = ranges(self.first_child[nodes], branch_count)
            starts, inherited = starts.repeat(branch_count), labels.repeat(branch_count)

    def record(self, recount: Recount) -> None:
        """Take what the rows found as the nodes' own counts and labels."""
        self.counts[recount.nodes], self.labels[recount.nodes] = recount.counts, recount.labels
        self.fingerprints[recount.nodes] = recount.fingerprints

    def finished(self) -> tuple[Tree, Ints]:
        """The tree as it stands, and the origin of each of its nodes."""
        kept = breadth_first(self.first_child, self.splits.branch_count)
        counts, labels = self.counts[kept] * self.unit, self.labels[kept]
        tree = replace(self.grown, splits=self.splits.take(kept), counts=counts, labels=labels)
        return tree, self.origin[kept]

    def _tally(self, entries: Entries, places: Ints, size: int) -> tuple[Floats, Floats]:
        """The class weights at each of so many places: training, then validation."""
        width = 2 * self.class_count + 1
        sums = np.bincount(
            places * width + self.columns[entries.rows], entries.weights, size * width
        )
        table = np.asarray(sums, float).reshape(size, width)
        return table[:, : self.class_count], table[:, self.class_count :]

    def _move(self, entries: Entries, nodes: Ints) -> Entries:
        """Move training rows as growing does, and validation rows as predicting does."""
        test = (self.splits, self.first_child)
        if len(self.columns) == self.training_count:
            return divide(*test, self.cells, self.columns, entries, self.options)
        is_training = entries.rows < self.training_count
        training = entries.take(np.flatnonzero(is_training))
        training = divide(*test, self.cells, self.columns, training, self.options)

        children = self.children(nodes)
        arrived = np.asarray(np.bincount(training.nodes, training.weights, len(self.origin)), float)
        shares = np.empty(len(self.origin))
        shares[children] = branch_shares(arrived[children], self.parents[children])
        checking = descend(*test, shares, self.cells, entries.take(np.flatnonzero(~is_training)))
        return Entries.joined([training, checking])

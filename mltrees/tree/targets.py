"""What a tree predicts, and so what it must know of the rows at a node."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import TOLERANCE, Array, Floats, Ints, first_largest
from mltrees.data.schema import Schema


class Target(ABC):
    """Sums rows up as a few *statistics*, which add when rows are put together.

    Statistics run along an array's first axis. A row's *label* is its value of the target.
    """

    @abstractmethod
    def statistics(
        self,
        labels: Array,
        weights: Floats | None,
        groups: Ints,
        group_count: int,
        offsets: Ints | None = None,
    ) -> Array:
        """`[statistic, group]`, for rows that are each in a group. Without weights, each counts 1.

        With `offsets[column, row]`, which are used up, a row counts once for each column, in the
        group that lies so far past its own.
        """

    @abstractmethod
    def summary(
        self, labels: Array, weights: Floats, groups: Ints, group_count: int
    ) -> tuple[Floats, Array]:
        """Each group's statistics, and what a leaf with its rows would predict."""

    @abstractmethod
    def weight(self, statistics: Array) -> Floats:
        """How many rows these stand for."""

    @abstractmethod
    def errors(self, statistics: Floats) -> Floats:
        """The loss of a leaf on its own rows."""

    @abstractmethod
    def cost(self, labels: Array, predictions: Array) -> Floats:
        """The loss of each prediction, give or take a constant."""


@dataclass(frozen=True)
class Classes(Target):
    """A class. The statistics are each class's weight, and a leaf predicts the majority."""

    count: int
    tolerance: float = TOLERANCE

    def statistics(
        self,
        labels: Array,
        weights: Floats | None,
        groups: Ints,
        group_count: int,
        offsets: Ints | None = None,
    ) -> Array:
        places = labels * np.intp(group_count) + groups
        if offsets is not None:
            places = np.add(offsets, places, out=offsets).reshape(-1)
            weights = None if weights is None else np.tile(weights, len(offsets))
        amounts = np.int32(1) if weights is None else weights  # Integers add faster.
        counts = np.zeros((self.count, group_count), amounts.dtype)
        np.add.at(counts.reshape(-1), places, amounts)
        return counts

    def summary(
        self, labels: Array, weights: Floats, groups: Ints, group_count: int
    ) -> tuple[Floats, Array]:
        counts = self.statistics(labels, weights, groups, group_count)
        return counts, self.majority(counts)

    def majority(self, counts: Floats) -> Ints:
        """The commonest class; a tie goes to the first."""
        return first_largest(counts.T, self.tolerance)

    def weight(self, statistics: Array) -> Floats:
        weight: Floats = statistics.sum(axis=0, dtype=float)
        return weight

    def errors(self, statistics: Floats) -> Floats:
        errors: Floats = statistics.sum(axis=0) - statistics.max(axis=0)
        return errors

    def cost(self, labels: Array, predictions: Array) -> Floats:
        """-1 if it is right, so that the size of a sum is the number that are right."""
        return np.where(labels == predictions, -1.0, 0.0)


def target_of(schema: Schema, tolerance: float = TOLERANCE) -> Target:
    return Classes(len(schema.classes), tolerance)

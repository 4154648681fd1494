"""What a tree predicts, and so what it must know of the rows at a node."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import TOLERANCE, Array, Bools, Floats, Ints, first_largest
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

        With `offsets[column, row]`, a row counts once for each column, in the group that lies so
        far past its own.
        """

    @abstractmethod
    def summary(
        self, labels: Array, weights: Floats, groups: Ints, group_count: int
    ) -> tuple[Floats, Array]:
        """Each group's statistics, and what a leaf with its rows would predict."""

    @abstractmethod
    def votes(self, statistics: Floats, labels: Array) -> Floats:
        """`[node, vote]`: what leaves say, such that a shared row can take a weighted mean."""

    @abstractmethod
    def winners(self, votes: Floats) -> Array:
        """The prediction that each row's votes come to."""

    @abstractmethod
    def weight(self, statistics: Array) -> Floats:
        """How many rows these stand for."""

    @abstractmethod
    def errors(self, statistics: Floats) -> Floats:
        """The loss of a leaf on its own rows."""

    @abstractmethod
    def cost(self, labels: Array, predictions: Array) -> Floats:
        """The loss of each prediction, give or take a constant."""

    @abstractmethod
    def score(self, labels: Array, predictions: Array, weights: Floats) -> float:
        """How good the predictions are, where 1 is perfect."""

    @abstractmethod
    def is_pure(self, statistics: Floats, negligible: float) -> Bools:
        """Whether the rows are all alike, but for a negligible weight of another class."""

    def for_scoring(self, statistics: Array) -> Array:
        """The statistics as scores and votes take them. Limits count the rows themselves."""
        return statistics

    def residuals(self, labels: Array, predictions: Array) -> Array:
        """Labels as `statistics` takes them, given the predictions of the rows' nodes."""
        return labels

    def scale(self, statistics: Floats) -> Floats:
        """The size of a row's loss, which tolerances are relative to."""
        return np.ones(statistics.shape[1:])


@dataclass(frozen=True)
class Classes(Target):
    """A class. The statistics are each class's weight, and a leaf predicts the majority."""

    count: int
    tolerance: float = TOLERANCE
    class_weights: tuple[float, ...] | None = None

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
            places = (offsets + places).reshape(-1)
            weights = None if weights is None else np.concatenate([weights] * len(offsets))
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
        return first_largest(self.for_scoring(counts).T, self.tolerance)

    def votes(self, statistics: Floats, labels: Array) -> Floats:
        """Each class's share; with no counts to go by, all for the node's own label."""
        votes: Floats = self.for_scoring(statistics).T.copy()
        uncounted = np.flatnonzero(~votes.any(axis=1))
        votes[uncounted, labels[uncounted]] = 1
        votes /= votes.sum(axis=1, keepdims=True)
        return votes

    def winners(self, votes: Floats) -> Array:
        return first_largest(votes)

    def weight(self, statistics: Array) -> Floats:
        weight: Floats = statistics.sum(axis=0, dtype=float)
        return weight

    def errors(self, statistics: Floats) -> Floats:
        counts = self.for_scoring(statistics)
        errors: Floats = counts.sum(axis=0) - counts.max(axis=0)
        return errors

    def cost(self, labels: Array, predictions: Array) -> Floats:
        """-1 if it is right, so that the size of a sum is the number that are right."""
        worth = 1.0 if self.class_weights is None else np.take(self.class_weights, predictions)
        return np.where(labels == predictions, -worth, 0.0)

    def score(self, labels: Array, predictions: Array, weights: Floats) -> float:
        """The accuracy."""
        return float(np.average(labels == predictions, weights=weights))

    def is_pure(self, statistics: Floats, negligible: float) -> Bools:
        is_pure: Bools = statistics.sum(axis=0) - statistics.max(axis=0) < negligible
        return is_pure

    def for_scoring(self, statistics: Array) -> Array:
        return statistics if self.class_weights is None else (statistics.T * self.class_weights).T


class Numbers(Target):
    """A number. A leaf predicts the mean, and its loss is the squared error.

    The statistics are weight, sum and sum of squares. They are taken about the node's own mean,
    which keeps them accurate however far the numbers lie from zero.
    """

    def statistics(
        self,
        labels: Array,
        weights: Floats | None,
        groups: Ints,
        group_count: int,
        offsets: Ints | None = None,
    ) -> Array:
        sums = labels if weights is None else labels * weights
        amounts = [weights, sums, sums * labels]
        if offsets is not None:
            groups = (offsets + groups).reshape(-1)
            amounts = [None if each is None else np.tile(each, len(offsets)) for each in amounts]
        return np.array([np.bincount(groups, each, group_count) for each in amounts], float)

    def summary(
        self, labels: Array, weights: Floats, groups: Ints, group_count: int
    ) -> tuple[Floats, Array]:
        # Starting from one of a group's own numbers makes the mean of equal numbers exact.
        means, statistics = np.zeros(group_count), np.zeros((3, group_count))
        means[groups] = labels
        statistics[0] = np.bincount(groups, weights, group_count)
        sums = np.bincount(groups, weights * (labels - means.take(groups)), group_count)
        means += sums / np.where(statistics[0], statistics[0], 1)
        squares = weights * (labels - means.take(groups)) ** 2
        statistics[2] = np.bincount(groups, squares, group_count)
        return statistics, means

    def votes(self, statistics: Floats, labels: Array) -> Floats:
        return labels[:, None]

    def winners(self, votes: Floats) -> Array:
        return votes[:, 0]

    def weight(self, statistics: Array) -> Floats:
        weight: Floats = statistics[0]
        return weight

    def errors(self, statistics: Floats) -> Floats:
        weight, total, squares = statistics
        errors: Floats = squares - total * total / np.where(weight, weight, 1)
        return errors

    def cost(self, labels: Array, predictions: Array) -> Floats:
        squares: Floats = (labels - predictions) ** 2
        return squares

    def score(self, labels: Array, predictions: Array, weights: Floats) -> float:
        """R²: the share of the labels' variance that is accounted for; NaN if they have none."""
        statistics, _ = self.summary(labels, weights, np.zeros(len(labels), np.intp), 1)
        spread = float(self.errors(statistics)[0])
        return 1 - float(weights @ self.cost(labels, predictions)) / spread if spread else np.nan

    def is_pure(self, statistics: Floats, negligible: float) -> Bools:
        is_pure: Bools = self.errors(statistics) <= TOLERANCE * statistics[2]
        return is_pure

    def residuals(self, labels: Array, predictions: Array) -> Array:
        residuals: Floats = labels - predictions
        return residuals

    def scale(self, statistics: Floats) -> Floats:
        """The variance."""
        variance: Floats = self.errors(statistics) / np.where(statistics[0], statistics[0], 1)
        return variance


def target_of(
    schema: Schema, tolerance: float = TOLERANCE, class_weights: tuple[float, ...] | None = None
) -> Target:
    return (
        Numbers()
        if schema.is_regression
        else Classes(len(schema.classes), tolerance, class_weights)
    )

"""Sums and maxima within runs: how one numpy call serves thousands of nodes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mltrees.arrays import Array, Floats, Ints, ranges, starts_of


@dataclass(frozen=True, eq=False)
class Runs:
    """An array's last axis, divided into consecutive runs. None is empty.

    >>> runs = Runs.of_lengths(np.array([2, 3]))
    >>> values = np.array([1, 2, 5, 7, 7])
    >>> runs.sums(values).tolist(), runs.first_largest(values, 0).tolist()
    ([3, 19], [1, 3])
    """

    starts: Ints
    lengths: Ints

    def __len__(self) -> int:
        return len(self.starts)

    @classmethod
    def of_lengths(cls, lengths: Ints) -> Self:
        return cls(starts_of(lengths), lengths)

    @classmethod
    def of_equal(cls, keys: Ints) -> Self:
        """The runs of equal neighbours."""
        is_edge = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
        edges = is_edge.nonzero()[0]
        return cls(edges[:-1], edges[1:] - edges[:-1])

    @property
    def lasts(self) -> Ints:
        """The last position of each run."""
        lasts: Ints = self.starts + self.lengths - 1
        return lasts

    def positions(self, runs: Ints) -> Ints:
        """Every position in these runs."""
        return ranges(self.starts[runs], self.lengths[runs])

    def spread(self, values: Array) -> Array:
        """One value a run, repeated at each of its positions."""
        return values.repeat(self.lengths, axis=-1)

    def sums(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def maxima(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.starts)

    def first_largest(self, values: Array, tolerance: Floats | float) -> Ints:
        """The position of each run's largest value; a tie goes to the first."""
        tied = (values >= self.spread(self.maxima(values) - tolerance)).nonzero()[0]
        return tied[tied.searchsorted(self.starts)]

    def running_sums(self, values: Array, sums: Floats) -> Floats:
        """Sums from the start of each run up to each position, given the runs' whole `sums`."""
        running = values.copy()
        running[..., self.starts[1:]] -= sums[..., :-1].astype(values.dtype)
        running.cumsum(axis=-1, out=running)
        if values.dtype.kind != "f":
            return running.astype(float)
        # Rounding left over from a heavy run would be enough to break a tie in a light one.
        running -= self.spread(running[..., self.starts] - values[..., self.starts])
        return running

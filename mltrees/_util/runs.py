"""Sums and maxima within runs: how one numpy call serves thousands of nodes."""

from functools import cached_property
from typing import Self

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints, ranges

# Many short runs are spread faster by looking each position up than by repeating each value.
MANY, SHORT = 200, 8

ZERO, TRUE = np.zeros(1, np.intp), np.ones(1, bool)


class Runs:
    """An array's last axis, divided into consecutive runs. None is empty.

    >>> runs = Runs.of_lengths(np.array([2, 3]))
    >>> values = np.array([1, 2, 5, 7, 7])
    >>> runs.sums(values).tolist(), runs.first_largest(values, 0).tolist()
    ([3, 19], [1, 3])
    >>> runs.sides(values).tolist()
    [[1.0, 3.0, 5.0, 12.0, 19.0], [2.0, 0.0, 14.0, 7.0, 0.0]]
    """

    def __init__(self, bounds: Ints) -> None:
        """`bounds` holds each run's first position, and then the length of the whole."""
        self.bounds = bounds
        self.size = int(bounds[-1])
        self.starts = bounds[:-1]
        self.lengths: Ints = bounds[1:] - self.starts

    def __len__(self) -> int:
        return len(self.starts)

    @classmethod
    def of_lengths(cls, lengths: Ints) -> Self:
        return cls(np.concatenate([ZERO, lengths.cumsum()]))

    @classmethod
    def of_edges(cls, is_edge: Bools) -> Self:
        """Given, for each pair of neighbours, whether a run ends between them."""
        return cls(np.concatenate([TRUE, is_edge, TRUE]).nonzero()[0])

    @classmethod
    def of_equal(cls, keys: Array) -> Self:
        """The runs of equal neighbours."""
        return cls.of_edges(keys[1:] != keys[:-1]) if len(keys) else cls(ZERO)

    @cached_property
    def lasts(self) -> Ints:
        """The last position of each run."""
        return self.bounds[1:] - 1

    @cached_property
    def numbers(self) -> Ints:
        """For each position, which run it is in."""
        if len(self) == self.size:
            return self.starts
        steps = np.zeros(self.size, np.intp)
        steps[self.starts[1:]] = 1
        return steps.cumsum(out=steps)

    def positions(self, runs: Ints) -> Ints:
        """Every position in these runs."""
        return ranges(self.starts[runs], self.lengths[runs])

    def spread(self, values: Array) -> Array:
        """One value a run, repeated at each of its positions."""
        if len(self) >= MANY and self.size <= SHORT * len(self):
            return values.take(self.numbers, axis=-1)
        return values.repeat(self.lengths, axis=-1)

    def sums(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def maxima(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.starts)

    def first_largest(self, values: Array, tolerance: Floats | float) -> Ints:
        """The position of each run's largest value; a tie goes to the first."""
        tied = (values >= self.spread(self.maxima(values) - tolerance)).nonzero()[0]
        return tied[tied.searchsorted(self.starts)]

    def sides(self, values: Array) -> Floats:
        """`[side, ..., position]`: the sum of a run up to and including there, and of the rest."""
        # One running sum serves all the runs. In floats, a heavy run's rounding could break a
        # tie in a light one; in fixed point it is exact, and faster.
        scale = None
        if values.dtype.kind == "f":
            scale = fixed_point_scale(values)
            values = (values * scale).astype(np.int64)
        running = values.cumsum(axis=-1, dtype=values.dtype)
        at_ends = running.take(self.lasts, axis=-1)
        at_starts = running.take(self.starts, axis=-1) - values.take(self.starts, axis=-1)
        sides = np.empty((2, *values.shape))
        sides[0], sides[1] = running - self.spread(at_starts), self.spread(at_ends) - running
        if scale is not None:
            sides *= 1 / scale
        return sides


def fixed_point_scale(values: Floats) -> float:
    """The largest power of two that they can be multiplied by, and still be summed as integers."""
    return float(2.0 ** (61 - int(abs(values).sum() + 1).bit_length()))

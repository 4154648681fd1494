"""Array types, and the few numpy idioms that the whole package leans on."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

TOLERANCE = 1e-9
"""Scores or weights this close are tied."""

Part = TypeVar("Part")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 4)
"""More would mostly wait for the interpreter lock."""


def starts_of(lengths: Ints) -> Ints:
    """Where each run begins, when runs of these lengths lie end to end.

    >>> starts_of(np.array([2, 0, 3])).tolist()
    [0, 2, 2]
    """
    starts: Ints = lengths.cumsum() - lengths
    return starts


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Many ranges, end to end.

    >>> ranges(np.array([10, 20]), np.array([2, 3])).tolist()
    [10, 11, 20, 21, 22]
    """
    shifts = (starts - starts_of(lengths)).repeat(lengths)
    return shifts + np.arange(len(shifts))


def first_largest(values: Floats, tolerance: float = TOLERANCE) -> Ints:
    """The position of the largest value along the last axis; a tie goes to the first.

    >>> first_largest(np.array([[0.3, 0.1 + 0.2], [1, 2]])).tolist()
    [0, 1]
    """
    positions: Ints = (values >= values.max(axis=-1, keepdims=True) - tolerance).argmax(axis=-1)
    return positions


def map_threads(
    work: Callable[[Part], Result], parts: Sequence[Part], is_large: bool
) -> list[Result]:
    """The result for each part, in order. numpy lets other threads run while it sorts and sums.

    Only a large job repays the threads' cost.
    """
    if not is_large or min(THREADS, len(parts)) < 2:
        return [work(part) for part in parts]

    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, parts))

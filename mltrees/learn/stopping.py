"""When a node is a leaf before any attribute is looked at."""

from dataclasses import replace

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints
from mltrees.data.dataset import Dataset
from mltrees.learn.options import Options


def may_split(counts: Floats, depth: Ints | int, options: Options) -> Bools:
    """Which nodes go on to a search, given their `counts[class, node]`."""
    stops = is_pure(counts, options) | is_too_light(counts, options)
    return ~(stops | is_too_deep(depth, options))


def is_pure(counts: Floats, options: Options) -> Bools:
    """Whether less than one row lies outside the majority class; C4.5 wants none at all."""
    outside = counts.sum(axis=0) - counts.max(axis=0)
    pure: Bools = outside < (options.tolerance if options.c45_rules else 1 - options.tolerance)
    return pure


def is_too_light(counts: Floats, options: Options) -> Bools:
    light: Bools = counts.sum(axis=0) < options.min_split - options.tolerance
    return light


def is_too_deep(depth: Ints | int, options: Options) -> Bools:
    deep: Bools = np.greater_equal(
        depth, np.inf if options.max_depth is None else options.max_depth
    )
    return deep


def in_rows(data: Dataset) -> tuple[Dataset, float]:
    """The table with its weights in units of one row, and the weight of that unit.

    Limits count rows. One row weighs 1, or the smallest positive weight if that is less, so that
    scaling all the weights down does not stop the tree. Rows that weigh nothing are left out.
    """
    if data.weights is None:
        return data, 1
    if not data.weights.all():
        data = data.take(data.weights > 0)
    # The floor keeps the squares of the weights finite.
    unit = max(
        float(data.row_weights.min(initial=1)), float(data.row_weights.max(initial=0)) / 1e100
    )
    return replace(data, weights=data.row_weights / unit), unit

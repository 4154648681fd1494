"""New rows made from a table's own, as a second opinion on which tree is best.

On a small table, cross-validation is too noisy to tell similar trees apart, and it scores the
folds' trees, not the one that is kept. A split that fits the class survives the mixing of two of
that class's rows. One that fits only a few particular rows does not.
"""

from dataclasses import replace

import numpy as np

from mltrees.data.dataset import Dataset

BLEND_COUNT = 5000
MAX_CELLS = 10_000_000


def blends(data: Dataset, seed: int) -> Dataset:
    """Rows that each take every value, by the toss of a coin, from one of two rows of one class."""
    random, width = np.random.default_rng(seed), len(data.cells)
    count = min(BLEND_COUNT, MAX_CELLS // max(width, 1))
    drawn = random.choice(len(data), count, p=data.row_weights / data.row_weights.sum())
    # Sorted by class, two random orders of the same rows pair up within their classes.
    first, second = (
        drawn[np.lexsort((lots, data.labels[drawn]))] for lots in random.random((2, count))
    )
    cells = np.where(
        random.random((width, count)) < 0.5, data.cells[:, first], data.cells[:, second]
    )
    return replace(data, cells=cells, labels=data.labels[first], weights=None)

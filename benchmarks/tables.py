"""The tables that are timed: bundled sets, and seeded synthetic ones."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

import mltrees
from mltrees.data.frames import to_frame


def continuous(rows: int, columns: int = 20, classes: int = 2) -> pd.DataFrame:
    """scikit-learn's usual test problem, with ten informative columns and 1% of labels flipped."""
    from sklearn.datasets import make_classification

    cells, labels = make_classification(
        rows, columns, n_informative=10, n_classes=classes, random_state=1
    )
    return pd.DataFrame(cells).add_prefix("x").assign(y=labels)


def amounts(rows: int) -> pd.DataFrame:
    """scikit-learn's usual regression problem: 20 columns, ten of them informative, and noise."""
    from sklearn.datasets import make_regression

    cells, targets = make_regression(rows, 20, n_informative=10, noise=10, random_state=1)
    return pd.DataFrame(cells).add_prefix("x").assign(y=targets)


def mixed(rows: int, values: int = 6, classes: int = 3, missing: float = 0) -> pd.DataFrame:
    """Four numeric and four categorical columns, a class that half of them decide, and noise."""
    random = np.random.default_rng(1)
    numbers, codes = random.normal(size=(4, rows)).round(2), random.integers(values, size=(4, rows))
    effects = random.normal(size=values)
    score = numbers[0] + abs(numbers[1]) + effects[codes[0]] * (codes[1] % 2)
    score += random.normal(scale=0.3, size=rows)
    names = [f"v{value}" for value in range(values)]
    frame = pd.DataFrame(numbers.T).add_prefix("x")
    for column, its_codes in enumerate(codes):
        frame[f"c{column}"] = pd.Categorical.from_codes(its_codes, names)
    frame = frame.mask(random.random(frame.shape) < missing)
    return frame.assign(y=pd.qcut(score, classes, labels=[f"k{k}" for k in range(classes)]))


def chain(rows: int) -> pd.DataFrame:
    """Alternating classes, which make a tree as deep as the table is long."""
    return pd.DataFrame({"x": range(rows), "y": np.arange(rows) % 2})


def whole_letter() -> pd.DataFrame:
    return pd.concat([to_frame(mltrees.load(name)) for name in ("letter", "letter:test")])


TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "Adult": lambda: to_frame(mltrees.load("adult")),
    "letter": whole_letter,
    "100,000 x 20": partial(continuous, 100_000),
    "100,000 x 20, 10 classes": partial(continuous, 100_000, classes=10),
    "100,000 x 20, a number": partial(amounts, 100_000),
    "30,000 x 8, 30% missing": partial(mixed, 30_000, missing=0.3),
    "2,000 x 1,000": partial(continuous, 2_000, 1_000),
    "1,000,000 x 20": partial(continuous, 1_000_000),
}

"""How well a class's votes rank its rows above the rest: ROC and precision-recall curves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from mltrees._util.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd

PLACES = 12
"""Votes that agree to so many places are tied. Those of shared rows carry rounding errors."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """The true and false positives at each decision threshold, from the highest down.

    Three leaves, with 4 + 0, 3 + 1 and 0 + 2 positive and negative rows:

    >>> ranking = Ranking.of(np.array([1, 0.75, 0]), np.array([4, 3, 0]), np.array([0, 1, 2]))
    >>> ranking.tp.tolist(), ranking.fp.tolist(), round(ranking.auc, 4)
    ([4.0, 7.0, 7.0], [0.0, 1.0, 3.0], 0.9286)
    """

    thresholds: Floats
    tp: Floats
    fp: Floats

    @classmethod
    def of(cls, votes: Floats, positives: Floats, negatives: Floats) -> Self:
        """For groups of rows, each with one share of the votes and so many rows of either kind."""
        thresholds, places = np.unique(votes.round(PLACES), return_inverse=True)
        tp, fp = (
            np.bincount(places, rows)[::-1].cumsum(dtype=float) for rows in (positives, negatives)
        )
        return cls(thresholds[::-1], tp, fp)

    @property
    def recall(self) -> Floats:
        """Also called the true positive rate."""
        return self.tp / float(self.tp[-1])

    @property
    def false_positive_rate(self) -> Floats:
        return self.fp / float(self.fp[-1])

    @property
    def precision(self) -> Floats:
        return self.tp / (self.tp + self.fp)

    @property
    def roc(self) -> tuple[Floats, Floats]:
        """The false and true positive rates, starting from where no row is called positive."""
        return np.append(0, self.false_positive_rate), np.append(0, self.recall)

    @property
    def auc(self) -> float:
        """The area under `roc`: how often a positive row outranks a negative. A tie is half."""
        across, up = self.roc
        return float(np.trapezoid(up, across))

    @property
    def average_precision(self) -> float:
        """The area under the steps of precision against recall."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each threshold."""
        import pandas as pd

        columns = ("tp", "fp", "precision", "recall", "false_positive_rate")
        thresholds = pd.Index(self.thresholds, name="threshold")
        return pd.DataFrame({name: getattr(self, name) for name in columns}, thresholds)

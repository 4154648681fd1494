"""How far predicted numbers lie from the actual ones."""

import math
from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.tree.targets import Numbers


@dataclass(frozen=True, eq=False)
class Residuals:
    """Some rows' actual and predicted numbers, and how much each row counts.

    >>> residuals = Residuals(np.array([1, 2, 6]), np.array([2, 2, 4]), np.ones(3))
    >>> residuals.mae, round(residuals.rmse, 4), round(residuals.r2, 4)
    (1.0, 1.291, 0.6429)
    """

    actual: Floats
    predicted: Floats
    weights: Floats

    @property
    def total(self) -> float:
        """N: the number of rows, or their weight."""
        return float(self.weights.sum())

    @property
    def mse(self) -> float:
        """The mean squared error."""
        return float(np.average((self.actual - self.predicted) ** 2, weights=self.weights))

    @property
    def rmse(self) -> float:
        """The root of `mse`, which is in the target's units."""
        return math.sqrt(self.mse)

    @property
    def mae(self) -> float:
        """The mean absolute error."""
        return float(np.average(abs(self.actual - self.predicted), weights=self.weights))

    @property
    def r2(self) -> float | None:
        """1 - `mse` / the variance of the actual numbers; None if those are all one number."""
        r2 = Numbers().score(self.actual, self.predicted, self.weights)
        return None if math.isnan(r2) else r2

    @property
    def figures(self) -> dict[str, float | None]:
        return {"rmse": self.rmse, "mse": self.mse, "mae": self.mae, "r2": self.r2}

"""Naming one class as the positive one, and calling for it at a threshold on its votes."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from mltrees._util.arrays import TOLERANCE, Floats, Ints, first_largest
from mltrees._util.messages import InputError, listing


@dataclass(frozen=True)
class Decision:
    """Predict the `positive` class just where it has at least this share of a row's votes.

    >>> votes = np.array([[0.9, 0.1], [0.7, 0.3], [0.2, 0.8]])
    >>> Decision.of(("No", "Yes"), "Yes", 0.3).winners(votes).tolist()
    [0, 1, 1]
    """

    positive: int
    threshold: float

    @classmethod
    def of(
        cls, classes: Sequence[str], positive: object, threshold: float | None
    ) -> "Decision | None":
        """What a user's options ask for; None without a threshold, when the most votes win."""
        check_positive(positive, classes)
        if threshold is None:
            return None
        if not classes:
            raise InputError("--threshold needs classes, and this target is a number")
        if positive is None:
            raise InputError(f"--threshold needs --positive, which is one of {listing(classes)}")
        if not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise InputError(f"--threshold is a share of the votes, 0 to 1, not {threshold!r}")
        return cls(classes.index(str(positive)), float(threshold))

    def winners(self, votes: Floats) -> Ints:
        """Each row's class. Below the threshold it is the best of the others."""
        is_called = votes[:, self.positive] >= self.threshold - TOLERANCE
        others = np.where(np.arange(votes.shape[1]) == self.positive, -1, votes)
        return np.where(is_called, self.positive, first_largest(others))


def check_positive(positive: object, classes: Sequence[str]) -> None:
    if positive is None or str(positive) in classes:
        return
    if not classes:
        raise InputError("--positive needs classes, and this target is a number")
    raise InputError(f"--positive {positive!r} is not a class; choose from {listing(classes)}")

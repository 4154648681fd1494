"""How a figure writes cuts. Those of continuous data have too many digits to stand on an edge."""

import math

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.text import spell_number
from mltrees.tree.tree import Tree

LONGEST_IN_FULL = 10
"""A cut of at most so many characters is never rounded."""

FEWEST_DIGITS = 4


class CutRounding:
    """Rounds long cuts, but keeps all of an attribute's cuts in the tree apart and in order."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._places: dict[str, int] = {}

    def rounded(self, attribute: str, cut: float) -> float:
        if len(spell_number(cut)) <= LONGEST_IN_FULL:
            return cut
        if attribute not in self._places:
            splits, position = self._tree.splits, self._tree.schema.names.index(attribute)
            self._places[attribute] = _places_apart(splits.cut[splits.attribute == position])
        for_digits = FEWEST_DIGITS - 1 - math.floor(math.log10(abs(cut)))
        return round(cut, max(self._places[attribute], for_digits))


def _places_apart(cuts: Floats) -> int:
    """Enough decimal places that no two of the cuts round to the same number.

    >>> _places_apart(np.array([0.5, 0.5, 0.50003])), _places_apart(np.array([7.0, 9000.0]))
    (5, 1)
    """
    with np.errstate(over="ignore"):
        closest = np.diff(np.unique(cuts)).min(initial=1)
    return 1 + math.floor(-math.log10(closest))

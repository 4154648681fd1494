"""What a page that was asked to hold no rows must not show."""

import numpy as np

from mltrees._util.messages import InputError
from mltrees.learn.fit import Fit

FEWEST_ROWS_SEARCHED = 10
"""The scores of a search among fewer rows would let a reader piece those rows together."""

FEWEST_IN_A_MEAN = 3
"""Two numbers follow from their mean and their spread."""

MANY_VALUES, SMALL_GROUP = 20, 5
"""Among many values, one that a few rows share is as likely to be a person as one that is alone."""


def check_anonymous(fit: Fit) -> None:
    """Refuse a tree whose page would single out rows by a value that only they have.

    The grown tree counts, and not just the pruned one, since Replay shows it.
    """
    names = [name for at, name in enumerate(fit.data.schema.names) if _singles_out(fit, at)]
    if names:
        raise InputError(
            f"with --no-rows, the page would still single out rows by values of "
            f"{', '.join(map(repr, names))} that only they have; leave "
            f"{'that column' if len(names) == 1 else 'those columns'} out with --ignore"
        )
    weights = fit.grown.weights
    if fit.data.schema.is_regression and ((weights > 0) & (weights < FEWEST_IN_A_MEAN)).any():
        raise InputError(
            f"with --no-rows, a leaf of one or two rows would still give away their "
            f"{fit.data.schema.target!r}; grow larger leaves, as with --splits binary --min-leaf 5"
        )


def _singles_out(fit: Fit, attribute: int) -> bool:
    tree, cells = fit.grown, fit.data.cells[attribute]
    values, places = np.unique(cells[is_known := ~np.isnan(cells)], return_inverse=True)
    counts = np.bincount(places, fit.data.row_weights[is_known])  # A line may stand for many rows.
    tests = tree.splits.attribute == attribute
    if fit.data.schema.attributes[attribute].is_numeric:
        # Whole numbers that never repeat name their rows, as student numbers do.
        are_names = (counts == 1).all() and not (values % 1).any()
        return bool(are_names and (tests[tree.parents] & (tree.weights < 2)).any())
    # The arithmetic lists an attribute's best subset even where it lost.
    is_listed = tests.any() or fit.options.splits == "binary"
    return bool(is_listed and (counts < (SMALL_GROUP if len(values) > MANY_VALUES else 2)).any())

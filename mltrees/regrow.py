"""A saved tree holds no rows. To be explained, it is grown again from those that its user gives."""

import numpy as np
from numpy.typing import ArrayLike

from mltrees._util.messages import InputError
from mltrees.api import build
from mltrees.data.dataset import UNSEEN, Dataset
from mltrees.data.loading import Source, load_rows
from mltrees.data.options import Reading
from mltrees.formats.registry import write_form
from mltrees.learn.fit import Fit
from mltrees.learn.options import Options
from mltrees.tree.tree import Tree


def regrow(
    tree: Tree,
    options: Options | None,
    data: "Source | None",
    valid: "Source | None",
    sample_weight: ArrayLike | None,
    reading: Reading,
) -> Fit:
    """The fit of these rows, if it ends in just this tree."""
    if options is None:
        raise InputError(
            "this tree's form does not say how it was grown; explain the tree that "
            "mltrees.build gives, or ask mltrees.check whether this one is right"
        )
    if data is None:
        raise InputError("a loaded tree holds no rows; give those it was grown on, as data=")
    rows = load_rows(data, tree.schema, labelled=True, **reading)
    checks = None if valid is None else load_rows(valid, tree.schema, labelled=True, **reading)
    if rows.schema == tree.schema and not _has_unseen_values(rows):
        again = build(rows, valid=checks, sample_weight=sample_weight, **options.keywords())
        is_same = write_form(again.flat, "text") == write_form(tree, "text")
        if again.fit and is_same and np.allclose(again.flat.counts, tree.counts, atol=0):
            return again.fit
    raise InputError(
        "these rows do not give this tree; give the data that it was grown on, "
        "with its valid= and sample_weight= if it had any"
    )


def _has_unseen_values(rows: Dataset) -> bool:
    is_categorical = [not attribute.is_numeric for attribute in rows.schema.attributes]
    return bool((rows.cells[is_categorical] == UNSEEN).any())

"""Making a DecisionTree: growing one, or reading one."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError
from mltrees.data.dataset import Dataset
from mltrees.data.loading import Source
from mltrees.data.text import read_text
from mltrees.formats.registry import read_tree
from mltrees.learn.fit import fit
from mltrees.learn.inputs import Building, Inputs
from mltrees.learn.options import Growing, Options
from mltrees.model import DecisionTree


def build(
    data: Source,
    *,
    valid: "Source | None" = None,
    sample_weight: ArrayLike | None = None,
    **keywords: Unpack[Building],
) -> DecisionTree:
    """Grow a decision tree, and prune it if asked.

    Args:
        data: A Dataset, or whatever `load` takes: a bundled set's name, a path or a DataFrame.
        valid: Validation rows for `prune="greedy"` or `"bottom-up"`.
        sample_weight: How much each row counts.
        keywords: The command line's reading and growing options, such as `target="play"`,
            `criterion="gain-ratio"` or `max_depth=3`. `--raise` is spelled `raise_`.

    >>> print(build("iris", preset="cart", max_depth=1).root.children[0].counts)
    {'Iris-setosa': 50.0}
    """
    inputs = Inputs.read(data, keywords)
    table = inputs.data if sample_weight is None else _weighted(inputs.data, sample_weight)
    rows = inputs.pruning_rows(valid)
    fitted = fit(table, inputs.options, rows)
    sources = table.origin.files + (rows.origin.files if rows else ())
    return DecisionTree(fitted.tree, inputs.options, fitted, sources)


def load_tree(path: PathLike) -> DecisionTree:
    """Read a saved or hand-written tree. Its form is told from its content, and is never run."""
    tree, keywords = read_tree(read_text(path), str(path))
    if keywords is None:
        return DecisionTree(tree, sources=(Path(path),))
    try:
        known = {key: keywords[key] for key in keywords if key in Growing.__annotations__}
        return DecisionTree(tree, Options.of(**known), sources=(Path(path),))
    except InputError as error:
        raise InputError(f"{path}, in its options: {error}") from None


def _weighted(data: Dataset, sample_weight: ArrayLike) -> Dataset:
    try:
        weights = np.array(sample_weight, float)
    except (TypeError, ValueError):
        raise InputError("sample_weight must be numbers") from None
    if weights.shape != (len(data),):
        raise InputError(
            f"sample_weight needs one number for each of the {len(data):,} rows that have a class, "
            f"but has the shape {weights.shape}"
        )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("every sample_weight must be a finite number, 0 or more")
    return replace(data, weights=weights)

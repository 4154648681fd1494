"""A table in the form that the learner works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mltrees._util.arrays import Array, Bools, Floats, Ints
from mltrees._util.messages import InputError, plural
from mltrees.data.keywords import Reading
from mltrees.data.schema import Schema

UNSEEN = -1
"""In rows read for a tree: the code of a categorical value that its schema does not list."""

NO_CLASS = -1
"""In rows read for a tree: the label of a row whose class is not given."""


@dataclass(frozen=True)
class Origin:
    """Where a table came from, and how it was read.

    `parts` gives the sources of its test and validation rows, and `reading` the options for them.
    `carried` has the cells of any columns that were asked for as text.
    """

    name: str = "data"
    bundled: bool = False
    files: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    details: Mapping[str, str] = field(default_factory=dict, compare=False)
    parts: Mapping[str, str] = field(default_factory=dict, compare=False)
    reading: Reading = field(default_factory=Reading, compare=False)
    carried: Mapping[str, Sequence[str]] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows and their classes, as numbers.

    `cells[a, r]` is attribute `a` of row `r`: the number itself, or the value's position among
    the attribute's values, or NaN for a missing value. A date is a number of seconds.
    `labels[r]` is the position of the row's class
    or, for regression, its number. Without `weights`, every row counts once.
    """

    schema: Schema
    cells: Floats
    labels: Array
    weights: Floats | None = None
    origin: Origin = field(default_factory=Origin)

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return (
            f"<Dataset {self.origin.name}: {plural(len(self), 'row')}, "
            f"{plural(len(self.schema.attributes), 'attribute')}, "
            f"{self.schema.outcomes}>"
        )

    @property
    def row_weights(self) -> Floats:
        """How much each row counts."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def lacks_labels(self) -> bool:
        """Whether any row's target is not given."""
        return bool((np.isnan(self.labels) if self.schema.is_regression else self.labels < 0).any())

    def only(self, names: Sequence[str]) -> Self:
        """The table of just these attributes, and the target."""
        positions = sorted(set(map(self.schema.position_of, names)))
        attributes = tuple(self.schema.attributes[position] for position in positions)
        schema = replace(self.schema, attributes=attributes)
        return replace(self, schema=schema, cells=self.cells[positions])

    def take(self, rows: Ints | Bools) -> Self:
        """The table of just these rows, with the same schema."""
        positions = np.arange(len(self))[rows]
        return replace(
            self,
            cells=self.cells.take(positions, axis=1),
            labels=self.labels[positions],
            weights=None if self.weights is None else self.weights[positions],
        )


def weighted(data: Dataset, sample_weight: ArrayLike) -> Dataset:
    """The table with a user's weights, once they are checked."""
    try:
        weights = np.array(sample_weight, float)
    except (TypeError, ValueError):
        raise InputError("sample_weight must be numbers") from None
    if weights.shape != (len(data),):
        raise InputError(
            f"sample_weight needs one number for each of the {len(data):,} rows that have a label, "
            f"but has the shape {weights.shape}"
        )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("every sample_weight must be a finite number, 0 or more")
    return replace(data, weights=weights)


def files_of(*tables: Dataset | None) -> tuple[Path, ...]:
    """The files that these tables came from, which nothing may be saved over."""
    return tuple(file for table in tables if table is not None for file in table.origin.files)

"""From a user's arguments to a finished tree: read the rows, grow, prune."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any, Literal, Self, cast

import numpy as np

from mltrees._util.messages import InputError, note, plural
from mltrees.data.dataset import Dataset
from mltrees.data.folds import stratified_folds, stratified_share
from mltrees.data.keywords import Reading, for_other_files
from mltrees.data.loading import (
    Source,
    as_categorical,
    is_for_regression,
    load,
    load_part,
    load_rows,
)
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.grow import grow
from mltrees.learn.missing import RULES
from mltrees.learn.options import Growing, Options
from mltrees.learn.pruning import Pruning, prune
from mltrees.learn.training import Training
from mltrees.tree.tree import Tree

NEED_VALIDATION = ("greedy", "bottom-up", "pre")


@dataclass(frozen=True, eq=False)
class Fit:
    """A tree, with everything that went into it.

    Attributes:
        options: How it was grown and pruned.
        data: The rows that it was grown on.
        valid: The validation rows, if there are any.
        grown: The tree before pruning.
        pruning: What pruning did.
    """

    options: Options
    data: Dataset
    valid: Dataset | None
    grown: Tree
    pruning: Pruning

    @property
    def tree(self) -> Tree:
        return self.pruning.tree


def fit(data: Dataset, options: Options, valid: Dataset | None = None) -> Fit:
    """Grow a tree and prune it. The tables are as `Inputs` gives them, coded alike."""
    data = training_rows(data, options)
    if valid is None and options.prune in NEED_VALIDATION:
        data, valid = _hold_out(data, options.seed)
    training = Training(data, options)
    _note_small_scales(training)
    grown = grow(training)
    if training.root is not None and len(grown) == 1 and training.may_split(grown.statistics.T, 0):
        raise InputError(f"--root: no split on {options.root!r} is allowed; choose another")
    return Fit(options, data, valid, grown, prune(grown, training, valid))


def training_rows(data: Dataset, options: Options) -> Dataset:
    """The rows that the missing-value rule keeps."""
    if not RULES[options.missing].drops_rows:
        return data
    has_missing = np.asarray(np.isnan(data.cells).any(axis=0))
    if has_missing.all():
        raise InputError(
            "every row has a missing value, so --missing drop leaves none; choose another rule"
        )
    if has_missing.any():
        note(f"left out {plural(int(has_missing.sum()), 'row')} with missing values")
    return data.take(~has_missing)


def _note_small_scales(training: Training) -> None:
    for attribute in np.flatnonzero(training.has_close_numbers).tolist():
        numbers = training.numbers(attribute)
        numbers = numbers[~np.isnan(numbers)]
        if training.are_too_close(numbers[:-1], numbers[1:]).all():
            note(
                f"C4.5 takes numbers within 0.00001 as equal, so it cannot split on "
                f"{training.schema.names[attribute]!r}; scale it up, or add --no-c45-rules"
            )


def _hold_out(data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """Two thirds of the rows to grow on, and a third to prune with."""
    if len(data) < 3:
        return data, data
    held_out = stratified_folds(data.labels, 3, seed) == 0
    note(
        f"held out {held_out.sum():,} of the {len(data):,} rows to prune with (seed {seed}); "
        "--valid names validation rows of your own"
    )
    return data.take(~held_out), data.take(held_out)


class Building(Reading, Growing, total=False):
    """The keywords for reading a table, and those for growing a tree on it."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """A training table, how it was read, and how trees are to be grown on it."""

    data: Dataset
    options: Options
    reading: dict[str, Any]

    @classmethod
    def read(cls, data: Source, keywords: Mapping[str, Any]) -> Self:
        reading, growing = sort_keywords(keywords)
        options = Options.of(**growing)
        if options.all_categorical and not isinstance(data, Dataset):
            reading["categorical"] = "all"  # While reading, so that numbers keep their spelling.
        if CRITERIA[options.criterion].is_for_numbers and not is_for_regression(data):
            reading["task"] = reading.get("task") or "regression"
        table = load(data, **reading)
        if table.schema.is_regression:
            options = Options.for_target(True, growing)
        return cls(as_categorical(table) if options.all_categorical else table, options, reading)

    def rows(self, source: "Source | None", part: Literal["valid", "test"]) -> Dataset | None:
        """Labelled rows coded like the training table: those given, else a bundled set's own."""
        if source is None:
            return load_part(self.data, part)
        return load_rows(
            source, self.data.schema, labelled=True, inherited=for_other_files(self.reading)
        )

    def train_and_test(self, test: "Source | float | None") -> tuple[Self, Dataset | None]:
        """What is left to grow on, and the test rows: those given, or a share that is held out.

        >>> inputs, test = Inputs.read("iris", {}).train_and_test(0.3)
        >>> len(inputs.data), len(test)
        (105, 45)
        """
        share, seed = _as_share(test), self.options.seed
        if share is None:
            return self, self.rows(cast("Source | None", test), "test")
        held_out = stratified_share(self.data.labels, share, seed)
        if held_out.all() or not held_out.any():
            raise InputError(
                f"--test {test} of {plural(len(self.data), 'row')} leaves none to "
                f"{'grow' if held_out.all() else 'test'} on; choose another share"
            )
        name = f"{plural(int(held_out.sum()), 'row')} held out (seed {seed})"
        rows = replace(self.data.take(held_out), origin=replace(self.data.origin, name=name))
        return replace(self, data=self.data.take(~held_out)), rows

    def pruning_rows(self, source: "Source | None") -> Dataset | None:
        """The validation rows, where they are wanted for nothing but pruning."""
        if self.options.prune in NEED_VALIDATION:
            return self.rows(source, "valid")
        if source is not None:
            raise InputError("--valid needs --prune greedy, bottom-up or pre")
        return None


def _as_share(test: object) -> float | None:
    """The share that `0.3`, "0.3" or "30%" stands for; None for a table or a file's name."""
    if not isinstance(test, str | Real) or Path(str(test)).is_file():
        return None
    try:
        share = float(test.removesuffix("%") if isinstance(test, str) else test)
    except ValueError:
        return None
    share /= 100 if str(test).endswith("%") else 1
    if not 0 < share < 1:
        raise InputError(f"--test takes a table, or a share between 0 and 1 like 0.3, not {test}")
    return share


def sort_keywords(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords for reading a table, and the rest."""
    reading = {key: value for key, value in keywords.items() if key in Reading.__annotations__}
    return reading, {key: value for key, value in keywords.items() if key not in reading}

"""From a user's arguments to a training table and options."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from mltrees._util.messages import InputError
from mltrees.data.dataset import Dataset
from mltrees.data.keywords import Reading, for_other_files
from mltrees.data.loading import Source, as_categorical, load, load_part, load_rows
from mltrees.learn.fit import NEED_VALIDATION
from mltrees.learn.options import Growing, Options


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
        table = load(data, **reading)
        return cls(as_categorical(table) if options.all_categorical else table, options, reading)

    def rows(self, source: "Source | None", part: Literal["valid", "test"]) -> Dataset | None:
        """Labelled rows coded like the training table: those given, else a bundled set's own."""
        if source is None:
            return load_part(self.data, part)
        return load_rows(source, self.data.schema, labelled=True, **for_other_files(self.reading))

    def pruning_rows(self, source: "Source | None") -> Dataset | None:
        """The validation rows, where they are wanted for nothing but pruning."""
        if self.options.prune in NEED_VALIDATION:
            return self.rows(source, "valid")
        if source is not None:
            raise InputError("--valid needs --prune greedy or bottom-up")
        return None


def sort_keywords(keywords: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The keywords for reading a table, and the rest."""
    reading = {key: value for key, value in keywords.items() if key in Reading.__annotations__}
    return reading, {key: value for key, value in keywords.items() if key not in reading}

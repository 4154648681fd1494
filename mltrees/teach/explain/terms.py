"""The criterion's terms, and how counts and lists are written in an explanation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mltrees._util.text import spell_word
from mltrees.data.schema import Schema
from mltrees.learn.options import Options
from mltrees.teach.explain.facts import Counts
from mltrees.teach.explain.formulas import amount
from mltrees.tree.conditions import Merged

MAX_NAMES = 12


@dataclass(frozen=True)
class Terms:
    """The words for one table under one set of options. `unit` is the weight of one row."""

    schema: Schema
    options: Options
    unit: float = 1

    @property
    def is_gini(self) -> bool:
        return self.options.criterion == "gini"

    @property
    def impurity(self) -> str:
        """The impurity's name, to start a formula or head a column."""
        return "Gini" if self.is_gini else "Entropy"

    @property
    def weighted(self) -> str:
        return "Weighted Gini" if self.is_gini else "Weighted entropy"

    @property
    def score(self) -> str:
        """What attributes compete on."""
        return "gain ratio" if self.options.criterion == "gain-ratio" else "gain"

    def classes(self, labels: Iterable[int]) -> list[str]:
        return [spell_word(self.schema.classes[label]) for label in labels]

    def tally(self, counts: Counts) -> str:
        """`9 Yes, 5 No`; where a class could be taken for a count, `2: 458, 4: 241`."""
        labels = present(counts)
        pairs = zip(self.classes(labels), (amount(counts[at]) for at in labels), strict=True)
        if all(name[:1].isalpha() for name in self.schema.classes):
            return ", ".join(f"{count}\N{NO-BREAK SPACE}{name}" for name, count in pairs)
        return ", ".join(f"{name}:\N{NO-BREAK SPACE}{count}" for name, count in pairs)

    def limit(self, row_count: float) -> str:
        """A limit that an option gives in rows."""
        if self.unit == 1:
            return rows(row_count)
        return f"{rows(row_count)} (a weight of {amount(row_count * self.unit)})"


def present(counts: Counts) -> list[int]:
    """The classes that have any rows."""
    return [label for label, count in enumerate(counts) if count]


def amounts(counts: Counts, labels: Iterable[int]) -> list[str]:
    return [amount(counts[label]) for label in labels]


def rows(weight: float) -> str:
    count = amount(weight)
    return f"{count} row" if count == "1" else f"{count} rows"


def series(items: Sequence[str]) -> str:
    """Items in a sentence.

    >>> series(["a"]), series(["a", "b", "c"])
    ('a', 'a, b and c')
    """
    if len(items) > MAX_NAMES + 1:
        items = [*items[:MAX_NAMES], f"{len(items) - MAX_NAMES:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def names(words: Iterable[str]) -> str:
    return series([spell_word(word) for word in words])


def place(path: Sequence[Merged]) -> str:
    """Where a path leads."""
    return " and ".join(map(str, path)) or "the root"

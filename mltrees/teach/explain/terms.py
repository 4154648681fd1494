"""The criterion's terms, and how counts, fractions and lists are written in an explanation."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from mltrees._util.formulas import Atom, Ratio, amount, figure
from mltrees._util.text import spell_word
from mltrees.learn.training import Training
from mltrees.teach.document.blocks import Equation
from mltrees.teach.explain.facts import ClassMix, Counts
from mltrees.tree.conditions import Merged

LONGEST_DENOMINATOR = 10**9
"""A fraction with a longer one helps nobody."""


def result(score: float, exact: Fraction | None = None) -> list[list[Atom]]:
    """An equation's last steps: the exact fraction, if there is one to show, and the figure."""
    if exact is None or not 1 < exact.denominator < LONGEST_DENOMINATOR:
        return [[figure(score)]]
    return [[fraction(score, exact)], [figure(score)]]


def fraction(score: float, exact: Fraction | None) -> Atom:
    """A score as a fraction where it can be, for use in a later formula."""
    if exact is None or exact.denominator >= LONGEST_DENOMINATOR:
        return figure(score)
    return Ratio(*map(str, exact.as_integer_ratio())) if exact.denominator > 1 else str(exact)


MAX_NAMES = 12


class Terms:
    """The words for one table under one set of options."""

    def __init__(self, training: Training) -> None:
        self.training, self.schema, self.options = training, training.schema, training.options
        self.criterion, self.missing, self.unit = (
            training.criterion,
            training.missing,
            training.unit,
        )

    @property
    def impurity(self) -> str:
        """The impurity's name, to start a formula or head a column."""
        return self.criterion.symbol[0].upper() + self.criterion.symbol[1:]

    @property
    def weighted(self) -> str:
        return f"Weighted {self.criterion.symbol}"

    @property
    def score(self) -> str:
        """What attributes compete on."""
        return "gain ratio" if self.criterion.is_ratio else "gain"

    def impurity_equation(self, mix: ClassMix, of: object = None) -> Equation:
        name = self.impurity if of is None else f"{self.impurity}({of})"
        return Equation(
            name, [self.criterion.formula(mix.counts), *result(mix.impurity, mix.exact)]
        )

    def classes(self, labels: Iterable[int]) -> list[str]:
        return [spell_word(self.schema.classes[label]) for label in labels]

    def counted(self, counts: Counts) -> str:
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

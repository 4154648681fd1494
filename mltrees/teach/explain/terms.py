"""The criterion's terms, and how counts, fractions and lists are written in an explanation."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from mltrees._util.formulas import Atom, Ratio, Square, amount, figure, joined, precise
from mltrees._util.text import spell_word
from mltrees.learn.training import Training
from mltrees.teach.document.blocks import Equation
from mltrees.teach.explain.facts import ClassMix, Counts
from mltrees.tree.conditions import Merged

LONGEST_DENOMINATOR = 10**9
"""A fraction with a longer one helps nobody."""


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
        is_gain = not (self.criterion.is_ratio or self.criterion.whole_table)
        return "gain" if is_gain else self.criterion.score_name

    def figure(self, score: float) -> str:
        """A gain or an impurity, which for regression is in the target's units."""
        return precise(score) if self.schema.is_regression else figure(score)

    def result(self, score: float, exact: Fraction | None = None) -> list[list[Atom]]:
        """An equation's last steps: the exact fraction, if there is one to show, and the figure."""
        if exact is None or not 1 < exact.denominator < LONGEST_DENOMINATOR:
            return [[self.figure(score)]]
        return [[self.fraction(score, exact)], [self.figure(score)]]

    def fraction(self, score: float, exact: Fraction | None) -> Atom:
        """A score as a fraction where it can be, for use in a later formula."""
        if exact is None or exact.denominator >= LONGEST_DENOMINATOR:
            return self.figure(score)
        return Ratio(*map(str, exact.as_integer_ratio())) if exact.denominator > 1 else str(exact)

    def weight(self, counts: Counts) -> float:
        return float(self.training.target.weight(np.array(counts)))

    def labels_in(self, counts: Counts) -> list[int]:
        """The classes that have any rows."""
        return [label for label, count in enumerate(counts) if count and self.schema.classes]

    @property
    def score_headings(self) -> list[str]:
        """The columns in which splits are compared."""
        return [self.score.capitalize()] if self.criterion.whole_table else [self.weighted, "Gain"]

    def score_cells(self, after: float, gain: float) -> list[str]:
        return [self.figure(after), self.figure(gain)][-len(self.score_headings) :]

    def mean_equations(
        self, mix: ClassMix, values: Sequence[tuple[float, float]]
    ) -> list[Equation]:
        """A node's mean and squared error, from its rows' targets and weights if given."""
        mean, error = mix.mean or 0, mix.squared_error or 0

        def total(terms: Iterable[Atom]) -> list[Atom]:
            pairs = zip(terms, values, strict=True)
            return joined(
                "+", ([amount(w), "*", term] if w != 1 else [term] for term, (_, w) in pairs)
            )

        sums: list[list[Atom]] = [
            ["(", *total(precise(y) for y, _ in values), ")", "/", amount(mix.weight)]
        ]
        squares = [total(Square(precise(y - mean)) for y, _ in values)]
        return [
            Equation("Mean", [*sums * bool(values), *self.result(mean)]),
            Equation("Squared error about it", [*squares * bool(values), *self.result(error)]),
        ]

    def impurity_equation(self, mix: ClassMix, of: object = None) -> Equation:
        name = self.impurity if of is None else f"{self.impurity}({of})"
        return Equation(
            name, [self.criterion.formula(mix.counts), *self.result(mix.impurity, mix.exact)]
        )

    def classes(self, labels: Iterable[int]) -> list[str]:
        return [spell_word(self.schema.classes[label]) for label in labels]

    def counted(self, counts: Counts) -> str:
        """`9 Yes, 5 No`; where a class could be taken for a count, `2: 458, 4: 241`."""
        labels = self.labels_in(counts)
        pairs = zip(self.classes(labels), (amount(counts[at]) for at in labels), strict=True)
        if all(name[:1].isalpha() for name in self.schema.classes):
            return ", ".join(f"{count}\N{NO-BREAK SPACE}{name}" for name, count in pairs)
        return ", ".join(f"{name}:\N{NO-BREAK SPACE}{count}" for name, count in pairs)

    def limit(self, row_count: float) -> str:
        """A limit that an option gives in rows."""
        if self.unit == 1:
            return rows(row_count)
        return f"{rows(row_count)} (a weight of {amount(row_count * self.unit)})"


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

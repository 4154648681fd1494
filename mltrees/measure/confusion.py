"""The confusion matrix, the ratios that are read from it, and how they print."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple, Self

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees._util.messages import InputError
from mltrees._util.terminal import WIDTH, aligned, width
from mltrees._util.text import printable, spell_ratio, spell_weight
from mltrees.tree.decisions import check_positive


class Scores(NamedTuple):
    """How well a class is told from the rest. A ratio with nothing below the line is None."""

    precision: float | None
    recall: float | None
    f1: float | None


class Outcomes(NamedTuple):
    """True and false positives and negatives, with one class taken as the positive one."""

    tp: float
    fn: float
    fp: float
    tn: float

    @property
    def scores(self) -> Scores:
        """Precision TP/(TP+FP), recall TP/(TP+FN) and F1 2TP/(2TP+FP+FN)."""
        tp, fn, fp, _ = self
        return Scores(_ratio(tp, tp + fp), _ratio(tp, tp + fn), _ratio(2 * tp, 2 * tp + fp + fn))


@dataclass(frozen=True, eq=False, repr=False)
class Confusion:
    """How much of each class was taken for each class. `print` shows it with all its figures.

    >>> confusion = Confusion.of_labels("aabb", "abbb", positive="a")
    >>> confusion.accuracy, confusion.precision, confusion.recall
    (0.75, 1.0, 0.5)
    >>> confusion.by_class["b"].f1
    0.8

    Attributes:
        classes: The order of the rows and of the columns.
        matrix: `matrix[actual, predicted]` is a number of rows, or their weight.
        positive: The class that `precision`, `recall` and `f1` speak of.
            Without one they are macro averages.
    """

    classes: tuple[str, ...]
    matrix: Floats
    positive: str | None = None

    def __post_init__(self) -> None:
        check_positive(self.positive, self.classes)

    @classmethod
    def of_labels(
        cls,
        actual: Sequence[str],
        predicted: Sequence[str],
        classes: Sequence[str] = (),
        positive: str | None = None,
    ) -> Self:
        """Count pairs of labels. The `classes` come first, then any others as they appear."""
        if len(actual) != len(predicted):
            raise InputError(f"there are {len(actual):,} labels but {len(predicted):,} predictions")
        names = tuple(dict.fromkeys([*classes, *actual, *predicted]))
        codes = {name: code for code, name in enumerate(names)}
        rows, columns = (np.array([codes[x] for x in side], int) for side in (actual, predicted))
        return cls(names, count_pairs(rows, columns, len(names)), positive)

    def __str__(self) -> str:
        names = list(map(printable, self.classes))
        counts = _matrix if len(names) <= MAX_COLUMNS else _mistakes
        summary = "\n".join(f"{name:<12}{figure}" for name, figure in self._summary().items())
        return "\n\n".join([counts(self, names), summary, _by_class(self, names)])

    def __repr__(self) -> str:
        right, total = spell_weight(self.right), spell_weight(self.total)
        return f"<{type(self).__name__}: {right} of {total} right>"

    @property
    def total(self) -> float:
        """N: the number of rows, or their weight."""
        return float(self.matrix.sum())

    @property
    def right(self) -> float:
        """The part of `total` that was classified right."""
        return float(self.matrix.trace())

    @property
    def accuracy(self) -> float | None:
        return _ratio(self.right, self.total)

    @property
    def error(self) -> float | None:
        return _ratio(max(self.total - self.right, 0), self.total)

    @property
    def kappa(self) -> float | None:
        """Cohen's: how far accuracy has come towards 1, from what chance would give."""
        by_chance = float(self.matrix.sum(axis=0) @ self.matrix.sum(axis=1))
        return _ratio(self.right * self.total - by_chance, self.total**2 - by_chance)

    @cached_property
    def outcomes(self) -> dict[str, Outcomes]:
        """Each class against the rest."""
        tp = self.matrix.diagonal()
        fn, fp = self.matrix.sum(axis=1) - tp, self.matrix.sum(axis=0) - tp
        table = np.column_stack([tp, fn, fp, np.maximum(self.total - tp - fn - fp, 0)])
        return dict(zip(self.classes, map(Outcomes._make, table.tolist()), strict=True))

    @property
    def by_class(self) -> dict[str, Scores]:
        return {name: outcomes.scores for name, outcomes in self.outcomes.items()}

    @property
    def macro(self) -> Scores:
        """Plain means over the classes that occur or are predicted; None if any term is."""
        rows = [scores for scores in self.by_class.values() if scores.f1 is not None]
        return Scores(*(_mean([row[column] for row in rows]) for column in range(3)))

    @property
    def precision(self) -> float | None:
        return self._headline.precision

    @property
    def recall(self) -> float | None:
        return self._headline.recall

    @property
    def f1(self) -> float | None:
        return self._headline.f1

    def to_dict(self) -> dict[str, Any]:
        """Every figure, as plain data for JSON."""
        return {
            "classes": list(self.classes),
            "matrix": [list(map(plain, row)) for row in self.matrix.tolist()],
            "total": plain(self.total),
            "accuracy": self.accuracy,
            "error": self.error,
            "kappa": self.kappa,
            "positive": self.positive,
            **self._headline._asdict(),
            "macro": self.macro._asdict(),
            "by_class": {
                name: dict(zip(counts._fields, map(plain, counts), strict=True))
                | counts.scores._asdict()
                for name, counts in self.outcomes.items()
            },
        }

    @property
    def _headline(self) -> Scores:
        return self.macro if self.positive is None else self.by_class[self.positive]

    def _summary(self) -> dict[str, str]:
        """The lines under the matrix."""
        wrong = max(self.total - self.right, 0)
        lines = {
            "N": spell_weight(self.total),
            "accuracy": f"{spell_ratio(self.accuracy)}  ({spell_weight(self.right)} right)",
            "error rate": f"{spell_ratio(self.error)}  ({spell_weight(wrong)} wrong)",
        }
        if self.positive is not None:
            outcomes = self.outcomes[self.positive]
            counts = [f"{name.upper()} {spell_weight(n)}" for name, n in outcomes._asdict().items()]
            lines["positive"] = f"{printable(self.positive)}  ({', '.join(counts)})"
            scores = map(spell_ratio, outcomes.scores)
            lines |= zip(("precision", "recall", "F1"), scores, strict=True)
        return lines


def count_pairs(
    actual: Ints, predicted: Ints, class_count: int, weights: Floats | None = None
) -> Floats:
    """The matrix for rows with these class codes."""
    cells = np.bincount(actual.astype(np.intp) * class_count + predicted, weights, class_count**2)
    return cells.reshape(class_count, class_count).astype(float)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _mean(terms: list[float | None]) -> float | None:
    known = [term for term in terms if term is not None]
    return fmean(known) if terms and len(known) == len(terms) else None


def plain(weight: float) -> float:
    """A count for JSON: with no point, if it is whole."""
    return int(weight) if weight.is_integer() else weight


MAX_COLUMNS = 30
"""With more classes no terminal could show the matrix, so the commonest mistakes stand for it."""

MISTAKES_SHOWN = 20


def _matrix(confusion: Confusion, names: list[str]) -> str:
    """The matrix with its totals. If too wide, it loses its zeros and then its column names."""
    table = np.column_stack([confusion.matrix, confusion.matrix.sum(axis=1)])
    cells = [list(map(spell_weight, row)) for row in [*table.tolist(), table.sum(axis=0).tolist()]]

    def layout(heads: list[str], sides: list[str], spacing: int) -> str:
        rows = [[side, *row] for side, row in zip([*sides, "total"], cells, strict=True)]
        return aligned([["actual", *heads, "total"], *rows], spacing=spacing)

    text = layout(names, names, spacing=2)
    if _is_too_wide(text):
        cells = [["." if cell == "0" else cell for cell in row] for row in cells]
        text = layout(names, names, spacing=1)
    if _is_too_wide(text) and max(map(len, names)) > 2:
        numbers = [str(number) for number in range(1, len(names) + 1)]
        text = layout(
            numbers, [f"{n:>2} {x}" for n, x in zip(numbers, names, strict=True)], spacing=1
        )
    heading = text.partition("\n")[0]
    indent = len(heading) - len(heading.removeprefix("actual").lstrip())
    return f"{' ' * indent}predicted\n{text}"


def _mistakes(confusion: Confusion, names: list[str]) -> str:
    wrong = confusion.matrix * (1 - np.eye(len(names)))
    worst = np.argsort(-wrong, axis=None, kind="stable")[:MISTAKES_SHOWN]
    rows = [
        [f"{names[actual]} taken for {names[predicted]}", spell_weight(wrong[actual, predicted])]
        for actual, predicted in zip(*np.divmod(worst, len(names)), strict=True)
        if wrong[actual, predicted]
    ]
    heading = f"The matrix of {len(names):,} classes is too wide to show; --json gives it."
    return "\n".join([heading, "The commonest mistakes:", aligned(rows)]) if rows else heading


def _by_class(confusion: Confusion, names: list[str]) -> str:
    def row(name: str, scores: Scores, weight: float) -> list[str]:
        return [name, *map(spell_ratio, scores), spell_weight(weight)]

    return aligned(
        [
            ["class", "precision", "recall", "F1", "rows"],
            *map(row, names, confusion.by_class.values(), confusion.matrix.sum(axis=1)),
            row("macro average", confusion.macro, confusion.total),
        ]
    )


def _is_too_wide(text: str) -> bool:
    return max(map(width, text.split("\n"))) > WIDTH

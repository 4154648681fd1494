"""A confusion matrix and its figures, as text."""

from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from mltrees._util.terminal import WIDTH, width
from mltrees._util.text import printable, spell_weight
from mltrees.measure.confusion import Confusion, Scores

MAX_COLUMNS = 30
"""With more classes no terminal could show the matrix, so the commonest mistakes stand for it."""

MISTAKES_SHOWN = 20


def confusion_text(confusion: Confusion) -> str:
    names = list(map(printable, confusion.classes))
    counts = _matrix if len(names) <= MAX_COLUMNS else _mistakes
    parts = [counts(confusion, names), _summary(confusion), _by_class(confusion, names)]
    return "\n\n".join(parts)


def spell_ratio(ratio: float | None) -> str:
    """A ratio to four places, with a half rounded up as it is by hand.

    >>> spell_ratio(2 / 3), spell_ratio(3501 / 4000), spell_ratio(None)
    ('0.6667', '0.8753', 'undefined')
    """
    if ratio is None:
        return "undefined"
    return str(Decimal(str(ratio)).quantize(Decimal("0.0001"), ROUND_HALF_UP))


def _matrix(confusion: Confusion, names: list[str]) -> str:
    """The matrix with its totals. If too wide, it loses its zeros and then its column names."""
    table = np.column_stack([confusion.matrix, confusion.matrix.sum(axis=1)])
    cells = [list(map(spell_weight, row)) for row in [*table.tolist(), table.sum(axis=0).tolist()]]

    def layout(heads: list[str], sides: list[str], gap: int) -> str:
        rows = [[side, *row] for side, row in zip([*sides, "total"], cells, strict=True)]
        return _aligned([["actual", *heads, "total"], *rows], gap)

    text = layout(names, names, gap=2)
    if _is_too_wide(text):
        cells = [["." if cell == "0" else cell for cell in row] for row in cells]
        text = layout(names, names, gap=1)
    if _is_too_wide(text) and max(map(len, names)) > 2:
        numbers = [str(number) for number in range(1, len(names) + 1)]
        text = layout(numbers, [f"{n:>2} {x}" for n, x in zip(numbers, names, strict=True)], gap=1)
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
    return "\n".join([heading, "The commonest mistakes:", _aligned(rows)]) if rows else heading


def _summary(confusion: Confusion) -> str:
    wrong = max(confusion.total - confusion.right, 0)
    lines = [
        ("N", spell_weight(confusion.total)),
        ("accuracy", f"{spell_ratio(confusion.accuracy)}  ({spell_weight(confusion.right)} right)"),
        ("error rate", f"{spell_ratio(confusion.error)}  ({spell_weight(wrong)} wrong)"),
    ]
    if confusion.positive is not None:
        outcomes = confusion.outcomes[confusion.positive]
        counts = [f"{name.upper()} {spell_weight(n)}" for name, n in outcomes._asdict().items()]
        lines.append(("positive", f"{printable(confusion.positive)}  ({', '.join(counts)})"))
        lines += zip(("precision", "recall", "F1"), map(spell_ratio, outcomes.scores), strict=True)
    return "\n".join(f"{name:<12}{figure}" for name, figure in lines)


def _by_class(confusion: Confusion, names: list[str]) -> str:
    def row(name: str, scores: Scores, weight: float) -> list[str]:
        return [name, *map(spell_ratio, scores), spell_weight(weight)]

    return _aligned(
        [
            ["class", "precision", "recall", "F1", "rows"],
            *map(row, names, confusion.by_class.values(), confusion.matrix.sum(axis=1)),
            row("macro average", confusion.macro, confusion.total),
        ]
    )


def _aligned(rows: list[list[str]], gap: int = 2) -> str:
    """A table with its first column to the left and the rest to the right."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        blanks = [" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        cells = [blank + cell for blank, cell in zip(blanks[1:], row[1:], strict=True)]
        lines.append((" " * gap).join([row[0] + blanks[0], *cells]))
    return "\n".join(lines)


def _is_too_wide(text: str) -> bool:
    return max(map(width, text.split("\n"))) > WIDTH

"""Which of the rows under a heading are not data. Each needs proof."""

import re
from collections.abc import Iterator

import numpy as np

from mltrees._util.arrays import Bools
from mltrees._util.messages import InputError, listing, plural
from mltrees.data.grid import Column, Grid
from mltrees.data.infer.columns import SEVERAL, is_quantity, scale_of
from mltrees.data.infer.heading import COMMENT_MARKS
from mltrees.data.numbers import amount_in, means_missing, number_in, numbers_in
from mltrees.data.schema import Notation

TOTAL = re.compile(
    r"(grand |sub)?(totals?|sums?|averages?|avg|means?|summe|gesamt|totale|合计|总计|итого):?",
    re.IGNORECASE,
)
UNPROVED = "is headed like totals, but does not add up"
MAX_FOOTER = 60


def rows_to_skip(grid: Grid, every_row: bool, notes: list[str]) -> list[int]:
    """The rows that are not data; one with too few or too many cells is otherwise an error.

    With `every_row`, as for rows to predict, all stay that are as wide as the table, but for
    empty ones at the end.
    """
    is_empty = _empty_rows(grid)
    reasons = {row: "is a comment" for row in grid.misfits if _is_comment(grid, row)}
    reasons |= dict(_footer(grid, is_empty))
    reasons |= dict.fromkeys(_repeated_headers(grid), "repeats the header")
    for row, (line, cells) in grid.misfits.items():
        if reasons.get(row, UNPROVED) == UNPROVED and not is_empty[row]:
            raise InputError(
                f"{grid.name}, {grid.unit} {line} has {plural(len(cells), 'value')}, but the other "
                f"rows have {len(grid.columns)}; write ? for a missing value, put quotes around a "
                f"value that holds the delimiter, or leave the {grid.unit} out with --skip {line}"
            )

    proved = {row for row, reason in reasons.items() if reason != UNPROVED}
    skipped = proved.intersection(grid.misfits) if every_row else proved
    for reason in dict.fromkeys(reasons.values()):
        rows = sorted(row for row in reasons if reasons[row] == reason)
        for fate, some in (("skipped", skipped.intersection(rows)), ("kept", set(rows) - skipped)):
            if some:
                start = next(filter(None, _texts(grid, min(some))))[:40]
                places = listing(map(grid.place, sorted(some)), 3)
                advice = "; --skip leaves it out" if fate == "kept" else ""
                notes.append(f"{fate} {places} ({start!r}), which {reason}{advice}")
    if every_row:
        is_empty[list(skipped)] = True
        is_empty[: np.flatnonzero(~is_empty).max(initial=0) + (not is_empty.all())] = False
    return sorted(skipped.union(np.flatnonzero(is_empty).tolist()))


def _empty_rows(grid: Grid) -> Bools:
    is_empty = np.ones(len(grid), bool)
    for column in grid.columns:
        if is_empty.any():
            is_empty &= column.missing
    return is_empty


def _texts(grid: Grid, row: int) -> list[str]:
    return [column.text_at(row) for column in grid.columns]


def _is_comment(grid: Grid, row: int) -> bool:
    """Whether a line opens with a comment's mark, as the table's own first cells do not."""
    first = grid.columns[0]
    marked = [word.startswith(COMMENT_MARKS) for word in first.words or ()]
    return first.text_at(row).startswith(COMMENT_MARKS) and (
        first.counts[marked].sum() <= len(grid.misfits)
    )


def _repeated_headers(grid: Grid) -> list[int]:
    named = [column for column in grid.columns if column.name]
    if len(named) < 2 or not all(column.name in (column.words or ()) for column in named):
        return []
    is_name = [c.cells == list(c.words or ()).index(c.name) for c in named]
    rows: list[int] = np.flatnonzero(np.all(is_name, axis=0)).tolist()
    return rows


def _footer(grid: Grid, is_empty: Bools) -> Iterator[tuple[int, str]]:
    """The remarks and the totals under the table, from the last one up."""
    last_rows = np.flatnonzero(~is_empty)[1:][-MAX_FOOTER:].tolist()
    while last_rows and _is_remark(grid, last_rows[-1]):
        yield last_rows.pop(), "stands below the table"
    labelled = []
    while last_rows and any(map(TOTAL.fullmatch, _texts(grid, last_rows[-1]))):
        labelled.append(last_rows.pop())
    for row in labelled or last_rows[-1:]:
        if _holds_totals(grid, row, min(labelled, default=row), bool(labelled)):
            yield row, "holds totals"
        elif labelled and not _is_value(grid.columns[0], row):
            yield row, UNPROVED


def _is_remark(grid: Grid, row: int) -> bool:
    """Whether a row is one new phrase, or a short line that is worded as no row of data is."""
    texts = _texts(grid, row)
    if len(texts) < 2 or not texts[0] or _is_value(grid.columns[0], row) or is_quantity(texts[0]):
        return False
    if row not in grid.misfits:
        return not any(texts[1:])
    is_short = len(grid.misfits[row].cells) < len(texts)
    is_set_apart = grid.lines[row] > grid.lines[row - 1] + 1 or row - 1 in grid.misfits
    return is_short and (
        not any(texts[1:]) or ":" in texts[0] or (is_set_apart and " " in texts[0])
    )


def _is_value(column: Column, row: int) -> bool:
    """Whether a row's word is one that other rows have too."""
    return column.words is not None and column.counts[column.cells[row]] > 1


def _holds_totals(grid: Grid, row: int, end: int, is_labelled: bool) -> bool:
    """Whether the row's numbers are the sums of those before `end` or, if it says so, the means."""
    numeric = []
    for column, text in zip(grid.columns, _texts(grid, row), strict=True):
        if text and not amount_in(text) and (not is_labelled or _is_value(column, row)):
            return False
        if amount_in(text) and (
            column.words is None or sum(map(bool, map(amount_in, column.words[:3]))) > 1
        ):
            numeric.append(column)
    # With few rows above it, a row may be their sum by chance.
    is_telling = len(numeric) > 0 if is_labelled else len(numeric) > 1 and end >= SEVERAL
    return is_telling and all(_is_total(column, row, end, is_labelled) for column in numeric)


def _is_total(column: Column, row: int, end: int, is_labelled: bool) -> bool:
    """Whether a cell is the sum or the mean of its column, to the places that it shows."""
    digits, unit = amount_in(column.text_at(row)) or ("", "")
    for mark in ".,":
        total, above = number_in(digits, mark), column.cells
        if column.words is not None:
            above = column.look_up(numbers_in(column.words, Notation(mark, unit)), np.nan)
        above = above[:end][np.isfinite(above[:end])]
        if total is None or not np.isfinite(total) or not len(above):
            continue
        rounding = 0.5 * 10.0 ** -len(digits.partition(mark)[2]) + 1e-9 * abs(total)
        is_sum = abs(above.sum() - total) <= rounding and (is_labelled or total > above.max())
        if is_sum or (is_labelled and abs(above.mean() - total) <= rounding):
            return True
    return False


def labelled_rows(grid: Grid, position: int, notes: list[str]) -> Grid:
    """Less the rows that lack the target, which can be neither learned from nor scored."""
    target = grid.columns[position]
    if target.words and scale_of(target, grid):
        target = target.without(list(filter(means_missing, target.words)))
    rows: list[int] = np.flatnonzero(target.missing).tolist()
    if len(rows) == len(grid):
        raise InputError(
            f"{grid.name}: no row has a value in {target.name!r}; "
            "if another column is the target, name it with --target"
        )
    if rows:
        places = listing(map(grid.place, rows[:3])) + (", ..." if len(rows) > 3 else "")
        notes.append(f"left out {plural(len(rows), 'row')} with no {target.name!r} ({places})")
    return grid.without_rows(rows)

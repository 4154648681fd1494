"""Stage 3: a grid and a plan give a `Dataset`. Training rows and new rows both come this way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.messages import InputError, listing, plural
from mltrees.data.dataset import NO_CLASS, UNSEEN, Dataset, Origin
from mltrees.data.dates import DAY, Scale, dates_in, time_in
from mltrees.data.grid import UNSAVED, Column, Grid
from mltrees.data.keywords import Reading
from mltrees.data.limits import MAX_COUNTED_CELLS, MAX_TARGET
from mltrees.data.numbers import amount_in, is_number_or_missing, means_missing, numbers_in
from mltrees.data.schema import Attribute, Notation, Rules, Schema
from mltrees.data.words import find_values, spelling_key

NOUNS = {"number": "number", "date": "date", "datetime": "date", "time": "time"}

FLOAT32_SCALES = 10.0 ** np.floor((150 - np.arange(256)) * np.log10(2)).clip(0, 22)
"""For each exponent of a float32, 10 to the number of decimal places that it holds."""


class Plan(NamedTuple):
    """All that stage 2 has decided.

    Attributes:
        grid: The rows that stay, and a column for each of the schema's attributes.
        notations: How this source writes its numbers and dates, by column.
        counts: The column that says how many rows a line stands for, or one for each class.
        carried: The columns to hand on as text.
    """

    grid: Grid
    schema: Schema
    notations: Mapping[str, Notation]
    target: Column | None
    counts: Sequence[Column] = ()
    carried: Sequence[Column] = ()


def apply_plan(plan: Plan, reading: Reading, notes: list[str], may_share: bool = False) -> Dataset:
    """The grid as numbers. With `may_share`, they may be the source's own and not a copy."""
    grid, schema = plan.grid, plan.schema
    block = (
        grid.block if may_share and all(a == Attribute(a.name) for a in schema.attributes) else None
    )
    cells = (
        np.empty((len(grid.columns), len(grid))) if block is None else np.ascontiguousarray(block)
    )
    unseen = dict[str, int]()
    for row, column, attribute in zip(cells, grid.columns, schema.attributes, strict=True):
        if attribute.values is not None:
            column = _checked(grid, column).worded
            column.look_up(_codes(column, attribute.values, schema.rules, unseen), np.nan, out=row)
            continue
        numbers = numbers_of(grid, column, attribute.scale, plan.notations[column.name])
        if block is None:  # A tree with no rules may have been grown on float32s just as they are.
            row[:] = numbers if schema.rules is None else _as_written(numbers)
        if attribute.scale == "date":
            row -= row % DAY
    if unseen:
        notes.append(
            f"{grid.name} has {plural(sum(unseen.values()), 'unseen value')}, "
            f"which the tree has no branch for: {listing(unseen, 5)}"
        )

    has_commas = any(notation.decimal == "," for notation in plan.notations.values())
    details = {**grid.details, "decimal": "comma"} if has_commas else grid.details
    texts = {c.name: list(map(c.text_at, range(len(grid)))) for c in plan.carried}
    origin = Origin(
        grid.name, grid.bundled, grid.files, (*notes,), details, grid.parts, reading, texts
    )
    data = Dataset(schema, cells, _labels(plan), grid.weights, origin)
    return _counted(data, plan) if plan.counts else data


def _labels(plan: Plan) -> Floats:
    """Each row's number, or the position of its class."""
    grid, schema, target = plan.grid, plan.schema, plan.target
    if target is None:
        return np.full(len(grid), np.nan if schema.is_regression else NO_CLASS)
    if schema.classes:
        target = _checked(grid, target).worded
        codes = codes_among(target.words or (), schema.classes, schema.rules)
        return target.look_up([NO_CLASS if code is None else code for code in codes], NO_CLASS)
    numbers = _as_written(numbers_of(grid, target, "number", plan.notations[target.name]))
    for row in np.flatnonzero(~(abs(numbers) <= MAX_TARGET)):
        raise grid.error(
            int(row), f"{target.name!r} needs a number, at most {MAX_TARGET:g} in size"
        )
    return numbers.astype(float)


def _counted(data: Dataset, plan: Plan) -> Dataset:
    """Each line as the rows that it stands for, so that folds and samples can divide them.

    Counts with fractions are not numbers of rows, and become the lines' weights.
    """
    grid, names = plan.grid, [column.name for column in plan.counts]
    columns = [numbers_of(grid, c, "number", plan.notations[c.name]) for c in plan.counts]
    counts = np.column_stack(columns).astype(float)
    for line, column in np.argwhere(~(counts >= 0)):
        raise grid.error(line, f"{names[column]!r} needs a count, 0 or more")
    if not counts.any():
        raise InputError(f"{grid.name} has no rows of data, since every count is 0")
    lines, classes = counts.nonzero()
    data, counts = data.take(lines), counts[lines, classes]
    if len(names) > 1:
        data = replace(data, labels=np.array(find_values(names, data.schema.classes))[classes])
    if (counts % 1).any():
        return replace(data, weights=data.row_weights * counts)
    if counts.sum() > (most := MAX_COUNTED_CELLS // (len(data.cells) + 5)):
        raise InputError(
            f"{grid.name} stands for {counts.sum():,.0f} rows, and the limit is {most:,}; scale "
            "the counts down. If they then have fractions, each line is one row of that weight"
        )
    return data.take(np.arange(len(data)).repeat(counts.astype(np.intp)))


def codes_among(
    words: Sequence[str], values: Sequence[str], rules: Rules | None
) -> list[int | None]:
    """Each word's position among a column's values, by the spellings that its table made one."""
    if rules is None:
        return find_values(words, values)
    return find_values(words, values, str if rules.keep_case else spelling_key(values))


def _codes(
    column: Column, values: Sequence[str], rules: Rules | None, unseen: dict[str, int]
) -> Floats:
    """Each word's position among the values. The others are counted in `unseen`."""
    words = column.words or ()
    codes = np.array([UNSEEN if c is None else c for c in codes_among(words, values, rules)], float)
    for code in np.flatnonzero(codes == UNSEEN).tolist():
        if means_missing(words[code]) and all(map(is_number_or_missing, values)):
            codes[code] = np.nan
        elif column.counts[code]:
            unseen[f"{column.name}={words[code]}"] = int(column.counts[code])
    return codes


def numbers_of(grid: Grid, column: Column, scale: Scale, notation: Notation) -> Floats:
    """Each row's number, date or time. A cell that has none must mean a missing value."""
    words, name = _checked(grid, column).words, column.name
    if words is None:
        held, wanted = NOUNS[column.scale], NOUNS[scale]
        if held != wanted and not column.missing.all():
            raise InputError(f"{grid.name} has {held}s in {name!r}, but the tree needs {wanted}s")
        if column.cells.dtype.kind == "f" and (is_infinite := np.isinf(column.cells)).any():
            row = int(is_infinite.argmax())
            raise grid.error(row, f"the number in {name!r} is infinite; fix it, or give --na inf")
        return column.cells

    if scale == "number":
        numbers = numbers_in(words, notation)
    elif scale == "time":
        numbers = np.array([time_in(word) for word in words], float)
    else:
        numbers = dates_in(words, notation.date_order)
    for code in np.flatnonzero(~np.isfinite(numbers)).tolist():
        if not means_missing(word := words[code]):
            row, fault = column.first_row(word), _fault(word, numbers[code], scale, notation)
            ways = "name it in --na, or the column in --categorical or --ignore when growing a tree"
            ways += f"; --skip {grid.lines[row]} leaves the row out" * ("header" in grid.details)
            raise grid.error(row, f"{word[:60]!r} in {name!r} {fault}, {ways}")
    return column.look_up(numbers, np.nan)


def _checked(grid: Grid, column: Column) -> Column:
    if "sheet" in grid.details and UNSAVED in (column.words or ()):
        raise grid.error(
            column.first_row(UNSAVED),
            f"the formula in {column.name!r} has no saved value; open the workbook in a "
            "spreadsheet and save it, or leave the column out with --ignore",
        )
    return column


def _fault(word: str, number: float, scale: Scale, notation: Notation) -> str:
    """Why a word has no number, and the first thing to try."""
    amount = amount_in(word)
    if np.isinf(number):
        return "is infinite; fix it"
    if scale != "number" and notation.date_order:
        return f"is not a date in the order {notation.date_order}; fix it, give --date-order"
    if scale != "number" or amount is None:
        return f"is not a {NOUNS[scale]}; fix it"
    if amount.unit and amount.unit != notation.unit:
        return f"is in {amount.unit}, but the column is in {notation.unit or 'no unit'}; convert it"
    return "has the wrong decimal mark; fix it, give --decimal"


def _as_written(numbers: Floats) -> Floats:
    """float32s as the short decimals that they stand for, so that thresholds are short too.

    >>> _as_written(np.array([0.1, 1234.56], np.float32)).tolist()
    [0.1, 1234.56]
    """
    if numbers.dtype != np.float32:
        return numbers
    scales = FLOAT32_SCALES.take((numbers.view(np.uint32) >> 23) & 0xFF)
    rounded = np.rint(numbers * scales) / scales
    return np.where(rounded.astype(np.float32) == numbers, rounded, numbers)

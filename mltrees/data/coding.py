"""Stage 3: a grid and a plan give a `Dataset`. Training rows and new rows both come this way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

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

MAX_SPELLINGS = 1000
"""A column with more different numbers than this will not be wanted as categories."""

NOUNS = {"number": "number", "date": "date", "datetime": "date", "time": "time"}

FLOAT32_SCALES = 10.0 ** np.floor((150 - np.arange(256)) * np.log10(2)).clip(0, 22)
"""For each exponent of a float32, 10 to the number of decimal places that it holds."""


@dataclass(frozen=True)
class Plan:
    """All that stage 2 has decided about a grid.

    Attributes:
        schema: What the rows are coded by.
        rules: How this grid writes its cells, which may differ from the training table's way.
        attributes: The position of each attribute's column.
        target: The position of the target's, if there is one.
        unlabelled: The rows to leave out for want of a label.
        counts: The position of the column that counts each line's rows, or of one for each class.
        carried: The columns to hand on as text, by name.
    """

    schema: Schema
    rules: Rules
    attributes: Sequence[int]
    target: int | None
    unlabelled: Sequence[int]
    notes: Sequence[str]
    counts: Sequence[int] = ()
    carried: Mapping[str, int] = field(default_factory=dict)


def apply_plan(grid: Grid, plan: Plan, reading: Reading, may_share: bool = False) -> Dataset:
    """The grid as numbers. With `may_share`, they may be the source's own and not a copy."""
    schema, rules = plan.schema, plan.rules
    carried = {
        name: list(map(grid.columns[position].text_at, range(len(grid))))
        for name, position in plan.carried.items()
    }
    grid = grid.with_missing(rules.missing_words).without_rows(plan.unlabelled)
    shared = _shared_cells(grid, plan) if may_share else None
    cells = np.empty((len(plan.attributes), len(grid))) if shared is None else shared
    unseen, spellings = dict[str, int](), {}
    labels = np.full(len(grid), np.nan if schema.is_regression else NO_CLASS)
    columns = [*zip(cells, schema.attributes, plan.attributes, strict=True)]
    if schema.is_regression and plan.target is not None:
        columns.append((labels, Attribute(schema.target), plan.target))
    for row, attribute, position in columns:
        column = _checked(grid, position, attribute.name)
        if attribute.values is not None:
            _look_up(column.worded, _codes(column.worded, attribute, schema.rules, unseen), row)
        elif column.words is not None:
            numbers = _word_numbers(grid, column, attribute, rules.notations[attribute.name])
            _look_up(column, numbers, row)
            if len(numbers) <= MAX_SPELLINGS:
                spellings[attribute.name] = numbers, column.words
        else:
            _check_numbers(grid, column, attribute)
            if shared is None:
                # A tree with no rules may have been grown on float32s just as they are.
                row[:] = column.cells if schema.rules is None else _as_written(column.cells)
        if attribute.scale == "date":
            row -= row % DAY

    if schema.is_regression and (too_large := abs(labels) > MAX_TARGET).any():
        raise grid.error(int(too_large.argmax()), f"a target may be at most {MAX_TARGET:g} in size")
    if schema.classes and plan.target is not None:
        column = _checked(grid, plan.target, schema.target).worded
        codes = codes_among(column.words or (), schema.classes, schema.rules)
        labels = column.look_up([NO_CLASS if code is None else code for code in codes], NO_CLASS)
    notes = [*grid.notes, *plan.notes]
    if unseen:
        notes.append(
            f"{grid.name} has {plural(sum(unseen.values()), 'unseen value')}, "
            f"which the tree has no branch for: {listing(unseen, 5)}"
        )
    has_commas = any(notation.decimal == "," for notation in rules.notations.values())
    details = {**grid.details, "decimal": "comma"} if has_commas else grid.details
    origin = Origin(
        grid.name,
        grid.bundled,
        grid.files,
        tuple(notes),
        details,
        grid.parts,
        reading,
        spellings,
        carried,
    )
    data = Dataset(schema, cells, labels, grid.weights, origin)
    return _counted(data, grid, plan) if plan.counts else data


def _counted(data: Dataset, grid: Grid, plan: Plan) -> Dataset:
    """Each line as the rows that it stands for, so that folds and samples can divide them.

    Counts with fractions are not numbers of rows, and become the lines' weights.
    """
    columns = []
    for position, name in zip(plan.counts, plan.rules.counts, strict=True):
        column = grid.columns[position]
        numbers = column.cells
        if column.words is not None:
            numbers = column.look_up(numbers_in(column.words, plan.rules.notations[name]), np.nan)
        if (is_bad := ~(np.isfinite(numbers) & (numbers >= 0))).any():
            row = int(is_bad.argmax())
            raise grid.error(row, f"{name!r} needs a count, 0 or more, not {column.text_at(row)!r}")
        columns.append(numbers)
    counts = np.column_stack(columns).astype(float)
    if not counts.any():
        raise InputError(f"{grid.name} has no rows of data, since every count is 0")
    lines, classes = counts.nonzero()
    data, counts = data.take(lines), counts[lines, classes]
    if len(columns) > 1:
        data = replace(
            data,
            labels=np.array(codes_among(plan.rules.counts, data.schema.classes, None))[classes],
        )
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


def numbers_of(words: Sequence[str], scale: Scale, notation: Notation) -> Floats:
    """Each word's number, date or time; NaN where it has none."""
    if scale == "number":
        return numbers_in(words, notation)
    if scale == "time":
        return np.array([time_in(word) for word in words], float)
    return dates_in(words, notation.date_order)


def numbers_as_categories(data: Dataset) -> Dataset:
    """The table with each number as a category, spelled as its file spelled it."""
    attributes = list(data.schema.attributes)
    numeric = [index for index, attribute in enumerate(attributes) if attribute.is_numeric]
    if not numeric:
        return data
    cells = data.cells.astype(float)
    for index in numeric:
        attribute = attributes[index]
        column = Column(attribute.name, cells[index], scale=attribute.scale).worded
        column = column if data.origin.bundled else column.in_order_of_appearance()
        numbers, words = data.origin.spellings.get(attribute.name, (np.empty(0), ()))
        pairs = zip(numbers.tolist(), words, strict=True)
        spelling = {attribute.spell(n): word for n, word in reversed([*pairs]) if not np.isnan(n)}
        values = tuple(spelling.get(word, word) for word in column.words or ())
        _look_up(column, np.arange(len(values), dtype=float), cells[index])
        attributes[index] = Attribute(attribute.name, values)
    return replace(data, schema=replace(data.schema, attributes=tuple(attributes)), cells=cells)


def _shared_cells(grid: Grid, plan: Plan) -> Floats | None:
    """The source's own array, where its columns are the attributes, side by side and unchanged."""
    start, count = min(plan.attributes, default=0), len(plan.attributes)
    are_numbers = all(a.is_numeric and a.scale == "number" for a in plan.schema.attributes)
    if grid.block is None or not are_numbers or plan.attributes != [*range(start, start + count)]:
        return None
    return np.ascontiguousarray(grid.block[start : start + count])


def _checked(grid: Grid, position: int, name: str) -> Column:
    column = grid.columns[position]
    if "sheet" in grid.details and UNSAVED in (column.words or ()):
        raise grid.error(
            column.first_row(UNSAVED),
            f"the formula in {name!r} has no saved value; open the workbook in a spreadsheet "
            "and save it, or leave the column out with --ignore",
        )
    return column


def _look_up(column: Column, entries: Floats, out: Floats) -> None:
    """Write each row's entry straight into the cells, which saves a copy."""
    np.append(entries, np.nan).take(column.cells, out=out, mode="wrap")


def _codes(
    column: Column, attribute: Attribute, rules: Rules | None, unseen: dict[str, int]
) -> Floats:
    """Each word's position among the attribute's values. The others are counted in `unseen`."""
    words, values = column.words or (), attribute.values or ()
    codes = np.array([UNSEEN if c is None else c for c in codes_among(words, values, rules)], float)
    strangers = np.flatnonzero(codes == UNSEEN).tolist()
    among_numbers = bool(strangers) and all(map(is_number_or_missing, values))
    for code in strangers:
        if among_numbers and means_missing(words[code]):
            codes[code] = np.nan
        elif column.counts[code]:
            unseen[f"{attribute.name}={words[code]}"] = int(column.counts[code])
    return codes


def _word_numbers(grid: Grid, column: Column, attribute: Attribute, notation: Notation) -> Floats:
    """The number for each of a column's words, which must all fit or mean a missing value."""
    words = column.words or ()
    numbers = numbers_of(words, attribute.scale, notation)
    for code in np.flatnonzero(~np.isfinite(numbers)).tolist():
        if not means_missing(word := words[code]):
            row = column.first_row(word)
            fault = _fault(word, numbers[code], attribute.scale, notation)
            ways = "name it in --na, or the column in --categorical or --ignore when growing a tree"
            skip = (
                f"; --skip {grid.lines[row]} leaves the row out" if "header" in grid.details else ""
            )
            raise grid.error(row, f"{word[:60]!r} in {attribute.name!r} {fault}, {ways}{skip}")
    return numbers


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


def _check_numbers(grid: Grid, column: Column, attribute: Attribute) -> None:
    held, wanted = NOUNS[column.scale], NOUNS[attribute.scale]
    if held != wanted and not column.missing.all():
        raise InputError(
            f"{grid.name} has {held}s in {attribute.name!r}, but the tree needs {wanted}s"
        )
    if column.cells.dtype.kind == "f" and (is_infinite := np.isinf(column.cells)).any():
        raise grid.error(
            int(is_infinite.argmax()),
            f"the number in {attribute.name!r} is infinite; fix it, or give --na inf",
        )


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

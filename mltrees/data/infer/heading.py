"""Where a sheet's table starts: past its titles, and its rows of names, types or units."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile, zip_longest
from typing import TypeAlias

from mltrees._util.messages import InputError, plural
from mltrees.data.dates import is_date
from mltrees.data.grid import Heading, Kind, Row, Sheet, padded, reach
from mltrees.data.infer.roles import TARGET_HEADINGS
from mltrees.data.keywords import Reading
from mltrees.data.limits import check_size
from mltrees.data.numbers import amount_in, means_missing, number_in
from mltrees.data.schema import Schema
from mltrees.data.words import bare, find_names, folded, trimmed

Cells: TypeAlias = Sequence[str]

TOP_ROWS, TOP_CELLS = 200, 50_000
"""The heading is told from this much of the top of a sheet."""

MAX_TITLES, WEIGHED_COLUMNS, WEIGHED_WORDS = 60, 60, 30
COMMENT_MARKS = ("#", "%", "//")
RULE = re.compile(r"(?:\s*+[:+]?[-=]{3,}+[:+]?)++")
"""The line that Markdown and the like draw under a header."""

TYPE_WORDS: dict[str, Kind] = {
    **dict.fromkeys(("continuous", "numeric", "numerical", "real"), "numeric"),
    **dict.fromkeys(("discrete", "categorical", "nominal"), "categorical"),
}
ORANGE_ROLES = {"", "class", "meta", "ignore"}

# Evidence that a cell is data, as the logarithm of a rough likelihood ratio.
RECURS, NUMBER_OVER_NUMBERS, WORD_OVER_NUMBERS = 2.0, 1.0, -20.0


def find_heading(sheet: Sheet, reading: Reading, schema: Schema | None, every_row: bool) -> Heading:
    """What stands over a sheet's data. With `every_row`, no row that may be data is passed over."""
    top, rules = _top(sheet)
    titles = _count_titles(_cells(top), schema)
    if _is_upper_heading(_cells(top[titles:]), schema) and reading.get("header", True):
        titles += 1
    first, *rest = top[titles:]
    place = f"{sheet.name}, {sheet.unit} {first.line}"
    has_header = reading.get("header")
    if has_header is None:
        has_header = _is_header(first.cells, _cells(rest), schema, place)
    start = first.line if has_header else _first_data_line(sheet, first, every_row)
    notes = [_skipped(sheet, row, "stands above the table") for row in top if row.line < start]
    if not has_header:
        return Heading(start, *_widths([first, *rest]), notes=tuple(notes))

    names, kinds, roles, subheadings = None, _kinds_in(first.cells), list[str](), 0
    if kinds is None:
        names = _names(first.cells, top[titles - 1].cells if titles else [])
        kinds, roles, subheadings = _subheadings(_cells(rest) or [[]], every_row)
    notes += [_skipped(sheet, row, "describes the columns") for row in rest[:subheadings]]
    width, needed = _widths(rest[subheadings:] or [first])
    if names and (reach(names) == width or "names" not in reading):
        names = _fitted(names, _cells(rest), width, needed, schema, place)
        needed = max(needed, reach(names))
    else:
        names = None
    target = names[roles.index("class")] if names and "class" in roles[:width] else None
    start = [first, *rest][subheadings].line + 1
    return Heading(start + (start in rules), width, needed, names, kinds, target, tuple(notes))


def is_quantity(word: str) -> bool:
    """Whether a word is a number, an amount in a unit that has a sign, or a date."""
    amount = amount_in(word)
    return not amount.unit[:1].isalpha() if amount else is_date(word)


def _top(sheet: Sheet) -> tuple[list[Row], set[int]]:
    """The first rows that hold something; and the lines among them that are only ruled."""
    top, rules, size = list[Row](), set[int](), 0
    for line, cells in sheet.rows():
        check_size(sheet.name, len(cells), "columns")
        cells = [trimmed(cell) for cell in cells]
        if any(cells) and len(top) < 3 and all(RULE.fullmatch(cell) for cell in cells if cell):
            rules.add(line)
        elif any(cells):
            top.append(Row(line, cells))
            size += len(cells)
        if len(top) >= TOP_ROWS or (size > TOP_CELLS and len(top) > MAX_TITLES):
            break
    if not top:
        raise InputError(f"{sheet.name} is empty")
    return top, rules


def _first_data_line(sheet: Sheet, first: Row, every_row: bool) -> int:
    """With no header, what seemed a title is a row with missing values if it is as wide."""
    start, size = first.line, len if every_row else reach
    above = list(takewhile(lambda row: row.line < first.line, sheet.rows()))
    while above and size(above[-1].cells) == size(first.cells):
        start = above.pop().line
    return start


def _cells(rows: Iterable[Row]) -> list[Cells]:
    return [row.cells for row in rows]


def _skipped(sheet: Sheet, row: Row, reason: str) -> str:
    return (
        f"skipped {sheet.unit} {row.line} ({next(filter(None, row.cells))[:40]!r}), which {reason}"
    )


def _commonest(sizes: Iterable[int]) -> int:
    """The size that accounts for the most cells, so that titles cannot outvote a short table."""
    counts = Counter(sizes)
    return max(counts, key=lambda size: size * counts[size] * (counts[size] + 1))


def _widths(rows: Sequence[Row]) -> tuple[int, int]:
    """How many cells a row has, and how many of those are ever filled."""
    width = _commonest(len(row.cells) for row in rows)
    return width, max(reach(row.cells) for row in rows if len(row.cells) == width)


def _count_titles(rows: Sequence[Cells], schema: Schema | None) -> int:
    """How many rows stand above the table: comments, and rows that fill too little of its width."""
    width, full = _commonest(map(len, rows)), _commonest(map(reach, rows))
    candidates = rows[: min(MAX_TITLES, len(rows) - 1)]
    for index, cells in enumerate(candidates):
        if schema is not None and _has_all_names(cells, schema):
            return index
    widest = next((i for i, cells in enumerate(candidates) if reach(cells) >= full), 0)
    if (
        widest
        and all(rows[widest])
        and _is_words_over_numbers(rows[widest], rows[widest + 1 :], least=1)
    ):
        return widest
    for index, cells in enumerate(candidates):
        is_comment = cells[0].startswith(COMMENT_MARKS) and len(cells) != width
        is_comment |= cells[0].endswith(":") and reach(cells) < full
        filled = sum(map(bool, cells))
        is_sparse = 2 * filled <= full and (full > 2 or reach(cells) < full)
        if not is_comment and not is_sparse:
            return index
        if len(cells) >= full and _is_like_data(cells, rows[index + 1 :]):
            return index
    return len(candidates)


def _is_like_data(cells: Cells, below: Sequence[Cells]) -> bool:
    """Whether a sparse row has a value of its column, and no row of names comes after it."""
    full = next((index for index, row in enumerate(below) if all(row[:-1])), 0)
    has_names_below = max(_evidence(below[full], below[full + 1 :]), default=0) < 0
    return max(_evidence(cells, below), default=0) > 0 and not has_names_below


def _is_upper_heading(rows: Sequence[Cells], schema: Schema | None) -> bool:
    """Whether the first row only groups the columns, and the second names them."""
    if len(rows) < 3:
        return False
    upper, lower, *below = rows
    groups = padded(upper, reach(lower))
    if len(set(groups)) == len(groups) and "" not in groups[1:]:
        return False
    if any(map(is_quantity, lower)) or (schema is not None and _has_all_names(upper, schema)):
        return False
    is_merged_down = any(cell and cell == under for cell, under in zip(upper, lower, strict=False))
    is_names = max(_evidence(lower, below), default=1) <= 0
    return is_names and (is_merged_down or _is_words_over_numbers(lower, below))


def _names(cells: Cells, upper: Cells) -> list[str]:
    """A header's names. The row above fills its blanks, and tells apart those that repeat."""
    names = [" ".join(cell.split()) if "\n" in cell else cell for cell in cells]
    if sum(map(bool, upper)) < 2 or len(upper) != len(cells):
        return names
    counts, group = Counter(names), ""
    for position, (name, over) in enumerate(zip(names, upper, strict=True)):
        group = over or group
        if not name:
            names[position] = over
        elif counts[name] > 1:
            names[position] = f"{group} {name}".strip()
    return names


def _subheadings(
    rows: Sequence[Cells], every_row: bool
) -> tuple[list[Kind] | None, list[str], int]:
    """The types and the roles that stand under a header, and how many rows are not data."""
    kinds = _kinds_in(rows[0])
    if len(rows) > 1 and "class" in rows[1] and set(rows[1]) <= ORANGE_ROLES:
        return kinds, list(rows[1]), 2
    return (
        kinds,
        [],
        kinds is not None or (not every_row and _is_words_over_numbers(rows[0], rows[1:])),
    )


def _kinds_in(cells: Cells) -> list[Kind] | None:
    """The columns' kinds, if this is a row of types. The target may have any word.

    >>> _kinds_in(["Continuous", "discrete", "label"])
    ['numeric', 'categorical', 'open']
    """
    kinds = [TYPE_WORDS.get(folded(cell), "open") for cell in cells[: reach(cells)]]
    return kinds if len(kinds) - kinds.count("open") >= max(len(kinds) - 1, 2) else None


def _is_words_over_numbers(cells: Cells, below: Sequence[Cells], least: int = 3) -> bool:
    """Whether the row is proved to be no data: it is all new words, some above only numbers.

    With under `least` rows or columns, it could be a row of data with a slip in it.
    """
    evidence = _evidence(cells, below)
    is_all_words = not any(map(is_quantity, cells)) and max(evidence, default=1) <= 0
    return is_all_words and WORD_OVER_NUMBERS in evidence and min(len(below), len(cells)) >= least


def _is_header(cells: Cells, below: Sequence[Cells], schema: Schema | None, place: str) -> bool:
    """Whether a first row holds names or types. Where it could as well be data, the user is asked.

    >>> rows = [["Sunny", "85", "No"], ["Rain", "70", "Yes"], ["Sunny", "72", "No"]]
    >>> _is_header(["sky", "heat", "play"], rows, None, ""), _is_header(rows[0], rows[1:], None, "")
    (True, False)
    """
    if _kinds_in(cells) is not None:
        return True
    verdict = _by_itself(cells, below) if schema is None else _by_schema(cells, below, schema)
    if verdict is None:
        raise InputError(
            f"{place} ({', '.join(cells)[:60]!r}) could be the columns' names or a row of data; "
            "give --header or --no-header"
        )
    return verdict


def _by_itself(cells: Cells, below: Sequence[Cells]) -> bool | None:
    if not below:
        return len(set(cells)) == len(cells) and not any(map(is_quantity, cells))
    evidence = _evidence(cells, below)
    alike, unlike = sum(weight > 0 for weight in evidence), sum(weight <= 0 for weight in evidence)
    numbers = [number for cell in cells if (number := number_in(cell)) is not None]
    if WORD_OVER_NUMBERS in evidence:
        return alike <= unlike or _count_up(numbers) or evidence[-1] < 0
    if _count_up(numbers) and len(numbers) + 1 >= reach(cells) and RECURS not in evidence[-1:]:
        return numbers[0] == 0 or len(numbers) < reach(cells) or None  # pandas counts from 0.
    # Columns are often called x or y, and so are values.
    class_recurs = evidence[-1:] == [RECURS] and len(cells[-1]) > 1
    has_quantities = alike > 0 and any(map(is_quantity, cells))
    if sum(evidence) > 0 and (alike > unlike or has_quantities or class_recurs):
        return False
    if class_recurs and "" in cells[1:]:  # Data has missing values, and a header does not.
        return False
    # If this row is the only one of its class, then taking it for names would leave one class.
    is_only_other_class = len(below) > 2 and len({row[-1] for row in below}) == 1
    last, other = cells[-1], below[0][-1]
    is_written_alike = last.isalpha() and other.isalpha() and last.islower() == other.islower()
    could_be_class = is_written_alike and len(last) > 1 and bare(last) not in TARGET_HEADINGS
    is_half_alike = 2 * alike >= max(len(evidence), 3)
    return (
        None
        if has_quantities or is_half_alike or (is_only_other_class and could_be_class)
        else True
    )


def _count_up(numbers: Sequence[float]) -> bool:
    """Whether these run as numbered columns do: 0, 1, 2, or years."""
    is_long = len(numbers) > 2 or (len(numbers) == 2 and numbers[0] > 1900)
    return is_long and all(later - earlier == 1 for earlier, later in pairwise(numbers))


def _by_schema(cells: Cells, below: Sequence[Cells], schema: Schema) -> bool | None:
    """By whether the row has more of a tree's names or of its values."""
    if _has_all_names(cells, schema):
        return True
    names = {bare(name) or name for name in (*schema.names, *schema.layout)}
    values = {folded(v) for a in schema.attributes for v in a.values or ()}
    values.update(map(folded, schema.classes))
    as_names = sum((bare(cell) or cell) in names for cell in cells)
    as_values = sum(folded(c) in values or is_quantity(c) or means_missing(c) for c in cells if c)
    if as_names != as_values:
        return as_names > as_values
    if not schema.layout:  # A hand-written tree knows too little of its table to tell.
        return _by_itself(cells, below)
    if "" in cells[1 : reach(cells)] or 2 * sum(map(bool, cells)) <= len(cells):
        return False
    return True if WORD_OVER_NUMBERS in _evidence(cells, below) else None


def _has_all_names(cells: Cells, schema: Schema) -> bool:
    keys = {bare(cell) or cell for cell in cells}
    return bool(schema.names) and all((bare(name) or name) in keys for name in schema.names)


def _evidence(cells: Cells, below: Sequence[Cells]) -> list[float]:
    """For each cell that is not empty, how much it looks like the column under it."""
    others = [row for row in below if row != cells] or below  # Headers repeat.
    if others:
        width = _commonest(map(len, others))
        others = [row for row in others if len(row) >= width]
    start = max(len(cells) - WEIGHED_COLUMNS, 0)
    columns = zip_longest(*(row[start : len(cells)] for row in others), fillvalue="")
    pairs = zip(cells[start:], columns, strict=False)
    return [_weight(cell, column) for cell, column in pairs if cell]


def _weight(cell: str, column: Cells) -> float:
    counts = Counter(word for word in column if word not in ("", "?"))
    if cell == "?" or folded(cell) in map(folded, counts):
        return RECURS
    # Good and Turing: a new value is about as likely as one that has been seen just once.
    novelty = math.log((sum(n == 1 for n in counts.values()) + 1) / (counts.total() + 1))
    known = [(word, n) for word, n in counts.most_common(WEIGHED_WORDS) if not means_missing(word)]
    if sum(n for word, n in known if is_quantity(word)) <= 0.8 * sum(n for _, n in known):
        return novelty
    if is_quantity(cell) or means_missing(cell):
        return max(novelty + NUMBER_OVER_NUMBERS, -RECURS)
    return WORD_OVER_NUMBERS


def _fitted(
    names: list[str],
    rows: Sequence[Cells],
    width: int,
    needed: int,
    schema: Schema | None,
    place: str,
) -> list[str]:
    """A name for each column, where the header has one too many or too few for a reason."""
    count, firsts = reach(names), [cells[0] for cells in rows]
    if count == width + 1 and schema is not None:  # The rows lack their target.
        position = find_names([schema.target], names)[0] if schema.layout else None
        position = count - 1 if position is None else position
        return names[:position] + names[position + 1 : count]
    if len(names) == needed - 1 and len(set(firsts)) == len(firsts):
        return padded(["", *names], width)  # R writes no heading over its row names.
    if count > width or len(names) < needed:
        hint = "if they have no class, they can only be predicted; else " * (count == width + 1)
        raise InputError(
            f"{place} has {plural(count, 'name')}, but the rows have {plural(width, 'value')}; "
            f"{hint}name every column with --names, or check --delimiter"
        )
    return padded(names, width)

"""Where a sheet's table starts: past its titles, and its rows of names, types or units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile, zip_longest
from typing import Literal, TypeAlias

from mltrees._util.messages import InputError, plural
from mltrees.data.grid import Heading, Kind, Row, Sheet, padded, reach
from mltrees.data.infer.columns import is_quantity
from mltrees.data.infer.roles import TARGET_HEADINGS
from mltrees.data.keywords import Reading
from mltrees.data.limits import check_size
from mltrees.data.numbers import means_missing, number_in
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

Sign: TypeAlias = Literal["recurs", "number", "one of many", "new", "over numbers"]
"""How a cell compares with the column under it. The first two are signs of data.

A word that the column lacks is "one of many" if its words seldom repeat, and "new" if they do.
"""


def find_heading(
    sheet: Sheet, reading: Reading, schema: Schema | None, every_row: bool, notes: list[str]
) -> Heading:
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
    notes += [_skipped(sheet, row, "stands above the table") for row in top if row.line < start]
    if not has_header:
        if every_row and (title := top[0]).line == start < first.line and reach(title.cells) == 1:
            notes.append(f"kept {sheet.unit} {start}, which may be a title; --skip leaves it out")
        return Heading(start, *_widths([first, *rest]))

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
    return Heading(start + (start in rules), width, needed, names, kinds, target)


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
    """With no header, what seemed a title is a row if it is as wide and is more than one phrase."""
    start = first.line
    for line, cells in reversed([*takewhile(lambda row: row.line < first.line, sheet.rows())]):
        if len(cells) != len(first.cells) or (reach(cells) < 2 and not every_row):
            break
        start = line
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
    if widest and all(rows[widest]) and _is_words_over_numbers(rows[widest:], least=1):
        return widest
    for index, cells in enumerate(candidates):
        is_comment = cells[0].startswith(COMMENT_MARKS) and len(cells) != width
        is_short, is_sparse = reach(cells) < full, 2 * sum(map(bool, cells)) <= full
        is_title = (is_sparse and (is_short or full > 2)) or (is_short and cells[0].endswith(":"))
        if not is_comment and not is_title:
            return index
    return len(candidates)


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
    is_names = "recurs" not in _signs(lower, below)
    return is_names and (is_merged_down or _is_words_over_numbers(rows[1:]))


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
    return kinds, [], kinds is not None or (not every_row and _is_words_over_numbers(rows))


def _kinds_in(cells: Cells) -> list[Kind] | None:
    """The columns' kinds, if this is a row of types. The target may have any word.

    >>> _kinds_in(["Continuous", "discrete", "label"])
    ['numeric', 'categorical', 'open']
    """
    kinds = [TYPE_WORDS.get(folded(cell), "open") for cell in cells[: reach(cells)]]
    return kinds if len(kinds) - kinds.count("open") >= max(len(kinds) - 1, 2) else None


def _is_words_over_numbers(rows: Sequence[Cells], least: int = 3) -> bool:
    """Whether the first row is proved to be no data: all new words, some above only numbers.

    With under `least` rows or columns, it could be a row of data with a slip in it.
    """
    cells, *below = rows
    if any(map(is_quantity, cells)) or min(len(below), len(cells)) < least:
        return False
    signs = _signs(cells, below)
    return "over numbers" in signs and "recurs" not in signs and "number" not in signs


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
    """By whether the row looks like those under it, above all in its last cell, the class."""
    signs, last = _signs(cells, below), cells[-1]
    if not signs:
        return len(set(cells)) == len(cells) and not any(map(is_quantity, cells))
    alike = signs.count("recurs") + signs.count("number")
    # Columns are often called y or play, and so are classes.
    could_be_class = len(last) > 1 and bare(last) not in TARGET_HEADINGS
    class_recurs, class_is_new = signs[-1] == "recurs", signs[-1] in ("new", "over numbers")

    numbers = [number for cell in cells if (number := number_in(cell)) is not None]
    if (
        _count_up(numbers)
        and not class_recurs
        and (len(numbers) + 1 >= reach(cells) or _are_years(numbers))
    ):
        return numbers[0] == 0 or len(numbers) < reach(cells) or None  # pandas counts from 0.
    if "over numbers" in signs:
        return 2 * alike <= len(signs) or class_is_new or _count_up(numbers)
    if any(map(is_quantity, cells)) and alike:
        return None if class_is_new and "recurs" not in signs else False
    if class_recurs and could_be_class:
        return False if alike >= signs.count("new") or "" in cells[1:] else None
    if 2 * alike >= max(len(signs), 3):
        return False if 2 * alike > len(signs) else None
    # If this row is the only one of its class, then taking it for names would leave one class.
    other = below[0][-1]
    is_written_alike = last.isalpha() and other.isalpha() and last.islower() == other.islower()
    leaves_one_class = len(below) > 2 and len({row[-1] for row in below}) == 1
    return None if leaves_one_class and could_be_class and is_written_alike else True


def _count_up(numbers: Sequence[float]) -> bool:
    """Whether these run as numbered columns do: 0, 1, 2, or years."""
    is_long = len(numbers) > 2 or (len(numbers) == 2 and _are_years(numbers))
    return is_long and all(later - earlier == 1 for earlier, later in pairwise(numbers))


def _are_years(numbers: Sequence[float]) -> bool:
    return 1800 < numbers[0] < 2100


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
    return True if "over numbers" in _signs(cells, below) else None


def _has_all_names(cells: Cells, schema: Schema) -> bool:
    keys = {bare(cell) or cell for cell in cells}
    return bool(schema.names) and all((bare(name) or name) in keys for name in schema.names)


def _signs(cells: Cells, below: Sequence[Cells]) -> list[Sign]:
    """A sign for each cell that is not empty."""
    others = [row for row in below if row != cells] or below  # Headers repeat.
    if others:
        width = _commonest(map(len, others))
        others = [row for row in others if len(row) >= width]
    start = max(len(cells) - WEIGHED_COLUMNS, 0)
    columns = zip_longest(*(row[start : len(cells)] for row in others), fillvalue="")
    return [
        _sign(cell, column) for cell, column in zip(cells[start:], columns, strict=False) if cell
    ]


def _sign(cell: str, column: Cells) -> Sign:
    counts = Counter(word for word in column if word not in ("", "?"))
    if cell == "?" or cell.casefold() in map(str.casefold, counts):
        return "recurs"
    known = [(word, n) for word, n in counts.most_common(WEIGHED_WORDS) if not means_missing(word)]
    if sum(n for word, n in known if is_quantity(word)) > 0.8 * sum(n for _, n in known):
        return "number" if is_quantity(cell) or means_missing(cell) else "over numbers"
    return "one of many" if 2 * len(counts) > counts.total() else "new"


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

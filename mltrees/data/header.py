"""Telling a row of names from a row of data."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from mltrees._util.text import MISSING
from mltrees.data.numbers import is_number_or_gap, number_in
from mltrees.data.schema import Schema
from mltrees.data.table import Kind
from mltrees.data.words import bare, folded

TYPE_WORDS: dict[str, Kind] = {
    **dict.fromkeys(("continuous", "numeric", "numerical", "real"), "numeric"),
    **dict.fromkeys(("discrete", "categorical", "nominal"), "categorical"),
}

# Evidence that a row is data, as the logarithm of a rough likelihood ratio.
RECURS, NUMBER_OVER_NUMBERS, WORD_OVER_NUMBERS, SURELY_NOT = 2.0, 1.0, -8.0, -5.0
WEIGHED_ROWS, WEIGHED_COLUMNS = 200, 60


def kinds_in(cells: Sequence[str]) -> list[Kind] | None:
    """The columns' kinds, if this is a row of types. The class may have any word.

    >>> kinds_in(["Continuous", "discrete", "label"])
    ['numeric', 'categorical', 'open']
    """
    kinds = [TYPE_WORDS.get(folded(cell), "open") for cell in cells]
    return kinds if len(kinds) - kinds.count("open") >= max(len(kinds) - 1, 2) else None


def is_header(cells: Sequence[str], below: Sequence[Sequence[str]], schema: Schema | None) -> bool:
    """Whether a first row holds names: it does unless it looks like the data.

    >>> rows = [["Sunny", "85", "No"], ["Rain", "70", "Yes"], ["Sunny", "72", "No"]]
    >>> is_header(["sky", "heat", "play"], rows, None), is_header(rows[0], rows[1:], None)
    (True, False)
    """
    if schema is not None and (verdict := _names_the_columns(cells, schema)) is not None:
        return verdict
    evidence = _evidence(cells, below)
    numbered = [cell for cell in cells if cell.isdecimal()]
    if len(numbered) > 2 and numbered == [str(n) for n in range(len(numbered))]:
        return any(weight < RECURS for weight in evidence)  # pandas numbers unnamed columns.
    if not any(below) and any(number_in(cell) is None for cell in cells):
        return len({*cells}) == len(cells) and not any(map(is_number_or_gap, cells))
    alike, unlike = sum(w > 0 for w in evidence), sum(w <= 0 for w in evidence)
    has_numbers = any(number_in(cell) is not None for cell in cells)
    # Columns are often called x or y, and so are values.
    class_recurs = evidence[-1:] == [RECURS] and len(cells[-1]) > 1
    if class_recurs and "" in cells[1:]:  # Data has gaps, and a header does not.
        return False
    return sum(evidence) <= 0 or not (alike > unlike or has_numbers or class_recurs)


def could_be_data(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a header leaves room for doubt: it has a number, a class, or much of the data."""
    evidence = _evidence(cells, below)
    has_numbers = any(number_in(cell) is not None for cell in cells)
    is_half_alike = 2 * sum(weight > 0 for weight in evidence) >= max(len(evidence), 3)
    return has_numbers or is_half_alike or (evidence[-1:] == [RECURS] and len(cells[-1]) > 1)


def recurs(cell: str, column: Sequence[str]) -> bool:
    """Whether the cell is a word that the column has too."""
    return number_in(cell) is None and cell in column


def has_known_value(cells: Sequence[str], schema: Schema | None) -> bool:
    """Whether a tree with this schema knows one of the cells as a value or a class."""
    return schema is not None and not _values_of(schema).isdisjoint(map(folded, cells))


def fits_data(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether every cell is a gap, or is like those under it."""
    return all(weight > 0 for weight in _evidence(cells, below))


def is_surely_no_data(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether no cell is like those under it, in a table that is too regular for chance."""
    evidence = _evidence(cells, below)
    return len(evidence) > 1 and max(evidence) <= 0 and sum(evidence) < SURELY_NOT


def _names_the_columns(cells: Sequence[str], schema: Schema) -> bool | None:
    """Whether the row has more of a tree's names than of its values; None if it has neither."""
    names = {bare(name) or name for name in (*schema.names, *schema.layout)}
    keys = [bare(cell) or cell for cell in cells]
    if schema.attributes and {bare(name) or name for name in schema.names} <= set(keys):
        return True
    values = _values_of(schema)
    as_names = sum(key in names for key in keys)
    as_values = sum(folded(cell) in values or is_number_or_gap(cell) for cell in cells)
    return None if as_names == as_values else as_names > as_values


def _values_of(schema: Schema) -> set[str]:
    values = (value for attribute in schema.attributes for value in attribute.values or ())
    return set(map(folded, (*values, *schema.classes)))


def _evidence(cells: Sequence[str], below: Sequence[Sequence[str]]) -> list[float]:
    """For each cell that is not empty, how much it looks like the column under it."""
    others = [row for row in below if row != cells][:WEIGHED_ROWS] or below  # Headers repeat.
    start = max(len(cells) - WEIGHED_COLUMNS, 0)
    columns = zip_longest(*(row[start : len(cells)] for row in others), fillvalue="")
    pairs = zip(cells[start:], columns, strict=False)
    return [_weight(cell, column) for cell, column in pairs if cell]


def _weight(cell: str, column: Sequence[str]) -> float:
    counts = Counter(folded(word) for word in column if word not in ("", MISSING))
    if cell == MISSING or folded(cell) in counts:
        return RECURS
    # Good and Turing: a new value is about as likely as one that has been seen just once.
    novelty = math.log((sum(n == 1 for n in counts.values()) + 1) / (counts.total() + 1))
    numbers = sum(n for word, n in counts.items() if is_number_or_gap(word))
    if numbers <= 0.8 * counts.total():
        return novelty
    if is_number_or_gap(cell):
        return max(novelty + NUMBER_OVER_NUMBERS, -RECURS)
    return novelty + WORD_OVER_NUMBERS

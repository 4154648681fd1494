"""Finding the table in a grid of cells: past titles, a header, and rows that are not data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from mltrees._util.messages import InputError, plural
from mltrees.data.header import (
    could_be_data,
    fits_data,
    has_known_value,
    is_header,
    is_surely_no_data,
    kinds_in,
    recurs,
)
from mltrees.data.limits import check_size
from mltrees.data.options import Reading
from mltrees.data.schema import Schema
from mltrees.data.table import Kind, Record, Table
from mltrees.data.totals import drop_totals
from mltrees.data.words import BLANKS, find_names, tidied, trimmed

HEAD_ROWS, HEAD_CELLS = 1000, 50_000
"""The layout is told from this much of the top of a file."""

MAX_TITLES = 30
RULE = re.compile(r"(?:\s*+[:+]?[-=]{3,}+[:+]?)++")
ORANGE_ROLES = {"", "class", "meta", "ignore"}


@dataclass
class Layout:
    """Where a grid's rows of data are. `unit` is what the grid calls a row: "line" or "row".

    A row has `width` cells, of which those past the first `needed` may be missing.
    """

    source: str
    unit: str
    sample: list[Record]
    width: int
    needed: int
    schema: Schema | None
    names: list[str] | None = None
    types: list[Kind] | None = None
    target: str | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def kinds(self) -> list[Kind]:
        """Each column's kind, as far as a row of types tells it."""
        padding: list[Kind] = ["open"] * self.width
        return [*(self.types or ()), *padding][: self.width]

    def rows(self, records: Iterable[Record]) -> Iterator[Record]:
        """The rows of data among all the records, each as wide as the table."""
        start = self.sample[0].line if self.sample else float("inf")
        first_name = self.names[0] if self.names and self.width > 1 else None
        held: list[Record] = []  # Footnotes, unless more rows follow.
        for record in records:
            line, cells = record
            if line < start:
                continue
            if len(cells) != self.width or not cells[-1] or len(held) > 0:
                if self._may_be_footnote(cells) and len(held) < MAX_TITLES:
                    held.append(record)
                    continue
                yield from map(self._fitted, held)
                record, held = self._fitted(record), []
            if cells[0] == first_name and [*map(trimmed, record.cells)] == self.names:
                self.skip(record, "repeats the header")
            else:
                yield record
        for record in held:
            self.skip(record, "stands below the table")

    def finish(self, table: Table) -> Table:
        """The table of those rows, with its names, types and gaps."""
        names = self.names or [""] * self.width
        table.columns = [
            replace(tidied(column), name=name, kind=kind)
            for column, name, kind in zip(table.columns, names, self.kinds, strict=True)
        ]
        table.named, table.notes, table.target = self.names is not None, self.notes, self.target
        table.details["header"] = "names" if self.names else "types" if self.types else "none"
        drop_totals(table, self.schema)
        return table

    def skip(self, record: Record, reason: str) -> None:
        start = next(filter(None, map(trimmed, record.cells)), "")[:40]
        if len(self.notes) < 2 * MAX_TITLES:
            self.notes.append(f"skipped {self.unit} {record.line} ({start!r}), which {reason}")

    def _may_be_footnote(self, cells: Sequence[str]) -> bool:
        if reach(cells) != 1 or self.needed < 2:
            return False
        if len(cells) < self.needed:
            return True
        if has_known_value(cells, self.schema):
            return False
        # A spreadsheet pads a remark to the table's width, so that only its wording tells.
        rows = [row.cells for row in self.sample if reach(row.cells) > 1]
        return " " in cells[0].strip() and not fits_data([trimmed(cells[0])], rows)

    def _fitted(self, record: Record) -> Record:
        line, cells = record
        if len(cells) < self.needed or reach(cells) > self.width:
            raise InputError(
                f"{self.source}, {self.unit} {line} has {plural(len(cells), 'value')}, but the "
                f"other rows have {self.width}; write ? for a gap, and put quotes around a value "
                "that holds the delimiter"
            )
        return Record(line, [*cells, *[""] * self.width][: self.width])


def find_layout(
    records: Iterable[Record], source: str, unit: str, reading: Reading, schema: Schema | None
) -> Layout:
    """The layout of a grid, told from its first records. None of them may be empty."""
    head = _head(records, source)
    titles = _count_titles([record.cells for record in head])
    first, *rest = head[titles:]
    kinds = kinds_in(first.cells[: reach(first.cells)]) if reading.get("header", True) else None
    below = [record.cells for record in rest]
    headed = reading.get("header")
    if headed is None:
        headed = kinds is not None or is_header(first.cells, below, schema)
    if not headed:  # What seemed a title is a row with gaps, if it has all its delimiters.
        while titles and len(head[titles - 1].cells) == len(first.cells) and schema:
            titles -= 1
        rest = head[titles:]

    width = _commonest(len(record.cells) for record in rest or [first])
    needed = max((reach(r.cells) for r in rest if len(r.cells) == width), default=width)
    layout = Layout(source, unit, rest, width, needed, schema)
    for record in head[:titles]:
        layout.skip(record, "stands above the table")
    if headed:
        _take_header(layout, first, kinds)
        if "header" not in reading and schema is None and could_be_data(first.cells, below):
            layout.notes.append(
                f"took {unit} {first.line} as the columns' names; if it is data, give --no-header"
            )
    return layout


def reach(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last one that is not empty."""
    count = len(cells)
    while count and not cells[count - 1].strip(BLANKS):
        count -= 1
    return count


def _head(records: Iterable[Record], source: str) -> list[Record]:
    head, size = list[Record](), 0
    for line, cells in records:
        check_size(source, len(cells), "columns")
        cells = [trimmed(cell) for cell in cells]
        if len(head) > 2 or not _is_rule(cells):
            head.append(Record(line, cells))
        size += len(cells)
        if len(head) >= HEAD_ROWS or (size > HEAD_CELLS and len(head) > MAX_TITLES):
            break
    if not head:
        raise InputError(f"{source} is empty")
    return head


def _commonest(sizes: Iterable[int]) -> int:
    """The size that accounts for the most cells, so that titles cannot outvote a short table."""
    counts = Counter(sizes)
    return max(counts, key=lambda size: size * counts[size] * (counts[size] + 1))


def _is_rule(cells: Sequence[str]) -> bool:
    """Whether this is the line that Markdown and the like draw under a header."""
    return all(RULE.fullmatch(cell) for cell in cells if cell)


def _count_titles(rows: Sequence[Sequence[str]]) -> int:
    """How many rows stand above the table: titles, export details, names of column groups."""
    full = _commonest(map(reach, rows))
    filled = [sum(map(bool, cells)) for cells in rows]
    for index, cells in enumerate(rows[: min(MAX_TITLES, len(rows) - 1)]):
        is_comment = cells[0].startswith(("# ", "%", "//")) and len(cells) != len(rows[-1])
        if is_comment:
            continue
        if filled[index] >= full:
            return index
        below = [row for row in rows[index + 1 :] if reach(row) >= full]
        is_sparse = 2 * filled[index] <= full and (full > 2 or reach(cells) < full)
        above_names = bool(below) and is_surely_no_data(below[0], below[1:])
        has_class = 0 < full == reach(cells) and recurs(
            cells[full - 1], [r[full - 1] for r in below]
        )
        is_data = (has_class and not above_names) or (
            len(cells) >= full and fits_data(cells, below)
        )
        if is_data or not (is_sparse or above_names):
            return index
    return min(MAX_TITLES, len(rows) - 1)


def _take_header(layout: Layout, first: Record, kinds: list[Kind] | None) -> None:
    """Take the first row as names or types, and those under it that hold types, units or roles."""
    layout.types = kinds
    if kinds is not None:
        return
    layout.names = _fitted_names(layout, first)
    layout.needed = max(layout.needed, reach(layout.names))
    second, *below = [record.cells for record in layout.sample] or [[]]
    layout.types = kinds_in(second[: reach(second)])
    is_heading = layout.width > 2 and is_surely_no_data(second, below)
    if layout.types is not None:
        del layout.sample[0]
    elif is_heading and not has_known_value(second, layout.schema):
        layout.skip(layout.sample.pop(0), "looks like a second row of headings")
    else:
        return
    roles = below[0][: layout.width] if below else []
    if "class" in roles and set(roles) <= ORANGE_ROLES:
        layout.target = layout.names[roles.index("class")]
        layout.skip(layout.sample.pop(0), f"marks {layout.target!r} as the class")


def _fitted_names(layout: Layout, header: Record) -> list[str]:
    """A name for each column, where the header has one too many or too few for a reason."""
    names = [" ".join(name.split()) if "\n" in name else name for name in header.cells]
    count, firsts = reach(names), [record.cells[0] for record in layout.sample]
    schema = layout.schema
    if count == layout.width + 1 and schema is not None:
        position = find_names([schema.target], names)[0] if schema.layout else None
        del names[count - 1 if position is None else position]
    elif len(names) == layout.needed - 1 and len(set(firsts)) == len(firsts):
        names.insert(0, "")  # R writes no heading over its row names.
    elif count > layout.width or len(names) < layout.needed:
        mend = "put quotes around a name that holds the delimiter, or check --delimiter"
        if count == layout.width + 1:
            mend = f"if they have no class, they can only be predicted; else {mend}"
        raise InputError(
            f"{layout.source}, {layout.unit} {header.line} has {plural(count, 'name')}, but the "
            f"rows have {plural(layout.width, 'value')}; {mend}"
        )
    return [*names, *[""] * layout.width][: layout.width]

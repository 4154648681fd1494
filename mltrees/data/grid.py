"""What the readers hand over: a `Grid` of columns, or a `Sheet` that has one somewhere in it."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice, repeat
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mltrees._util.arrays import Bools, Floats, Ints
from mltrees._util.messages import InputError, listing
from mltrees._util.progress import progress
from mltrees._util.text import MISSING
from mltrees.data.dates import Scale, spell_on
from mltrees.data.limits import check_size
from mltrees.data.numbers import number_in
from mltrees.data.words import BLANKS, find_values, trimmed

MISSING_CODE = -1
BLOCK_CELLS = 1 << 14
UNTIDY = re.compile(r"\n(?:[\s\0]|\?\n|(?<=[\s\0]\n))")
"""Among words on lines of their own: an empty one, a question mark, or a blank at either end."""

UNSAVED = "(a formula with no saved value)"
"""In place of such a cell of a workbook. It is refused only if its column is used."""

Kind: TypeAlias = Literal["open", "numeric", "categorical", "declared", "ignored"]
"""What the source says of a column: "open" is nothing, and "declared" lists its values."""


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, with NaN for a missing value; or, with `words`, positions among those.

    All the work on text is done on `words`, so it costs little however many rows there are.
    `objects` has a DataFrame's own value for each word that was not text.
    """

    name: str
    cells: NDArray[Any]
    words: Sequence[str] | None = None
    kind: Kind = "open"
    scale: Scale = "number"
    objects: Mapping[str, object] = field(default_factory=dict)
    is_ordered: bool = False

    @property
    def missing(self) -> Bools:
        missing: Bools = np.isnan(self.cells) if self.words is None else self.cells == MISSING_CODE
        return missing

    @cached_property
    def counts(self) -> Ints:
        """How many rows have each word."""
        return np.bincount(self.cells + 1, minlength=len(self.words or ()) + 1)[1:]

    def look_up(
        self, entries: Sequence[float] | NDArray[Any], missing: float, out: Floats | None = None
    ) -> NDArray[Any]:
        """For each row, the entry that stands at its word's position."""
        entries = np.append(np.asarray(entries, type(missing)), missing)
        return entries.take(self.cells, out=out, mode="wrap")

    def called(self, name: str) -> Self:
        return self if name == self.name else replace(self, name=name)

    def text_at(self, row: int) -> str:
        """A row's cell as text, which is empty for a missing value."""
        cell = self.cells[row]
        if self.words is None:
            return "" if np.isnan(cell) else spell_on(self.scale, cell)
        return "" if cell == MISSING_CODE else self.words[cell]

    def first_row(self, word: str) -> int:
        """Where a word first stands."""
        return int((self.cells == list(self.words or ()).index(word)).argmax())

    def reworded(self, words: Sequence[str | None], order: Sequence[str] = ()) -> Self:
        """With each word replaced: equal ones merge and None is missing. `order` comes first."""
        if not order and words == self.words and len(set(words)) == len(words):
            return self
        merged = [word for word in dict.fromkeys([*order, *words]) if word is not None]
        codes = {None: MISSING_CODE} | {word: code for code, word in enumerate(merged)}
        cells = self.look_up([codes[word] for word in words], MISSING_CODE)
        return replace(self, cells=cells, words=merged)

    def tidied(self) -> Self:
        """With its words trimmed, and with empty cells and question marks as missing values."""
        words = self.words or ()
        lines = "\n".join(["", *words, ""])
        if lines.isascii() and not UNTIDY.search(lines):
            return self
        return self.reworded([None if w in ("", MISSING) else w for w in map(trimmed, words)])

    def without(self, words: Sequence[str]) -> Self:
        """With these words as missing values; a number among them, however it is spelled."""
        numbers = [number for word in words if (number := number_in(word)) is not None]
        if self.words is not None:
            gone = (w in words or (numbers and number_in(w) in numbers) for w in self.words)
            return self.reworded([None if g else w for w, g in zip(self.words, gone, strict=True)])
        numbers += [np.inf, -np.inf] if "inf" in words else []
        if not numbers:
            return self
        return replace(self, cells=np.where(np.isin(self.cells, numbers), np.nan, self.cells))

    @cached_property
    def worded(self) -> Self:
        """With numbers turned into words, in ascending order."""
        if self.words is not None:
            return self
        known = ~self.missing
        numbers, positions = np.unique(self.cells[known], return_inverse=True)
        cells = np.full(len(known), MISSING_CODE)
        cells[known] = positions
        is_whole = numbers.dtype.kind in "iu"
        words = [str(n) if is_whole else spell_on(self.scale, n) for n in numbers.tolist()]
        own = dict(zip(words, numbers.tolist(), strict=True)) if self.scale == "number" else {}
        return replace(self, cells=cells, words=words, objects=self.objects or own)

    def in_order_of_appearance(self) -> Self:
        """With only the words that occur, in the order in which they first do."""
        if self.words is None or self.kind == "declared":
            return self
        rows = len(self.cells)
        first = np.full(len(self.words) + 1, rows)
        np.minimum.at(first, self.cells, np.arange(rows))
        order = first[:-1].argsort()
        words = [self.words[code] for code in order[first[order] < rows].tolist()]
        return replace(self, cells=self.look_up(order.argsort(), MISSING_CODE), words=words)


class Row(NamedTuple):
    """One row of a file, and the line on which it starts."""

    line: int
    cells: list[str]


class Declaration(NamedTuple):
    """What an ARFF or C4.5 file says of a column, ahead of its rows."""

    name: str
    kind: Kind
    values: Sequence[str] = ()
    is_ordered: bool = False


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns with no roles yet, and what is known of where they came from.

    Attributes:
        lines: Each row's place in the source, which `unit` calls a "line" or a "row".
        has_header: Whether the source names its columns.
        from_text: Whether somebody typed or saved the cells, so that their spelling needs care.
        is_declared: Whether the source lists its attributes, so that none is a stray identifier.
        target: The target's name, if the source gives it.
        labels: A DataFrame's own labels for its columns.
        block: All the cells as one array, column by row, if the source already has them so.
        misfits: The rows that had too few or too many cells, by position.
        decimal, missing_words: What a parser that made numbers of the cells saw in them.
    """

    name: str
    columns: Sequence[Column]
    lines: Sequence[int] | Ints
    unit: str = "line"
    has_header: bool = True
    from_text: bool = True
    is_declared: bool = False
    bundled: bool = False
    target: str | None = None
    weights: Floats | None = None
    labels: Sequence[object] = ()
    block: Floats | None = None
    misfits: Mapping[int, Row] = field(default_factory=dict)
    decimal: str | None = None
    missing_words: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    parts: Mapping[str, str] = field(default_factory=dict)
    details: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def error(self, row: int, text: str) -> InputError:
        """An error that points at a row."""
        return InputError(f"{self.name}, {self.place(row)}: {text}")

    def with_columns(self, columns: Iterable[Column]) -> Self:
        return replace(self, columns=list(columns), block=None)

    def select(self, positions: Sequence[int]) -> Self:
        """With just these columns. Neighbours stay one block."""
        span = slice(positions[0], positions[0] + len(positions)) if positions else slice(0)
        is_span = list(positions) == list(range(len(self.columns))[span])
        block = self.block[span] if self.block is not None and is_span else None
        return replace(self, columns=[self.columns[p] for p in positions], block=block)

    def with_missing(self, words: Sequence[str]) -> Self:
        """With these words as missing values."""
        return self.with_columns(c.without(words) for c in self.columns) if words else self

    def without_rows(self, rows: Sequence[int] | Ints) -> Self:
        """Less these rows, and the words that only they had."""
        if not len(rows):
            return self
        kept = np.delete(np.arange(len(self)), rows)
        columns = (replace(c, cells=c.cells[kept]).in_order_of_appearance() for c in self.columns)
        lines, weights = np.asarray(self.lines)[kept], self.weights
        weights = None if weights is None else weights[kept]
        return replace(self.with_columns(columns), lines=lines, weights=weights, misfits={})

    def declared(self, declarations: Sequence[Declaration], missing_words: Sequence[str]) -> Self:
        """With names and types. A value that is neither declared nor missing is an error."""
        columns = []
        for column, (name, kind, values, is_ordered) in zip(
            self.columns, declarations, strict=True
        ):
            if kind == "declared":
                values, words = list(dict.fromkeys(values)), column.words or ()
                found = find_values(words, values)
                for word, code in zip(words, found, strict=True):
                    if code is None and word not in missing_words:
                        raise self.error(
                            column.first_row(word),
                            f"{word[:60]!r} is not a declared value of {name!r} "
                            f"({listing(values)}); fix it, declare it, or name it in --na",
                        )
                column = column.reworded([None if c is None else values[c] for c in found], values)
            columns.append(replace(column, name=name, kind=kind, is_ordered=is_ordered))
        return replace(self, columns=columns, is_declared=True)


@dataclass(frozen=True)
class Heading:
    """Where a sheet's rows of data start, and what stands over them.

    A row has `width` cells, of which those past the first `needed` may be left off.
    """

    first_line: int
    width: int
    needed: int
    names: Sequence[str] | None = None
    kinds: Sequence[Kind] | None = None
    target: str | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    """Rows as people lay them out, with titles, a header and remarks among them.

    `rows` goes through all but the blank lines, afresh at each call. `in_bulk` may give the
    grid under a heading more quickly than that.
    """

    name: str
    rows: Callable[[], Iterator[Row]]
    line_count: Callable[[], int]
    unit: str = "line"
    in_bulk: Callable[[Heading], Grid | None] = lambda heading: None
    files: tuple[Path, ...] = ()
    details: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def grid(self, heading: Heading) -> Grid:
        """All the rows under the heading, as columns."""
        width, misfits = heading.width, dict[int, Row]()

        def fitted(position: int, row: Row) -> Row:
            if len(row.cells) == width:
                return row
            if len(row.cells) < heading.needed or reach(row.cells) > width:
                misfits[position] = row
            return Row(row.line, padded(row.cells, width))

        rows = (row for row in self.rows() if row.line >= heading.first_line)
        grid = self.in_bulk(heading)
        if grid is None:
            line_count = self.line_count()
            check_size(self.name, width * line_count, "cells")  # Short rows are padded.
            grid = grid_of(self.name, map(fitted, count(), rows), width, line_count)
        names = padded(heading.names or (), width)
        unknown: Kind = "open"
        kinds = chain(heading.kinds or (), repeat(unknown))
        columns = zip(grid.columns, names, kinds, strict=False)
        header = "names" if heading.names else "types" if heading.kinds else "none"
        return replace(
            grid,
            columns=[replace(c.tidied(), name=name, kind=kind) for c, name, kind in columns],
            unit=self.unit,
            has_header=heading.names is not None,
            target=heading.target,
            misfits=misfits,
            files=self.files,
            details={**self.details, "header": header},
        )


def grid_of(name: str, rows: Iterable[Row], width: int, line_count: int) -> Grid:
    """The unnamed columns of rows that all have this many cells."""
    codes: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    blocks = [[np.empty(0, np.int32)] for _ in range(width)]
    lines, rows = array("l"), iter(rows)
    with progress("Reading", line_count) as advance:
        while some := list(islice(rows, max(BLOCK_CELLS // width, 100))):
            lines.extend(row.line for row in some)
            cells = list(chain.from_iterable(row.cells for row in some))
            for position, (known, block) in enumerate(zip(codes, blocks, strict=True)):
                block.append(np.fromiter(map(known.__getitem__, cells[position::width]), np.int32))
            advance(len(some))
    pairs = zip(codes, blocks, strict=True)
    return Grid(name, [Column("", np.concatenate(b), list(known)) for known, b in pairs], lines)


def reach(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last one that is not empty."""
    size = len(cells)
    while size and not cells[size - 1].strip(BLANKS):
        size -= 1
    return size


def padded(cells: Sequence[str], width: int) -> list[str]:
    return [*cells[:width], *[""] * (width - len(cells))]

"""A table as a reader hands it over: columns of words or numbers, with no roles yet."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mltrees._util.arrays import Bools, Floats, Ints
from mltrees._util.messages import InputError
from mltrees._util.progress import progress
from mltrees._util.text import spell_number

GAP_CODE = -1
BLOCK_CELLS = 1 << 14

Kind: TypeAlias = Literal["open", "numeric", "categorical", "declared", "date", "ignored"]
"""What the source says of a column: "open" is nothing, and "declared" lists its values."""


class Record(NamedTuple):
    """One row of a file, and the line on which it starts."""

    line: int
    cells: list[str]


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, with NaN for a gap; or, with `words`, positions among those and GAP_CODE.

    All the work on text is done on `words`, so it costs little however many rows there are.
    """

    name: str
    cells: NDArray[Any]
    words: Sequence[str] | None = None
    kind: Kind = "open"
    value_type: str = "text"  # What its values were in a DataFrame: one of CLASS_TYPES

    @property
    def gaps(self) -> Bools:
        gaps: Bools = np.isnan(self.cells) if self.words is None else self.cells == GAP_CODE
        return gaps

    def look_up(self, entries: Sequence[float] | NDArray[Any], gap: float) -> NDArray[Any]:
        """For each row, the entry that stands at its word's position."""
        return np.append(np.asarray(entries, type(gap)), gap).take(self.cells)

    def word_at(self, row: int) -> str:
        """A row's word; empty for a gap, and in a column of numbers."""
        return self.words[self.cells[row]] if self.words and self.cells[row] >= 0 else ""

    def first_row(self, word: str) -> int:
        """Where a word first stands."""
        return int((self.cells == list(self.words or ()).index(word)).argmax())

    def reworded(self, words: Sequence[str | None], order: Sequence[str] = ()) -> Self:
        """With each word replaced: equal ones merge and None is a gap. `order` comes first."""
        if not order and words == self.words and len(set(words)) == len(words):
            return self
        merged = [word for word in dict.fromkeys([*order, *words]) if word is not None]
        codes = {None: GAP_CODE} | {word: code for code, word in enumerate(merged)}
        cells = self.look_up([codes[word] for word in words], GAP_CODE)
        return replace(self, cells=cells, words=merged)

    def worded(self, ascending: bool = False) -> Self:
        """With numbers turned into words, in order of first appearance or of size."""
        if self.words is not None:
            return self
        known = ~self.gaps
        numbers, positions = np.unique(self.cells[known], return_inverse=True)
        cells = np.full(len(known), GAP_CODE)
        cells[known] = positions
        spell = spell_number if numbers.dtype.kind == "f" else str
        column = replace(self, cells=cells, words=[spell(number) for number in numbers.tolist()])
        return column if ascending else column.in_order_of_appearance()

    def in_order_of_appearance(self) -> Self:
        """With only the words that occur, in the order in which they first do."""
        if self.words is None or self.kind == "declared":
            return self
        rows = len(self.cells)
        first = np.full(len(self.words) + 1, rows)
        np.minimum.at(first, self.cells, np.arange(rows))
        order = first[:-1].argsort()
        words = [self.words[code] for code in order[first[order] < rows].tolist()]
        return replace(self, cells=self.look_up(order.argsort(), GAP_CODE), words=words)


@dataclass
class Table:
    """Columns, and what is known of where they came from.

    `place` says where a row stands, for messages. `named` is false if the source has no header.
    `from_text` marks a table that somebody typed or saved, so that its spelling needs care.
    `target` names the class column, if the source does.
    """

    name: str
    columns: list[Column]
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    named: bool = True
    from_text: bool = True
    bundled: bool = False
    target: str | None = None
    weights: Floats | None = None
    files: list[Path] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)
    details: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.columns[0].cells) if self.columns else 0

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def error(self, row: int, text: str) -> InputError:
        """An error that points at a row."""
        return InputError(f"{self.name}, {self.place(row)}: {text}")

    def keep_rows(self, rows: Ints | Bools | slice) -> None:
        """Leave out the other rows, and the words that only they had."""
        kept, place = np.arange(len(self))[rows], self.place
        self.columns = [
            replace(column, cells=column.cells[kept]).in_order_of_appearance()
            for column in self.columns
        ]
        self.place = lambda row: place(int(kept[row]))
        self.weights = None if self.weights is None else self.weights[kept]


def table_of(
    name: str, records: Iterable[Record], width: int, last_line: int, unit: str = "line"
) -> Table:
    """The unnamed columns of records that all have this many cells."""
    codes: list[dict[str, int]] = [defaultdict(count().__next__) for _ in range(width)]
    blocks = [[np.empty(0, np.int32)] for _ in range(width)]
    lines, records = array("l"), iter(records)
    with progress("Reading", last_line) as advance:
        while rows := list(islice(records, max(BLOCK_CELLS // width, 100))):
            lines.extend(row.line for row in rows)
            cells = list(chain.from_iterable(row.cells for row in rows))
            for position, (known, block) in enumerate(zip(codes, blocks, strict=True)):
                block.append(np.fromiter(map(known.__getitem__, cells[position::width]), np.int32))
            advance(len(rows))
    columns = [
        Column("", np.concatenate(block), list(known))
        for known, block in zip(codes, blocks, strict=True)
    ]
    return Table(name, columns, lambda row: f"{unit} {lines[row]}")

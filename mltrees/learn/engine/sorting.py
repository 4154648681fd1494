"""Sorting each column's cells by node and value, so that what is to be added up lies together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Ints
from mltrees._util.runs import Runs, fixed_point_scale
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.level import Level


class KeyBits(NamedTuple):
    """A cell as one integer: its node in the high bits, then its value, then a tag such as a class.

    Plain integers sort several times faster than rows can be sorted by a column.
    """

    value: int
    tag: int

    @property
    def tag_mask(self) -> int:
        return (1 << self.tag) - 1

    @property
    def value_mask(self) -> int:
        return ((1 << self.value) - 1) << self.tag

    def values(self, keys: Ints) -> Ints:
        values = keys & self.value_mask
        return values >> self.tag if self.tag else values


def sort_cells(
    columns: Columns, level: Level, tags: Ints | int, amounts: Sequence[Array] = ()
) -> tuple[Ints, KeyBits, list[Array]]:
    """The keys as `[column, position]`, and each of the entries' `amounts` in the same order."""
    bits = KeyBits(
        int(columns.missing_codes.max()).bit_length(),
        max(len(level.training.schema.classes) - 1, 0).bit_length(),
    )
    if not amounts:
        return _sorted_keys(columns, level, tags, bits), bits, []
    if columns.never_repeat and level.has_distinct_rows:  # Then a value tells its row.
        keys = _sorted_keys(columns, level, tags, bits)
        return keys, bits, [_by_value(each, bits.values(keys), columns, level) for each in amounts]

    # Otherwise the key must carry its entry, and wider keys sort at half the speed.
    entries, entry_bits = np.arange(len(level.labels)), len(level.labels).bit_length()
    tags = np.left_shift(tags, entry_bits, dtype=np.intp) + entries
    keys = _sorted_keys(columns, level, tags, KeyBits(bits.value, bits.tag + entry_bits))
    entries = keys & ((1 << entry_bits) - 1)
    keys >>= entry_bits
    return keys, bits, [each.take(entries) for each in amounts]


def sort_into_stretches(
    columns: Columns, level: Level, skip_pure: bool
) -> tuple[Ints, KeyBits, Runs, Array]:
    """All the keys end to end, their stretches of one class and one value, and each one's weight.

    With `skip_pure`, a stretch goes on through neighbouring values that have only its class.
    """
    weights, amounts, scale = level.entries.weights, [], 1.0
    if not level.has_whole_rows:
        scale = fixed_point_scale(weights) / 2 ** len(columns).bit_length()
        amounts = [np.ceil(weights * scale).astype(np.int64)]  # Up, so that none becomes 0.
    keys, bits, in_order = sort_cells(columns, level, level.labels, amounts)
    keys = keys.reshape(-1)
    is_edge = _class_edges(keys, bits) if skip_pure else keys[1:] != keys[:-1]
    if not amounts:
        stretches = Runs.of_edges(is_edge)
        return keys, bits, stretches, stretches.lengths.astype(np.int32)

    running = np.empty(len(keys) + 1, np.int64)
    running[0] = 0
    in_order[0].cumsum(out=running[1:])
    if skip_pure and weights.min() < (least := level.training.min_branch):
        # An edge may leave too little weight on one side, and the best is then within a stretch.
        is_edge[_outermost_edges(keys >> bits.tag, bits, running, int(least * scale))] = True
    stretches = Runs.of_edges(is_edge)
    return keys, bits, stretches, np.diff(running.take(stretches.bounds)) / scale


def _outermost_edges(cells: Ints, bits: KeyBits, running: Ints, least: int) -> Ints:
    """In each table, the first and the last edges between values with `least` on either side."""
    values, tables = Runs.of_equal(cells).bounds, Runs.of_equal(cells >> bits.value).bounds
    first = values.searchsorted(running.searchsorted(running[tables[:-1]] + least))
    last = values.searchsorted(running.searchsorted(running[tables[1:]] - least, "right")) - 1
    found = np.concatenate([first, last])
    edges: Ints = values[found[(found > 0) & (found < len(values) - 1)]] - 1
    return edges


def _class_edges(keys: Ints, bits: KeyBits) -> Bools:
    """Where the class or the table changes. A value that has several classes stands alone."""
    change = keys[1:] ^ keys[:-1]
    is_edge: Bools = (change & ~bits.value_mask) != 0
    if (is_edge & (change <= bits.tag_mask)).any():
        changes = (change != 0).nonzero()[0]
        within_value = change.take(changes) <= bits.tag_mask
        is_edge[changes[:-1].compress(within_value[1:])] = True
        is_edge[changes[1:].compress(within_value[:-1])] = True
    return is_edge


def _by_value(amounts: Array, codes: Ints, columns: Columns, level: Level) -> Array:
    """The amounts of the rows that have these values. A column at a time suits the cache."""
    by_row, found = (
        np.empty(len(level.training.data), amounts.dtype),
        np.empty(codes.shape, amounts.dtype),
    )
    by_row[level.entries.rows] = amounts
    for first, its_codes, out in zip(columns.first_slots, codes, found, strict=True):
        by_row.take(columns.examples[first:].take(its_codes, mode="wrap"), out=out, mode="wrap")
    return found


def _sorted_keys(columns: Columns, level: Level, tags: Ints | int, bits: KeyBits) -> Ints:
    rows, nodes, _ = level.entries
    # Where one column ends and the next begins, the node changes; a lone node takes turns with 1.
    turns = np.arange(len(columns))[:, None] % 2 if len(level) == 1 else None
    kind = np.int32 if max(len(level), 2) << sum(bits) <= 1 << 31 else np.int64
    keys: Array = columns.codes.take(rows, axis=1).astype(kind, copy=False)
    if bits.tag:
        keys <<= bits.tag
    keys += ((nodes << sum(bits)) + tags).astype(kind, copy=False)
    if turns is not None:
        keys += (turns << sum(bits)).astype(kind)
    keys.sort(axis=1)
    return keys

"""What each column is called, and which columns an option names."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mltrees._util.messages import InputError, listing, plural
from mltrees.data.grid import Grid
from mltrees.data.infer.columns import scale_of
from mltrees.data.keywords import Reading, items_of
from mltrees.data.schema import default_names
from mltrees.data.words import position_of


def used_columns(grid: Grid, notes: list[str]) -> Grid:
    """Less what stray delimiters and remarks beside a table make: nameless, empty columns."""
    used = []
    for position, column in enumerate(grid.columns):
        empty = 0 if column.name or not grid.from_text else column.missing.mean()
        if grid.has_header and 0.5 < empty < 1:
            notes.append(f"left out column {position + 1}, which has no name and few values")
        elif empty < 1:
            used.append(position)
    # With no header, a column's position is its name.
    return grid.select(range(used[0], used[-1] + 1) if used and not grid.has_header else used)


def named(grid: Grid, given: Sequence[str] = ()) -> Grid:
    """With the names given, else those in the header and a made-up one wherever it has none."""
    defaults = default_names(len(grid.columns))
    names = list(given) or [name or made for name, made in zip(grid.names, defaults, strict=False)]
    if len(names) != len(grid.columns):
        raise InputError(
            f"--names has {plural(len(names), 'name')}, but {grid.name} has "
            f"{plural(len(grid.columns), 'column')}; name every column, the target included"
        )
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(
                f"{grid.name} has {times} columns named {name!r}; rename them, or give --names "
                "(with --no-header if the first row is data)"
            )
    return replace(grid, columns=[c.called(n) for c, n in zip(grid.columns, names, strict=True)])


def positions_in(
    grid: Grid, options: Mapping[str, Any], option: str, everything: Sequence[int] | None = None
) -> list[int]:
    """The columns that an option names; "all" is `everything`. A label wins over a position."""
    items = items_of(options.get(option), whole=[*grid.names, *grid.labels])
    if items == ["all"] and everything is not None and "all" not in grid.names:
        return list(everything)
    positions = []
    for item in items:
        is_label = not isinstance(item, str) and item in grid.labels
        position = grid.labels.index(item) if is_label else position_of(item, grid.names)
        if position is None:
            raise InputError(
                f"--{option}: {grid.name} has no column {item!r}; give a position from 1 to "
                f"{len(grid.names)} or one of {listing(grid.names)}"
            )
        positions.append(position)
    return positions


def count_columns(grid: Grid, reading: Reading) -> list[int]:
    """The one column in --weights, or the several in --counts."""
    weights, counts = (positions_in(grid, reading, option) for option in ("weights", "counts"))
    if len(weights) > 1 or len(counts) == 1 or len(set(counts)) < len(counts):
        raise InputError("--weights names one column, and --counts one for each class")
    return weights or counts


def given_orders(grid: Grid, reading: Reading, attributes: Sequence[int]) -> dict[int, list[str]]:
    """The columns in --ordinal, each with its values if they were given, as in size=S,M,L."""
    given: Any = reading.get("ordinal", {})
    if not isinstance(given, Mapping):
        items: Any = [given] if isinstance(given, str | int) else given
        given = dict(
            item.split("=", 1) if "=" in str(item) and item not in grid.names else (item, ())
            for item in items
        )
    of_words = [p for p in attributes if "all" in given and not scale_of(grid.columns[p], grid)]
    return {
        position: items_of(order) if isinstance(order, str) else list(map(str, order))
        for names, order in given.items()
        for position in positions_in(grid, {"ordinal": names}, "ordinal", everything=of_words)
    }

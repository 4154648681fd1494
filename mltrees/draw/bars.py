"""A table's rows counted by value and class, and the panels of bars that show them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees._util.formulas import precise
from mltrees._util.messages import InputError, note
from mltrees._util.text import MISSING, spell_number
from mltrees.data.dataset import Dataset
from mltrees.data.dates import DAY
from mltrees.data.schema import Attribute
from mltrees.draw import palette

MAX_ATTRIBUTES = 60
MAX_VALUES = 50
MAX_UNBINNED_NUMBERS = 16
BINS = 10
TARGET_RANGES = 5


@dataclass(frozen=True, eq=False)
class ClassGroups:
    """The classes as they are plotted, or a numeric target's ranges, and each row's group."""

    names: list[str]
    colours: list[str]
    of_row: Ints


@dataclass(frozen=True, eq=False)
class ValueCounts:
    """`counts[value, class group]` for one attribute. A last value stands for missing ones."""

    attribute: str
    values: list[str]
    counts: Floats
    is_binned: bool


def class_groups(data: Dataset) -> ClassGroups:
    """Each class by itself, while the palette lasts; then the rarest together, in grey."""
    if data.schema.is_regression:
        return _target_ranges(data.labels)
    classes = data.schema.classes
    totals = np.bincount(data.labels, data.row_weights, len(classes))
    names, of_class = _commonest(classes, totals, len(palette.COLOURS))
    colours = list(palette.COLOURS[: len(names)])
    if len(names) < len(classes):
        colours[-1] = palette.FAINT
    return ClassGroups(names, colours, of_class[data.labels])


def _target_ranges(numbers: Floats) -> ClassGroups:
    """Ranges with about equally many rows, which a few far-off numbers cannot spoil."""
    shares = np.arange(TARGET_RANGES) / TARGET_RANGES
    starts = np.unique(np.quantile(numbers, shares, method="higher"))
    of_row = starts.searchsorted(numbers, "right") - 1
    ends = [(start, numbers[of_row == at].max()) for at, start in enumerate(starts)]
    names = [" to ".join(dict.fromkeys(map(precise, pair))) for pair in ends]
    colours = [*palette.SHADES[1:], palette.colour(0), palette.DEEP]
    return ClassGroups(names, colours[: len(names)], of_row)


def value_counts_of(
    data: Dataset, names: Sequence[str] | None, groups: ClassGroups
) -> list[ValueCounts]:
    """The tables of the attributes with these names, or else of all."""
    names = data.schema.names if names is None else names
    if not names:
        raise InputError("there is no attribute to plot")
    if len(names) > MAX_ATTRIBUTES:
        note(f"the plot shows the first {MAX_ATTRIBUTES} of the {len(names):,} attributes")
    return [_tally(data, data.schema.position_of(name), groups) for name in names[:MAX_ATTRIBUTES]]


def _tally(data: Dataset, position: int, groups: ClassGroups) -> ValueCounts:
    attribute, column = data.schema.attributes[position], data.cells[position]
    is_known = ~np.isnan(column)
    is_binned = attribute.is_numeric and len(np.unique(column[is_known])) > MAX_UNBINNED_NUMBERS
    known = column[is_known]
    if not is_binned:
        values, known_bars = _values(attribute, known)
    else:
        values, known_bars = (
            _ranges(known) if attribute.scale == "number" else _periods(attribute, known)
        )
    bars = np.full(len(column), len(values))
    bars[is_known] = known_bars
    if not is_known.all():
        values.append(f"{MISSING} (missing)")
    counts = np.zeros((len(values), len(groups.names)))
    np.add.at(counts, (bars, groups.of_row), data.row_weights)
    return ValueCounts(attribute.name, values, counts, is_binned)


def _values(attribute: Attribute, cells: Floats) -> tuple[list[str], Ints]:
    """The names of the bars, and each cell's bar."""
    if attribute.values is None:
        numbers, bars = np.unique(cells, return_inverse=True)
        return [attribute.spell(number) for number in numbers], bars
    codes = cells.astype(np.intp)
    totals = np.bincount(codes, minlength=len(attribute.values))
    names, bar_of_value = _commonest(attribute.values, totals, MAX_VALUES)
    return names, bar_of_value[codes]


def _periods(attribute: Attribute, cells: Floats) -> tuple[list[str], Ints]:
    """Bars for equal stretches of time, each named for the first value that it can hold."""
    step = DAY if attribute.scale == "date" else 1
    edges = np.linspace(cells.min(), cells.max(), BINS, endpoint=False)
    starts = np.unique(edges // step * step)
    names = [f"from {attribute.spell(start)}" for start in starts]
    return names, starts.searchsorted(cells, "right") - 1


def _ranges(cells: Floats) -> tuple[list[str], Ints]:
    """Bars between round numbers; each holds its lower end, and the last its upper end too."""
    # In decimals, which neither overflow nor turn 0.3 into 0.30000000000000004.
    low, high = Decimal(spell_number(cells.min())), Decimal(spell_number(cells.max()))
    least = (high - low) / BINS
    step = min(
        s for digit in (1, 2, 5, 10) if (s := Decimal(digit).scaleb(least.adjusted())) >= least
    )
    edges = [
        (step * n).normalize() for n in range(math.floor(low / step), math.ceil(high / step) + 1)
    ]
    ends = [format(edge, ",f" if abs(edge.adjusted()) < 12 else "g") for edge in edges]
    names = [f"[{start}, {end})" for start, end in pairwise(ends)]
    names[-1] = names[-1].replace(")", "]")
    return names, np.digitize(cells, np.array(edges[1:-1], float))


def _commonest(names: Sequence[str], totals: Floats | Ints, most: int) -> tuple[list[str], Ints]:
    """At most so many names, the last standing for all the rarest; and where each name went."""
    if len(names) <= most:
        return list(names), np.arange(len(names))
    kept = np.sort(np.argsort(-totals, kind="stable")[: most - 1])
    places = np.full(len(names), most - 1)
    places[kept] = np.arange(most - 1)
    return [*(names[index] for index in kept), f"{len(names) - len(kept):,} others"], places


BARS_WIDTH = 1.9
ABOVE, BELOW, BESIDE = 0.3, 0.45, 0.3
NARROWEST_SHEET = 4.8


def arrange_panels(
    heights: Sequence[float], label_widths: Sequence[float], heading: Callable[[float], float]
) -> tuple[tuple[float, float], Floats]:
    """The sheet's size, and each panel's left, bottom, width and height as parts of it.

    `heading` gives the height to leave free at the top of a sheet of a given width.
    matplotlib's own layout would give every panel in a row the height of the tallest.
    """
    spans, margins = np.add(heights, ABOVE + BELOW), np.asarray(label_widths)
    # As many columns as make the sheet about square.
    usual_width = margins.mean() + BARS_WIDTH + BESIDE
    count = int(np.clip(round((spans.sum() / usual_width) ** 0.5), 1, len(spans)))
    columns, filled = np.zeros(len(spans), np.intp), np.zeros(count)
    for panel in np.argsort(-spans, kind="stable"):  # The tallest first, to end level.
        columns[panel] = filled.argmin()
        filled[columns[panel]] += spans[panel]

    places, left = np.zeros((len(spans), 4)), 0.0
    for column in dict.fromkeys(columns.tolist()):
        panels = np.flatnonzero(columns == column)
        margin = margins[panels].max()
        bars_width = max(BARS_WIDTH, NARROWEST_SHEET / count - margin)
        places[panels, 0] = left + margin
        places[panels, 1] = filled.max() - spans[panels].cumsum() + BELOW
        places[panels, 2] = bars_width
        left += margin + bars_width + BESIDE
    places[:, 3] = heights
    height = filled.max() + heading(left)
    return (left, height), places / [left, height, left, height]

"""Plots of a table's classes, of accuracy against a tree's size, and of a confusion matrix."""

import io
import math
import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, listing, note
from mltrees.data.dataset import Dataset
from mltrees.draw import palette
from mltrees.draw.bars import BARS_WIDTH, ValueCounts, arrange_panels, class_groups, value_counts_of
from mltrees.draw.lettering import abridged, ems, shorten, spell_rows

FONT_SIZE = 9
DPI, SCREEN_DPI = 200, 110
NAME_ROOM = 14
"""The longest name, in ems."""

# In inches.
EM = 1.15 * FONT_SIZE / 72  # Generous, for fonts wider than Helvetica.
PAGE_WIDTH = 6.3
LINE = 0.17

FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans", "Microsoft YaHei", "PingFang SC"),
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Malgun Gothic", "Arial Unicode MS", "Nirmala UI"),
)
"""Each letter comes from the first of these that is installed and has it."""

UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
DASHES = ("-", "--", "-.", ":")
MAX_MARKED_POINTS = 25
MAX_VECTOR_DOTS = 2000
MAX_NUMBERED_CLASSES, MAX_NAMED_CLASSES = 30, 120


def class_bars(data: Dataset, attribute_names: Sequence[str] | None = None) -> Figure:
    """For each attribute, a bar for each value or range of values, divided by the target."""
    groups = class_groups(data)
    tables = value_counts_of(data, attribute_names, groups)
    labels = [short_names(table.values) for table in tables]
    names = short_names(groups.names)

    def keys_a_row(width: float) -> int:
        return min(len(names), int(width / EM / (max(map(ems, names)) + 3)))

    size, places = arrange_panels(
        heights=[max(LINE * len(values), 1.3 if len(labels) == 1 else 0.5) for values in labels],
        label_widths=[EM * max(map(ems, values)) + 0.4 for values in labels],
        heading=lambda width: 1.1 * LINE * (1.5 + math.ceil(len(names) / keys_a_row(width))),
    )
    figure = Figure(size)
    titles = abridged(data.schema.names, BARS_WIDTH / EM)
    for table, values, place in zip(tables, labels, places, strict=True):
        axes = figure.add_axes(tuple(place))
        axes.set_title(titles[table.attribute], loc="left", fontweight="bold")
        _stacked_bars(axes, table, values, groups.colours)
    swatches = [Patch(color=colour) for colour in groups.colours]
    title = shorten(data.schema.target, NAME_ROOM)
    add_legend(figure, swatches, names, loc="upper center", ncols=keys_a_row(size[0]), title=title)
    return finished(figure)


def accuracy_curves(
    panels: Mapping[str, tuple[ArrayLike, Mapping[str, ArrayLike]]], score: str = "accuracy"
) -> Figure:
    """Side by side under their titles: node counts, and each named series' score at them."""
    figure, row = ruled_panels(PAGE_WIDTH if len(panels) > 1 else 4.8, 3.3, len(panels))
    names = list(dict.fromkeys(name for _, series in panels.values() for name in series))
    lines: dict[str, Artist] = {}
    for axes, (title, (node_counts, series)) in zip(row, panels.items(), strict=True):
        counts = np.asarray(node_counts)
        for name, accuracies in series.items():
            position = names.index(name)
            (lines[name],) = axes.plot(
                counts,
                accuracies,
                color=palette.colour(position),
                linestyle=DASHES[position % len(DASHES)],
                marker="o" if len(counts) <= MAX_MARKED_POINTS else "",
                markersize=3.5,
            )
        if counts.min() == counts.max():
            axes.set_xlim(counts[0] - 1, counts[0] + 1)
        if counts[0] > counts[-1]:  # Pruning, too, reads from left to right.
            axes.invert_xaxis()
        axes.set_title(title, fontweight="bold")
        axes.set_xlabel("nodes in the tree")
        _count_along(axes, ticks=4)
    label_scores(row[0], score)
    add_legend(figure, list(lines.values()), names, loc="outside lower center", ncols=len(names))
    return finished(figure)


def ruled_panels(width: float, height: float, count: int = 1) -> tuple[Figure, list[Axes]]:
    """A figure with so many panels side by side, each with a grid and an open frame."""
    figure = Figure((width, height), layout="constrained")
    for axes in figure.subplots(1, count, sharey=True, squeeze=False)[0]:
        axes.grid(color=palette.FAINT, linewidth=0.5)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, figure.axes


def label_scores(axes: Axes, score: str) -> None:
    """Name the upright axis, and mark an accuracy in percent."""
    axes.set_ylabel(score)
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    if score.endswith("accuracy"):
        low, high = axes.get_ylim()
        axes.set_ylim(low, min(high, 1 + (1 - low) / 20))  # No ticks past 100%.
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def confusion_plot(matrix: ArrayLike, classes: Sequence[str]) -> Figure:
    """`matrix[true, predicted]`, each cell shaded by its share of the true class's rows."""
    counts = np.asarray(matrix, float)
    totals = counts.sum(axis=1, keepdims=True)
    shares = np.divide(counts, totals, out=np.zeros_like(counts), where=totals > 0)
    numbered = len(classes) <= MAX_NUMBERED_CLASSES
    cell = max(LINE, EM * (ems(spell_rows(counts.max())) + 0.3) if numbered else 0)
    side = max(2.4, cell * min(len(classes), MAX_NAMED_CLASSES))
    names = short_names(classes)
    name_width = EM * max(map(ems, names))
    upright = name_width > side / len(classes)

    size = (side + name_width + 1.4, side + 0.6 + (name_width if upright else 0))
    figure = Figure(size, layout="compressed")
    axes = figure.subplots()
    shades = LinearSegmentedColormap.from_list("share", [palette.PAPER, palette.colour(0)])
    image = axes.imshow(shares, cmap=shades, vmin=0, vmax=1, interpolation="nearest")
    step = math.ceil(len(classes) / MAX_NAMED_CLASSES)
    axes.set_xticks(range(0, len(classes), step), names[::step], rotation=90 if upright else 0)
    axes.set_yticks(range(0, len(classes), step), names[::step])
    axes.set(xlabel="predicted class", ylabel="true class")
    for (true, predicted), count in np.ndenumerate(counts if numbered else []):
        if count or len(classes) <= 10:  # Many zeros would bury the errors.
            ink = palette.PAPER if shares[true, predicted] > 0.75 else palette.INK
            text = spell_rows(count)
            axes.text(predicted, true, text, color=ink, ha="center", va="center", in_layout=False)
    scale = figure.colorbar(image, format=PercentFormatter(1), aspect=side / 0.12, pad=0.1 / side)
    scale.set_label("share of the true class")
    return finished(figure)


def figure_bytes(figure: Figure, path: PathLike) -> bytes:
    """The plot as a file of this name would hold it, the same on every run."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in UNDATED:
        raise InputError(f"cannot write a plot as {path}; end its name in .png, .svg or .pdf")
    file = io.BytesIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mltrees"}),
        warnings.catch_warnings(record=True) as complaints,
    ):
        warnings.simplefilter("always", UserWarning)
        figure.savefig(file, format=kind, dpi=DPI, metadata=UNDATED[kind])
    # A letter that no font has brings a warning each time that it is measured.
    if messages := dict.fromkeys(str(each.message).rstrip(".") for each in complaints):
        note(f"matplotlib: {listing(messages, most=1)}")
    return file.getvalue()


def short_names(names: Sequence[str]) -> list[str]:
    """The names, short enough for an axis or a legend, and still all different."""
    short = abridged(names, NAME_ROOM)
    return [short[name] for name in names]


def _stacked_bars(axes: Axes, table: ValueCounts, values: list[str], colours: list[str]) -> None:
    ends = table.counts.cumsum(axis=1)
    rows, groups = table.counts.nonzero()
    right = ends[rows, groups]
    left, top, bottom = right - table.counts[rows, groups], rows - 0.38, rows + 0.38
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    # One collection, since thousands of separate bars take seconds to draw.
    bars = list(corners.transpose(2, 0, 1))
    axes.add_collection(PolyCollection(bars, facecolors=[colours[g] for g in groups], linewidths=0))
    # The totals are written out, since a rare value's bar is too short to see.
    totals = [" " + spell_rows(total) for total in ends[:, -1]]
    for row, total in enumerate(totals):
        axes.text(ends[row, -1], row, total, va="center_baseline", color=palette.SOFT_INK)
    filled = 1 - EM * max(map(ems, totals)) / BARS_WIDTH
    axes.set(xlim=(0, ends.max() / filled or 1), ylim=(len(values) - 0.4, -0.6))
    axes.set(xlabel="rows", ylabel="range" if table.is_binned else "value")
    axes.set_yticks(range(len(values)), values)
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
    _count_along(axes, ticks=3)


def _count_along(axes: Axes, ticks: int) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(ticks, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter(lambda count, _: spell_rows(count))


def add_legend(
    figure: Figure, handles: Sequence[Artist], names: Sequence[str], **settings: Any
) -> None:
    # The names go in afterwards, since matplotlib drops one that starts with an underscore.
    legend = figure.legend(
        handles, [""] * len(names), frameon=False, fontsize=FONT_SIZE, columnspacing=1, **settings
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def dots(count: int) -> dict[str, Any]:
    """How to scatter so many rows: the more there are, the smaller and fainter."""
    crowding = max(count / 200, 1)
    return {
        "s": max(22 / crowding**0.5, 2.5),
        "linewidths": 0,
        "alpha": max(0.9 / crowding**0.15, 0.4),
        "rasterized": count > MAX_VECTOR_DOTS,
    }


def finished(figure: Figure) -> Figure:
    """The figure with all its text in our font, and never read as mathematics."""
    # Jupyter knows how to show a figure only once pyplot has been used.
    vars(figure)["_repr_png_"] = partial(_for_notebook, figure)
    installed = set(get_font_names())
    family = [font for font in FONTS if font in installed]
    for axes in figure.axes:
        axes.tick_params(labelsize=FONT_SIZE, labelfontfamily=family)
    for text in figure.findobj(Text):
        text.set_fontfamily(family)
        text.set_fontsize(FONT_SIZE)
        text.set_parse_math(False)
        text.set_usetex(False)
    return figure


def _for_notebook(figure: Figure) -> tuple[bytes, dict[str, int]]:
    return figure_bytes(figure, "plot.png"), {"width": round(figure.get_figwidth() * SCREEN_DPI)}

"""Plots of what a tree has learnt: its attributes' importance, and its partition of a plane."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PlotAxis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from mltrees._util.arrays import Array, Bools, Floats
from mltrees._util.messages import listing, note, plural
from mltrees.data.dataset import Dataset
from mltrees.draw import palette
from mltrees.draw.lettering import abridged, ems, shorten
from mltrees.draw.plots import EM, LINE, NAME_ROOM, add_legend, dots, finished, short_names
from mltrees.draw.regions import Axis, Regions
from mltrees.tree.routing import SHARED
from mltrees.tree.tree import Tree

MAX_BARS = 25
MAX_NAMED = 30
"""Classes in a legend, categories along an axis, and leaves."""
MAX_DOTS = 20_000

WIDTH, HEIGHT = 4.6, 3.8
"""Of the plane, in inches."""


def importance_plot(importances: Mapping[Any, float]) -> Figure:
    """A bar for each attribute, the longest first."""
    ranked = sorted(importances.items(), key=lambda pair: -pair[1])
    short = abridged(importances, NAME_ROOM)
    bars = [(short[name], share) for name, share in ranked]
    if len(bars) > MAX_BARS:
        rest = [share for _, share in bars[MAX_BARS - 1 :]]
        bars[MAX_BARS - 1 :] = [(f"{len(rest):,} others together", sum(rest))]
    names, shares = [name for name, _ in bars], [share for _, share in bars]
    size = 3.8 + EM * max(map(ems, names), default=0), 0.8 + 1.3 * LINE * len(bars)
    figure = Figure(size, layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(range(len(bars)), shares, color=palette.colour(0))
    axes.bar_label(drawn, [f"{share:.1%}" for share in shares], padding=3, color=palette.SOFT_INK)
    axes.set_yticks(range(len(bars)), names)
    axes.tick_params(axis="y", length=0)
    axes.set(xlim=(0, 1.18 * max(shares, default=0) or 1), ylim=(len(bars) - 0.4, -0.6))
    axes.set_xlabel("share of the impurity removed")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], prune="upper"))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    return finished(figure)


def partition_plot(tree: Tree, rows: Dataset | None, x: str | None, y: str | None) -> Figure:
    """The plane of two attributes, coloured by the tree's prediction, and a dot for each row."""
    regions, schema = Regions.of(tree, rows, x, y), rows.schema if rows else tree.schema
    names, title = short_names(schema.classes), shorten(schema.target, NAME_ROOM)
    key_width = max(map(ems, [*names, title])) + 3 if names else 7
    left, below = (_room_for_ticks(axis) for axis in (regions.y, regions.x))
    is_upright = below * len(regions.x.attribute.values or ()) > WIDTH
    height = HEIGHT if regions.y.position >= 0 else HEIGHT / 3
    size = WIDTH + left + 0.5 + EM * key_width, height + 0.8 + below * is_upright
    figure = Figure(
        (size[0], max(size[1], LINE * 1.2 * len(names[:MAX_NAMED]))), layout="constrained"
    )
    axes = figure.subplots()

    if names:
        colours = [palette.colour(position) for position in range(len(names))]
        scale = ScalarMappable(Normalize(-0.5, len(names) - 0.5), ListedColormap(colours))
        keys = [Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours]
        if len(names) <= MAX_NAMED:
            add_legend(figure, keys, names, loc="outside right upper", title=title)
    else:
        numbers = np.append(regions.labels, rows.labels if rows else [])
        ramp = LinearSegmentedColormap.from_list("shades", palette.SHADES)
        scale = ScalarMappable(Normalize(numbers.min(), numbers.max()), ramp)
        figure.colorbar(scale, ax=axes, label=title, aspect=30)

    # A class is paler than its dots. A number has to match the scale.
    shades = 1 - (0.3 if names else 1) * (1 - scale.to_rgba(regions.labels))
    is_large = regions.labels.size > MAX_NAMED**2
    axes.pcolormesh(regions.x.edges, regions.y.edges, shades, rasterized=is_large)
    voted = SHARED - regions.labels if names else SHARED
    _draw_borders(axes, regions, np.where(regions.leaves == SHARED, voted, regions.leaves))
    if rows:
        _draw_rows(axes, regions, rows, scale)
    _name_leaves(axes, regions, tree, height)
    _mark_axis(axes.xaxis, regions.x)
    _mark_axis(axes.yaxis, regions.y)
    axes.set(xlim=regions.x.edges[[0, -1]], ylim=regions.y.edges[[0, -1]])
    axes.tick_params(axis="x", labelrotation=90 * is_upright)
    if regions.others:
        axes.set_title(f"averaged over {plural(len(regions.others), 'other attribute')}")
        note(
            f"the tree also tests {listing(regions.others, most=5)}, so the picture averages over "
            "those branches; for an exact one, grow a tree on two attributes with --x and --y"
        )
    return finished(figure)


def _draw_borders(axes: Axes, regions: Regions, owners: Array) -> None:
    """A line wherever neighbouring cells have different owners."""
    xs, ys = regions.x.edges, regions.y.edges
    row, column = np.nonzero(np.diff(owners, axis=1))
    upright = [[xs[column + 1], ys[row]], [xs[column + 1], ys[row + 1]]]
    row, column = np.nonzero(np.diff(owners, axis=0))
    level = [[xs[column], ys[row + 1]], [xs[column + 1], ys[row + 1]]]
    lines = list(np.concatenate([upright, level], axis=2).transpose(2, 0, 1))
    is_fine = len(lines) > MAX_NAMED**2
    style: dict[str, Any] = {"linewidths": 0.3 if is_fine else 0.9, "rasterized": is_fine}
    axes.add_collection(LineCollection(lines, colors=palette.SOFT_INK, zorder=3, **style))


def _draw_rows(axes: Axes, regions: Regions, rows: Dataset, scale: ScalarMappable) -> None:
    random = np.random.default_rng(0)

    def places(axis: Axis) -> Floats:
        cells: Floats = rows.cells[axis.position] if axis.position >= 0 else np.zeros(len(rows))
        if axis.attribute.is_numeric:
            return cells
        # The rows of a category are spread out, or they would all be one dot.
        return np.where(cells >= 0, cells, np.nan) + random.uniform(-0.3, 0.3, len(rows))

    across, up = places(regions.x), places(regions.y)
    is_placed: Bools = ~np.isnan(across + up)
    if left_out := int((~is_placed).sum()):
        note(f"the picture leaves out {plural(left_out, 'row')} with a missing or unseen value")
    if is_placed.sum() > MAX_DOTS:
        note(f"the picture shows a sample of {MAX_DOTS:,} rows")
    shown = random.permutation(np.flatnonzero(is_placed))[:MAX_DOTS]  # No class is always on top.
    width = min(0.5, 500 / (len(shown) + 1))
    edges: dict[str, Any] = {"edgecolors": palette.INK, "linewidths": width}
    colours = scale.to_rgba(rows.labels[shown])
    axes.scatter(across[shown], up[shown], c=colours, zorder=2, **dots(len(shown)) | edges)


def _name_leaves(axes: Axes, regions: Regions, tree: Tree, height: float) -> None:
    """Each leaf's number in a corner of its region, and a regression leaf's value, if they fit."""
    leaves = np.unique(regions.leaves[regions.leaves != SHARED]).tolist()
    xs, ys = regions.x.edges, regions.y.edges
    for leaf in leaves if len(leaves) <= MAX_NAMED else ():
        lines, columns = np.nonzero(regions.leaves == leaf)
        top, left = lines.max(), columns.min()
        # A subset of categories can lie in pieces; the name goes in the top left one.
        wide = np.cumprod(regions.leaves[top, left:] == leaf).sum()
        tall = np.cumprod(regions.leaves[top::-1, left] == leaf).sum()
        room = (xs[left + wide] - xs[left]) / np.ptp(xs) * WIDTH / EM
        value = f": {tree.spell_value(tree.labels[leaf])}" * tree.schema.is_regression
        texts = (f"node {leaf + 1}{value}", f"node {leaf + 1}", str(leaf + 1))
        fitting = [text for text in texts if ems(text) + 0.8 < room]
        if fitting and (ys[top + 1] - ys[top + 1 - tall]) / np.ptp(ys) * height > 1.2 * LINE:
            backing = {"color": palette.PAPER, "alpha": 0.75, "linewidth": 0, "pad": 1}
            corner, inset = (xs[left], ys[top + 1]), (3, -3)
            under_dots: dict[str, Any] = {"zorder": 1.5, "va": "top", "bbox": backing}
            axes.annotate(fitting[0], corner, inset, textcoords="offset points", **under_dots)


def _room_for_ticks(axis: Axis) -> float:
    """The longest word along the axis, in inches; none for plain numbers."""
    attribute = axis.attribute
    dates = [attribute.spell(round(axis.edges[-1]))] * (attribute.scale != "number")
    return EM * max(map(ems, short_names(attribute.values or dates)), default=0)


def _mark_axis(marks: PlotAxis, axis: Axis) -> None:
    attribute = axis.attribute
    marks.set_label_text(shorten(attribute.name, 2 * NAME_ROOM))
    if attribute.values:
        step = math.ceil(len(attribute.values) / MAX_NAMED)
        words = short_names(attribute.values)[::step]
        marks.set_ticks(range(0, len(attribute.values), step), words)
        marks.set_tick_params(length=0)
    elif attribute.scale != "number":
        marks.set_major_locator(MaxNLocator(4, integer=True))
        marks.set_major_formatter(lambda seconds, _: attribute.spell(seconds))

"""Plots of how well a tree does: ROC, precision against recall, and predicted against actual."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from mltrees._util.arrays import Floats
from mltrees._util.text import spell_ratio
from mltrees.draw import palette
from mltrees.draw.lettering import abridged, ems, shorten
from mltrees.draw.plots import DASHES, EM, NAME_ROOM, add_legend, dots, finished, ruled_panels

MAX_CURVES = 12
SIDE = 3.8
"""In inches."""

GUIDE: dict[str, Any] = {"color": palette.LINE, "linewidth": 1, "linestyle": (0, (2, 2))}


class ClassCurve(NamedTuple):
    """One class against the rest.

    Attributes:
        position: The class's place among the classes, which gives it its colour.
        point: Where the tree's own predictions lie.
        share: The class's share of the rows.
    """

    name: str
    position: int
    line: tuple[Floats, Floats]
    area: float
    point: tuple[float, float | None]
    share: float


def roc_plot(curves: Sequence[ClassCurve]) -> Figure:
    figure, axes = _curves(curves, "AUC", drawstyle="default", has_guide=True)
    axes.plot([0, 1], [0, 1], zorder=1.9, **GUIDE)
    axes.set(xlabel="false positive rate", ylabel="true positive rate (recall)")
    return finished(figure)


def precision_recall_plot(curves: Sequence[ClassCurve]) -> Figure:
    # Steps, since precision does not change along a straight line between two thresholds.
    figure, axes = _curves(
        curves, "average precision", drawstyle="steps-pre", has_guide=len(curves) == 1
    )
    if len(curves) == 1:
        axes.axhline(curves[0].share, zorder=1.9, **GUIDE)
    axes.set(xlabel="recall", ylabel="precision")
    return finished(figure)


def predicted_actual_plot(actual: Floats, predicted: Floats, target: str, title: str) -> Figure:
    """A dot for each row. Those of one leaf lie on a level line."""
    figure, (axes,) = ruled_panels(SIDE + 0.3, SIDE)
    axes.scatter(actual, predicted, color=palette.colour(0), **dots(len(actual)))
    ends = [*axes.get_xlim(), *axes.get_ylim()]
    limits, name = (min(ends), max(ends)), shorten(target, NAME_ROOM)
    axes.plot(limits, limits, **GUIDE)
    axes.set(xlim=limits, ylim=limits, xlabel=f"actual {name}", ylabel=f"predicted {name}")
    axes.locator_params(nbins=5)
    axes.set_title(title, fontweight="bold")
    return finished(figure)


def _curves(
    curves: Sequence[ClassCurve], area: str, drawstyle: str, has_guide: bool
) -> tuple[Figure, Axes]:
    short = abridged((curve.name for curve in curves), NAME_ROOM)
    names = [f"{short[curve.name]}: {area} {spell_ratio(curve.area)}" for curve in curves]
    names += ["as predicted", *["guessing"] * has_guide]
    figure, (axes,) = ruled_panels(SIDE + EM * (max(map(ems, names)) + 3), SIDE)
    keys: list[Artist] = []
    for order, curve in enumerate(curves):
        colour, dashes = palette.colour(curve.position), DASHES[order % 3]  # Pale dots vanish.
        keys += axes.plot(*curve.line, color=colour, linestyle=dashes, drawstyle=drawstyle)
        if (height := curve.point[1]) is not None:
            axes.plot(curve.point[0], height, "o", color=colour, markeredgecolor=palette.INK)
    keys.append(Line2D([], [], marker="o", linestyle="", color=palette.INK, fillstyle="none"))
    keys += [Line2D([], [], **GUIDE)] * has_guide
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    add_legend(figure, keys, names, loc="outside right upper")
    return figure, axes

"""The plot of training and cross-validated scores against a setting."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from mltrees._util.arrays import Array
from mltrees.draw import palette
from mltrees.draw.plots import (
    MAX_MARKED_POINTS,
    PAGE_WIDTH,
    add_legend,
    finished,
    label_scores,
    ruled_panels,
)

AXIS_NAMES = {"max_depth": "depth limit", "rows": "training rows", "leaves": "leaves in the tree"}

WIDE_RANGE = 40
"""Values that differ by more than this factor get a logarithmic axis."""


def tuning_plot(
    columns: Mapping[str, Sequence[Any]], varied: Sequence[str], chosen: int, score: str
) -> Figure:
    """Scores against the option that varies most, with a colour for each setting of the others.

    Alpha is shown as the number of leaves that it gives.
    """
    along = max(reversed(varied), key=lambda name: len(set(columns[name])))
    others = [name for name in varied if name != along]
    along = "leaves" if along == "alpha" else along
    groups: dict[str, list[int]] = {}
    for at in range(len(columns["cv"])):
        label = ", ".join(f"{name.replace('_', '-')} {columns[name][at]}" for name in others)
        groups.setdefault(label, []).append(at)

    figure, (axes,) = ruled_panels(PAGE_WIDTH, 3.6 + 0.1 * len(groups))
    places = _set_scale(axes, columns[along])
    train, scores, errors = (np.array(columns[name]) for name in ("train", "cv", "se"))
    are_few = max(map(len, groups.values())) <= MAX_MARKED_POINTS
    style: dict[str, Any] = {"marker": "o" if are_few else "", "markersize": 3.5}
    keys = {}
    for position, (label, members) in enumerate(groups.items()):
        order = np.array(members)[places[members].argsort(kind="stable")]
        x, colour = places[order], palette.colour(position)
        second = colour if others else palette.colour(1)
        axes.plot(x, train[order], color=second, linestyle="--", linewidth=1, **style)
        (keys[label],) = axes.plot(x, scores[order], color=colour, **style)
        if are_few and not others:
            axes.errorbar(x, scores[order], errors[order], fmt="none", color=colour, capsize=2)
        else:
            band = (scores - errors)[order], (scores + errors)[order]
            axes.fill_between(x, *band, color=colour, alpha=0.3 / (1 + len(groups)), linewidth=0)

    inks = [palette.SOFT_INK] * 2 if others else [palette.colour(1), palette.colour(0)]
    kinds = {
        "training": Line2D([], [], color=inks[0], linestyle="--", linewidth=1),
        "cross-validated, ± one standard error": Line2D([], [], color=inks[1]),
    }
    if along != "rows":
        ring: dict[str, Any] = {"markersize": 11, "fillstyle": "none", "color": palette.INK}
        (kinds["chosen"],) = axes.plot(places[chosen], scores[chosen], "o", **ring)
    keys = kinds | (keys if others else {})
    axes.set_xlabel(AXIS_NAMES.get(along, along.replace("_", "-")))
    label_scores(axes, score)
    columns_of_keys = 2 if others else 3
    add_legend(
        figure, list(keys.values()), list(keys), loc="outside lower center", ncols=columns_of_keys
    )
    return finished(figure)


def _set_scale(axes: Axes, values: Sequence[Any]) -> Array:
    """Give the axis a scale that suits the values, and say where each lies on it."""
    if not all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        names = list(dict.fromkeys(values))
        axes.set_xticks(range(len(names)), list(map(str, names)))
        return np.array([names.index(value) for value in values])
    places = np.array(values)
    if 0 < WIDE_RANGE * places.min() < places.max():
        axes.set_xscale("log")
        is_narrow = places.max() < 1000 * places.min()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if is_narrow else (1,)))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:,g}")
    else:
        axes.xaxis.set_major_locator(
            MaxNLocator(integer=places.dtype.kind == "i", steps=[1, 2, 5, 10])
        )
    return places

"""Sharing a sheet among panels of bars that differ in height. Lengths are in inches."""

from collections.abc import Callable, Sequence

import numpy as np

from mltrees._util.arrays import Floats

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

"""Placing boxes as a tidy tree, in points, with y running down the page.

Graphviz's own layout sets an edge's label beside it, where it may seem to belong to the next edge,
and its size is not known until it has run. Here a label sits on its edge, just before its box, and
a layout is quick enough to try after every unfolding.

The work is done *along* the way from root to leaves and *across* it, whichever is horizontal.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats

LEAST_SPACING = 6
STUB = 5
"""The bit of edge between a label and its box."""

SHORTEST_FAN, LONGEST_FAN, FAN_SLOPE = 15, 44, 0.13
"""Edges fan out over a longer way the farther they must reach across."""


@dataclass(frozen=True, eq=False)
class Layout:
    """For each box, as (x, y): its centre, its label's centre, and its edge's four corners.

    An edge leaves the parent's centre, fans out between its middle two corners, and ends at the
    box's centre.
    """

    centres: Floats
    labels: Floats
    edges: Floats
    size: tuple[float, float]


class Spacing(NamedTuple):
    """Room added to the least that can be read, between neighbours and between levels."""

    across: float = 0
    along: float = 0


class Outline(NamedTuple):
    """How far a subtree reaches to either side of its top box, level by level."""

    low: Floats
    high: Floats


def lay_out(
    parents: Sequence[int], boxes: Floats, labels: Floats, left_to_right: bool, spacing: Spacing
) -> Layout:
    """Place boxes that come breadth first, given the widths and heights of boxes and labels."""
    turn = slice(None, None, -1 if left_to_right else 1)
    (box_across, box_along), (label_across, label_along) = boxes[:, turn].T, labels[:, turn].T
    breadths = np.maximum(box_across, label_across)
    across = _offsets(parents, breadths + LEAST_SPACING + spacing.across)
    depths = np.zeros(len(parents), np.intp)
    reaches = np.abs(across)
    for box in range(1, len(parents)):
        across[box] += across[parents[box]]
        depths[box] = depths[parents[box]] + 1
    across -= (across - breadths / 2).min()

    def levels_most(values: Floats) -> Floats:
        most = np.zeros(depths[-1] + 1)
        np.maximum.at(most, depths, values)
        return most

    # A level is three bands: the fan of edges, their labels, and the boxes.
    fan = np.clip(FAN_SLOPE * levels_most(reaches), SHORTEST_FAN, LONGEST_FAN) + spacing.along
    label_band, box_band = levels_most(label_along) + STUB, levels_most(box_along)
    fan[0] = label_band[0] = 0
    ends = (fan + label_band + box_band).cumsum()
    box_start = (ends - box_band)[depths]
    fan_end = box_start - label_band[depths]

    def points(across: Floats, along: Floats) -> Floats:
        return np.stack([across, along], axis=-1)[:, turn]

    centres = points(across, box_start + box_along / 2)
    fan_corners = points(across[parents], fan_end - fan[depths]), points(across, fan_end)
    width, height = [float((across + breadths / 2).max()), float(ends[-1])][turn]
    return Layout(
        centres=centres,
        labels=points(across, box_start - STUB - label_along / 2),
        edges=np.stack([centres[parents], *fan_corners, centres], axis=1),
        size=(width, height),
    )


def children_of(parents: Sequence[int]) -> list[list[int]]:
    """The positions of each box's children."""
    children: list[list[int]] = [[] for _ in parents]
    for box in range(1, len(parents)):
        children[parents[box]].append(box)
    return children


def _offsets(parents: Sequence[int], breadths: Floats) -> Floats:
    """How far across from its parent each box stands.

    Subtrees are pushed together until their outlines touch, as by Reingold and Tilford. Doing so
    from both ends and taking the mean (Kennedy's way) keeps small ones from huddling to one side.
    """
    children = children_of(parents)
    offsets = np.zeros(len(parents))
    outlines: dict[int, Outline] = {}
    for box in reversed(range(len(parents))):
        below = [outlines.pop(child) for child in children[box]]
        depth = 1 + max((len(outline.low) for outline in below), default=0)
        low, high = np.full(depth, np.inf), np.full(depth, -np.inf)
        low[0], high[0] = -breadths[box] / 2, breadths[box] / 2
        if below:
            mirrored = [Outline(-outline.high, -outline.low) for outline in reversed(below)]
            shifts = (_packed(below) - _packed(mirrored)[::-1]) / 2
            offsets[children[box]] = shifts = shifts - (shifts[0] + shifts[-1]) / 2
            for outline, shift in zip(below, shifts, strict=True):
                levels = slice(1, 1 + len(outline.low))
                low[levels] = np.minimum(low[levels], outline.low + shift)
                high[levels] = np.maximum(high[levels], outline.high + shift)
        outlines[box] = Outline(low, high)
    return offsets


def _packed(outlines: Sequence[Outline]) -> Floats:
    """Where each subtree stands when it is pushed up against all those before it."""
    shifts, wall = [0.0], outlines[0].high
    for low, high in outlines[1:]:
        shared = min(len(wall), len(low))
        shifts.append((wall[:shared] - low[:shared]).max())
        wall = np.concatenate([high + shifts[-1], wall[len(high) :]])
    return np.array(shifts)

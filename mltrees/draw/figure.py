"""Planning a tree's figure: what it shows, which way it runs, and where everything stands."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from mltrees.draw.captions import SMALL_SIZE, Caption, caption_of
from mltrees.draw.folding import Box, Folder
from mltrees.draw.layout import Layout, lay_out
from mltrees.draw.style import Style
from mltrees.messages import InputError
from mltrees.tree.tree import Tree

PAGE = (453, 690)
"""The points inside an A4 page's margins of 2.5 cm."""

SMALLEST_PRINT = 7
"""No text is smaller than this, in points, once the figure is scaled to the page."""

LEAST_SCALE = SMALLEST_PRINT / SMALL_SIZE
MARGIN = 4
LEGEND_ROOM = 110
"""Left free on the page for the legend, and for the report's own caption."""

TREE_ROOM = (PAGE[0] / LEAST_SCALE - 2 * MARGIN, (PAGE[1] - LEGEND_ROOM) / LEAST_SCALE)

MOST_ON_A_PAGE = 200
"""More boxes than this never fit."""

MOST_BOXES = 20_000

AIRS = (2.6, 2, 1.5)
"""Wider gaps between boxes, for a figure that has room to spare."""

WORTH_TURNING = 1.3
"""A figure runs left to right unasked only if it then shows this many times the boxes."""


@dataclass(frozen=True, eq=False)
class Figure:
    """A tree's boxes, breadth first, each with its caption and its place."""

    boxes: list[Box]
    captions: list[Caption]
    layout: Layout
    left_to_right: bool

    @property
    def hidden(self) -> int:
        """How many nodes are folded away."""
        return sum(box.hidden for box in self.boxes)

    @property
    def fits(self) -> bool:
        """Whether it can be read on one page."""
        width, height = self.layout.size
        return width <= TREE_ROOM[0] and height <= TREE_ROOM[1]


def plan(tree: Tree, style: Style, most_boxes: int = MOST_BOXES) -> Figure:
    """The figure of this tree in this style."""
    folder = Folder(tree.root, style.highlight)
    caption = cache(partial(caption_of, tree=tree, style=style))

    def arrange(boxes: list[Box], left_to_right: bool, air: float = 1) -> Figure:
        if len(boxes) > most_boxes:
            raise InputError(
                f"this figure would have {len(boxes):,} boxes, and the limit is {most_boxes:,}; "
                "draw less with --show-depth, or grow less with --max-depth or --prune"
            )
        captions = [caption(box) for box in boxes]
        sizes = np.array([(each.size, each.edge_size) for each in captions])
        layout = lay_out(
            [box.parent for box in boxes], sizes[:, 0], sizes[:, 1], left_to_right, air
        )
        return Figure(boxes, captions, layout, left_to_right)

    def fitted(left_to_right: bool) -> Figure:
        if len(tree) <= MOST_ON_A_PAGE and not style.merge_leaves:
            whole = arrange(folder.down_to(None, merge=False), left_to_right)
            if whole.fits:
                return whole
        merge = style.merge_leaves is None or style.merge_leaves
        boxes = folder.fitting(lambda boxes: arrange(boxes, left_to_right).fits, merge)
        return arrange(boxes, left_to_right)

    directions = [False, True] if style.left_to_right is None else [style.left_to_right]
    if style.fits_page:
        best = max(map(fitted, directions), key=_merit)
    else:
        boxes = folder.down_to(style.show_depth, bool(style.merge_leaves))
        best = max((arrange(boxes, direction) for direction in directions), key=_merit)
    if best.fits:
        airier = (arrange(best.boxes, best.left_to_right, air) for air in AIRS)
        return next((figure for figure in airier if figure.fits), best)
    return best


def _merit(figure: Figure) -> tuple[bool, bool, float]:
    boxes = len(figure.boxes) / (WORTH_TURNING if figure.left_to_right else 1)
    return figure.fits, not figure.hidden, boxes

"""Planning a tree's figure: what it shows, which way it runs, and where everything stands."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from mltrees._util.messages import InputError, note
from mltrees.draw import palette
from mltrees.draw.captions import SMALL_SIZE, Caption, caption_of
from mltrees.draw.folding import Box, Folding
from mltrees.draw.labels import Labels
from mltrees.draw.layout import Layout, Spacing, lay_out
from mltrees.draw.outcomes import Outcomes, outcomes_of
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

PAGE = (453, 690)
"""The points inside an A4 page's margins of 2.5 cm."""

SMALLEST_PRINT = 7
"""No text is smaller than this, in points, once the figure is scaled to the page."""

LEAST_SCALE = SMALLEST_PRINT / SMALL_SIZE
MARGIN = 4
LEGEND_ROOM = 110
"""Left free on the page for the legend, and for the report's own caption."""

ALWAYS_WHOLE = 40
"""A tree of so few nodes is one that people read node by node, so it may outgrow the page."""

MAX_ON_A_PAGE = 200
"""More boxes than this never fit."""

MAX_BOXES = 20_000

SPACINGS = [Spacing(across, along) for across in (10, 5, 0) for along in (10, 5, 0)]

WORTH_TURNING = 1.05
"""A figure runs left to right unasked only if it then follows the rows this many times as far."""


@dataclass(frozen=True, eq=False)
class Figure:
    """A tree's boxes, breadth first, each with its caption."""

    boxes: list[Box]
    captions: list[Caption]
    left_to_right: bool
    labels: Labels
    outcomes: Outcomes
    spacing: Spacing = SPACINGS[-1]

    @cached_property
    def layout(self) -> Layout:
        parents = [box.parent for box in self.boxes]
        boxes = np.array([caption.size for caption in self.captions])
        labels = np.array([caption.edge_size for caption in self.captions])
        return lay_out(parents, boxes, labels, self.left_to_right, self.spacing)

    @property
    def hidden(self) -> int:
        """How many nodes are folded away."""
        return sum(box.hidden for box in self.boxes)

    @property
    def scale(self) -> float:
        """How far it must shrink to stand on a page."""
        width, height = self.layout.size
        return min(1, PAGE[0] / (width + 2 * MARGIN), (PAGE[1] - LEGEND_ROOM) / height)

    @property
    def fits(self) -> bool:
        """Whether it can still be read there."""
        return self.scale >= LEAST_SCALE


def plan(tree: Tree, style: Style, most_boxes: int = MAX_BOXES) -> Figure:
    """The figure of this tree in this style."""
    folding = Folding(tree.root, style.highlight)
    labels, outcomes = Labels(tree, style.rows, style.all_nodes), outcomes_of(tree, style)
    caption = cache(partial(caption_of, labels=labels, outcomes=outcomes))
    may_fold = style.fits_page and len(tree) > ALWAYS_WHOLE

    def arrange(boxes: list[Box], left_to_right: bool) -> Figure:
        if len(boxes) > most_boxes:
            raise InputError(
                f"this figure would have {len(boxes):,} boxes, and the limit is {most_boxes:,}; "
                "draw less with --show-depth, or grow less with --max-depth or --prune"
            )
        captions = [caption(box, left_to_right) for box in boxes]
        return Figure(boxes, captions, left_to_right, labels, outcomes)

    def figure_running(left_to_right: bool) -> Figure:
        if not may_fold:
            boxes = folding.down_to(style.show_depth, merge=bool(style.merge_leaves))
            return arrange(boxes, left_to_right)
        if len(tree) <= MAX_ON_A_PAGE and not style.merge_leaves:
            whole = arrange(folding.down_to(None, merge=False), left_to_right)
            if whole.fits:
                return whole
        merge = style.merge_leaves is None or style.merge_leaves
        boxes = folding.fitting(lambda boxes: arrange(boxes, left_to_right).fits, merge)
        return arrange(boxes, left_to_right)

    directions = [False, True] if style.left_to_right is None else [style.left_to_right]
    figures = list(map(figure_running, directions))
    best = max(figures, key=_merit)
    if style.fits_page and not best.fits:
        best = max(figures, key=lambda figure: figure.scale)
    if may_fold and not best.fits:
        cause = "the highlighted path" if style.highlight else "the first split"
        note(f"{cause} alone takes more room than can be read on one page")
    return _spaced_out(best) if best.fits else best


def _merit(figure: Figure) -> tuple[bool, bool, float]:
    followed = sum(box.weight for box in figure.boxes[1:] if not box.is_rest) or len(figure.boxes)
    return figure.fits, not figure.hidden, followed / (WORTH_TURNING if figure.left_to_right else 1)


def _spaced_out(figure: Figure) -> Figure:
    """The figure with the widest spacing that costs it no print size."""
    wider = (replace(figure, spacing=spacing) for spacing in SPACINGS)
    return next(each for each in wider if each.scale >= figure.scale)


THIN, LEAF_BORDER, HEAVY = 0.8, 1.3, 2.4
WIDEST_EDGE = 9


@dataclass(frozen=True)
class Pens:
    """Widths are in points."""

    fill: str
    border_colour: str
    border_width: float
    rounded: bool
    dashed: bool
    detail_colour: str
    edge_colour: str
    edge_width: float
    on_path: bool


def pens_of(box: Box, caption: Caption, tree: Tree, style: Style) -> Pens:
    """A test is square and white; a leaf round and in its outcome's colour; a folded box dashed."""
    on_path = box.nodes[0].number in style.highlight
    fill, border, border_width = palette.PAPER, palette.SOFT_INK, THIN
    edge, edge_width = palette.INK, THIN
    if not style.plain:
        edge = palette.FAINT if style.highlight else palette.LINE
        if tree.weights[0]:
            share = box.weight / tree.weights[0]
            edge_width += (WIDEST_EDGE - THIN) * min(share, 1)
        if box.is_leaf:
            border, border_width = caption.colour, LEAF_BORDER
            fill = caption.fill
        elif box.hidden and tree.weights[0]:
            fill = caption.fill if tree.schema.is_regression else palette.tint(caption.fill, 0.4)
    return Pens(
        fill=fill,
        border_colour=palette.INK if on_path or style.plain else border,
        border_width=HEAVY if on_path else border_width,
        rounded=box.is_leaf or bool(box.hidden),
        dashed=bool(box.hidden),
        detail_colour=palette.INK if style.plain or box.is_leaf else palette.SOFT_INK,
        edge_colour=palette.INK if on_path else edge,
        edge_width=max(edge_width, HEAVY) if on_path else edge_width,
        on_path=on_path,
    )

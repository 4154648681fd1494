"""The colours and line widths of a box and of the edge above it."""

from dataclasses import dataclass

from mltrees.draw import palette
from mltrees.draw.captions import Caption
from mltrees.draw.folding import Box
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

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
    """A test is square and white; a leaf round and in its class's colour; a folded box dashed."""
    on_path = box.nodes[0].number in style.highlight
    fill, border, border_width = palette.PAPER, palette.SOFT_INK, THIN
    edge, edge_width = palette.INK, THIN
    if not style.plain:
        edge = palette.FAINT if style.highlight else palette.LINE
        if tree.weights[0]:
            share = box.weight / tree.weights[0]
            edge_width += (WIDEST_EDGE - THIN) * min(share, 1)
        if box.is_leaf:
            border, border_width = palette.colour(caption.label), LEAF_BORDER
            fill = palette.tint(border)
        elif box.hidden and tree.weights[0]:
            fill = palette.tint(palette.colour(caption.label), 0.12)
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

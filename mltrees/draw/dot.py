"""A tree's figure in Graphviz's DOT language.

Every position is given, and `layout=nop2` tells Graphviz to keep them. Without that setting it is
an ordinary graph, which `dot` lays out in its own way.
"""

import graphviz
import numpy as np

from mltrees._util.arrays import Floats
from mltrees.draw import palette
from mltrees.draw.captions import (
    BAR_HEIGHT,
    EDGE_SIZE,
    LEADING,
    SMALL_SIZE,
    TITLE_SIZE,
    Caption,
)
from mltrees.draw.figure import MARGIN, PAGE, Figure, Pens, pens_of, plan
from mltrees.draw.legend import KEY_SPACING, SWATCH, SWATCH_GAP, Legend, legend_of, row_width
from mltrees.draw.outcomes import Key, Patch
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

POINTS_AN_INCH = 72
LEGEND_GAP = 12

# Graphviz reads a backslash as the start of an escape such as \N, and trips over a lone bracket.
SPELLINGS = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\\": "\\\\", "]": "&#93;"}
)


def to_dot(tree: Tree, style: Style) -> str:
    """The figure as DOT source."""
    figure = plan(tree, style)
    legend = legend_of(tree, figure, style)
    tree_width, tree_height = figure.layout.size
    width = max(tree_width, legend.size[0])
    height = tree_height + (legend.size[1] + LEGEND_GAP if style.legend else 0)

    def position(*points: Floats) -> str:
        indent = (width - tree_width) / 2
        return " ".join(f"{x + indent:.1f},{height - y:.1f}" for x, y in points)

    graph = _empty_graph(figure, style, width, height)
    names = [str(box.nodes[0].number) for box in figure.boxes]
    pens = [pens_of(*each, tree, style) for each in zip(figure.boxes, figure.captions, strict=True)]
    # Edges are painted in the order of their boxes, and a highlighted path belongs on top.
    for box in sorted(range(len(names)), key=lambda box: pens[box].on_path):
        caption, pen, centre = figure.captions[box], pens[box], figure.layout.centres[box]
        graph.node(
            names[box], _box_label(caption, pen), pos=position(centre), **_box_look(caption, pen)
        )
    for box in range(1, len(names)):
        graph.edge(
            names[figure.boxes[box].parent],
            names[box],
            _edge_label(figure.captions[box]),
            color=pens[box].edge_colour,
            penwidth=f"{pens[box].edge_width:.1f}",
            pos=position(*_spline(figure.layout.edges[box], curved=not style.plain)),
            lp=position(figure.layout.labels[box]),
        )
    if style.legend:
        place = f"{width / 2:.1f},{legend.size[1] / 2:.1f}"
        graph.node("legend", _legend_label(legend), shape="plain", style="solid", pos=place)
    return str(graph.source)


def _empty_graph(figure: Figure, style: Style, width: float, height: float) -> graphviz.Digraph:
    font = {"fontname": style.font or "Arial,Helvetica,sans-serif", "fontcolor": palette.INK}
    settings = {
        "layout": "nop2",
        "rankdir": "LR" if figure.left_to_right else "TB",
        "ordering": "out",
        "outputorder": "edgesfirst",
        "bb": f"0,0,{width:.0f},{height:.0f}",
        "pad": _inches(MARGIN),
        "margin": "0",
        "png_dpi": str(style.dpi),  # For `render`. Plain `dpi` would crop an SVG in older Graphviz.
    }
    if figure.fits:
        settings["size"] = ",".join(map(_inches, PAGE))
    return graphviz.Digraph(
        "tree",
        graph_attr=settings,
        node_attr={"shape": "box", "margin": "0", "fontsize": str(SMALL_SIZE), **font},
        edge_attr={"dir": "none", "fontsize": str(EDGE_SIZE), **font},
    )


def _inches(points: float) -> str:
    return f"{points / POINTS_AN_INCH:.3f}"


def _spline(corners: Floats, curved: bool) -> list[Floats]:
    """Bézier points that run straight, fan out, and run straight again."""
    start, leave, arrive, end = corners
    pull = (arrive - leave) * (end != arrive) / 2 * curved  # Only along the way down the tree.
    return [start, start, leave, leave, leave + pull, arrive - pull, arrive, arrive, end, end]


def _box_look(caption: Caption, pen: Pens) -> dict[str, str]:
    return {
        "width": _inches(caption.size[0]),
        "height": _inches(caption.size[1]),
        "style": "filled" + ",rounded" * pen.rounded + ",dashed" * pen.dashed,
        "color": pen.border_colour,
        "fillcolor": pen.fill,
        "penwidth": str(pen.border_width),
    }


def _box_label(caption: Caption, pen: Pens) -> str:
    rows = [_line(line, TITLE_SIZE, bold=not pen.dashed) for line in caption.title]
    if caption.bar:
        rows.append(_bar(caption.bar, caption.bar_width))
    rows += [_line(line, SMALL_SIZE, pen.detail_colour) for line in caption.details]
    return f"<{_column(rows)}>"


def _edge_label(caption: Caption) -> str:
    rows = [[_blank(LEADING), _line(line, EDGE_SIZE), _blank(LEADING)] for line in caption.edge]
    backing = f' bgcolor="{palette.PAPER}" height="{caption.edge_size[1]:.0f}"'
    return f"<{_table(rows, backing)}>"


def _legend_label(legend: Legend) -> str:
    rows = []
    for keys in legend.keys:
        # A row would be spread as wide as the notes, if its spare room had nowhere else to go.
        spare = _blank((legend.size[0] - row_width(keys) * legend.stretch) / 2)
        row = _table([[spare, *map(_key, keys), spare]])
        rows.append(f'<td height="{EDGE_SIZE + 2 * LEADING}">{row}</td>')
    rows += [_line(note, SMALL_SIZE, palette.SOFT_INK) for note in legend.notes]
    return f"<{_column(rows)}>"


def _key(key: Key) -> str:
    swatch = f"<td>{_patches([key.colour], [SWATCH], SWATCH)}</td>" if key.colour else ""
    return swatch + _blank(SWATCH_GAP) + _line(key.text, EDGE_SIZE) + _blank(KEY_SPACING)


def _blank(width: float) -> str:
    return f'<td width="{width:z.0f}"></td>'


def _bar(bar: list[Patch], width: int) -> str:
    # Cells are whole points wide. Rounding their ends keeps the total right.
    widths = np.diff(np.rint(np.cumsum([patch.share for patch in bar]) * width), prepend=0).astype(
        int
    )
    colours = [bar[at].colour for at in np.flatnonzero(widths)]
    patches = _patches(colours, widths[widths > 0].tolist(), BAR_HEIGHT)
    return f'<td height="{BAR_HEIGHT + LEADING}">{patches}</td>'


def _patches(colours: list[str], widths: list[int], height: int) -> str:
    cells = [
        f'<td bgcolor="{colour}" width="{width}" height="{height}"></td>'
        for colour, width in zip(colours, widths, strict=True)
    ]
    return _table([cells], f' fixedsize="true" width="{sum(widths)}" height="{height}"')


def _line(text: str, size: int, colour: str = palette.INK, bold: bool = False) -> str:
    text = text.translate(SPELLINGS) or " "  # An empty <font> is a syntax error.
    text = f"<b>{text}</b>" if bold else text
    font = f'<font point-size="{size}" color="{colour}">{text}</font>'
    return f'<td height="{size + LEADING}">{font}</td>'


def _column(cells: list[str]) -> str:
    return _table([[cell] for cell in cells])


def _table(rows: list[list[str]], attributes: str = "") -> str:
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<table border="0" cellspacing="0" cellpadding="0"{attributes}>{body}</table>'

r"""A tree's figure as a LaTeX document, drawn by the `forest` package.

An edge's label is a node of its own, between parent and child, so that forest leaves room for it.
"""

import re

from mltrees._util.messages import InputError
from mltrees.draw import tex
from mltrees.draw.captions import Caption
from mltrees.draw.figure import LEAST_SCALE, Figure, Pens, pens_of, plan
from mltrees.draw.layout import children_of
from mltrees.draw.legend import Legend, legend_of
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

# Past these, pdflatex is too slow to wait for, or meets a length that it cannot hold.
MAX_BOXES = 300
MAX_LEVELS = 50
LONGEST_SIDE = 14_000

DOCUMENT = r"""\documentclass[border=4pt]{standalone}
%(preamble)s\usepackage{adjustbox, forest}
\begin{document}
\setlength\linewidth{16cm}\setlength\textheight{25cm}%%
%% Paste from here. The report needs \usepackage[T1]{fontenc} and \usepackage{adjustbox, forest}.
%(picture)s%% Paste up to here.
\end{document}
"""

PICTURE = r"""\begin{adjustbox}{%(limits)s}%%
%(colours)s%%
\def\patch#1#2#3{\textcolor{#1}{\rule{#2pt}{#3pt}}}%%
\begin{tabular}{@{}c@{}}
%(body)s
\end{tabular}%%
\end{adjustbox}%%
"""

SETTINGS = r"""for tree={%(direction)s, l=0pt, s sep=5pt, fit=%(fit)s},
box/.style={align=center, font=\sffamily\scriptsize, inner sep=2pt, inner xsep=3pt, l sep=15pt},
branch/.style={align=center, font=\sffamily\footnotesize, inner sep=1pt, inner xsep=3pt,
  l sep=4pt%(curve)s},"""

CURVE = r""", edge path'={(!u.parent anchor) .. controls +(%s) and +(%s) .. (.child anchor)}"""

# By whether the figure runs left to right.
DIRECTIONS = {
    False: "parent anchor=south, child anchor=north, anchor=north",
    True: "grow'=east, parent anchor=east, child anchor=west, anchor=west",
}
PULLS = {False: ("0,-9pt", "0,9pt"), True: ("9pt,0", "-9pt,0")}


def to_latex(tree: Tree, style: Style) -> str:
    """A whole document. The part between its two comments can be pasted into a report."""
    picture = forest_picture(tree, style)
    tex.note_foreign_letters(picture, "given a --font that has these letters")
    return DOCUMENT % {"preamble": tex.preamble(picture, style.font), "picture": picture}


def forest_picture(tree: Tree, style: Style) -> str:
    """The figure and its legend, for a document that loads `adjustbox` and `forest`."""
    figure = plan(tree, style, MAX_BOXES)
    if max(figure.layout.size) > LONGEST_SIDE:
        raise _too_large()
    body = "\n".join([*_forest(figure, tree, style), *_legend(legend_of(tree, figure, style))])
    codes = dict.fromkeys(re.findall(r"\bc([0-9A-F]{6})\b", body))
    is_limited = figure.fits or style.fits_page
    return PICTURE % {
        "limits": r"max width=\linewidth, max totalheight=.9\textheight" if is_limited else "",
        "colours": "".join(rf"\definecolor{{c{code}}}{{HTML}}{{{code}}}" for code in codes),
        "body": body,
    }


def _forest(figure: Figure, tree: Tree, style: Style) -> list[str]:
    turned = figure.left_to_right
    curve = "" if style.plain else CURVE % PULLS[turned]
    # Tucking subtrees under one another saves room, but takes forest minutes on a deep tree.
    fit = "tight" if figure.fits else "rectangle"
    settings = SETTINGS % {"direction": DIRECTIONS[turned], "fit": fit, "curve": curve}
    lines = [r"\begin{forest}", settings]
    children = children_of([box.parent for box in figure.boxes])
    waiting, open_depth = [(0, 0)], -1
    while waiting:
        position, depth = waiting.pop()
        if depth > MAX_LEVELS:
            raise _too_large()
        lines[-1] += "]]" * (open_depth + 1 - depth)
        lines.append("  " * depth + _opening(figure, position, depth, tree, style))
        waiting += [(child, depth + 1) for child in reversed(children[position])]
        open_depth = depth
    lines[-1] += "]]" * open_depth + "]"
    return [*lines, r"\end{forest}"]


def _opening(figure: Figure, position: int, depth: int, tree: Tree, style: Style) -> str:
    """A box, after its edge's label, with their brackets left open for what lies below."""
    caption = figure.captions[position]
    pen = pens_of(figure.boxes[position], caption, tree, style)
    look = [
        "box",
        *["rounded corners=5pt"] * pen.rounded,
        *["dashed"] * pen.dashed,
        f"draw={_colour(pen.border_colour)}",
        f"fill={_colour(pen.fill)}",
        f"line width={_points(pen.border_width)}",
    ]
    box = f"[{{{_content(caption, pen)}}}, {', '.join(look)}"
    if not depth:
        return box
    edge = f"edge={{draw={_colour(pen.edge_colour)}, line width={_points(pen.edge_width)}}}"
    label = r"\\".join(map(tex.escape, caption.edge))
    return f"[{{{label}}}, branch, {edge} {box}, {edge}, tier={depth}"


def _content(caption: Caption, pen: Pens) -> str:
    weight = "" if pen.dashed else r"\bfseries"
    lines = [rf"\small{weight} {tex.escape(line)}" for line in caption.title]
    if caption.bar:
        width = caption.bar_width * LEAST_SCALE
        parts = [(colour, share * width) for colour, share in caption.bar]
        lines.append("".join(_patch(colour, part, 4) for colour, part in parts if part >= 0.05))
    return r"\\".join([*lines, *map(tex.escape, caption.details)])


def _patch(colour: str, width: float, height: float) -> str:
    return rf"\patch{{{_colour(colour)}}}{{{width:.3g}}}{{{height}}}"


def _legend(legend: Legend) -> list[str]:
    rows = [
        r"\sffamily\footnotesize "
        + r"\quad ".join(
            (_patch(key.colour, 6, 6) + "~" if key.colour else "") + tex.escape(key.text)
            for key in keys
        )
        for keys in legend.keys
    ]
    rows += [rf"\sffamily\scriptsize {tex.escape(line)}" for line in legend.notes]
    return [(r"\\ " if position else r"\\[6pt] ") + row for position, row in enumerate(rows)]


def _colour(code: str) -> str:
    return "c" + code[1:].upper()


def _points(length: float) -> str:
    return f"{length * LEAST_SCALE:.1f}pt"


def _too_large() -> InputError:
    return InputError(
        "this figure is deeper or longer than LaTeX can draw; "
        "draw less with --show-depth, or write an .svg file"
    )

"""What stands under a tree's figure: what the colours stand for, and what the marks mean."""

from dataclasses import dataclass

from mltrees.draw.captions import EDGE_SIZE, LEADING, SMALL_SIZE, stretch_of
from mltrees.draw.figure import Figure
from mltrees.draw.lettering import ems, in_order, shorten, wrap
from mltrees.draw.outcomes import KEY_ROOM, Key
from mltrees.draw.palette import COLOURS
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

SWATCH, SWATCH_GAP = 9, 3
KEY_SPACING = 8
NARROWEST, WIDEST = 270, 540
MAX_KEY_ROWS = 4


@dataclass(frozen=True)
class Legend:
    """Rows of keys, then lines of notes; `size` is their width and height in points."""

    keys: list[list[Key]]
    notes: list[str]
    size: tuple[float, float]
    stretch: float = 1


def legend_of(tree: Tree, figure: Figure, style: Style) -> Legend:
    """The legend, wrapped to the tree's width. It is empty if the style wants none."""
    if not style.legend:
        return Legend([], [], (0, 0))
    width = min(max(figure.layout.size[0], NARROWEST), WIDEST)
    stretch = stretch_of(style)
    rows = [] if style.plain else _key_rows(tree, figure, width / stretch)
    notes = [
        line
        for note in _notes(tree, figure, style)
        for line in wrap(note, width / stretch / SMALL_SIZE)
    ]
    widths = [*map(row_width, rows), *(ems(note) * SMALL_SIZE for note in notes)]
    height = len(rows) * (EDGE_SIZE + 2 * LEADING) + len(notes) * (SMALL_SIZE + LEADING)
    return Legend(rows, notes, (max(widths) * stretch, height), stretch)


def _key_rows(tree: Tree, figure: Figure, width: float) -> list[list[Key]]:
    """As many keys as there are rows for."""
    heading = Key(in_order(shorten(tree.schema.target, KEY_ROOM)) + ":")
    used = {caption.colour for caption in figure.captions}
    counts = range(len(COLOURS), 0, -1)
    tries = (_flowed([heading, *figure.outcomes.keys(count, used)], width) for count in counts)
    return next(rows for rows in tries if len(rows) <= MAX_KEY_ROWS)


def _flowed(keys: list[Key], width: float) -> list[list[Key]]:
    rows: list[list[Key]] = []
    for key in keys:
        if rows and row_width([*rows[-1], key]) <= width:
            rows[-1].append(key)
        else:
            rows.append([key])
    return rows


def row_width(keys: list[Key]) -> float:
    """How wide these keys are side by side, in Helvetica."""
    text = sum(ems(key.text) for key in keys) * EDGE_SIZE
    return text + sum(KEY_SPACING + SWATCH_GAP + (SWATCH if key.colour else 0) for key in keys)


def _notes(tree: Tree, figure: Figure, style: Style) -> list[str]:
    marks = ["#: node number"]
    if tree.weights[0]:
        is_weighted = figure.labels.is_weighted
        marks.append("w: weight of training rows" if is_weighted else "n: training rows")
        marks += [] if style.plain else [f"bar: {figure.outcomes.bar_meaning}"]
    marks += figure.outcomes.marks()
    notes = ["; ".join(marks) + "."]
    if style.highlight:
        notes.append("The heavy black line is one row's path.")
    if any(caption.has_rounded_threshold for caption in figure.captions):
        notes.append("Long thresholds are rounded, but divide the training rows alike.")
    if figure.hidden:
        share = f", and give {figure.outcomes.folded_meaning}" if tree.weights[0] else ""
        notes.append(f"Dashed boxes hide {figure.hidden:,} of the {len(tree):,} nodes{share}.")
    return notes

"""What stands under a tree's figure: the classes' colours, and what the marks mean."""

from dataclasses import dataclass

import numpy as np

from mltrees.draw.captions import EDGE_SIZE, LEADING, SMALL_SIZE, shows_counts, stretch_of
from mltrees.draw.figure import Figure
from mltrees.draw.lettering import ems, shorten, wrap
from mltrees.draw.palette import COLOURS, colour
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

SWATCH, SWATCH_GAP = 9, 3
KEY_SPACING = 8
NAME_ROOM = 14
NARROWEST, WIDEST = 270, 540
MAX_KEY_ROWS = 4


@dataclass(frozen=True)
class Key:
    """A word in the legend, after a swatch if it has a colour."""

    text: str
    colour: str | None = None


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
    """A key for each class. Where they are too many, those that boxes name come first."""
    classes = tree.schema.classes
    named = np.isin(np.arange(len(classes)), [caption.label for caption in figure.captions])
    by_need = np.lexsort((-tree.statistics[0], ~named)).tolist()
    count = min(len(classes), len(COLOURS))
    while True:
        keys = [Key(shorten(tree.schema.target, NAME_ROOM) + ":")]
        keys += [Key(shorten(classes[c], NAME_ROOM), colour(c)) for c in sorted(by_need[:count])]
        keys += [Key(f"and {len(classes) - count:,} more")] if count < len(classes) else []
        rows = _flowed(keys, width)
        if len(rows) <= MAX_KEY_ROWS:
            return rows
        count -= 1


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
        marks += (
            ["n: training rows"] if style.plain else ["n: training rows", "bar: their class mix"]
        )
    if shows_counts(tree, style):
        marks.append("counts: " + " / ".join(shorten(c, NAME_ROOM) for c in tree.schema.classes))
    notes = ["; ".join(marks) + "."]
    if style.highlight:
        notes.append("The heavy black line is one row's path.")
    if any(caption.has_rounded_threshold for caption in figure.captions):
        notes.append("Long thresholds are rounded; the text format has them in full.")
    if figure.hidden:
        share = ", and give their commonest class" if tree.weights[0] else ""
        notes.append(f"Dashed boxes hide {figure.hidden:,} of the {len(tree):,} nodes{share}.")
    return notes

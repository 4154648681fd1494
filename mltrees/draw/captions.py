"""What is written in a box and on the edge above it, and the room that this takes, in points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mltrees._util.arrays import Floats, first_largest
from mltrees._util.messages import plural
from mltrees._util.text import MISSING, spell_number
from mltrees.draw.folding import Box
from mltrees.draw.lettering import ems, flow, is_square, spell_rows, wrap, wrap_list
from mltrees.draw.style import Style
from mltrees.learn.criteria import CRITERIA, ENTROPY, Criterion
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf, branch_label
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

LONGEST_IN_FULL = 10
"""A threshold of at most so many characters is never rounded."""

FEWEST_DIGITS = 4


class ThresholdRounding:
    """Rounds long thresholds, but keeps each attribute's apart and in order."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._places: dict[str, int] = {}

    def rounded(self, attribute: str, threshold: float) -> float:
        if len(spell_number(threshold)) <= LONGEST_IN_FULL:
            return threshold
        if attribute not in self._places:
            splits, position = self._tree.splits, self._tree.schema.names.index(attribute)
            self._places[attribute] = _places_apart(splits.threshold[splits.attribute == position])
        for_digits = FEWEST_DIGITS - 1 - math.floor(math.log10(abs(threshold)))
        return round(threshold, max(self._places[attribute], for_digits))


def _places_apart(thresholds: Floats) -> int:
    """Enough decimal places that no two of the thresholds round to the same number.

    >>> _places_apart(np.array([0.5, 0.5, 0.50003])), _places_apart(np.array([7.0, 9000.0]))
    (5, 1)
    """
    with np.errstate(over="ignore"):
        closest = np.diff(np.unique(thresholds)).min(initial=1)
    return 1 + math.floor(-math.log10(closest))


TITLE_SIZE, EDGE_SIZE, SMALL_SIZE = 11, 10, 9
LEADING = 2
BAR_HEIGHT = 5
PADDING, SIDE_PADDING = 3, 6
NARROWEST_BAR = 34

# The longest lines, in ems. A figure that runs left to right is short of height, not of width.
LINE_ROOM = 9
DETAIL_ROOM = {False: 8.5, True: 14}

MAX_EDGE_LINES = 7
MAX_OTHER_LINES = 4
"""Past this, an edge that takes whatever its siblings do not is just "the others"."""

MAX_COUNTED_CLASSES = 4

BOLD_STRETCH = 1.08
OTHER_FONT_STRETCH = 1.2
"""Of a font that the user names we know nothing, so it gets as much room as a wide one."""


@dataclass(frozen=True, eq=False)
class Caption:
    """A box's lines from top to bottom: `title`, then a bar of the class `mix`, then `details`."""

    edge: list[str]
    title: list[str]
    mix: Floats | None
    details: list[str]
    label: int
    stretch: float
    has_rounded_threshold: bool

    @cached_property
    def size(self) -> tuple[float, float]:
        title = block_size(self.title, TITLE_SIZE, self.stretch * BOLD_STRETCH)
        details = block_size(self.details, SMALL_SIZE, self.stretch)
        bar = 0 if self.mix is None else BAR_HEIGHT + LEADING
        width = max(title[0], details[0], NARROWEST_BAR) + 2 * SIDE_PADDING
        return width, title[1] + bar + details[1] + 2 * PADDING

    @property
    def bar_width(self) -> int:
        return int(self.size[0]) - 2 * SIDE_PADDING

    @cached_property
    def edge_size(self) -> tuple[float, float]:
        width, height = block_size(self.edge, EDGE_SIZE, self.stretch)
        return width + 2 * LEADING, height + LEADING


def block_size(lines: Sequence[str], size: int, stretch: float) -> tuple[float, float]:
    """The width and height of some lines of text."""
    tall = sum(any(map(is_square, line)) for line in lines if not line.isascii())
    height = len(lines) * (size + LEADING) + tall * 2 * LEADING
    return max(map(ems, lines), default=0) * size * stretch, height


def stretch_of(style: Style) -> float:
    """How much wider than Helvetica the text may be."""
    return OTHER_FONT_STRETCH if style.font else 1


def shows_counts(tree: Tree, style: Style) -> bool:
    """Whether boxes give each class's count: where there is no bar, or a score to check."""
    few = 1 < len(tree.schema.classes) <= MAX_COUNTED_CLASSES
    return few and (style.plain or style.scores) and bool(tree.weights[0])


def caption_of(
    box: Box, left_to_right: bool, tree: Tree, style: Style, rounding: ThresholdRounding
) -> Caption:
    """The box's text."""
    first = box.nodes[0]
    counts = tree.statistics[[node.number - 1 for node in box.nodes]].sum(axis=0)
    weight = box.weight
    label = int(first_largest(counts) if box.hidden and weight else tree.labels[first.number - 1])
    name = tree.schema.classes[label]
    if box.hidden and weight:
        title = f"{name} ({_percent(counts[label] / weight)})"
    elif box.hidden:
        title = "…" if box.is_rest else f"{first.attribute} …"
    else:
        title = name if box.is_leaf else str(first.attribute)

    facts = _numbers(box.nodes)
    if tree.weights[0]:
        facts.append(f"n={spell_rows(weight)}")
    if box.hidden:
        facts.append("+" + plural(box.hidden, "node"))
    details = flow(facts, DETAIL_ROOM[left_to_right], " · ")
    if shows_counts(tree, style):
        details.append(" / ".join(map(spell_rows, counts)))
    if style.scores and weight:
        scores = _scores(box, counts, tree, CRITERIA[style.criterion])
        details += flow(scores, DETAIL_ROOM[left_to_right], " · ")
    condition = first.condition
    if (
        isinstance(condition, AtMost | Above)
        and condition.scale == "number"
        and not style.all_nodes
    ):
        condition = replace(
            condition, threshold=rounding.rounded(condition.attribute, condition.threshold)
        )
    return Caption(
        edge=_edge(box, condition, style),
        title=wrap(title, LINE_ROOM),
        mix=counts / weight if weight and not style.plain else None,
        details=details,
        label=label,
        stretch=stretch_of(style),
        has_rounded_threshold=condition != first.condition,
    )


def _percent(share: float) -> str:
    """Never 100%, unless it is so."""
    return f"{share if share == 1 else min(share, 0.99):.0%}"


def _numbers(nodes: Sequence[Node]) -> list[str]:
    runs = _runs([node.number for node in nodes])
    lines = wrap_list([f"#{runs[0]}", *runs[1:]], LINE_ROOM)
    return lines if len(lines) <= 2 else [f"#{runs[0]}, …, {runs[-1]}"]


def _runs(numbers: Sequence[int]) -> list[str]:
    """Rising numbers, with each unbroken run as a range.

    >>> _runs([5, 6, 7, 9])
    ['5-7', '9']
    """
    starts = sorted(set(numbers) - {number + 1 for number in numbers})
    ends = sorted(set(numbers) - {number - 1 for number in numbers})
    return [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]


def _scores(box: Box, counts: Floats, tree: Tree, criterion: Criterion) -> list[str]:
    weight = tree.target.weight(counts)
    scores = {criterion.symbol: criterion.impurity(counts, weight)}
    children = [child.number - 1 for child in box.nodes[0].children if child.weight]
    if not box.hidden and not box.is_leaf and len(children) > 1:
        weights = tree.weights[children]
        scores["gain"] = criterion.gain(tree.statistics[children].T, weights, float(weight))
        if criterion.is_ratio:
            scores["ratio"] = scores["gain"] / ENTROPY.impurity(weights, weight)
    return [f"{name} {score:z.3f}" for name, score in scores.items()]


def _edge(box: Box, condition: Condition | None, style: Style) -> list[str]:
    if condition is None:
        return []
    if isinstance(condition, AtMost | Above):
        return [branch_label(condition)]

    values = _values(box.nodes) or ["(no value)"]  # A hand-written test may repeat one above it.
    lines = wrap_list(values, LINE_ROOM)
    if len(lines) <= MAX_OTHER_LINES or style.all_nodes:
        return lines
    is_subset = isinstance(condition, OneOf)
    if box.is_rest or (is_subset and len(values) > len(_values(box.nodes[0].siblings))):
        return [f"{len(values):,} other values"]
    if len(lines) <= MAX_EDGE_LINES:
        return lines
    named = 1
    while len(wrap_list(values[: named + 1], LINE_ROOM)) < MAX_EDGE_LINES:
        named += 1
    return [*wrap_list(values[:named], LINE_ROOM), f"and {len(values) - named:,} more"]


def _values(nodes: Sequence[Node]) -> list[str]:
    conditions = [node.condition for node in nodes if isinstance(node.condition, Equals | OneOf)]
    return [MISSING if value is None else value for each in conditions for value in each.values]

"""What is written in a box and on the edge above it, and the room that this takes, in points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mltrees._util.arrays import Ints
from mltrees._util.formulas import precise
from mltrees._util.messages import plural
from mltrees.draw.folding import Box
from mltrees.draw.labels import LINE_ROOM, Labels
from mltrees.draw.lettering import ems, flow, is_square, spell_rows, wrap, wrap_list
from mltrees.draw.outcomes import Outcomes, Patch
from mltrees.draw.style import Style
from mltrees.learn.criteria import CRITERIA, ENTROPY, Criterion
from mltrees.tree.node import Node

TITLE_SIZE, EDGE_SIZE, SMALL_SIZE = 11, 10, 9
LEADING = 2
BAR_HEIGHT = 5
PADDING, SIDE_PADDING = 3, 6
NARROWEST_BAR = 34

DETAIL_ROOM = {False: 8.5, True: 14}
"""The longest line, in ems. A figure that runs left to right is short of height, not of width."""

BOLD_STRETCH = 1.08
OTHER_FONT_STRETCH = 1.2
"""Of a font that the user names we know nothing, so it gets as much room as a wide one."""


@dataclass(frozen=True, eq=False)
class Caption:
    """A box's lines from top to bottom: `title`, then a `bar`, then `details`."""

    edge: list[str]
    title: list[str]
    bar: list[Patch]
    details: list[str]
    colour: str
    fill: str
    stretch: float
    has_rounded_threshold: bool

    @cached_property
    def size(self) -> tuple[float, float]:
        title = block_size(self.title, TITLE_SIZE, self.stretch * BOLD_STRETCH)
        details = block_size(self.details, SMALL_SIZE, self.stretch)
        bar = BAR_HEIGHT + LEADING if self.bar else 0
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


def caption_of(box: Box, left_to_right: bool, labels: Labels, outcomes: Outcomes) -> Caption:
    """The box's text."""
    tree, style, first = outcomes.tree, outcomes.style, box.nodes[0]
    nodes = np.array([node.number - 1 for node in box.nodes])
    outcome = outcomes.of(nodes, is_folded=bool(box.hidden))
    if box.is_leaf or (box.hidden and box.weight):
        title = wrap(outcome.prediction, LINE_ROOM)
    elif box.is_rest:
        title = ["…"]
    else:
        title = labels.attribute(str(first.attribute))
        title[-1] += " …" if box.hidden else ""

    facts = _numbers(box.nodes)
    if tree.weights[0]:
        facts.append(f"{'w' if labels.is_weighted else 'n'}={spell_rows(box.weight)}")
    if box.hidden:
        facts.append("+" + plural(box.hidden, "node"))
    details = flow(facts, DETAIL_ROOM[left_to_right], " · ") + outcome.details
    if style.scores and box.weight:
        scores = _scores(box, nodes, outcomes, CRITERIA[style.criterion])
        details += flow(scores, DETAIL_ROOM[left_to_right], " · ")
    own, split = (
        [node.condition for node in each if node.condition]
        for each in (box.nodes, first.parent.children if first.parent else ())
    )
    return Caption(
        edge=labels.edge(own, split, box.is_rest) if own else [],
        title=title,
        bar=[] if style.plain else outcome.bar,
        details=details,
        colour=outcome.colour,
        fill=outcome.fill,
        stretch=stretch_of(style),
        has_rounded_threshold=any(labels.shown(each) != each for each in own),
    )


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


def _scores(box: Box, nodes: Ints, outcomes: Outcomes, criterion: Criterion) -> list[str]:
    target, statistics = outcomes.tree.target, outcomes.statistics(nodes).sum(axis=1)
    weight = target.weight(statistics)
    scores = {criterion.symbol: criterion.impurity(statistics, weight)}
    children = [child.number - 1 for child in box.nodes[0].children if child.weight]
    if not box.hidden and not box.is_leaf and len(children) > 1:
        table = outcomes.statistics(np.array(children))
        weights, name = (
            target.weight(table),
            criterion.score_name if criterion.whole_table else "gain",
        )
        scores[name] = criterion.gain(table, weights, float(weight))
        if criterion.is_ratio:
            scores["ratio"] = scores[name] / ENTROPY.impurity(weights, weight)
    scores.pop("SD", None)  # Every box of a regression tree gives that already.
    spell = precise if criterion.is_for_numbers else "{:z.3f}".format
    return [f"{name} {spell(float(score))}" for name, score in scores.items()]

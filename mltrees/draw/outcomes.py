"""How a figure shows what some nodes predict: in words, in a colour and as a bar."""

import math
from abc import ABC, abstractmethod
from collections.abc import Set
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats, Ints, first_largest
from mltrees._util.messages import InputError
from mltrees._util.text import spell_number
from mltrees.draw import palette
from mltrees.draw.labels import LINE_ROOM, NAME_LINES
from mltrees.draw.lettering import abridged, flow, in_order, spell_rows, wrap_list
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

KEY_ROOM = 14
"""The longest name in a legend, in ems."""

MAX_COUNTED_CLASSES = 4

SCALE_STEPS = 5
TRACK = "#c3c8ce"
THINNEST_MARK = 0.04


class Key(NamedTuple):
    """A word in the legend, after a swatch if it has a colour."""

    text: str
    colour: str | None = None


class Patch(NamedTuple):
    """A part of a bar."""

    colour: str
    share: float


class Outcome(NamedTuple):
    """What a box says of its rows. `prediction` is its title, unless it is a test."""

    prediction: str
    colour: str
    fill: str
    bar: list[Patch]
    details: list[str]


class Outcomes(ABC):
    """The outcomes of one tree's nodes."""

    bar_meaning: str
    folded_meaning: str

    def __init__(self, tree: Tree, style: Style) -> None:
        self.tree, self.style = tree, style

    @abstractmethod
    def of(self, nodes: Ints, is_folded: bool) -> Outcome:
        """For the nodes of one box, by index."""

    @abstractmethod
    def statistics(self, nodes: Ints) -> Floats:
        """`[statistic, node]`, as a criterion scores them, and such that they can be added."""

    @abstractmethod
    def keys(self, most: int, used: Set[str]) -> list[Key]:
        """About so many keys to the colours. Those that are `used` matter most."""

    @abstractmethod
    def marks(self) -> list[str]:
        """What the `details` mean."""


class ClassOutcomes(Outcomes):
    """A colour for each class, and a bar of their mix."""

    bar_meaning = "their class mix"
    folded_meaning = "their commonest class"

    def __init__(self, tree: Tree, style: Style) -> None:
        super().__init__(tree, style)
        classes = tree.schema.classes
        self.colours = palette.class_colours(classes, style.colours)
        self.titles = list(abridged(classes, LINE_ROOM, NAME_LINES).values())
        self._names = [in_order(name) for name in abridged(classes, KEY_ROOM).values()]
        self._are_few = len(classes) <= MAX_COUNTED_CLASSES
        # Counts are wanted unasked where there is no bar, or a score to check.
        is_needed = self._are_few and len(classes) > 1 and (style.plain or style.scores)
        self._shows_counts = bool(tree.weights[0]) and (style.show_counts or is_needed)
        self._shows_probabilities = bool(tree.weights[0]) and style.show_probabilities

    def of(self, nodes: Ints, is_folded: bool) -> Outcome:
        tree = self.tree
        counts, weights = tree.statistics[nodes].sum(axis=0), tree.weights[nodes]
        weight = weights.sum()
        votes = np.average(tree.votes[nodes], axis=0, weights=weights if weight else None)
        label = int(first_largest(votes) if is_folded and weight else tree.labels[nodes[0]])
        prediction = self.titles[label]
        if is_folded and weight:
            prediction = f"{in_order(prediction)} ({_percent(counts[label] / weight)})"
        details = self._listed(counts, list(map(spell_rows, counts))) * self._shows_counts
        if self._shows_probabilities and (is_folded or tree.is_leaf[nodes[0]]):
            details += self._listed(votes, list(map(_percent, votes)))
        bar = [Patch(self.colours[at], counts[at] / weight) for at in np.flatnonzero(counts)]
        return Outcome(
            prediction, self.colours[label], palette.tint(self.colours[label]), bar, details
        )

    def statistics(self, nodes: Ints) -> Floats:
        return self.tree.target.for_scoring(self.tree.statistics[nodes].T)

    def keys(self, most: int, used: Set[str]) -> list[Key]:
        is_used = np.array([colour in used for colour in self.colours])
        by_need = np.lexsort((-self.tree.statistics[0], ~is_used)).tolist()
        keys = [Key(self._names[label], self.colours[label]) for label in sorted(by_need[:most])]
        return [*keys, Key(f"and {len(by_need) - most:,} more")] if most < len(by_need) else keys

    def marks(self) -> list[str]:
        kinds = ["counts"] * self._shows_counts + ["probabilities"] * self._shows_probabilities
        if not (kinds and self._are_few):
            return []
        return [f"{' and '.join(kinds)}: {' / '.join(self._names)}"]

    def _listed(self, amounts: Floats, texts: list[str]) -> list[str]:
        """A figure for each of a few classes; of many, the largest by name."""
        if self._are_few:
            return [" / ".join(texts)]
        present = np.argsort(-amounts, kind="stable")[: np.count_nonzero(amounts)]
        items = [f"{self._names[at]}: {texts[at]}" for at in present[:MAX_COUNTED_CLASSES]]
        others = len(present) - len(items)
        return wrap_list([*items, f"{others:,} more"] if others else items, LINE_ROOM)


class NumberOutcomes(Outcomes):
    """A shade for each mean, and a bar that reaches one standard deviation to either side of it.

    Attributes:
        shade_range: The means that get the lightest shade and the darkest.
        bar_range: The numbers at the two ends of every bar.
    """

    bar_meaning = "their mean ± sd"
    folded_meaning = "their mean"

    def __init__(self, tree: Tree, style: Style) -> None:
        super().__init__(tree, style)
        if style.colours or style.show_counts or style.show_probabilities:
            raise InputError(
                "--colours, --show-counts and --show-probabilities are for classes, "
                "and this tree predicts a number"
            )
        means, spreads = tree.labels, tree.spreads
        self.shade_range = float(means.min()), float(means.max())
        self.bar_range = float((means - spreads).min()), float((means + spreads).max())

    def of(self, nodes: Ints, is_folded: bool) -> Outcome:
        tree, mean = self.tree, self._mean(nodes)
        prediction, fill = tree.spell_value(mean), palette.shade(_place(self.shade_range, mean))
        if not tree.weights[nodes].any():
            return Outcome(prediction, palette.DEEP, fill, [], [])

        spread = float(np.sqrt(tree.target.scale(self.statistics(nodes).sum(axis=1)).clip(0)))
        start, end = (_place(self.bar_range, mean + way * spread) for way in (-1, 1))
        width = max(end - start, THINNEST_MARK)
        start = min(start, 1 - width)
        bar = [Patch(TRACK, start), Patch(palette.DEEP, width), Patch(TRACK, 1 - start - width)]
        details = [f"sd {tree.spell_value(spread)}"]
        if not (is_folded or tree.is_leaf[nodes[0]]):
            details = flow([f"mean {prediction}", *details], LINE_ROOM, " · ")
        return Outcome(prediction, palette.DEEP, fill, bar, details)

    def statistics(self, nodes: Ints) -> Floats:
        """Each node's own are about its own mean, so they are moved to the mean of them all."""
        weights, _, squares = self.tree.statistics[nodes].T
        offsets = self.tree.labels[nodes] - self._mean(nodes)
        return np.array([weights, weights * offsets, squares + weights * offsets**2])

    def keys(self, most: int, used: Set[str]) -> list[Key]:
        """The scale, at even steps."""
        low, high = self.shade_range
        places = 2 - math.floor(math.log10(high - low or 1))
        steps = [round(step, places) for step in np.linspace(low, high, SCALE_STEPS).tolist()]
        return [
            Key(spell_number(step), palette.shade(_place(self.shade_range, step)))
            for step in (steps if high > low else [low])
        ]

    def marks(self) -> list[str]:
        return ["sd: standard deviation"] if self.tree.weights[0] else []

    def _mean(self, nodes: Ints) -> float:
        weights = self.tree.weights[nodes]
        return float(
            np.average(self.tree.labels[nodes], weights=weights if weights.any() else None)
        )


def _place(ends: tuple[float, float], number: float) -> float:
    """How far the number lies from one end to the other, from 0 to 1."""
    low, high = ends
    return min(max((number - low) / (high - low or 1), 0), 1)


def _percent(share: float) -> str:
    """Never 0% or 100%, unless it is so."""
    return f"{share if share in (0, 1) else np.clip(share, 0.01, 0.99):.0%}"


def outcomes_of(tree: Tree, style: Style) -> Outcomes:
    return (NumberOutcomes if tree.schema.is_regression else ClassOutcomes)(tree, style)

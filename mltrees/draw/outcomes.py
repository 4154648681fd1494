"""How a figure shows what some nodes predict: in words, in a colour and as a bar."""

from abc import ABC, abstractmethod
from collections.abc import Set
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats, Ints, first_largest
from mltrees.draw import palette
from mltrees.draw.labels import LINE_ROOM, NAME_LINES
from mltrees.draw.lettering import abridged, in_order, spell_rows, wrap_list
from mltrees.draw.style import Style
from mltrees.tree.tree import Tree

KEY_ROOM = 14
"""The longest name in a legend, in ems."""

MAX_COUNTED_CLASSES = 4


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
        return Outcome(prediction, self.colours[label], bar, details)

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


def _percent(share: float) -> str:
    """Never 0% or 100%, unless it is so."""
    return f"{share if share in (0, 1) else np.clip(share, 0.01, 0.99):.0%}"


def outcomes_of(tree: Tree, style: Style) -> Outcomes:
    return ClassOutcomes(tree, style)

"""Drawing tables at random, so that their class follows from a small hidden rule.

A row is its values' codes, which rise in favour of class 1, and then its class.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeAlias, TypeVar

from mltrees.teach.exercise.request import Theme

Item = TypeVar("Item")
Codes: TypeAlias = tuple[int, ...]

TRIES_FOR_A_NEW_ROW = 8

LEAST_HIGH_AMOUNT = 8
"""For regression, class 0 becomes an amount from 2 to 7, and class 1 one from 8 to 13."""


class Dice:
    """Draws that are the same everywhere. Python promises that only of `random()` itself."""

    def __init__(self, seed: str) -> None:
        generator = Random()
        generator.seed(seed, version=2)
        self.random = generator.random

    def below(self, count: int) -> int:
        return int(self.random() * count)

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.random())


class Rule(NamedTuple):
    """A leaf of the hidden tree: the codes that it fixes, by attribute, and its class."""

    fixed: dict[int, int]
    label: int


def narrowed(theme: Theme, count: int, dice: Dice) -> Theme:
    """The theme with so many of its attributes, up to half of them with three values."""
    names = dice.shuffled(list(theme.attributes))
    longer = [name for name in names if len(theme.attributes[name]) > 2][: count // 2]
    kept = [*longer, *(name for name in names if len(theme.attributes[name]) == 2)][:count]
    return theme._replace(attributes={k: v for k, v in theme.attributes.items() if k in kept})


def draft(
    sizes: Sequence[int], row_count: int, depth: int, dice: Dice, is_regression: bool
) -> list[Codes]:
    """Rows for attributes with so many values each. They repeat only where new ones run short."""
    rules = _rules(sizes, {}, depth, dice)
    if is_regression:
        rules = [Rule(fixed, 3 + 6 * label + dice.below(4)) for fixed, label in rules]
    rows: list[Codes] = []
    waiting = dice.shuffled(rules)  # Every rule gets a row before any gets a second.
    for _ in range(row_count):
        for _ in range(TRIES_FOR_A_NEW_ROW):
            fixed, label = waiting.pop() if waiting else dice.pick(rules)
            if is_regression and len(fixed) == depth:
                label += dice.below(3) - 1
            codes = (fixed[at] if at in fixed else dice.below(n) for at, n in enumerate(sizes))
            if (row := (*codes, label)) not in rows:
                break
        rows.append(row)
    return dice.shuffled(rows)


def _rules(sizes: Sequence[int], fixed: dict[int, int], depth: int, dice: Dice) -> list[Rule]:
    """A random tree, in which poor values lead to class 0, good ones to 1, and the rest on."""
    attribute = dice.pick([at for at in range(len(sizes)) if at not in fixed])
    size = sizes[attribute]
    if depth == 1:
        least_good = 1 + dice.below(size - 1)
        return [Rule(fixed | {attribute: code}, int(code >= least_good)) for code in range(size)]

    deepest, other = dice.below(size), dice.below(size)
    rules = []
    for code in range(size):
        branch = fixed | {attribute: code}
        if code == deepest:
            rules += _rules(sizes, branch, depth - 1, dice)
        elif code == other and abs(code - deepest) == 1:
            rules += _rules(sizes, branch, 1, dice)
        else:
            rules.append(Rule(branch, int(code > deepest)))
    return rules

"""The thresholds and subsets of an attribute, scored as the search scores them.

Each method takes the tally of one attribute at one node.
"""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints, first_largest
from mltrees.data.schema import Schema
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.scoring import gains, least_branch, prefixes, two_way
from mltrees.learn.engine.subsets import MAX_VALUES_TO_ENUMERATE, subset_masks
from mltrees.learn.engine.tally import Tally
from mltrees.learn.engine.thresholds import forbidden_cuts, place_cuts
from mltrees.learn.options import Options
from mltrees.teach.explain.facts import Trial, Trials
from mltrees.teach.search import BEST_FEW, best_prefixes
from mltrees.tree.conditions import AtMost, Condition, OneOf

MAX_LISTED = 20


class Scored(NamedTuple):
    """Splits in two, along the last axis. `chosen` is None if none is allowed."""

    inside: Floats
    outside: Floats
    gain: Floats
    allowed: Bools
    chosen: int | None


class TrialLister(NamedTuple):
    """Lists trials for one table of data. `unit` is the weight of one row."""

    schema: Schema
    options: Options
    unit: float

    def thresholds(self, tally: Tally, block: Columns) -> Trials:
        """The thresholds between neighbouring numbers."""
        sides = prefixes(tally, self.options)
        allowed = ~forbidden_cuts(tally, sides, self.options)
        # A threshold after the last number is a split only if the missing values have a branch of
        # their own.
        count = len(allowed) - (not allowed[-1])
        gain, allowed = self._gains(tally, sides.mass[:count]), allowed[:count]
        chosen = None
        if allowed.any():
            chosen = int(first_largest(np.where(allowed, gain, -np.inf), self.options.tolerance))
        scored = Scored(*tally.tables.sides(tally.counts), gain, allowed, chosen)

        shown = _worth_showing(scored)
        codes = tally.values[shown], tally.values[np.minimum(shown + 1, len(tally.values) - 1)]
        thresholds = place_cuts(block, tally.columns.repeat(len(shown)), *codes, self.options)
        tested = self.schema.attributes[block.attributes[tally.columns[0]]]
        return self._trials(
            tally,
            scored,
            shown,
            [AtMost(tested.name, t, tested.scale) for t in thresholds.tolist()],
        )

    def subsets(self, tally: Tally, attribute: int, left: Container[str | None] | None) -> Trials:
        """The ways to divide the values in two. `left` is the side that the search chose."""
        column = self.schema.attributes[attribute]
        every_value = (*(column.values or ()), None)
        values = [every_value[code] for code in tally.values.tolist()]
        ordered_by = None
        if len(values) <= MAX_VALUES_TO_ENUMERATE:
            masks = subset_masks(len(values))
        else:
            label = int(first_largest(tally.totals[:, 0], self.options.tolerance))
            masks = best_prefixes(tally, label, self.options)
            ordered_by = self.schema.classes[label]
        masks = masks ^ (2 * masks.sum(axis=0) > len(values))  # Name each by its shorter side.

        chosen = None
        if left is not None:
            masks, chosen = _including(masks, np.array([value in left for value in values]))
        inside, outside = tally.counts @ masks.astype(float), tally.counts @ (~masks).astype(float)
        lighter = np.minimum(tally.known_weights @ masks, tally.known_weights @ ~masks)
        gain = self._gains(tally, two_way(inside, outside, self.options).mass)
        scored = Scored(inside, outside, gain, lighter >= least_branch(self.options), chosen)

        shown = _worth_showing(scored, listed=ordered_by is None)
        conditions: list[Condition] = [
            OneOf(column.name, tuple(values[at] for at in mask.nonzero()[0]))
            for mask in masks.T[shown]
        ]
        return self._trials(tally, scored, shown, conditions, ordered_by)

    def _gains(self, tally: Tally, branch_mass: Floats) -> Floats:
        undivided = CRITERIA[self.options.criterion].mass(tally.totals)
        return gains(tally, undivided, branch_mass, self.options)

    def _trials(
        self,
        tally: Tally,
        scored: Scored,
        shown: Ints,
        conditions: list[Condition],
        ordered_by: str | None = None,
    ) -> Trials:
        counts = tally.totals[:, 0]
        if self.options.missing == "value" and tally.missing is not None:
            counts = counts + tally.missing[:, 0]
        mass = CRITERIA[self.options.criterion].mass(counts)
        after = (mass - scored.gain[shown] * tally.node_weights) / counts.sum()
        trials = map(
            Trial,
            conditions,
            map(tuple, (scored.inside.T[shown] * self.unit).tolist()),
            map(tuple, (scored.outside.T[shown] * self.unit).tolist()),
            after.tolist(),
            scored.gain[shown].tolist(),
            scored.allowed[shown].tolist(),
            (at == scored.chosen for at in shown.tolist()),
        )
        rivals, tied = scored.gain[scored.allowed], 0
        if scored.chosen is not None:
            tied = int((rivals >= scored.gain[scored.chosen] - self.options.tolerance).sum()) - 1
        return Trials(tuple(trials), len(scored.gain), len(rivals), tied, ordered_by)


def _worth_showing(scored: Scored, listed: bool = True) -> Ints:
    """Every trial in its own order, if they are few; else the best, from the chosen one down."""
    places = np.arange(len(scored.gain))
    if listed and len(places) <= MAX_LISTED:
        return places
    merit = scored.gain.round(9)  # So that tied trials stay in order.
    if scored.chosen is not None:
        merit[scored.chosen] = np.inf
    return places[scored.allowed][np.argsort(-merit[scored.allowed], kind="stable")[:BEST_FEW]]


def _including(masks: Bools, mask: Bools) -> tuple[Bools, int]:
    """The masks with this one among them, in place of its mirror image, and where it stands."""
    agrees = masks == mask[:, None]
    place = int(np.append(agrees.all(axis=0) | ~agrees.any(axis=0), True).argmax())
    return np.column_stack([masks[:, :place], mask, masks[:, place + 1 :]]), place

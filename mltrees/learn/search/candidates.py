"""Each attribute's best split at each node, and the choice among them."""

from dataclasses import dataclass

import numpy as np

from mltrees.arrays import Bools, Floats, Ints, first_largest
from mltrees.data.dataset import Dataset
from mltrees.learn.criteria import TINY
from mltrees.learn.options import Options
from mltrees.learn.search.columns import Columns
from mltrees.learn.search.cuts import search_cuts
from mltrees.learn.search.gaps import apply_gap_rule
from mltrees.learn.search.level import Level
from mltrees.learn.search.multiway import search_multiway
from mltrees.learn.search.scoring import NO_SPLIT, Found
from mltrees.learn.search.subsets import search_subsets
from mltrees.learn.search.tally import Tally, count_values
from mltrees.learn.search.threads import map_threads
from mltrees.tree.splits import GAP_OUTCOME, LEAF, Splits

BLOCK_CELLS = 1 << 18
"""Columns are searched in blocks of about this many cells, to stay in the processor's cache."""

GUARD_SLACK = 0.001
"""How far below the average gain C4.5's guard still lets an attribute compete."""

MANY_VALUES_SHARE = 0.3
"""C4.5 leaves an attribute with this many values for each row out of the average gain."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """The scores, as `[node, attribute]`, of each attribute's best split."""

    gain: Floats
    split_information: Floats
    blocks: list[tuple[Columns, Found]]


class Search:
    """Looks for splits in one table, under one set of options."""

    def __init__(self, data: Dataset, options: Options) -> None:
        self.options = options
        self.numeric = Columns.of(data, numeric=True)
        self.categorical = Columns.of(data, numeric=False)

        # One longer than the attributes, so that LEAF, which is -1, finds a last entry of its own.
        self.outcome_counts = np.zeros(len(data.schema.attributes) + 1, np.intp)
        self.outcome_counts[self.numeric.attributes] = 2
        self.outcome_counts[self.categorical.attributes] = self._value_counts(self.categorical)

        self.in_average = np.ones(len(data.schema.attributes), bool)
        if options.c45_rules:
            many = MANY_VALUES_SHARE * len(data) - options.tolerance
            self.in_average[self.categorical.attributes] = self.categorical.gap_codes < many
            self.in_average |= not self.in_average.any()

    def candidates(self, level: Level) -> Candidates:
        """Find every attribute's best split at every node of the level."""
        entry_count = len(level.labels)
        width = max(1, BLOCK_CELLS * 2 // (entry_count * max(len(level.counts) // 2, 2)))
        blocks = [
            (columns[start : start + width], columns is self.numeric)
            for columns in (self.numeric, self.categorical)
            for start in range(0, len(columns), width)
        ]
        cells = entry_count * len(self.in_average)
        results = map_threads(lambda block: self._search(*block, level), blocks, cells)

        gain, information = np.empty((2, len(self.in_average), len(level)))
        for (columns, _), found in zip(blocks, results, strict=True):
            gain[columns.attributes] = found.gain.reshape(-1, len(level))
            information[columns.attributes] = found.split_information.reshape(-1, len(level))
        if self.options.no_reuse:
            gain[level.used.T] = NO_SPLIT
        return Candidates(
            gain.T, information.T, [(b[0], f) for b, f in zip(blocks, results, strict=True)]
        )

    def tally(self, columns: Columns, numeric: bool, level: Level) -> Tally:
        """The columns' tables at the level's nodes, ready to be scored."""
        tally = count_values(columns, level)
        gap_is_a_value = self.options.missing == "value" and not numeric
        if gap_is_a_value or not columns.has_gaps.any():
            return tally
        return apply_gap_rule(tally, columns.gap_codes.repeat(len(level)), self.options)

    def scores(self, candidates: Candidates) -> Floats:
        """What the attributes compete on: gain or gain ratio; NO_SPLIT for those that may not."""
        gain, options = candidates.gain, self.options
        scores = gain.copy()
        if options.criterion == "gain-ratio":
            scores /= np.maximum(candidates.split_information, options.tolerance)
        if options.gain_guard:
            scores[gain < self.average_gain(candidates)[:, None] - GUARD_SLACK] = NO_SPLIT
        if options.min_gain is not None:
            scores[gain <= options.min_gain + options.tolerance] = NO_SPLIT
        return scores

    def average_gain(self, candidates: Candidates) -> Floats:
        """At each node, the mean gain of the attributes that can divide it; infinite if none."""
        counted = (candidates.gain > NO_SPLIT) & self.in_average
        total = candidates.gain.sum(axis=1, where=counted)
        return np.where(counted.any(axis=1), total / np.maximum(counted.sum(axis=1), 1), np.inf)

    def choose(self, candidates: Candidates) -> Ints:
        """Each node's best attribute, the first of any that tie; LEAF where there is none."""
        scores = self.scores(candidates)
        best = first_largest(scores, self.options.tolerance)
        best[scores.max(axis=1) == NO_SPLIT] = LEAF
        return best

    def splits(self, candidates: Candidates, attributes: Ints) -> Splits:
        """The tests that split each node on the attribute given for it."""
        splits = Splits.unrouted(attributes, self.outcome_counts[attributes])
        for columns, found in candidates.blocks:
            column, nodes = (attributes == columns.attributes[:, None]).nonzero()
            if len(nodes):
                found.write(column * len(attributes) + nodes, splits, nodes)
        if self.options.missing == "value":
            # The searches took the gap for a last value; a test keeps the gap's branch apart.
            gappy = np.isin(attributes, self.categorical.attributes[self.categorical.has_gaps])
            origins, last = splits.origin[gappy], self.outcome_counts[attributes[gappy]] - 1
            splits.routes[origins + GAP_OUTCOME] = splits.routes[origins + last]
        return splits

    def _search(self, columns: Columns, numeric: bool, level: Level) -> Found:
        tally = self.tally(columns, numeric, level)
        if numeric:
            return search_cuts(tally, columns.numbers, self.options)
        search = search_subsets if self.options.splits == "binary" else search_multiway
        return search(tally, self._value_counts(columns).repeat(len(level)), self.options)

    def _value_counts(self, columns: Columns) -> Ints:
        """How many values each categorical column has, the gap included where it is one."""
        return columns.gap_codes + (columns.has_gaps & (self.options.missing == "value"))

"""Each attribute's best split at each node, and the choice among them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mltrees._util.arrays import Floats, Ints, first_largest
from mltrees.data.dataset import Dataset
from mltrees.learn.engine.columns import Columns, encode
from mltrees.learn.engine.counting import count_values
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.missing import apply_gap_rule
from mltrees.learn.engine.multiway import search_multiway
from mltrees.learn.engine.scoring import NO_SPLIT, Found, gain_ratio
from mltrees.learn.engine.subsets import search_subsets
from mltrees.learn.engine.tally import Tally
from mltrees.learn.engine.threads import map_threads
from mltrees.learn.engine.thresholds import search_cuts, tries_every_cut_freely
from mltrees.learn.options import Options
from mltrees.tree.splits import LEAF, MISSING_OUTCOME, Splits

BLOCK_CELLS = 1 << 18
"""Columns are searched in blocks of about this size, to bound memory and to suit the cache."""

CELLS_WORTH_THREADS = 1 << 19

GUARD_SLACK = 0.001
"""How far below the average gain C4.5's guard still lets an attribute compete."""

MANY_VALUES_SHARE = 0.3
"""C4.5 leaves an attribute with this many values for each row out of the average gain."""


@dataclass(eq=False)
class Candidates:
    """The scores, as `[node, attribute]`, of each attribute's best split."""

    gain: Floats
    split_information: Floats  # worked out only for gain ratio
    blocks: list[tuple[Columns, Found]]


class Search:
    """Looks for splits in one table, under one set of options."""

    def __init__(self, data: Dataset, options: Options) -> None:
        self.options = options
        self.groups = encode(data)
        attribute_count = len(data.schema.attributes)

        # These two have a spare last entry, which LEAF finds since it is -1.
        self.outcome_counts = np.zeros(attribute_count + 1, np.intp)
        self.missing_is_a_value = np.zeros(attribute_count + 1, bool)
        self.in_average = np.ones(attribute_count, bool)
        for columns in self.groups:
            if columns.is_numeric:
                self.outcome_counts[columns.attributes] = 2
                continue
            missing_is_a_value = columns.has_missing & (options.missing == "value")
            self.missing_is_a_value[columns.attributes] = missing_is_a_value
            self.outcome_counts[columns.attributes] = columns.missing_codes + missing_is_a_value
            if options.c45_rules:
                many = MANY_VALUES_SHARE * len(data) - options.tolerance
                self.in_average[columns.attributes] = columns.missing_codes < many
        self.in_average |= not self.in_average.any()

    @property
    def most_shares(self) -> int:
        """The most branches that a row with a missing value may be shared among."""
        if self.options.splits == "binary" or self.options.missing in ("mode", "value"):
            return 2
        gappy = (self.outcome_counts[group.attributes[group.has_missing]] for group in self.groups)
        return max((int(counts.max(initial=2)) for counts in gappy), default=2)

    def candidates(self, level: Level) -> Candidates:
        """Find every attribute's best split at every node of the level."""
        blocks = [block for columns in self.groups for block in _blocks(columns, level)]
        is_large = len(level.labels) * len(self.in_average) >= CELLS_WORTH_THREADS
        results = map_threads(lambda columns: self._search(columns, level), blocks, is_large)

        gain, information = np.zeros((2, len(level), len(self.in_average)))
        for columns, found in zip(blocks, results, strict=True):
            places = found.nodes, columns.attributes[found.columns]
            gain[places] = found.gain
            if found.split_information is not None:
                information[places] = found.split_information
        if self.options.no_reuse:
            gain[level.used] = NO_SPLIT
        return Candidates(gain, information, list(zip(blocks, results, strict=True)))

    def tally(self, columns: Columns, level: Level, skip_pure: bool = False) -> Tally:
        """The columns' tables at the level's nodes, ready to be scored."""
        missing_is_a_value = self.options.missing == "value" and not columns.is_numeric
        if missing_is_a_value or not columns.has_missing.any():
            return count_values(columns, level, skip_pure)
        return apply_gap_rule(count_values(columns, level), columns.missing_codes, self.options)

    def scores(self, candidates: Candidates) -> Floats:
        """What the attributes compete on: gain or gain ratio; NO_SPLIT for those that may not."""
        gain, options = candidates.gain, self.options
        scores = gain.copy()
        if options.criterion == "gain-ratio":
            scores = gain_ratio(gain, candidates.split_information, options)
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
        best[scores[np.arange(len(best)), best] == NO_SPLIT] = LEAF
        return best

    def splits(self, candidates: Candidates, attributes: Ints) -> Splits:
        """The tests that split each node on the attribute given for it."""
        splits = Splits.unrouted(attributes, self.outcome_counts[attributes])
        for columns, found in candidates.blocks:
            winners = (attributes[found.nodes] == columns.attributes[found.columns]).nonzero()[0]
            if len(winners):
                found.write(winners, splits)
        if self.options.missing == "value":
            # The searches took the missing value for a last value; a test keeps the missing value's
            # branch apart.
            nodes = self.missing_is_a_value[attributes]
            origins, last = splits.origin[nodes], self.outcome_counts[attributes[nodes]] - 1
            splits.routes[origins + MISSING_OUTCOME] = splits.routes[origins + last]
        return splits

    def _search(self, columns: Columns, level: Level) -> Found:
        if columns.is_numeric:
            tally = self.tally(columns, level, skip_pure=tries_every_cut_freely(self.options))
            return search_cuts(tally, columns, self.options)
        search = search_subsets if self.options.splits == "binary" else search_multiway
        value_counts = self.outcome_counts[columns.attributes]
        return search(self.tally(columns, level), value_counts, self.options)


def _blocks(columns: Columns, level: Level) -> list[Columns]:
    """The columns in even blocks, going by the cells to count and the counts that they can make."""
    cells = len(columns) * len(level.labels)
    counts = min(cells, len(level) * columns.slot_count) * len(level.counts)
    size = max(cells if columns.slots is None else cells // 2, counts // 8)
    count = min(len(columns), 1 + size // BLOCK_CELLS)
    if count == 1:
        return [columns]
    bounds = [len(columns) * block // count for block in range(count + 1)]
    return [columns[start:stop] for start, stop in pairwise(bounds)]

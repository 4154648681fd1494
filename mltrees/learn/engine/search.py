"""Each attribute's best split at each node of a level."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mltrees._util.arrays import Floats, Ints, map_threads
from mltrees.learn.engine.columns import Columns, encode
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import BestSplits, RoughSplits, search_multiway
from mltrees.learn.engine.subsets import search_subsets
from mltrees.learn.engine.sweep import Sweep
from mltrees.learn.engine.tables import count_values, suits_bins
from mltrees.learn.engine.thresholds import search_thresholds
from mltrees.learn.training import NO_SPLIT, Training
from mltrees.tree.splits import MISSING_OUTCOME, Splits

BLOCK_CELLS = 1 << 18
"""Columns are searched in blocks of about this size, to bound memory and to suit the cache."""

FEW_CELLS = 1 << 14
"""Deep in a tree, one more pass would cost more than sorting columns that could go in bins."""

CELLS_WORTH_THREADS = 1 << 19


@dataclass(eq=False)
class Candidates:
    """The figures, as `[node, attribute]`, of each attribute's best split."""

    gains: Floats
    split_informations: Floats  # Worked out only for gain ratio
    blocks: list[tuple[Columns, BestSplits]]


class Search:
    """Looks for splits in one table, under one set of options."""

    def __init__(self, training: Training) -> None:
        self.training, self.groups = training, encode(training)
        self.attribute_count = len(training.schema.attributes)

        # These two have a spare last entry, which LEAF finds since it is -1.
        self.outcome_counts = np.zeros(self.attribute_count + 1, np.intp)
        self.missing_is_a_value = np.zeros(self.attribute_count + 1, bool)
        for columns in self.groups:
            if columns.is_numeric:
                self.outcome_counts[columns.attributes] = 2
                continue
            is_a_value = columns.has_missing & training.missing.is_a_value
            self.missing_is_a_value[columns.attributes] = is_a_value
            self.outcome_counts[columns.attributes] = columns.missing_codes + is_a_value

    @property
    def most_shares(self) -> int:
        """The most branches that a row with a missing value may be shared among."""
        if self.training.options.splits == "binary" or not self.training.missing.shares_rows:
            return 2
        sizes = (self.outcome_counts[group.attributes[group.has_missing]] for group in self.groups)
        return max((int(counts.max(initial=2)) for counts in sizes), default=2)

    def candidates(self, level: Level) -> Candidates:
        """Find every attribute's best split at every node of the level."""
        blocks = [block for columns in self.groups for block in _blocks(columns, level)]
        is_large = len(level.labels) * self.attribute_count >= CELLS_WORTH_THREADS
        may_sweep = (
            self.training.criterion.is_squared_error
            and self.training.options.numeric == "threshold"
        )
        swept = {
            columns
            for columns in blocks
            if may_sweep
            and columns.is_numeric
            and not (columns.any_missing or suits_bins(columns, level))
        }
        sweep = Sweep(level) if swept else None

        def search(columns: Columns) -> BestSplits:
            return (
                sweep.search(columns)
                if sweep and columns in swept
                else self._search(columns, level)
            )

        results = map_threads(search, blocks, is_large)

        gains, informations = np.zeros((2, len(level), self.attribute_count))
        for columns, found in zip(blocks, results, strict=True):
            places = found.nodes, columns.attributes[found.columns]
            gains[places] = found.gain
            if found.split_information is not None:
                informations[places] = found.split_information
        gains *= level.scales[:, None]
        if self.training.options.no_reuse:
            gains[level.used] = NO_SPLIT
        return Candidates(gains, informations, list(zip(blocks, results, strict=True)))

    def rough_splits(self, candidates: Candidates, attributes: Ints) -> RoughSplits:
        """The tests that split each node on the attribute given for it, which may be LEAF."""
        splits = Splits.unrouted(attributes, self.outcome_counts[attributes])
        rough = RoughSplits(splits, np.empty(len(splits)))
        for columns, found in candidates.blocks:
            winners = (attributes[found.nodes] == columns.attributes[found.columns]).nonzero()[0]
            if len(winners):
                found.write(winners, rough)
        if (nodes := self.missing_is_a_value[attributes]).any():
            # The searches took a missing value for a last category; a test keeps its branch apart.
            origins, last = splits.origin[nodes], self.outcome_counts[attributes[nodes]] - 1
            splits.routes[origins + MISSING_OUTCOME] = splits.routes[origins + last]
        return rough

    def _search(self, columns: Columns, level: Level) -> BestSplits:
        training = self.training
        found: BestSplits
        skip_pure = training.allows_any_threshold and training.criterion.is_strictly_concave
        tables = count_values(columns, level, skip_pure and columns.is_numeric)
        if columns.is_numeric:
            found = search_thresholds(tables, columns)
        elif columns.kind == "multiway":
            found = search_multiway(tables, self.outcome_counts[columns.attributes])
        else:
            value_counts = self.outcome_counts[columns.attributes]
            found = search_subsets(tables, value_counts, in_order=columns.kind == "ordered")
        if tables.uninformative is not None:
            found.gain[tables.uninformative] = NO_SPLIT
        return found


def _blocks(columns: Columns, level: Level) -> list[Columns]:
    """The columns in even blocks, going by the cells to count and the counts that they can make."""
    cells = len(columns) * len(level.labels)
    if cells <= FEW_CELLS and len(level.statistics) * cells <= BLOCK_CELLS:
        return [columns]
    if 0 < len(columns.slots) < len(columns):
        return [block for part in columns.few_and_many for block in _blocks(part, level)]
    counts = min(cells, len(level) * columns.slot_count) * len(level.statistics)
    size = max(cells // 2 if columns.have_few_values else cells, counts // 8)
    count = min(len(columns), 1 + size // BLOCK_CELLS)
    if count == 1:
        return [columns]
    bounds = [len(columns) * block // count for block in range(count + 1)]
    return [columns[start:stop] for start, stop in pairwise(bounds)]

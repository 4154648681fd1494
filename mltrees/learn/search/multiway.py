"""Splitting a categorical attribute into one branch for each value."""

from dataclasses import dataclass

import numpy as np

from mltrees.arrays import Ints, ranges
from mltrees.learn.criteria import CRITERIA, bits
from mltrees.learn.options import Options
from mltrees.learn.search.runs import Runs
from mltrees.learn.search.scoring import NO_SPLIT, Found, gains, least_branch, split_information
from mltrees.learn.search.tally import Tally
from mltrees.tree.splits import Splits


@dataclass(frozen=True, eq=False)
class Multiway(Found):
    tables: Runs
    values: Ints
    value_counts: Ints | None  # each table's full number of values, if empty branches are kept

    def write(self, tables: Ints, splits: Splits, nodes: Ints) -> None:
        counts = (self.tables.lengths if self.value_counts is None else self.value_counts)[tables]
        branches = ranges(np.zeros_like(counts), counts)
        values = (
            self.values[self.tables.positions(tables)] if self.value_counts is None else branches
        )
        splits.branch_count[nodes] = counts
        splits.routes[splits.origin[nodes].repeat(counts) + values] = branches


def search_multiway(tally: Tally, value_counts: Ints, options: Options) -> Multiway:
    """Score each table as it stands: its values are the branches."""
    tables, counts = tally.tables, tally.counts.astype(float, copy=False)
    weights = counts.sum(axis=0)
    gain = gains(tally, tables.sums(CRITERIA[options.criterion].mass(counts, weights)), options)
    gain[tables.sums(tally.known_weights >= least_branch(options)) < 2] = NO_SPLIT
    information = split_information(tally, tables.sums(bits(weights)))
    kept = value_counts if options.empty_branches == "keep" else None
    return Multiway(gain, information, tables, tally.values, kept)

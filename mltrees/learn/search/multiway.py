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


@dataclass(eq=False)
class Multiway(Found):
    tables: Runs
    values: Ints
    value_counts: Ints | None  # [column]: its full number of values, if empty branches are kept

    def write(self, tables: Ints, splits: Splits) -> None:
        if self.value_counts is None:
            counts = self.tables.lengths[tables]
            values = self.values[self.tables.positions(tables)]
        else:
            counts = self.value_counts[self.columns[tables]]
            values = ranges(np.zeros_like(counts), counts)
        nodes, branches = self.nodes[tables], ranges(np.zeros_like(counts), counts)
        splits.branch_count[nodes] = counts
        splits.routes[splits.origin[nodes].repeat(counts) + values] = branches


def search_multiway(tally: Tally, value_counts: Ints, options: Options) -> Multiway:
    """Score each table as it stands: its values are the branches."""
    tables, mass = tally.tables, CRITERIA[options.criterion].mass
    branch_mass = tables.sums(mass(tally.counts.astype(float, copy=False), tally.weights))
    gain = gains(tally, mass(tally.totals), branch_mass, options)
    gain[tables.sums(tally.known_weights >= least_branch(options)) < 2] = NO_SPLIT
    information = None
    if options.criterion == "gain-ratio":
        information = split_information(tally, tables.sums(bits(tally.weights)))
    kept = value_counts if options.empty_branches == "keep" else None
    return Multiway(tally.nodes, tally.columns, gain, information, tables, tally.values, kept)

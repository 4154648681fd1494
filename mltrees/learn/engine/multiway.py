"""Splitting a categorical attribute into one branch for each value."""

from dataclasses import dataclass

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints, ranges
from mltrees.learn.criteria import CRITERIA, bits
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.scoring import NO_SPLIT, Found, gains, least_branch, split_information
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import Options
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
    gain = multiway_gains(tally, options)
    gain[~has_two_branches(tally, options)] = NO_SPLIT
    information = multiway_information(tally) if options.criterion == "gain-ratio" else None
    kept = value_counts if options.empty_branches == "keep" else None
    return Multiway(tally.nodes, tally.columns, gain, information, tally.tables, tally.values, kept)


def multiway_gains(tally: Tally, options: Options) -> Floats:
    mass = CRITERIA[options.criterion].mass
    branch_mass = tally.tables.sums(mass(tally.counts.astype(float, copy=False), tally.weights))
    return gains(tally, mass(tally.totals), branch_mass, options)


def multiway_information(tally: Tally) -> Floats:
    return split_information(tally, tally.tables.sums(bits(tally.weights)))


def has_two_branches(tally: Tally, options: Options) -> Bools:
    """Whether two branches of each table hold as many known rows as `min_leaf` asks."""
    return tally.tables.sums(tally.known_weights >= least_branch(options)) >= 2

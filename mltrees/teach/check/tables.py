"""Counting and scoring any split, not only the best, with the learner's own functions."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints, ranges, starts_of
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute
from mltrees.learn.engine.candidates import Search
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.multiway import multiway_gains, multiway_information
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.scoring import (
    gain_ratio,
    prefixes,
)
from mltrees.learn.engine.tally import Tally
from mltrees.learn.engine.thresholds import cut_penalty, forbidden_cuts, search_cuts
from mltrees.learn.options import Options
from mltrees.teach.check.student_tree import MISSING
from mltrees.tree.routing import Entries


class Rules:
    """The stated algorithm: a table, with its weights in units of one row, and the options."""

    def __init__(self, data: Dataset, options: Options) -> None:
        self.data, self.schema, self.options = data, data.schema, options
        self.search = Search(data, options)
        self.is_numeric = np.array([one.is_numeric for one in data.schema.attributes], bool)


@dataclass(eq=False)
class ValueTables:
    """One attribute's value-by-class table at each node of a level, under the missing-value rule."""

    tally: Tally
    values: Floats  # [value]: the number, or the category's code; NaN if a table has none
    column: Columns  # The attributes' cells as one column, with a row for each entry

    def places(self, level: Level) -> Floats:
        """For each entry, where its value stands in its node's table; NaN for a missing value."""
        tables, nodes, codes = self.tally.tables, level.entries.nodes, self.column.codes[0]
        gap_code = int(self.column.missing_codes[0])
        keys = tables.spread(self.tally.nodes) * (gap_code + 1) + self.tally.values
        places = keys.searchsorted(nodes * (gap_code + 1) + codes) - tables.starts[nodes]
        return np.where(codes == gap_code, np.nan, places)

    def allowed_cuts(self, options: Options) -> tuple[Bools, Floats]:
        """Whether a threshold may come after each value, and what each table's gain is charged."""
        tally = self.tally
        allowed = ~forbidden_cuts(tally, prefixes(tally, options), options)
        charge = cut_penalty(tally.tables.sums(allowed), tally.node_weights) * options.cut_penalty
        if options.numeric == "median":
            medians = search_cuts(tally, self.column, options).below
            allowed &= tally.values == tally.tables.spread(medians)
        return allowed, charge


def tabulate(
    rules: Rules, level: Level, attributes: Ints, missing_is_a_value: Bools
) -> ValueTables:
    """The table of the attribute given for each node. Every node must have rows."""
    rows, nodes, weights = level.entries
    cells = rules.data.cells[attributes[nodes], rows]
    cells = np.where(np.isnan(cells) & missing_is_a_value[nodes], MISSING, cells)
    schema = replace(rules.schema, attributes=(Attribute("tested"),))
    data = Dataset(schema, cells[None], level.labels)
    search = Search(data, rules.options)
    (column,) = search.groups
    entries = Entries(np.arange(len(rows)), nodes, weights)
    tally = search.tally(column, Level.of(data, entries, level.used))
    return ValueTables(tally, column.numbers(0, tally.values), column)


def by_branch(tally: Tally, branches: Ints) -> Tally:
    """The branch-by-class tables that come of sending each value down the branch given for it."""
    nodes = tally.tables.spread(tally.nodes)
    keys = nodes * (branches.max() + 1) + branches
    order = keys.argsort(kind="stable")
    groups = Runs.of_equal(keys[order])
    return replace(
        tally,
        tables=Runs.of_equal(nodes[order[groups.starts]]),
        values=branches[order[groups.starts]],
        counts=groups.sums(tally.counts[:, order]),
        known=groups.sums(tally.known_weights[order]),
    )


class SplitScores(NamedTuple):
    """What some splits are scored by."""

    gain: Floats
    information: Floats

    def scores(self, options: Options) -> Floats:
        """The gain, or else the gain ratio."""
        if options.criterion != "gain-ratio":
            return self.gain
        return gain_ratio(self.gain, self.information, options)


def score_splits(splits: Tally, options: Options) -> SplitScores:
    """The scores of branch-by-class tables."""
    return SplitScores(np.maximum(multiway_gains(splits, options), 0), multiway_information(splits))


def copies(level: Level, nodes: Ints) -> Level:
    """A level of these nodes, which may repeat."""
    sizes = np.bincount(level.entries.nodes, minlength=len(level))
    kept = level.entries.nodes.argsort(kind="stable")[ranges(starts_of(sizes)[nodes], sizes[nodes])]
    entries = level.entries.take(kept)._replace(nodes=np.arange(len(nodes)).repeat(sizes[nodes]))
    return Level(entries, level.labels[kept], level.counts[:, nodes], level.used[nodes])

"""Counting a level's rows into the contingency tables from which every split is scored."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints
from mltrees._util.runs import Runs
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.sorting import sort_cells, sort_into_stretches
from mltrees.learn.training import Training

# Clearing and scanning bins costs about as much as sorting one more cell, or as starting to sort.
BINS_WORTH_A_CELL, FEW_BINS = 16, 100_000


@dataclass(eq=False)
class ContingencyTables:
    """Many value-by-statistic tables side by side, one for each of some columns at each node.

    A table lists only the values that occur at its node, in order.
    """

    training: Training
    runs: Runs
    nodes: Ints  # [table]
    columns: Ints  # [table]
    node_weights: Floats  # [table]: the weight of its node, missing values included
    values: Ints  # [value]: its code
    statistics: Array  # [statistic, value]
    missing: Floats | None = None  # [statistic, table]: the rows that are under no value
    known: Floats | None = None  # [value]: its weight before missing values were shared into it
    missing_weights: Floats | None = None  # [table]: how many rows those are
    uninformative: Bools | None = None  # [table]
    highest: Ints | None = None  # [value]: the last code, where one stands for a range of them

    @cached_property
    def totals(self) -> Floats:
        """`[statistic, table]`: the sum over each table's values."""
        return self.runs.sums(self.statistics).astype(float, copy=False)

    @cached_property
    def weights(self) -> Floats:
        """The weight of each value."""
        return self.training.target.weight(self.statistics)

    @property
    def known_weights(self) -> Floats:
        """For each value, the weight of the rows that are known to have it."""
        return self.weights if self.known is None else self.known

    @property
    def missing_branch(self) -> Floats | None:
        """`[statistic, table]`, where the missing values are a branch of their own."""
        return self.missing if self.training.missing.is_a_value else None

    @property
    def wholes(self) -> Floats:
        """`[statistic, table]`: all that is scored."""
        return self.totals if self.missing_branch is None else self.totals + self.missing_branch

    def rearranged(self, positions: Ints, runs: Runs) -> Self:
        """The same tables, with the values at these positions."""
        known = None if self.known is None else self.known[positions]
        values, statistics = self.values[positions], self.statistics.take(positions, axis=1)
        return replace(self, runs=runs, values=values, statistics=statistics, known=known)

    def take(self, tables: Ints) -> Self:
        """Just these tables."""
        runs = Runs.of_lengths(self.runs.lengths[tables])
        part = self.rearranged(self.runs.positions(tables), runs)
        part.nodes, part.columns = self.nodes[tables], self.columns[tables]
        part.node_weights = self.node_weights[tables]
        part.missing = None if self.missing is None else self.missing[:, tables]
        return part


def count_values(columns: Columns, level: Level, skip_pure: bool) -> ContingencyTables:
    """The columns' tables at the level's nodes, counted in whichever way is quicker.

    With `skip_pure`, neighbouring values whose rows are all of one class may be counted as one.
    """
    # A missing value is first counted as one more value, the last. A category may stay so.
    is_category = level.training.missing.is_a_value and not columns.is_numeric
    has_missing = columns.any_missing and not is_category
    if suits_bins(columns, level):
        tables = _count_in_bins(columns, level)
    else:
        tables = _count_by_sorting(columns, level, skip_pure and not has_missing)
    if has_missing:
        tables = _apply_missing_rule(tables, columns.missing_codes)
    return _with_class_weights(tables, level) if level.training.class_weights else tables


def suits_bins(columns: Columns, level: Level) -> bool:
    bins, cells = level.statistics.size * columns.slot_count, len(level.labels) * len(columns)
    return columns.have_few_values and bins <= BINS_WORTH_A_CELL * cells + FEW_BINS


def _with_class_weights(tables: ContingencyTables, level: Level) -> ContingencyTables:
    target = level.training.target
    return replace(
        tables,
        statistics=target.for_scoring(tables.statistics),
        known=tables.known_weights,
        missing=None if tables.missing is None else target.for_scoring(tables.missing),
        node_weights=target.weight(target.for_scoring(level.statistics))[tables.nodes],
    )


def _apply_missing_rule(tables: ContingencyTables, missing_codes: Ints) -> ContingencyTables:
    """Take the missing values out of each table, and put them back if the rule completes it."""
    lasts, training = tables.runs.lasts, tables.training
    has_missing = tables.values[lasts] == missing_codes[tables.columns]
    if not has_missing.any():
        return tables
    missing = tables.statistics.take(lasts, axis=1) * has_missing.astype(float)

    # A table of nothing but missing values keeps one value, with no rows, so that no run is empty.
    is_blank = has_missing & (tables.runs.lengths == 1)
    runs = Runs.of_lengths(tables.runs.lengths - (has_missing ^ is_blank))
    kept = np.arange(runs.size) + runs.spread(tables.runs.starts - runs.starts)
    known = tables.rearranged(kept, runs)
    known.statistics[:, runs.starts[is_blank]] = 0

    known.missing_weights = training.target.weight(missing)
    known.uninformative = training.is_uninformative(known.totals, known.missing_weights)
    rule, weights = training.missing, known.weights
    completed = rule.completed(known.statistics, weights, missing, runs, training.tolerance)
    if completed is None:
        known.missing = missing
        return known
    return replace(known, statistics=completed, known=weights if rule.shares_rows else None)


def _count_in_bins(columns: Columns, level: Level) -> ContingencyTables:
    """For columns of few values: a bin for every node and value, most of them empty."""
    (rows, nodes, weights), target = level.entries, level.training.target
    width = columns.slot_count | 1  # Bins a power of two apart would fight for one cache line.
    bins = target.statistics(
        level.residuals,
        None if level.has_whole_rows else weights,
        groups=nodes * width - columns.first_slots[0],
        group_count=len(level) * width,
        offsets=columns.slots.take(rows, axis=1),
    )
    filled = ((bins[0] if level.labels.dtype.kind == "f" else bins.max(axis=0)) > 0).nonzero()[0]
    table_nodes, table_columns = np.divmod(np.arange(len(level) * len(columns) + 1), len(columns))
    table_bins = table_nodes * width + (columns.first_slots - columns.first_slots[0])[table_columns]
    runs = Runs(filled.searchsorted(table_bins))  # One table past the last marks the end.
    values, statistics = filled - runs.spread(table_bins[:-1]), bins.take(filled, axis=1)
    places = table_nodes[:-1], table_columns[:-1], level.weights[table_nodes[:-1]]
    return ContingencyTables(level.training, runs, *places, values, statistics)


def _count_by_sorting(columns: Columns, level: Level, skip_pure: bool) -> ContingencyTables:
    """For columns of many values. Rows of one class and one value are counted as a stretch."""
    weights: Array
    if has_classes := bool(level.training.schema.classes):
        keys, bits, alike, weights = sort_into_stretches(columns, level, skip_pure)
        keys, last_keys = keys.take(alike.starts), keys.take(alike.lasts)
        labels = keys & bits.tag_mask
    else:
        keys, bits, in_order = sort_cells(
            columns, level, 0, [level.residuals, level.entries.weights]
        )
        labels, weights = (each.reshape(-1) for each in in_order)
        keys = last_keys = keys.reshape(-1)

    values = Runs.of_equal(keys >> bits.tag)
    statistics = level.training.target.statistics(labels, weights, values.numbers, len(values))
    if len(values) < len(keys):
        keys, last_keys = keys.take(values.starts), last_keys.take(values.starts)

    runs = Runs.of_equal(keys >> sum(bits))
    table_columns, nodes = np.divmod(np.arange(len(runs)), len(level))
    places = nodes, table_columns, level.weights[nodes]
    tables = ContingencyTables(level.training, runs, *places, bits.values(keys), statistics)
    tables.highest = bits.values(last_keys) if skip_pure and has_classes else None
    return tables

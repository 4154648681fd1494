"""Every allowed split of some nodes on one attribute, where the learner keeps only the best."""

import math
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Array, Bools, Floats, Ints
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.multiway import has_two_branches
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.subsets import (
    MAX_CELLS,
    MAX_ORDERS,
    MAX_VALUES_TO_ENUMERATE,
    subset_masks,
)
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import Options
from mltrees.teach.check.student_tree import MISSING, Span, StudentNode
from mltrees.teach.check.tables import Rules, ValueTables, score_splits, tabulate
from mltrees.teach.search import best_prefixes

every_subset = cache(subset_masks)


class PossibleSplits(NamedTuple):
    """Some splits on one attribute.

    Attributes:
        nodes: The node that each would split.
        splits: The branch-by-class table of each.
        is_allowed: Whether the options allow it.
        spans: Gives the values on each branch of one of them.
        is_sample: Whether its node has too many subsets to try, so that only likely ones are here.
    """

    nodes: Ints
    splits: Tally
    is_allowed: Bools
    spans: Callable[[int], list[list[Span]]]
    is_sample: Bools | bool = False

    def of_best_gain(self, options: Options) -> Bools:
        """Which splits tie for the best gain at their nodes."""
        gain = np.where(self.is_allowed, score_splits(self.splits, options).gain, -np.inf)
        nodes = Runs.of_equal(self.nodes)
        return self.is_allowed & (gain >= nodes.spread(nodes.maxima(gain)) - options.tolerance)


def possible_splits(
    rules: Rules, level: Level, wanted: Bools
) -> Iterator[tuple[int, PossibleSplits]]:
    """The splits, a batch at a time, for each `[node, attribute]` that is wanted."""
    options = rules.options
    for attribute in np.flatnonzero(wanted.any(axis=0)).tolist():
        nodes, is_numeric = np.flatnonzero(wanted[:, attribute]), rules.is_numeric[attribute]
        tables = tabulate(
            rules,
            level.only(wanted[:, attribute]),
            np.full(len(nodes), attribute),
            np.full(len(nodes), options.missing == "value" and not is_numeric),
        )
        find = _cuts if is_numeric else _subsets if options.splits == "binary" else _multiway
        for possible in find(tables, options):
            yield attribute, possible._replace(nodes=nodes[possible.nodes])


def splits_of_best_gain(
    rules: Rules, level: Level, wanted: Bools
) -> Iterator[tuple[int, StudentNode]]:
    """Each wanted attribute's best splits, as a student might write them, with their nodes."""
    for attribute, possible in possible_splits(rules, level, wanted):
        for split in np.flatnonzero(possible.of_best_gain(rules.options)).tolist():
            children = [StudentNode(spans=spans) for spans in possible.spans(split)]
            yield int(possible.nodes[split]), StudentNode(attribute=attribute, children=children)


def _multiway(tables: ValueTables, options: Options) -> Iterator[PossibleSplits]:
    tally = tables.tally

    def spans(split: int) -> list[list[Span]]:
        return [[(value, value)] for value in _values_at(tables, split).tolist()]

    yield PossibleSplits(tally.nodes, tally, has_two_branches(tally, options), spans)


def _cuts(tables: ValueTables, options: Options) -> Iterator[PossibleSplits]:
    tally = tables.tally
    nodes, sides = tally.tables.spread(tally.nodes), list(tally.tables.sides(tally.counts))
    missing = None if tally.missing is None else tally.missing[:, nodes]
    if options.missing == "value" and missing is not None:
        sides, missing = [*sides, missing], None

    def spans(split: int) -> list[list[Span]]:
        threshold = float(tables.values[split])
        left, right = (
            (-math.inf, threshold),
            (math.nextafter(threshold, MISSING), sys.float_info.max),
        )
        return [[left], [right], [(MISSING, MISSING)]][: len(sides)]

    yield PossibleSplits(
        nodes, _tally(tally, nodes, sides, missing), tables.allowed_cuts(options)[0], spans
    )


def _subsets(tables: ValueTables, options: Options) -> Iterator[PossibleSplits]:
    lengths = tables.tally.tables.lengths
    nodes = np.flatnonzero(lengths > 1)
    cells = len(tables.tally.counts) << np.minimum(lengths[nodes], MAX_VALUES_TO_ENUMERATE)
    if len(nodes):
        for start, stop in pairwise(Runs.of_equal(cells.cumsum() // MAX_CELLS).bounds):
            yield _subsets_at(tables, nodes[start:stop], options)


def _subsets_at(tables: ValueTables, batch: Ints, options: Options) -> PossibleSplits:
    tally, runs = tables.tally, tables.tally.tables
    weights = np.vstack([tally.counts, tally.known_weights])
    parts = [weights[:, runs.bounds[node] : runs.bounds[node + 1]] for node in batch.tolist()]
    masks = [_masks(tally, node, options) for node in batch.tolist()]
    left = np.hstack([part @ mask for part, mask in zip(parts, masks, strict=True)])
    right = np.hstack([part @ ~mask for part, mask in zip(parts, masks, strict=True)])

    families = Runs.of_lengths(np.array([mask.shape[1] for mask in masks]))
    nodes = families.spread(batch)
    missing = None if tally.missing is None else tally.missing[:, nodes]
    splits = _tally(tally, nodes, [left[:-1], right[:-1]], missing)
    splits.known = np.column_stack([left[-1], right[-1]]).reshape(-1)

    def spans(split: int) -> list[list[Span]]:
        family = int(batch.searchsorted(nodes[split]))
        values, mask = (
            _values_at(tables, nodes[split]),
            masks[family][:, split - families.starts[family]],
        )
        return [[(value, value) for value in values[side].tolist()] for side in (mask, ~mask)]

    is_sample = runs.lengths[nodes] > MAX_VALUES_TO_ENUMERATE
    return PossibleSplits(nodes, splits, has_two_branches(splits, options), spans, is_sample)


def _masks(tally: Tally, node: int, options: Options) -> Bools:
    """`[value, subset]`: every subset or, of many values, the best in the learner's orders."""
    size = int(tally.tables.lengths[node])
    if size <= MAX_VALUES_TO_ENUMERATE:
        return every_subset(size)
    table = tally.take(np.array([node]))
    heaviest = np.argsort(-table.totals[:, 0], kind="stable")[:MAX_ORDERS]
    return np.hstack([best_prefixes(table, label, options) for label in heaviest.tolist()])


def _values_at(tables: ValueTables, node: int) -> Floats:
    bounds = tables.tally.tables.bounds
    return tables.values[bounds[node] : bounds[node + 1]]


def _tally(whole: Tally, nodes: Ints, sides: list[Array], missing: Floats | None) -> Tally:
    """A table for each split, from each branch's `[class, split]` counts."""
    tables = Runs.of_lengths(np.full(len(nodes), len(sides)))
    counts = np.stack(sides, axis=-1).reshape(len(whole.counts), -1)
    branches = np.tile(np.arange(len(sides)), len(nodes))
    columns, weights = whole.columns[nodes], whole.node_weights[nodes]
    return Tally(tables, nodes, columns, weights, branches, counts, missing)

"""The one learner: stop, choose, divide, repeat, a whole level of nodes at a time."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Ints, starts_of
from mltrees._util.progress import progress
from mltrees.data.dataset import Dataset
from mltrees.learn.builder import TreeBuilder
from mltrees.learn.collapse import collapse
from mltrees.learn.divide import divide_known
from mltrees.learn.engine.candidates import Search
from mltrees.learn.engine.level import Level
from mltrees.learn.limits import MAX_SHARES, check_node_count, check_table
from mltrees.learn.options import Options
from mltrees.learn.stopping import in_rows, may_split
from mltrees.tree.routing import Entries
from mltrees.tree.splits import LEAF, Splits
from mltrees.tree.tree import Tree

MAX_ENTRIES = 1 << 19
"""A level with more is finished half at a time, which bounds memory where missing values multiply rows."""


class Pending(NamedTuple):
    """Nodes that have yet to be split, and where they are among the nodes made so far."""

    level: Level
    places: Ints
    depth: int

    def only(self, wanted: Bools) -> "Pending":
        return Pending(self.level.only(wanted), self.places[wanted], self.depth)


def grow(data: Dataset, options: Options) -> Tree:
    """Grow a tree on all the rows, without pruning it."""
    check_table(data, options)
    _keep_freed_memory()
    data, row_weight = in_rows(data)
    search, nodes = Search(data, options), TreeBuilder()
    most_entries = min(MAX_ENTRIES, MAX_SHARES // search.most_shares)

    with progress("Growing", total=data.row_weights.sum()) as advance:

        def going_on(level: Level, depth: int) -> Pending:
            """Take in new nodes, and keep those that do not stop at once."""
            goes_on = may_split(level.counts, depth, options)
            advance(level.weights[~goes_on].sum())
            return Pending(level, nodes.add(level), depth).only(goes_on)

        waiting = [going_on(Level.root(data), depth=0)]
        while waiting:
            level, places, depth = pending = waiting.pop()
            if len(level) > 1 and len(level.labels) > most_entries:
                early = np.arange(len(level)) < len(level) // 2
                waiting += [pending.only(~early), pending.only(early)]
            elif len(level) and data.schema.attributes:
                candidates = search.candidates(level)
                splits = search.splits(candidates, search.choose(candidates))
                nodes.split(places, splits)
                depth += 1
                waiting.append(going_on(children_of(level, splits, data, options, depth), depth))

    tree = nodes.tree(data, options)
    tree = collapse(tree) if options.collapse else tree
    return tree if row_weight == 1 else replace(tree, counts=tree.counts * row_weight)


def children_of(
    level: Level, splits: Splits, data: Dataset, options: Options, depth: int | None = None
) -> Level:
    """The next level down: the children of each node in turn.

    Given their `depth`, children that will stop at once count their shares of rows with missing
    values but get no entries for them, which can be by far the most entries.
    """
    entries, is_split = level.entries, splits.attribute != LEAF
    if not is_split.all():
        entries = entries.take(is_split[entries.nodes].nonzero()[0])
    check_node_count(int(splits.branch_count.sum()), len(data.schema.classes))
    used = level.used_by_children(splits.attribute, splits.branch_count)

    first_child = starts_of(splits.branch_count)
    known, sharing = divide_known(splits, first_child, data.cells, data.labels, entries, options)
    children = Level.of(data, known, used)
    if sharing is None:
        return children
    counts = children.counts
    counts[: len(sharing.shares), sharing.children] += sharing.counts()
    copies = sharing.copies(depth is None or may_split(counts, depth, options)[sharing.children])
    labels = np.concatenate([children.labels, data.labels[copies.rows]])
    return Level(Entries.joined([known, copies]), labels, counts, children.used)


def _keep_freed_memory() -> None:
    """Linux's allocator hands freed arrays back to the system, and then pays to get them again.

    It stops doing so up to the size of the largest block that it has freed (see mallopt(3)), so
    freeing one untouched block makes growing a quarter faster there, and costs nothing elsewhere.
    """
    np.empty(30 << 20, np.uint8)

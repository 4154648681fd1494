"""Which of many drafted tables make good exercises. They come as `codes[table, row, column]`."""

import numpy as np

from mltrees._util.arrays import Bools, Ints
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.learn.engine.candidates import Search
from mltrees.learn.engine.level import Level
from mltrees.learn.grow import children_of
from mltrees.learn.stopping import may_split
from mltrees.teach.exercise.request import Request
from mltrees.teach.exercise.themes import Theme
from mltrees.tree.routing import Entries

LEAST_LEAD = 0.010_101
"""A little over 0.01: enough to survive rounding by hand, and so odd a number that no lead can
equal it and be judged differently on different machines."""

SMALLEST_CLASS_SHARE = 0.25
MAX_SIDE_SPLITS = 2
"""Splits off the longest path."""


def looks_sensible(codes: Ints, theme: Theme) -> Bools:
    """Whether every value occurs, both classes are common, and no better row has a worse class."""
    cells, labels = codes[:, :, :-1], codes[:, :, -1]
    is_full = [
        (cells[:, :, column] == code).any(axis=1)
        for column, values in enumerate(theme.attributes.values())
        for code in range(len(values))
    ]
    rarer = np.minimum(labels.sum(axis=1), (1 - labels).sum(axis=1))
    is_no_worse = (cells[:, :, None] >= cells[:, None, :]).all(axis=3)
    is_perverse = (is_no_worse & (labels[:, :, None] < labels[:, None, :])).any(axis=(1, 2))
    is_balanced = rarer >= SMALLEST_CLASS_SHARE * labels.shape[1]
    sensible: Bools = np.all(is_full, axis=0) & is_balanced & ~is_perverse
    return sensible


def has_clear_tree(codes: Ints, theme: Theme, request: Request) -> Bools:
    """Whether each table has just one right tree, of the depth wanted, whatever a course's rules.

    So every split wins clearly, no branch is empty, and every leaf has one class. The learner
    grows all the trees at once, as if they were the nodes of one level.
    """
    data, level = _side_by_side(codes, theme)
    search, tables = Search(data, request.options), np.arange(len(codes))
    is_clear, split_counts = np.ones(len(codes), bool), np.zeros(len(codes), np.intp)
    for depth in range(request.depth):
        going_on = may_split(level.counts, depth, request.options)
        is_clear &= np.isin(np.arange(len(codes)), tables[going_on])
        going_on &= is_clear[tables]
        if not going_on.any():
            return is_clear
        level, tables = level.only(going_on), tables[going_on]
        candidates = search.candidates(level)
        second, best = np.sort(np.maximum(search.scores(candidates), 0))[:, -2:].T
        is_clear[tables[best - second < LEAST_LEAD]] = False
        np.add.at(split_counts, tables, 1)

        splits = search.splits(candidates, search.choose(candidates))
        level = children_of(level, splits, data, request.options)
        tables = tables.repeat(splits.branch_count)
        is_clear[tables[level.weights == 0]] = False
    is_clear[tables[may_split(level.counts, request.depth, request.options)]] = False
    return is_clear & (split_counts <= request.depth + MAX_SIDE_SPLITS)


def _side_by_side(codes: Ints, theme: Theme) -> tuple[Dataset, Level]:
    """All the rows as one table, and a level with a root for each drafted one."""
    table_count, row_count, column_count = codes.shape
    attributes = tuple(Attribute(*named) for named in theme.attributes.items())
    *cells, labels = codes.reshape(-1, column_count).T
    data = Dataset(Schema(attributes, theme.target, theme.classes), np.array(cells, float), labels)
    rows = np.arange(len(data))
    entries = Entries(rows, rows // row_count, data.row_weights)
    return data, Level.of(data, entries, np.zeros((table_count, len(attributes)), bool))

"""The vectorised learner against the plain recursive one."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.learn import grow as growing
from mltrees.learn.engine import candidates, columns, runs, scoring, threads
from mltrees.learn.grow import grow
from mltrees.learn.options import Options
from mltrees.tree.from_nodes import from_nodes
from tests.oracles.learner import PlainLearner
from tests.random_tables import growing_options, tables


def assert_same(tree, expected):
    def outline(tree):
        return [
            (node.condition, node.label, len(node.children)) for node in tree.root.breadth_first()
        ]

    assert outline(tree) == outline(expected)
    np.testing.assert_allclose(tree.counts, expected.counts, atol=1e-9)


@settings(max_examples=1000)
@given(tables(weights=True), growing_options())
def test_engine_agrees_with_the_plain_learner(data, options):
    expected = from_nodes(PlainLearner(data, options).tree(), data.schema)
    assert_same(grow(data, options), expected)


SHORTCUTS = {
    "blocks and threads": [
        (growing, "MAX_ENTRIES", 5),
        (candidates, "BLOCK_CELLS", 1),
        (candidates, "CELLS_WORTH_THREADS", 0),
        (columns, "ROWS_WORTH_THREADS", 0),
        (threads, "THREADS", 2),
    ],
    "sorting": [(columns, "FEW_VALUES", 0)],
    "some sorting": [(columns, "FEW_VALUES", 3), (runs, "MANY", 0)],
    "many classes": [(scoring, "MANY_CLASSES", 0)],
}


@pytest.mark.parametrize("shortcut", SHORTCUTS)
@settings(max_examples=200)
@given(tables(weights=True), growing_options())
def test_the_ways_for_large_tables_give_the_same_tree(shortcut, data, options):
    expected = grow(data, options)
    with pytest.MonkeyPatch.context() as patch:
        for setting in SHORTCUTS[shortcut]:
            patch.setattr(*setting)
        assert_same(grow(data, options), expected)


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain-ratio"])
@pytest.mark.parametrize("classes", [2, 15])
def test_a_table_of_many_numbers_agrees_with_the_plain_learner(criterion, classes):
    random = np.random.default_rng(classes)
    cells = random.normal(size=(2, 350)).round(3)
    cells[:, 300:] = cells[:, :50]  # Equal numbers, not always of one class
    score = cells.sum(axis=0) + random.normal(scale=0.2, size=350)
    labels = score.argsort().argsort() * classes // 350
    schema = Schema((Attribute("u"), Attribute("v")), "class", tuple(map(str, range(classes))))
    data, options = Dataset(schema, cells, labels), Options.of(criterion=criterion, max_depth=4)
    assert_same(grow(data, options), from_nodes(PlainLearner(data, options).tree(), schema))


@given(tables(), growing_options())
def test_whole_weights_act_like_repeated_rows(data, options):
    options = replace(options, c45_rules=False)  # C4.5 counts rows to spot many-valued attributes.
    repeats = np.arange(1, len(data) + 1) % 3
    repeated = data.take(np.arange(len(data)).repeat(repeats))
    assert_same(grow(replace(data, weights=repeats * 1.0), options), grow(repeated, options))

"""The vectorised learner against the plain recursive one."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from plain_learner import PlainLearner
from random_tables import growing_options, tables

from mltrees.learn import grow as growing
from mltrees.learn.grow import grow
from mltrees.learn.search import candidates, threads
from mltrees.tree.from_nodes import from_nodes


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


@given(tables(weights=True), growing_options())
def test_blocks_and_threads_do_not_change_the_tree(data, options):
    expected = grow(data, options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(growing, "MOST_ENTRIES", 5)
        patch.setattr(candidates, "BLOCK_CELLS", 1)
        patch.setattr(threads, "FEWEST_CELLS", 0)
        patch.setattr(threads, "THREADS", 2)
        assert_same(grow(data, options), expected)


@given(tables(), growing_options())
def test_whole_weights_act_like_repeated_rows(data, options):
    options = replace(options, c45_rules=False)  # C4.5 counts rows to spot many-valued attributes.
    repeats = np.arange(1, len(data) + 1) % 3
    repeated = data.take(np.arange(len(data)).repeat(repeats))
    assert_same(grow(replace(data, weights=repeats * 1.0), options), grow(repeated, options))

"""The vectorised learner against the plain recursive one."""

from ast import literal_eval
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from mltrees import textbook
from mltrees._util import arrays, runs
from mltrees.data.dataset import Dataset
from mltrees.data.loading import as_categorical
from mltrees.data.schema import Attribute, Schema
from mltrees.formats.registry import write_tree
from mltrees.learn.engine import columns, growing, scoring, search
from mltrees.learn.grow import grow
from mltrees.learn.options import Options
from mltrees.learn.training import Training
from mltrees.tree.from_nodes import from_nodes
from tests.oracles.learner import PlainLearner, rows_of
from tests.random_tables import growing_options, problems, tables


def assert_same(tree, expected):
    def outline(tree):
        return [
            (node.condition, node.value is None and node.label, len(node.children))
            for node in tree.root.breadth_first()
        ]

    assert outline(tree) == outline(expected)
    np.testing.assert_allclose(tree.statistics, expected.statistics, atol=1e-9)
    np.testing.assert_allclose(tree.labels, expected.labels, atol=1e-9)


@settings(max_examples=1000)
@given(problems())
def test_engine_agrees_with_the_plain_learner(problem):
    data, options = problem
    expected = from_nodes(PlainLearner(data, options).tree(), data.schema)
    assert_same(grow(Training(data, options)), expected)


@settings(max_examples=300)
@given(problems())
def test_one_node_at_a_time_gives_the_engines_tree_and_scores(problem):
    data, options = problem

    def choose(node):
        for attribute, gain in enumerate(node.gains):
            splits = node.splits(attribute)
            if gain > -np.inf:
                merits = splits.merits[splits.allowed].max(), node.best_split(attribute).gain
                assert merits == pytest.approx((node.best_merit(attribute), gain), abs=2e-6)
        return node.best_split()

    training = Training(data, options)
    assert_same(grow(training, choose), grow(training))


def test_whoever_chooses_can_force_a_split():
    def by_column_order(node):
        return node.best_split(min({0, 1, 2, 3} - node.used))

    data = Dataset(
        Schema(tuple(Attribute(n, ("p", "q")) for n in "ab"), "y", ("A", "B")),
        np.array([[0.0, 0, 1, 1], [0, 1, 0, 1]]),
        np.array([0, 1, 0, 1]),
    )
    assert grow(Training(data, Options())).root.attribute == "b"
    assert grow(Training(data, Options()), by_column_order).root.attribute == "a"


@settings(max_examples=200)
@given(tables(missing=False))
def test_the_textbooks_id3_gives_the_engines_tree(data):
    data = as_categorical(data)
    rows = [row.values | {"class": row.label} for row in rows_of(data)]
    attributes = {attribute.name: attribute.values for attribute in data.schema.attributes}
    engines = write_tree(grow(Training(data, Options())), "dict")
    assert textbook.id3(rows, attributes, "class") == literal_eval(engines)


SHORTCUTS = {
    "blocks and threads": [
        (growing, "MAX_ENTRIES", 5),
        (search, "BLOCK_CELLS", 1),
        (search, "CELLS_WORTH_THREADS", 0),
        (columns, "ROWS_WORTH_THREADS", 0),
        (arrays, "THREADS", 2),
    ],
    "sorting": [(columns, "FEW_VALUES", 0)],
    "some sorting": [(columns, "FEW_VALUES", 3), (runs, "MANY", 0)],
    "bins beside sorting": [(columns, "FEW_VALUES", 3), (search, "FEW_CELLS", 0)],
    "many classes": [(scoring, "MANY_CLASSES", 0)],
}


@pytest.mark.parametrize("shortcut", SHORTCUTS)
@settings(max_examples=200)
@given(problems())
def test_the_ways_for_large_tables_give_the_same_tree(shortcut, problem):
    data, options = problem
    expected = grow(Training(data, options))
    with pytest.MonkeyPatch.context() as patch:
        for setting in SHORTCUTS[shortcut]:
            patch.setattr(*setting)
        assert_same(grow(Training(data, options)), expected)


@pytest.mark.parametrize("different_numbers", [40, 100_000])
@pytest.mark.parametrize("seed", range(5))
def test_rows_too_light_for_a_branch_do_not_hide_the_best_threshold(
    seed, different_numbers, monkeypatch
):
    monkeypatch.setattr(columns, "FEW_VALUES", 0)
    random = np.random.default_rng(seed)
    cells = random.integers(different_numbers, size=(2, 100)) * 1.0
    labels, weights = (random.random(100) < 0.25) * 1, random.choice([0.3, 0.6, 0.9, 4], 100)
    schema = Schema((Attribute("u"), Attribute("v")), "class", ("a", "b"))
    data, options = Dataset(schema, cells, labels, weights), Options()
    assert_same(
        grow(Training(data, options)), from_nodes(PlainLearner(data, options).tree(), schema)
    )


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain-ratio", "error", "chi-square"])
@pytest.mark.parametrize("classes", [2, 15])
def test_a_table_of_many_numbers_agrees_with_the_plain_learner(criterion, classes):
    random = np.random.default_rng(classes)
    cells = random.normal(size=(2, 350)).round(3)
    cells[:, 300:] = cells[:, :50]  # Equal numbers, not always of one class
    score = cells.sum(axis=0) + random.normal(scale=0.2, size=350)
    labels = score.argsort().argsort() * classes // 350
    schema = Schema((Attribute("u"), Attribute("v")), "class", tuple(map(str, range(classes))))
    data, options = Dataset(schema, cells, labels), Options.of(criterion=criterion, max_depth=4)
    assert_same(
        grow(Training(data, options)), from_nodes(PlainLearner(data, options).tree(), schema)
    )


@given(tables(), growing_options())
def test_whole_weights_act_like_repeated_rows(data, options):
    options = replace(options, c45_rules=False)  # C4.5 counts rows to spot many-valued attributes.
    repeats = np.arange(1, len(data) + 1) % 3
    repeated = data.take(np.arange(len(data)).repeat(repeats))
    assert_same(
        grow(Training(replace(data, weights=repeats * 1.0), options)),
        grow(Training(repeated, options)),
    )


@pytest.mark.parametrize("criterion", ["gini", "squared-error", "sdr"])
@pytest.mark.parametrize("is_shared", [False, True])
def test_weighted_rows_whose_numbers_never_repeat_agree_with_the_plain_learner(
    criterion, is_shared, monkeypatch
):
    monkeypatch.setattr(columns, "FEW_VALUES", 2)
    random = np.random.default_rng(0)
    cells = np.vstack(
        [random.permuted([np.arange(60) / 4] * 2, axis=1), random.integers(2, size=60)]
    )
    target = cells[0] + 9 * cells[2] + random.normal(scale=3, size=60)
    cells[2, : 10 * is_shared] = np.nan
    classes, labels = (("a", "b"), (target > 12) * 1) if criterion == "gini" else ((), target)
    schema = Schema((Attribute("u"), Attribute("v"), Attribute("w", ("p", "q"))), "y", classes)
    data = Dataset(schema, cells, labels, random.uniform(1, 3, 60))
    options = Options.of(criterion=criterion)
    assert_same(
        grow(Training(data, options)), from_nodes(PlainLearner(data, options).tree(), schema)
    )

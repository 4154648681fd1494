"""The pruning methods against plain versions of them, and on awkward trees."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mltrees
from mltrees.data.dataset import Dataset
from mltrees.data.folds import stratified_folds
from mltrees.data.schema import Attribute, Schema
from mltrees.learn.grow import grow
from mltrees.learn.options import Options
from mltrees.learn.pruning import leaves_up, prune
from mltrees.learn.pruning.cost_complexity import typical_alphas, weakest_links
from mltrees.learn.pruning.replay import Replay
from mltrees.learn.training import Training
from mltrees.tree.routing import predict
from tests.oracles.pruner import PlainPruner, awkward_rows, estimate
from tests.random_tables import PRUNINGS, growing_options, tables

every_method = pytest.mark.parametrize("method", PRUNINGS, ids=str)
seeds = st.integers(0, 1000)


def assert_same(found, plain_root, unit):
    expected = plain_root.nodes()
    assert (found.origin + 1).tolist() == [node.number for node in expected]
    for node, other in zip(found.tree.root.breadth_first(), expected, strict=True):
        assert (node.label, len(node.children)) == (other.label, len(other.children))
        assert node.counts == pytest.approx({c: w * unit for c, w in other.counts.items()})


@pytest.mark.parametrize("method", PRUNINGS[:-1], ids=str)
@settings(max_examples=150)
@given(tables(weights=True), growing_options(), seeds)
def test_pruning_agrees_with_the_plain_version(method, data, options, seed):
    options, valid = replace(options, **method), awkward_rows(data, seed)
    grown = grow(Training(data, options))
    pruning = prune(grown, Training(data, options), valid)
    plain = PlainPruner(grown, data, options, valid)
    assert_same(pruning, plain.pruned(), plain.unit)
    if options.prune == "greedy":
        assert [step.node for step in pruning.steps] == plain.order


@every_method
@settings(max_examples=50)
@given(tables(weights=True), growing_options(), seeds)
def test_each_step_records_what_it_changed(method, data, options, seed):
    options = replace(options, **method)
    grown = grow(Training(data, options))
    pruning = prune(grown, Training(data, options), awkward_rows(data, seed))
    replay = Replay(grown, pruning.steps)
    plain = PlainPruner(grown, data, options, data)
    for time, step in enumerate(pruning.steps, 1):
        assert_same(replay.tree_at(time), plain.after(step), plain.unit)
        assert replay.sizes[time] == len(plain.root.nodes())
    assert_same(pruning, plain.root, plain.unit)


@pytest.mark.parametrize("method", [method for method in PRUNINGS if "raise_" in method], ids=str)
def test_raising_a_few_nodes_at_a_time_gives_the_same_tree(method, monkeypatch):
    whole = mltrees.build("breast-cancer", **method)
    monkeypatch.setattr(leaves_up, "MAX_ENTRIES", 20)
    assert str(mltrees.build("breast-cancer", **method)) == str(whole)


def table(*columns, labels):
    attributes = tuple(Attribute(f"x{index}") for index in range(len(columns)))
    return Dataset(Schema(attributes, "y", ("a", "b")), np.array(columns, float), np.array(labels))


def test_steps_carry_the_figures_that_decided_them():
    votes = {"spending": list("n" * 6 + "y" * 9 + "u"), "party": list("d" * 15 + "r")}
    (step,) = mltrees.build(pd.DataFrame(votes), prune="pessimistic").fit.pruning.steps
    assert (step.node, step.action) == (1, "made a leaf")
    assert step.as_subtree == pytest.approx(sum(n * (1 - 0.25 ** (1 / n)) for n in (6, 9, 1)))
    assert step.as_leaf == pytest.approx(estimate(16, 1, 0.25))

    data = table(range(16), labels=[0] * 15 + [1])
    valid = table([0, 15, 15, 15], labels=[0, 0, 0, 1])
    for method in PRUNINGS[:3]:
        (step,) = mltrees.build(data, valid=valid, **method).fit.pruning.steps
        assert (step.as_subtree, step.as_leaf) == (2, 3)

    (step,) = mltrees.build(data, preset="cart", prune="cost-complexity", alpha=1).fit.pruning.steps
    gini = 2 * 15 / 16**2
    assert (step.as_subtree, step.as_leaf, step.alpha) == pytest.approx((0, gini, gini))


@pytest.fixture(scope="module")
def chain():
    data = table(range(3000), labels=np.arange(3000) % 2)
    return data, grow(Training(data, Options()))


@every_method
def test_a_very_deep_tree_is_pruned(chain, method):
    data, grown = chain
    assert grown.depth == 2999
    pruning = prune(grown, Training(data, Options.of(**method)), data)
    needs_every_node = method["prune"] in ("greedy", "bottom-up")
    assert (len(pruning.tree) == len(grown)) == needs_every_node


@pytest.mark.parametrize("method", [*PRUNINGS, {"prune": "cost-complexity"}], ids=str)
def test_scaling_the_weights_down_changes_nothing(method):
    data = mltrees.load("house-votes")
    weights = np.full(len(data), 1e-12)
    assert str(mltrees.build(data, sample_weight=weights, **method)) == str(
        mltrees.build(data, **method)
    )


@pytest.mark.parametrize("labels", [[0], [0, 1], [0, 0, 0], [0, 1, 0]])
@pytest.mark.parametrize("method", [*PRUNINGS, {"prune": "cost-complexity"}], ids=str)
def test_tiny_tables_are_pruned(method, labels):
    tree = mltrees.build(table(range(len(labels)), labels=labels), **method)
    assert tree.root.weight == len(tree.fit.data)


def test_the_chosen_alpha_is_the_best_by_plain_cross_validation(caplog):
    data = mltrees.load("breast-cancer")
    data = data.take(~np.isnan(data.cells).any(axis=0))
    options = Options.of(preset="cart", prune="cost-complexity", seed=3)
    tree = mltrees.build(data, **options.keywords())
    folds, right = stratified_folds(data.labels, 10, 3), {}
    for fold in range(10):
        rest, held_out = data.take(folds != fold), data.take(folds == fold)
        grown = grow(Training(rest, options))
        for alpha in typical_alphas(weakest_links(tree.fit.grown, options)):
            pruned = prune(grown, Training(rest, replace(options, alpha=alpha))).tree
            hits = predict(pruned, held_out.cells) == held_out.labels
            right[alpha] = right.get(alpha, 0) + hits.sum()

    alpha = tree.fit.pruning.alpha
    assert alpha == max(right, key=lambda alpha: (right[alpha], alpha))
    assert f"--alpha {alpha} " in caplog.text
    assert str(mltrees.build(data, **options.keywords(), alpha=alpha)) == str(tree)

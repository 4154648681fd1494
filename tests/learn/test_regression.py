"""Regression trees, against textbooks and scikit-learn, and through every output."""

import pickle
import runpy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from sklearn.tree import DecisionTreeRegressor

import mltrees
from mltrees.data.frames import to_frame
from mltrees.learn.pruning.cost_complexity import weakest_links
from tests.random_tables import growing_options, tables

TEN = pd.DataFrame({"x": range(1, 11), "y": [4.5, 4.75, 4.91, 5.34, 5.8, 7.05, 7.9, 8.23, 8.7, 9]})


@pytest.fixture(scope="module")
def continuous():
    random = np.random.default_rng(1)
    X = random.normal(size=(400, 4)).astype(np.float32).astype(float)  # As scikit-learn holds them
    y = X[:, 0] ** 2 + np.sin(3 * X[:, 1]) + random.normal(scale=0.3, size=400)
    return X, y, pd.DataFrame(X).assign(y=y)


def test_li_hangs_stump():
    assert str(mltrees.build(TEN, max_depth=1)).splitlines() == [
        "1 if x<=5.5 then node 2 elseif x>5.5 then node 3",
        "2 value=5.06",
        "3 value=8.176",
    ]


def test_three_leaves_grow_best_first_as_in_islrs_hitters():
    """Rows at the corners of the book's three regions. Splitting the novices would gain less."""
    regions = [(4, 117, 5.0), (4, 118, 5.214), (5, 117, 5.998), (5, 118, 6.74)]
    rows = pd.DataFrame(regions, columns=["Years", "Hits", "log Salary"])
    assert str(mltrees.build(rows, max_leaves=3)).splitlines() == [
        "1 if Years<=4.5 then node 2 elseif Years>4.5 then node 3",
        "2 value=5.107",
        "3 if Hits<=117.5 then node 4 elseif Hits>117.5 then node 5",
        "4 value=5.998",
        "5 value=6.74",
    ]


def test_standard_deviation_reduction_on_the_golf_table():
    (root,) = mltrees.build("golf-hours", criterion="sdr").explain(node=1).nodes
    assert root.working.mix.impurity == pytest.approx(9.32, abs=0.005)
    scores = [candidate.score for candidate in root.working.candidates]
    assert scores == pytest.approx([1.66, 0.48, 0.27, 0.28], abs=0.005)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"min_leaf": 5}, {"min_samples_leaf": 5}),
        ({"max_leaves": 17}, {"max_leaf_nodes": 17}),
        (
            {"min_leaf": 5, "prune": "cost-complexity", "alpha": 0.01},
            {"min_samples_leaf": 5, "ccp_alpha": 0.01},
        ),
    ],
)
def test_trees_are_scikit_learns(continuous, ours, theirs):
    X, y, frame = continuous
    tree, peer = mltrees.build(frame, **ours), DecisionTreeRegressor(**theirs).fit(X, y)
    assert len(tree) == peer.tree_.node_count
    np.testing.assert_allclose(tree.predict(frame), peer.predict(X))


def test_the_pruning_path_and_importances_are_scikit_learns(continuous):
    X, y, frame = continuous
    tree, peer = mltrees.build(frame, min_leaf=8), DecisionTreeRegressor(min_samples_leaf=8)
    alphas = [step.alpha for step in weakest_links(tree.flat, tree.options)]
    np.testing.assert_allclose(alphas, peer.cost_complexity_pruning_path(X, y).ccp_alphas[1:])
    np.testing.assert_allclose(tree.feature_importances, peer.fit(X, y).feature_importances_)


@pytest.mark.parametrize("criterion", ["squared-error", "sdr"])
@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 2**-40), (0, 2**60)])
@pytest.mark.parametrize("prune", ["none", "bottom-up", "greedy", "cost-complexity"])
def test_the_targets_units_do_not_matter(continuous, criterion, shift, scale, prune):
    frame = continuous[2].assign(y=(continuous[1] * 64).round() / 64)  # These shift exactly.
    options = {"criterion": criterion, "prune": prune, "max_depth": 6}
    tree = mltrees.build(frame, **options)
    if prune == "cost-complexity":  # It is in the units of the impurity.
        options["alpha"] = tree.fit.pruning.alpha * scale ** (1 if criterion == "sdr" else 2)
    moved = mltrees.build(frame.assign(y=frame.y * scale + shift), **options)
    np.testing.assert_array_equal(moved.flat.splits.threshold, tree.flat.splits.threshold)
    np.testing.assert_allclose(moved.flat.spreads / scale, tree.flat.spreads, atol=1e-6)


def test_groups_far_apart_keep_their_own_small_spreads():
    rows = pd.DataFrame(
        {"x": range(8), "y": [0.1, 0.1, 0.2, 0.2, *(1e9 + np.array([1, 1, 2, 2]) / 8)]}
    )
    assert mltrees.build(rows).predict(rows).tolist() == rows.y.tolist()


def test_the_target_decides_the_task():
    def build(labels, **keywords):
        return mltrees.build(
            pd.DataFrame({"x": np.arange(len(labels)) / 2, "y": labels}), **keywords
        )

    assert build([0.5, 1, 1.5]).classes == ()
    assert len(build([*range(20)] * 2).classes) == 20
    with pytest.raises(mltrees.InputError, match="10 different whole numbers"):  # None repeats.
        build(range(10))
    with pytest.raises(mltrees.InputError, match=r"21 different whole numbers.*--task regression"):
        build([*range(21)] * 2)
    assert len(build(range(21), task="classification").classes) == 21
    assert (
        build(range(3), task="regression").classes == build(range(3), criterion="sdr").classes == ()
    )


@pytest.mark.parametrize(
    "option",
    [
        {"preset": "c45"},
        {"prune": "pessimistic"},
        {"missing": "by-class"},
        {"criterion": "gini"},
        {"class_weight": "balanced"},
    ],
)
def test_what_needs_classes_is_refused_by_name(option):
    ((name, value),) = option.items()
    with pytest.raises(mltrees.InputError, match=f"--{name.replace('_', '-')} {value}"):
        mltrees.build("auto-mpg", **option)


def test_a_row_with_a_missing_value_gets_the_weighted_mean():
    assert mltrees.build(TEN, max_depth=1).predict([{"x": None}]) == pytest.approx([TEN.y.mean()])


@pytest.mark.parametrize("suffix", ["json", "txt", "tree", "py"])
def test_written_trees_predict_the_same(suffix, tmp_path):
    tree, rows = mltrees.build("auto-mpg", max_depth=5), to_frame(mltrees.load("auto-mpg"))
    rows = rows.dropna() if suffix == "txt" else rows  # Sharing a row needs the nodes' weights.
    tree.save(path := tmp_path / f"tree.{suffix}")
    if suffix == "py":
        predicted = list(map(runpy.run_path(path)["predict"], rows.to_dict("records")))
    else:
        predicted = mltrees.load_tree(path).predict(rows)
    np.testing.assert_allclose(
        predicted, tree.predict(rows), atol=1e-9 if suffix in ("json", "py") else 0.01
    )


def test_a_saved_model_is_whole(tmp_path):
    (tmp_path / "prices.csv").write_text("rooms;price\n1;1.250,5\n2;2.500\n3;2.500\n")
    tree = mltrees.build(tmp_path / "prices.csv")
    tree.save(tmp_path / "model.json")
    for again in (mltrees.load_tree(tmp_path / "model.json"), pickle.loads(pickle.dumps(tree))):
        assert again.format("json") == tree.format("json")
        assert again.predict([{"rooms": 3}]).tolist() == [2500]


def test_check_takes_a_mean_as_rounded_but_not_a_wrong_one():
    def verdict(left, right):
        return mltrees.check(TEN, f"x <= 5: {left}\nx > 5: {right}", max_depth=1)

    assert verdict(5.06, 8.18)
    assert [(fault.node, fault.kind) for fault in verdict(5.06, 8.17).faults] == [
        (3, "wrong value")
    ]


@settings(max_examples=100)
@given(tables(weights=True, numbers=True), growing_options(numbers=True))
def test_explain_and_check_agree_with_the_learner(data, options):
    tree = mltrees.build(data, **options.keywords())
    for node in tree.explain("all").nodes:
        assert node.working.best[:1] == ((node.attribute,) if node.children else ())
    assert "Leaf" in str(tree.explain("all"))
    assert mltrees.check(data, tree, **options.keywords())
    tree.root.leaves[0].label = "1000"
    is_empty = not tree.root.leaves[0].weight
    assert bool(mltrees.check(data, tree.root, **options.keywords())) == is_empty

import json
import shlex
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings

import mltrees
from mltrees import InputError, tune
from mltrees.data.folds import stratified_folds
from mltrees.data.frames import to_frame
from mltrees.learn.fit import Inputs, fit
from mltrees.learn.training import Training
from mltrees.measure import sweeps
from mltrees.measure.blends import blends
from mltrees.tree.routing import predict
from tests.random_tables import problems

WAYS = [
    {},
    {"max_depth": [3, 1, None], "one_se": True},
    {"over": "leaves", "preset": "cart"},
    {"over": "min-leaf", "criterion": ["gini", "entropy"]},
    {"over": "confidence"},
    {"over": "size"},
    {"prune": ["greedy", "chi-square", "cost-complexity"]},
]


def row_losses(tree, rows):
    predicted = predict(tree, rows.cells)
    return (predicted - rows.labels) ** 2 if rows.schema.is_regression else predicted != rows.labels


@pytest.mark.parametrize(
    "grid",
    [
        {"max_depth": [0, 2, 1, 9, None]},
        {"alpha": [0, 0.004, 0.03, 0.2], "prune_cost": ["impurity", "error"]},
        {"min_leaf": [1, 3], "max_leaves": [2, 5]},
    ],
    ids=lambda grid: "-".join(grid),
)
@settings(max_examples=25)
@given(problems())
def test_the_table_is_what_growing_every_tree_would_give(grid, problem):
    data, options = problem
    data = data.take(data.row_weights > 0)
    assume(len(data) >= 6 and options.missing != "drop")
    options = replace(options, class_weight=None)
    options = replace(options, prune="cost-complexity") if "alpha" in grid else options
    table = tune(data, cv=3, **options.keywords() | grid).to_dict()["table"]
    folds, weights = stratified_folds(data.labels, 3, 0), data.row_weights

    for line in table:
        own, losses = replace(options, **{name: line[name] for name in grid}), np.zeros(len(data))
        for held_out in (folds == fold for fold in range(3)):
            losses[held_out] = row_losses(fit(data.take(~held_out), own).tree, data.take(held_out))
        tree = fit(data, own).tree
        means = np.average([row_losses(tree, data), losses], axis=1, weights=weights)
        scores = np.array([line["train"], line["cv"]])
        assert line["leaves"] == tree.is_leaf.sum()
        found = scores**2 if data.schema.is_regression else 1 - scores
        np.testing.assert_allclose(found, means, rtol=1e-6, atol=1e-9)


def test_a_score_is_evaluates_and_its_error_is_binomial():
    table = tune("house-votes", preset="c45", confidence=[0.01, 0.25], cv=5, seed=3).table
    for confidence, score, error in table[["confidence", "cv", "se"]].to_numpy():
        result = mltrees.evaluate("house-votes", preset="c45", confidence=confidence, cv=5, seed=3)
        assert score == pytest.approx(result.accuracy)
        assert error == pytest.approx((score * (1 - score) / 435) ** 0.5)


@pytest.mark.parametrize("over", ["depth", "leaves", "alpha", "confidence"])
def test_one_tree_a_fold_serves_every_setting(over, monkeypatch):
    grown = []
    grow = sweeps.grow
    monkeypatch.setattr(sweeps, "grow", lambda training: grown.append(1) or grow(training))
    assert len(tune("iris", over=over, cv=4).table) > 4
    assert len(grown) <= 4 + 2


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_no_tree_is_grown_on_a_test_row_and_their_labels_change_no_choice(way, monkeypatch):
    frame = to_frame(mltrees.load("iris"))
    frame.insert(0, "mark", np.random.default_rng(0).random(len(frame)))
    inputs, test = Inputs.read(frame, {}).train_and_test(0.3)

    seen, start = set(), Training.__init__

    def spy(self, data, options):
        seen.update(data.cells[0].tolist())
        start(self, data, options)

    monkeypatch.setattr(Training, "__init__", spy)
    by_share = tune(frame, test=0.3, cv=3, **way)
    assert seen == set(inputs.data.cells[0].tolist())
    assert seen.isdisjoint(test.cells[0].tolist())

    mislabelled = tune(inputs.data, test=replace(test, labels=(test.labels + 1) % 3), cv=3, **way)
    without = tune(inputs.data, cv=3, **way)
    for other in (mislabelled, without):
        assert (other.columns, other.chosen) == (by_share.columns, by_share.chosen)
        assert str(other.tree) == str(by_share.tree)
    assert by_share.test_score == pytest.approx(1 - row_losses(by_share.tree.flat, test).mean())
    assert mislabelled.test_score < 0.2
    assert without.test_score is None


@pytest.mark.parametrize(
    "arguments",
    [
        "house-votes",
        "promoters --seed 2",
        "auto-mpg",
        "auto-mpg --over leaves --one-se",
        "breast-cancer --preset cart --class-weight balanced",
        "car --criterion gini,entropy --max-depth 2-4",
        "car --preset id3 --over significance",
        "iris --no-reuse --subset-penalty --splits binary --over depth",
    ],
)
def test_build_gives_the_same_tree_from_the_printed_options(run, tmp_path, arguments):
    data, *options = arguments.split()
    output = run("tune", data, *options, "--cv", 3, "-o", "tuned.json").stdout
    printed = output.split("Options for build: ")[1].splitlines()[0]
    assert run("build", data, *shlex.split(printed), "-o", "built.json").exit_code == 0
    tuned, built = ((tmp_path / name).read_text() for name in ("tuned.json", "built.json"))
    assert json.loads(tuned) == json.loads(built)


def test_a_bundled_sets_validation_rows_prune_as_they_do_for_build_and_evaluate():
    tuning = tune("adult-split", prune="greedy", max_depth=[3], cv=2)
    built = mltrees.build("adult-split", **tuning.keywords)
    assert str(tuning.tree) == str(built)
    assert tuning.columns["leaves"] == [built.flat.is_leaf.sum()]
    evaluated = mltrees.evaluate("adult-split", cv=2, **tuning.keywords)
    assert tuning.score == pytest.approx(evaluated.accuracy)


def test_the_best_and_the_one_standard_error_choice():
    best, simple = (tune("breast-cancer", over="leaves", one_se=each) for each in (False, True))
    table = best.table
    top = table.loc[best.chosen]
    assert top.cv == table.cv.max()
    assert top.leaves == table.leaves[table.cv == top.cv].min()
    assert table.leaves[simple.chosen] == table.leaves[table.cv >= top.cv - top.se].min()
    assert len(simple.tree) < len(best.tree)


def test_left_to_itself_it_finds_a_rule_and_does_not_fit_noise():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(600, 3)), columns=["a", "b", "c"])
    frame["town"] = [f"t{code}" for code in random.integers(40, size=600)]
    frame["y"] = np.where((frame.a > 0) ^ (random.random(600) < 0.15), "yes", "no")
    tree = tune(frame).tree
    assert (len(tree), tree.root.attribute) == (3, "a")


def test_a_blend_mixes_two_rows_of_one_class_drawn_by_their_weights():
    frame = pd.DataFrame(np.arange(40).repeat(8).reshape(40, 8), columns=list("abcdefgh"))
    data = mltrees.load(frame.assign(y=list("pqrs") * 10), keep="all")
    weights = np.array([3.0, 1, 1, 0] * 10)
    blended = blends(replace(data, weights=weights), seed=0)
    parents = blended.cells.astype(int)
    assert (data.labels[parents] == blended.labels).all()
    counts = np.array([len(set(row)) for row in parents.T])
    assert counts.max() == 2
    assert (counts == 2).mean() == pytest.approx(0.9, abs=0.03)  # A row may meet itself.
    shares = np.bincount(blended.labels, minlength=4) / len(blended)
    assert shares == pytest.approx([0.6, 0.2, 0.2, 0], abs=0.03)


def test_left_to_itself_it_chooses_as_the_manual_says():
    tuning = tune("promoters", cv=3)
    table, rows = tuning.table, len(mltrees.load("promoters"))
    merit = (rows * table.cv + 500 * table.blend) / (rows + 500) - 0.01 * np.cbrt(table.leaves)
    assert merit[tuning.chosen] == pytest.approx(merit.max())
    blended = blends(mltrees.load("promoters"), seed=0)
    assert table.blend[tuning.chosen] == pytest.approx(tuning.tree.score(blended))


def test_blends_do_not_hide_a_rule_that_needs_two_attributes_together():
    frame = pd.DataFrame(product("ny", repeat=4), columns=list("abcd")).sample(
        100, replace=True, random_state=0
    )
    frame["y"] = np.where(frame.a == frame.b, "same", "different")
    assert tune(frame).tree.score(frame) == 1


def test_other_options_are_kept_in_every_style():
    tuning = tune("car", max_depth=2, cv=3)
    assert tuning.tree.depth <= 2
    assert tuning.table.leaves[tuning.table["style"] != "multiway"].max() <= 4


def test_balanced_weights_are_scored_by_balanced_accuracy():
    tuning = tune("car", class_weight="balanced", max_depth=[0, 3], cv=3)
    recalls = mltrees.evaluate("car", class_weight="balanced", max_depth=3, cv=3).recall
    assert tuning.table.cv.tolist() == pytest.approx([0.25, recalls], abs=0.01)
    assert tuning.table.cv[1] == pytest.approx(recalls)


def test_a_learning_curve_ends_at_the_cross_validated_score():
    table = tune("car", over="size", cv=4).table
    assert table.rows.is_monotonic_increasing
    assert table.rows.iloc[-1] == 1728 * 3 / 4
    assert table.cv.iloc[-1] == pytest.approx(mltrees.evaluate("car", cv=4).accuracy)
    assert table.cv[0] < table.cv.iloc[-1] - 0.1


@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("classes", ["ab", "aaa"])
def test_tiny_and_pure_tables(way, classes):
    rows = {"x": [at + 0.5 for at in range(len(classes))], "class": list(classes)}
    tuning = tune(rows, **way)
    assert "*" in str(tuning)
    assert tuning.score == (classes == "aaa")


def test_files_and_json(run, tmp_path):
    files = ["-o", "t.csv", "-o", "t.svg", "-o", "t.json"]
    result = json.loads(run("tune", "auto-mpg", "--over", "depth", "--json", *files).stdout)
    table = pd.read_csv(tmp_path / "t.csv")
    assert table.cv.tolist() == pytest.approx([line["cv"] for line in result["table"]])
    assert table.chosen.idxmax() == result["chosen"] == table.cv.idxmin()
    assert mltrees.load_tree(tmp_path / "t.json").depth == result["options"]["max_depth"]
    assert "RMSE" in (tmp_path / "t.svg").read_text()


def test_the_plot_shows_the_table():
    tuning = tune("iris", max_depth=range(1, 5), cv=3)
    lines = [line.get_ydata().tolist() for line in tuning.plot().axes[0].lines]
    assert lines[:2] == [tuning.columns["train"], tuning.columns["cv"]]
    assert lines[-1] == [tuning.score]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"over": "height"}, "choose depth, leaves"),
        ({"over": "depth", "max_depth": 3}, "--max-depth is what is being tuned"),
        ({"over": "confidence", "prune": "greedy"}, "needs --prune pessimistic"),
        ({"over": "leaves", "prune": "pessimistic"}, "leave out --prune"),
        ({"over": "size", "max_depth": [1, 2]}, "chooses nothing"),
        ({"max_depth": []}, "0 settings"),
        ({"max_depth": range(10**9)}, "1,000,000,000 settings"),
        ({"max_depth": [1, -1]}, "0 or more"),
        ({"max_deep": [1, 2]}, "no option 'max_deep'"),
        ({"seed": [1, 2]}, "one value"),
        ({"preset": ["id3", "cart"]}, "by itself"),
        ({"prune": "greedy"}, "nothing to tune"),
        ({"cv": 1}, "from 2 to the number of rows"),
        ({"cv": 2.5}, "whole number"),
    ],
)
def test_bad_requests(keywords, message):
    with pytest.raises(InputError, match=message):
        tune("iris", **keywords)

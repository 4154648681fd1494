"""Growth and pruning curves against predicting again at every point."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from mltrees.learn.fit import Fit, fit
from mltrees.learn.grow import grow
from mltrees.learn.pruning import prune
from mltrees.learn.pruning.replay import Replay
from mltrees.learn.training import Training
from mltrees.measure import over_time
from mltrees.measure.curves import Curves, curve
from mltrees.measure.evaluation import evaluate
from mltrees.model import build
from mltrees.tree.routing import predict
from tests.learn.test_pruning import every_method, seeds
from tests.oracles.pruner import awkward_rows
from tests.random_tables import growing_options, tables


def assert_follows(curve, trees, tables):
    assert curve.nodes.tolist() == [len(tree) for tree in trees]
    for name, rows in tables.items():
        hits = [predict(tree, rows.cells) == rows.labels for tree in trees]
        expected = np.average(hits, axis=1, weights=rows.row_weights)
        np.testing.assert_allclose(curve.accuracies[name], expected, atol=1e-12)


@every_method
@settings(max_examples=50)
@given(tables(weights=True), growing_options(), seeds)
def test_curves_agree_with_predicting_at_every_point(method, data, options, seed):
    options = replace(options, **method)
    if options.missing == "drop":  # A real fit has dropped its rows already.
        options = replace(options, missing="fractional")
    valid, test = awkward_rows(data, seed), awkward_rows(data, seed + 1)
    grown = grow(Training(data, options))
    pruning = prune(grown, Training(data, options), valid)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(over_time, "MAX_VOTES", 200)
        curves = Curves.of(Fit(options, data, valid, grown, pruning), test)

    rows = {"train": data, "validation": valid, "test": test}
    inner = np.flatnonzero(~grown.is_leaf)
    growing = [grown.pruned(inner[done:])[0] for done in range(len(inner) + 1)]
    assert_follows(curves.growth, growing, rows)
    replay = Replay(grown, pruning.steps)
    earlier = [replay.tree_at(time)[0] for time in range(len(pruning.steps))]
    assert_follows(curves.pruning, [*earlier, pruning.tree], rows)


def test_the_last_point_is_what_evaluate_gives_on_a_set_with_missing_values():
    nodes, accuracies = curve("adult", preset="c45").pruning
    result = evaluate("adult", preset="c45")
    assert (nodes[-1], accuracies["test"][-1]) == pytest.approx((result.nodes, result.accuracy))


def test_the_command_prints_csv(run):
    assert run("curve", "golf").stdout.splitlines() == [
        "phase,nodes,train",
        "growing,1,0.642857",
        "growing,4,0.714286",
        "growing,6,0.857143",
        "growing,8,1.000000",
    ]


def test_a_bundled_set_brings_its_own_parts(run, tmp_path):
    options = ("--prune", "greedy", "--max-depth", 3)
    result = run("curve", "adult-split", *options, "-o", "c.csv", "-o", "c.svg")
    assert (result.exit_code, result.stdout) == (0, "")
    points = list(csv.DictReader((tmp_path / "c.csv").read_text().splitlines()))
    assert list(points[0]) == ["phase", "nodes", "train", "validation", "test"]
    while_pruning = [point["validation"] for point in points if point["phase"] == "pruning"]
    assert while_pruning == sorted(while_pruning)
    assert while_pruning[0] < while_pruning[-1]
    assert "Pruning" in (tmp_path / "c.svg").read_text()


@pytest.mark.parametrize(
    ("output", "cause"), [("t.csv", "it is an input"), ("c.doc", ".csv, .png")]
)
def test_bad_outputs_are_refused(run, tmp_path, output, cause):
    (tmp_path / "t.csv").write_text("a,y\nx,1\n")
    result = run("curve", "t.csv", "-o", output)
    assert result.exit_code == 2
    assert cause in result.stderr


@settings(max_examples=30)
@given(tables(weights=True, numbers=True), growing_options(numbers=True))
def test_a_regression_curve_follows_the_rmse_of_predicting(data, options):
    fitted = fit(data, replace(options, prune="greedy"), valid=data)
    curves, inner = Curves.of(fitted), np.flatnonzero(~fitted.grown.is_leaf)
    growing = [fitted.grown.pruned(inner[done:])[0] for done in range(len(inner) + 1)]
    squares = [(predict(tree, data.cells) - data.labels) ** 2 for tree in [*growing, fitted.tree]]
    found = np.append(curves.growth.accuracies["train"], curves.pruning.accuracies["train"][-1])
    expected = np.average(squares, axis=1, weights=data.row_weights)
    assert curves.score == "RMSE"
    np.testing.assert_allclose(found**2, expected, rtol=1e-6, atol=1e-9)


def test_cost_complexity_has_a_cross_validated_line_that_peaks_at_the_choice(run):
    options = ("--preset", "cart", "--prune", "cost-complexity")
    points = list(csv.DictReader(run("curve", "promoters", *options).stdout.splitlines()))
    assert {point["cross-validated"] for point in points if point["phase"] == "growing"} == {""}
    line = [float(point["cross-validated"]) for point in points if point["phase"] == "pruning"]
    fitted = build("promoters", preset="cart", prune="cost-complexity").fit
    pruned = evaluate(
        "promoters", preset="cart", prune="cost-complexity", alpha=fitted.pruning.alpha
    )
    unpruned = evaluate("promoters", preset="cart")
    assert (line[0], line[-1]) == pytest.approx((unpruned.accuracy, pruned.accuracy), abs=1e-6)
    assert line[0] < line[-1] == max(line)

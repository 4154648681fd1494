"""The baseline, kappa, ROC curves, thresholds and regression's errors, against scikit-learn's."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import FixedThresholdClassifier

import mltrees
from mltrees.data.folds import stratified_folds
from mltrees.data.frames import to_frame
from mltrees.sklearn import TreeClassifier

approx = pytest.approx


def halves(name, weighted):
    data = mltrees.load(name)
    random = np.random.default_rng(0)
    if weighted:
        data = replace(data, weights=random.uniform(0.5, 3, len(data)))
    is_test = random.random(len(data)) < 0.5
    return data.take(~is_test), data.take(is_test)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("house-votes", {"max_depth": 3}),  # Its missing values share rows among leaves.
        ("house-votes", {"max_depth": 2, "class_weight": "republican=9"}),
        ("car", {"max_depth": 3}),
        ("iris", {}),
    ],
)
def test_the_figures_for_classes(name, options, weighted):
    train, test = halves(name, weighted)
    tree, result = mltrees.build(train, **options), mltrees.evaluate(train, test=test, **options)
    actual, by = test.labels, {"sample_weight": test.weights}
    predicted = [tree.classes.index(label) for label in tree.predict(test)]
    votes = tree.predict_proba(test).to_numpy().round(12)
    is_of = np.eye(len(tree.classes))[actual]

    assert result.accuracy == approx(metrics.accuracy_score(actual, predicted, **by))
    assert tree.score(test) == approx(result.accuracy)
    assert result.kappa == approx(metrics.cohen_kappa_score(actual, predicted, **by))
    dummy = DummyClassifier().fit(train.cells.T, train.labels, train.weights)
    assert result.baseline == approx(dummy.score(test.cells.T, actual, **by))
    assert result.auc == approx(metrics.roc_auc_score(is_of, votes, **by))
    assert result.average_precision == approx(metrics.average_precision_score(is_of, votes, **by))
    for at, ranking in enumerate(result.rankings.values()):
        roc = metrics.roc_curve(is_of[:, at], votes[:, at], drop_intermediate=False, **by)
        np.testing.assert_allclose(ranking.roc, roc[:2], atol=1e-12)
        precision, _, thresholds = metrics.precision_recall_curve(is_of[:, at], votes[:, at], **by)
        table = ranking.to_frame()[::-1]
        np.testing.assert_allclose([table.index, table.precision], [thresholds, precision[:-1]])
    first = mltrees.evaluate(test, model=tree, positive=tree.classes[0])
    assert first.auc == approx(metrics.roc_auc_score(is_of[:, 0], votes[:, 0], **by))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_the_figures_for_numbers(weighted, offset):
    train, test = (replace(x, labels=x.labels + offset) for x in halves("auto-mpg", weighted))
    tree = mltrees.build(train, max_depth=4)
    result = mltrees.evaluate(train, test=test, max_depth=4)
    dummy = DummyRegressor().fit(train.cells.T, train.labels, train.weights)
    scorers = {
        "rmse": metrics.root_mean_squared_error,
        "mse": metrics.mean_squared_error,
        "mae": metrics.mean_absolute_error,
        "r2": metrics.r2_score,
    }
    for ours, predicted in (
        (result, tree.predict(test)),
        (result.baseline, dummy.predict(test.cells.T)),
    ):
        for name, scorer in scorers.items():
            expected = scorer(test.labels, predicted, sample_weight=test.weights)
            assert getattr(ours, name) == approx(expected, abs=1e-5)
    assert tree.score(test) == approx(result.r2)


def test_cross_validation_pools_the_folds():
    for name in "house-votes", "auto-mpg":
        data = mltrees.load(name)
        folds, said = stratified_folds(data.labels, 4, 0), np.zeros(len(data))
        for fold in range(4):
            tree, rows = (
                mltrees.build(data.take(folds != fold), max_depth=2),
                data.take(folds == fold),
            )
            said[folds == fold] = (
                tree.predict_proba(rows).iloc[:, 1] if tree.classes else tree.predict(rows)
            )
        result = mltrees.evaluate(data, cv=4, max_depth=2)
        if data.schema.classes:
            assert result.auc == approx(metrics.roc_auc_score(data.labels, said.round(12)))
        else:
            assert result.rmse == approx(metrics.root_mean_squared_error(data.labels, said))


@pytest.mark.parametrize("threshold", [0, 0.03, 0.5, 0.9])
def test_a_threshold_decides_as_scikit_learns_does(threshold):
    table = to_frame(mltrees.load("house-votes"))
    X, y = table.iloc[:, :-1], table.iloc[:, -1].astype(object)
    theirs = FixedThresholdClassifier(
        TreeClassifier(max_depth=2), threshold=threshold, pos_label="democrat"
    ).fit(X, y)
    tree, how = mltrees.build(X, y, max_depth=2), {"positive": "democrat", "threshold": threshold}
    assert tree.predict(X, **how).tolist() == theirs.predict(X).tolist()
    assert mltrees.evaluate(table, model=tree, **how).accuracy == approx(theirs.score(X, y))


def test_below_the_threshold_the_best_other_class_wins(run):
    run("build", "iris", "--max-depth", 2, "-o", "tree.json")

    def calls(threshold):
        words = "--positive", "Iris-versicolor", "--threshold", threshold
        lines = run("predict", "tree.json", "iris", *words).stdout.split()
        return [lines.count(f"Iris-{name}") for name in ("setosa", "versicolor", "virginica")]

    assert [calls(0.02), calls(49 / 54), calls(0.95)] == [[50, 100, 0], [50, 54, 46], [50, 0, 100]]


@pytest.mark.parametrize(
    ("data", "options", "ending"),
    [
        ("golf", {"cv": 10}, "(always Yes; the tree does worse)"),
        ("golf", {"test": "golf", "max_depth": 0}, "(always Yes; the tree does no better)"),
        ("golf", {"test": "golf"}, "(always Yes)"),
        ("golf-hours", {"test": 0.3}, "guesses the mean; the tree does worse."),
    ],
)
def test_losing_to_the_baseline_is_said(data, options, ending):
    assert ending in str(mltrees.evaluate(data, **options))


def test_a_tree_without_counts_takes_its_baseline_from_the_scored_rows(tmp_path):
    path = tmp_path / "tree.txt"
    path.write_text("1 if x<=2 then node 2 else node 3\n2 value=1.5\n3 value=7.5\n")
    result = mltrees.evaluate({"x": [1, 2, 3], "y": [1.0, 2.0, 6.0]}, model=path)
    assert (result.mae, result.baseline.mae, result.baseline.r2) == approx((2.5 / 3, 2, 0))
    path.write_text("1 if x<=2 then node 2 else node 3\n2 class=a\n3 class=b\n")
    assert mltrees.evaluate({"x": [1, 2, 3, 4], "y": list("abbb")}, model=path).baseline == 0.75


def test_what_has_no_meaning_is_undefined():
    alike = mltrees.evaluate("golf", test=mltrees.load("golf").take([2, 3]))
    assert (alike.auc, alike.kappa) == (None, None)
    level = mltrees.evaluate("golf-hours", test=mltrees.load("golf-hours").take([0, 0]))
    assert level.r2 is None
    json.dumps([alike.to_dict(), level.to_dict()], allow_nan=False)
    with pytest.raises(mltrees.InputError, match="rows of the class, and of another"):
        alike.plot("roc")


def test_the_command_writes_each_plot(run, tmp_path):
    words = "--roc", "roc.svg", "--precision-recall", "pr.svg", "--positive", "good", "--json"
    figures = json.loads(run("evaluate", "car", "--max-depth", 3, *words).stdout)
    assert f"good: AUC {figures['auc']:.4f}" in (tmp_path / "roc.svg").read_text()
    assert f"precision {figures['average_precision']:.4f}" in (tmp_path / "pr.svg").read_text()
    figures = json.loads(run("evaluate", "auto-mpg", "-o", "errors.svg", "--json").stdout)
    assert f"RMSE {figures['rmse']:.5g}" in (tmp_path / "errors.svg").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("golf --threshold 0.3", "needs --positive, which is one of Yes, No"),
        ("golf --threshold 30 --positive Yes", "0 to 1"),
        ("auto-mpg --positive 18", "--positive needs classes"),
        ("auto-mpg --threshold 0.5", "--threshold needs classes"),
        ("golf-hours --roc roc.png", "has no roc plot"),
        ("letter --max-depth 1 --roc roc.png", "name one with --positive"),
        ("golf --roc a.png -o a.png", "named twice"),
    ],
)
def test_bad_requests_are_refused(run, words, cause):
    result = run("evaluate", *words.split())
    assert result.exit_code == 2
    assert cause in result.stderr

"""TreeClassifier keeps scikit-learn's conventions and grows the trees that `build` does."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import mltrees
from mltrees.data.frames import to_frame
from mltrees.learn.options import Growing
from mltrees.sklearn import TreeClassifier, TreeRegressor


def table(name):
    """A bundled set's attributes, with plain text for categories, and its classes."""
    frame = to_frame(mltrees.load(name))
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("category"), object))
    return frame.iloc[:, :-1], frame.iloc[:, -1]


class CheckedOnFractions(TreeClassifier):
    """The checks round their data for an estimator that says it takes categories."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = False
        return tags


@parametrize_with_checks([TreeClassifier(), CheckedOnFractions(preset="cart"), TreeRegressor()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked_as_scikit_learn_does():
    check_dataframe_column_names_consistency("TreeClassifier", TreeClassifier())


def test_every_growing_option_is_a_parameter():
    assert set(TreeClassifier().get_params()) == {
        *Growing.__annotations__,
        "categorical",
        "feature_names",
        "random_state",
        "min_weight_fraction_leaf",
    }


@pytest.mark.parametrize(
    "options",
    [{}, {"preset": "c45"}, {"missing": "by-class", "prune": "bottom-up", "raise_": True}],
)
def test_text_and_missing_values_give_the_tree_that_build_gives(options):
    X, y = table("house-votes")
    model = TreeClassifier(**options).fit(X, y)
    tree = mltrees.build(X.join(y.astype("category")), **options)
    assert str(model.tree_) == str(tree)
    assert model.predict(X).tolist() == tree.predict(X).tolist()
    np.testing.assert_allclose(model.predict_proba(X), tree.predict_proba(X)[model.classes_])
    np.testing.assert_allclose(model.feature_importances_, tree.feature_importances)


@pytest.mark.parametrize(
    ("y", "kind"),
    [
        ([10, 2, 10, 2], "i"),
        ([True, False, True, False], "b"),
        ([2.0, -1.0, 2.0, -1.0], "f"),
        (["yes", "Yes", "yes", "Yes"], "U"),
        (pd.Series([10, 2, 10, 2], dtype="Int64", index=[9, 8, 7, 6]), "i"),
        (pd.Series(pd.Categorical(list("baba"), categories=list("bca"))), "O"),
    ],
)
def test_labels_come_back_as_they_were_given(y, kind):
    X = pd.DataFrame({"sky": ["sun", "rain", "sun", "rain"]}, index=[0, 0, 1, 1])
    model = TreeClassifier().fit(X, y)
    assert model.predict(X).tolist() == list(y)
    assert model.predict(X).dtype.kind == kind
    assert model.classes_.tolist() == sorted(set(y))
    assert model.predict_proba(X)[0].tolist() == [0, 1]


@pytest.mark.parametrize("kind", [list, lambda rows: np.array(rows, object)])
def test_rows_may_mix_words_numbers_and_missing_values(kind):
    rows = [["sun", 30], [None, 10], ["sun", 12.5], ["rain", 28], ["rain", np.nan]]
    model = TreeClassifier().fit(kind(rows), [1, 0, 0, 1, 1])
    assert str(model.tree_).startswith("1 if x1<=20.25 ")
    assert model.predict(kind([["fog", 25], ["sun", 3]])).tolist() == [1, 0]


@pytest.mark.parametrize("name", ["class", "play", "id", None])
def test_a_column_may_be_named_like_the_target(name):
    X = pd.DataFrame({"class": list("aabb"), "play": list("cdcd"), "id": [1, 1, 1, 1]})
    y = pd.Series([0, 1, 1, 0], name=name)
    assert TreeClassifier().fit(X, y).predict(X).tolist() == [0, 1, 1, 0]
    assert list(X) == ["class", "play", "id"]


@pytest.mark.parametrize("chosen", [["zone"], "zone", [1], [False, True]])
def test_numbers_can_be_named_as_categories(chosen):
    X = pd.DataFrame({"age": [1, 1, 1], "zone": [5, 6, 7]})
    model = TreeClassifier(categorical=chosen).fit(X, [0, 1, 0])
    assert [a.values for a in model.tree_.flat.schema.attributes] == [None, ("5", "6", "7")]


def test_validation_rows_decide_the_pruning():
    X, y = table("golf")
    model = TreeClassifier(prune="greedy")
    assert len(model.fit(X, y, X_val=X, y_val=y).tree_) == 8
    assert len(model.fit(X, y, X_val=X, y_val=["Yes"] * 14).tree_) == 1
    assert model.classes_.tolist() == ["No", "Yes"]
    assert set(model.predict(X)) == {"Yes"}


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({"criterion": "best"}, {}, "cannot be 'best'"),
        ({"categorical": [1]}, {}, "columns are 0 to 0"),
        ({}, {"y": ["a", None]}, "rows that have no label"),
        ({}, {"y": [0.5, 1.5]}, "continuous"),
        ({}, {"X_val": [[1]]}, "go together"),
    ],
)
def test_bad_input_is_named(options, arguments, message):
    with pytest.raises(ValueError, match=message):
        TreeClassifier(**options).fit([[1], [2]], **{"y": [0, 1]} | arguments)


def test_pipeline_and_cross_validation():
    pipeline = make_pipeline(FunctionTransformer(), TreeClassifier(preset="c45"))
    assert cross_val_score(pipeline, *table("house-votes"), cv=3).mean() > 0.93


def test_grid_search_in_two_processes():
    X, y = table("house-votes")
    search = GridSearchCV(TreeClassifier(), {"max_depth": [0, 1]}, cv=2, n_jobs=2).fit(X, y)
    assert search.best_params_ == {"max_depth": 1}
    assert pickle.loads(pickle.dumps(search)).score(X, y) > 0.95


def test_bagging_averages_the_trees_of_its_samples():
    X, y = table("house-votes")
    bag = BaggingClassifier(TreeClassifier(), n_estimators=3, random_state=0).fit(X, y)
    trees = [TreeClassifier().fit(X.iloc[rows], y.iloc[rows]) for rows in bag.estimators_samples_]
    mean = np.mean([tree.predict_proba(X) for tree in trees], axis=0)
    np.testing.assert_allclose(bag.predict_proba(X), mean)


def test_boosted_stumps_beat_one_stump():
    X, y = table("promoters")
    stump = TreeClassifier(max_depth=1)
    boosted = AdaBoostClassifier(stump, n_estimators=15).fit(X, y)
    assert stump.fit(X, y).score(X, y) < 0.85 < 0.97 < boosted.score(X, y)


def test_without_scikit_learn_only_this_module_fails_and_says_why():
    code = (
        "import sys; sys.modules['sklearn'] = None; import mltrees; "
        "print(len(mltrees.build('golf'))); import mltrees.sklearn"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "8\n"
    assert "pip install --upgrade scikit-learn" in result.stderr.splitlines()[-1]


def test_boosting_keeps_the_limits_and_improves_on_a_stump():
    from sklearn.datasets import load_breast_cancer
    from sklearn.ensemble import AdaBoostClassifier

    X, y = load_breast_cancer(return_X_y=True)
    boosted = AdaBoostClassifier(TreeClassifier(max_depth=2, min_leaf=40), n_estimators=15).fit(
        X, y
    )
    for estimator in boosted.estimators_:
        assert min(leaf.weight for leaf in estimator.tree_.root.leaves) * len(y) >= 40 - 1e-6
    assert boosted.score(X, y) > boosted.estimators_[0].score(X, y) + 0.03


@pytest.mark.parametrize("estimator", [TreeClassifier, TreeRegressor])
@pytest.mark.parametrize("options", [{}, {"preset": "id3"}, {"prune": "greedy", "random_state": 1}])
@pytest.mark.parametrize("kind", [np.asarray, lambda X: pd.DataFrame(X, columns=list("abc"))])
def test_plain_numbers_skip_reading_and_give_the_same_model(estimator, options, kind):
    if estimator is TreeRegressor and "preset" in options:
        options = {"max_depth": 2}
    random = np.random.default_rng(0)
    X, y = random.integers(0, 6, (80, 3)) / 2, random.integers(0, 3, 80)
    X[random.random(X.shape) < 0.1] = np.nan
    quick, read = (estimator(**options).fit(kind(rows), y) for rows in (X, X.astype(object)))
    assert quick.tree_.format("json") == read.tree_.format("json")
    assert quick.predict(kind(X)).tolist() == read.predict(kind(X.astype(object))).tolist()


def test_bagging_with_max_features_is_a_random_forest():
    X, y = load_digits(return_X_y=True)
    train, test = (X[::2], y[::2]), (X[1::2], y[1::2])
    tree = TreeClassifier(preset="cart", max_features="sqrt", class_weight="balanced")
    forest = BaggingClassifier(tree, n_estimators=25, random_state=0).fit(*train)
    theirs = RandomForestClassifier(25, class_weight="balanced", random_state=0).fit(*train)
    assert len({each.tree_.root.attribute for each in forest.estimators_}) > 10
    assert forest.score(*test) == pytest.approx(theirs.score(*test), abs=0.02)
    assert forest.score(*test) > tree.fit(*train).score(*test) + 0.1
    assert clone(forest).fit(*train).predict_proba(X).tolist() == forest.predict_proba(X).tolist()


@pytest.mark.parametrize("ensemble", [BaggingClassifier, AdaBoostClassifier])
def test_names_survive_inside_an_ensemble(ensemble):
    X = pd.DataFrame({"age": [1, 2] * 15, "zone": [5, 6, 7] * 10})
    y = X.zone == 6
    tree = TreeClassifier(categorical=["zone"], feature_names=X.columns, max_depth=1)
    model = ensemble(tree, n_estimators=3, random_state=0).fit(X, y)
    assert str(model.estimators_[0].tree_).startswith("1 if zone=5 then")
    assert model.score(X, y) == 1
    with pytest.raises(ValueError, match=r"give feature_names=X\.columns"):
        ensemble(TreeClassifier(categorical=["zone"])).fit(X, y)
    with pytest.raises(ValueError, match="the tree's own max_features"):
        BaggingClassifier(tree, max_features=1).fit(X, y)

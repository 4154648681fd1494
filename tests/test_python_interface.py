import json
import pickle

import anytree
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import mltrees
from mltrees.data.frames import to_frame
from mltrees.draw.highlight import nodes_visited
from mltrees.learn.options import Options


@pytest.fixture(scope="module")
def golf():
    return mltrees.build("golf", criterion="gini")


def test_every_public_name_is_there_and_documented():
    assert sorted(mltrees._HOMES) == sorted(mltrees.__all__) == dir(mltrees)
    assert all(getattr(mltrees, name).__doc__ for name in mltrees.__all__)


def test_anytree_works_on_the_root(golf):
    assert [node.number for node in anytree.LevelOrderIter(golf.root)] == list(range(1, 9))
    assert len(anytree.findall(golf.root, lambda node: node.is_leaf and node.label == "No")) == 2
    assert "── 5 windy=True: class=No" in anytree.RenderTree(golf.root).by_attr()


def test_a_pickle_holds_the_tree_and_none_of_the_rows():
    rows = pd.DataFrame({"salary": [1.0, 2.0, 987654.25], "y": list("abb")})
    tree = mltrees.build(rows, criterion="gini")
    assert tree.root
    pickled = pickle.dumps(tree)
    assert np.float64(987654.25).tobytes() not in pickled
    assert pickle.loads(pickled).format("json") == tree.format("json")


def test_jupyter_gets_a_picture(golf):
    assert "<svg" in golf._repr_svg_()
    assert "Overcast" in golf._repr_svg_()


def test_shares_keep_the_frames_index(golf):
    rows = to_frame(mltrees.load("golf")).iloc[[5, 2]]
    assert golf.predict_proba(rows).to_dict("index") == {
        5: {"Yes": 0, "No": 1},
        2: {"Yes": 1, "No": 0},
    }


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_importances_agree_with_scikit_learn(criterion):
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(2000, 4)).astype(np.float32), columns=list("abcd"))
    labels = rows.a + rows.b * rows.c + random.normal(size=2000) > 0
    ours = mltrees.build(rows.assign(y=labels), criterion=criterion, max_depth=3)
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=3).fit(rows, labels)
    np.testing.assert_allclose(ours.feature_importances, theirs.feature_importances_)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"depth": 2}, "no option 'depth'"),
        ({"max_depth": 2.5}, "whole number"),
        ({"criterion": "best"}, "choose entropy"),
        ({"collapse": "yes"}, "True or False"),
        ({"prune": "pessimistic", "confidence": 0.9}, "at most 0.5"),
        ({"sample_weight": [1, 2]}, "each of the 14 rows"),
        ({"sample_weight": [-1] * 14}, "0 or more"),
        ({"sample_weight": [0] * 14}, "weights are zero"),
    ],
)
def test_bad_keywords_are_named(keywords, message):
    with pytest.raises(mltrees.InputError, match=message):
        mltrees.build("golf", **keywords)


@pytest.mark.parametrize(
    "keywords",
    [{}, {"preset": "c45", "prune": "none"}, {"preset": "c45", "raise_": False, "min_leaf": 1}],
)
def test_options_survive_being_saved(keywords, tmp_path):
    mltrees.build("golf", **keywords).save(tmp_path / "tree.json")
    assert mltrees.load_tree(tmp_path / "tree.json").options == Options.of(**keywords)


def test_a_saved_models_unknown_options_are_ignored_and_its_bad_ones_named(golf, tmp_path):
    path, saved = tmp_path / "tree.json", json.loads(golf.format("json"))
    path.write_text(json.dumps(saved | {"options": {"cls": 1, "criterion": "gini"}}))
    assert mltrees.load_tree(path).options == Options.of(criterion="gini")
    path.write_text(json.dumps(saved | {"options": {"seed": 10**400}}))
    with pytest.raises(mltrees.InputError, match=r"tree\.json, in its options: --seed"):
        mltrees.load_tree(path)


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([0, 1, 1]),
        pd.Series([0, 1, 1], dtype="Int8"),
        pd.Series([0, 1, 1], dtype="category"),
        pd.Series([0, 1, 1], dtype=object),
        pd.Series([0.0, 2.5, 2.5]),
        pd.Series([0.1, 0.7, 0.7], dtype="float32"),
        pd.Series([True, False, False]),
        pd.Series([True, False, False], dtype="boolean"),
        pd.Series(["0", "007", "007"]),
    ],
    ids=lambda labels: f"{labels.dtype} {labels[1]}",
)
def test_predictions_equal_the_frames_own_labels(labels, tmp_path):
    rows = pd.DataFrame({"x": [1, 2, 3], "y": labels})
    tree = mltrees.build(rows, task="classification")
    tree.save(tmp_path / "tree.json")
    for model in (tree, mltrees.load_tree(tmp_path / "tree.json")):
        assert model.predict(rows).tolist() == labels.tolist()
        assert model.predict_proba(rows).idxmax(axis=1).tolist() == labels.tolist()


def test_a_text_column_of_missing_values_can_later_hold_words(tmp_path):
    rows = pd.DataFrame({"x": [1, 2], "note": [None, None], "y": ["a", "b"]})
    rows.to_csv(tmp_path / "rows.csv", index=False)
    for source in (rows, tmp_path / "rows.csv"):
        assert mltrees.build(source).predict([{"x": 2, "note": "late"}]).tolist() == ["b"]


@pytest.mark.parametrize(
    "row", [1, "1", "outlook=rainy, humidity=High", {"outlook": "Rainy", "humidity": "High"}]
)
def test_a_row_to_highlight_is_named_by_number_or_by_values(golf, row):
    assert nodes_visited(golf.flat, row, golf.fit.data) == {1, 4, 8}


@pytest.mark.parametrize("row", [0, 15, "Rainy", "sky=Rainy", "", 2.5])
def test_a_row_that_cannot_be_highlighted(golf, row):
    with pytest.raises(mltrees.InputError, match="--highlight"):
        golf.format("dot", highlight=row)


@pytest.mark.parametrize("rows", [lambda X: X, pd.DataFrame.to_numpy, lambda X: X.to_dict("list")])
@pytest.mark.parametrize("labels", [list, np.array, lambda y: pd.Series(y, [3, 2, 1, 0], name="y")])
def test_rows_and_labels_may_come_apart(rows, labels):
    X = rows(pd.DataFrame({"a": [1.5, 2.5, 3.5, 4.5], "b": [0, 1, 0, 1]}))
    tree = mltrees.build(X, labels([7, 7, 9, 9]))
    assert tree.predict(X).tolist() == [7, 7, 9, 9]
    assert tree.score(X, labels([7, 8, 9, 9])) == 0.75
    amounts = mltrees.build(X, labels([0.5, 0.5, 2.5, 2.5]))
    assert amounts.score(X, labels([0, 1, 2, 3])) == pytest.approx(0.8)


def test_score_reads_labels_as_the_file_was_read(tmp_path):
    (tmp_path / "rows.csv").write_text("won,a,b\n0,1.5,5\n1,2.5,5\n1,3.5,6\n")
    tree = mltrees.build(tmp_path / "rows.csv", target="won")
    assert tree.score([[1.5, 5], [2.5, 5], [3.5, 6]], [0, 1, 1]) == 1


@pytest.mark.parametrize(
    ("y", "keywords", "cause"),
    [
        ("b", {}, "give target='b'"),
        ([1], {}, "each of 2 rows"),
        (pd.Series([1, 2], name="b"), {}, "drop it from X"),
        ([1, 2], {"target": "a"}, "choose one"),
    ],
)
def test_a_y_that_does_not_fit_is_refused(y, keywords, cause):
    with pytest.raises(mltrees.InputError, match=cause):
        mltrees.build({"a": [1, 2], "b": [3, 4]}, y, **keywords)

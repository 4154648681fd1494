"""The confusion matrix, cross-validation and `mltrees evaluate`."""

import json
import subprocess
import sys

import numpy as np
import pytest

import mltrees
from mltrees.data.folds import stratified_folds
from mltrees.measure.confusion import Confusion
from mltrees.measure.evaluation import evaluate

STUMP = """\
        predicted
actual  >50K  <=50K  total
>50K       0   3700   3700
<=50K      0  11360  11360
total      0  15060  15060

N           15060
accuracy    0.7543  (11360 right)
error rate  0.2457  (3700 wrong)
positive    >50K  (TP 0, FN 3700, FP 0, TN 11360)
precision   undefined
recall      0.0000
F1          0.0000

class          precision  recall      F1   rows
>50K           undefined  0.0000  0.0000   3700
<=50K             0.7543  1.0000  0.8600  11360
macro average  undefined  0.5000  0.4300  15060"""


def test_a_class_that_is_never_predicted_has_undefined_precision():
    actual = [">50K"] * 3700 + ["<=50K"] * 11360
    confusion = Confusion.of_labels(actual, ["<=50K"] * 15060, positive=">50K")
    assert (confusion.precision, confusion.recall, confusion.macro.precision) == (None, 0, None)
    assert str(confusion) == STUMP


def test_figures_agree_with_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    actual, predicted = np.random.default_rng(0).choice(list("abcd"), (2, 200)).tolist()
    confusion = Confusion.of_labels(actual, predicted, classes=["a", "b", "c", "d", "absent"])
    assert confusion.matrix[:4, :4].tolist() == metrics.confusion_matrix(actual, predicted).tolist()
    expected = metrics.precision_recall_fscore_support(actual, predicted, average=None)[:3]
    np.testing.assert_allclose(
        [confusion.by_class[name] for name in "abcd"], np.transpose(expected)
    )
    np.testing.assert_allclose(confusion.macro, np.mean(expected, axis=1))
    assert confusion.by_class["absent"] == (None, None, None)


def test_no_rows_give_undefined_figures():
    confusion = Confusion.of_labels([], [], classes=["a"])
    assert (confusion.accuracy, confusion.error, confusion.f1) == (None, None, None)
    assert "accuracy    undefined" in str(confusion)


@pytest.mark.parametrize("count", [12, 26, 500])
def test_many_long_class_names_fit_a_terminal(count):
    names = [f"a long class name {number}" for number in range(count)]
    text = str(Confusion.of_labels(names * 2, names + names[::-1]))
    assert max(map(len, text.splitlines())) <= 110
    assert ("taken for" in text) == (count == 500)


def test_wide_letters_line_up():
    assert str(Confusion.of_labels(["好瓜", "no"], ["好瓜", "no"])).splitlines()[1:4] == [
        "actual  好瓜  no  total",
        "好瓜       1   0      1",
        "no         0   1      1",
    ]


def test_the_matrix_loads_no_pandas():
    code = (
        "import sys; from mltrees.measure.confusion import Confusion; "
        "str(Confusion.of_labels('a', 'a')); sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_cross_validation_scores_each_row_once_with_a_tree_that_has_not_seen_it():
    data = mltrees.load("house-votes")
    folds, right = stratified_folds(data.labels, 5, 7), []
    for fold in range(5):
        tree = mltrees.build(data.take(folds != fold), preset="c45")
        rows = data.take(folds == fold)
        right.append(tree.predict(rows) == np.array(tree.classes)[rows.labels])
    result = evaluate(data, cv=5, seed=7, preset="c45")
    assert result.fold_accuracies == [hits.mean() for hits in right]
    assert (result.total, result.right) == (435, sum(hits.sum() for hits in right))


def test_id3_on_breast_cancer_is_about_93_percent_right():
    assert evaluate("breast-cancer", preset="id3").accuracy == pytest.approx(0.93, abs=0.015)


def test_notes_are_not_repeated_for_each_fold(run):
    result = run("evaluate", "house-votes", "--prune", "greedy", "--missing", "drop")
    assert "--cv 10" in result.stderr
    assert (result.stderr.count("held out"), result.stderr.count("left out")) == (1, 1)
    assert "N           435" in result.stdout


def test_a_saved_model_scores_as_the_tree_did(run):
    run("build", "letter", "--max-depth", 3, "-o", "tree.json")
    grown = json.loads(run("evaluate", "letter", "--max-depth", 3, "--json").stdout)
    assert grown["total"] == 4000
    assert json.loads(run("evaluate", "letter", "--model", "tree.json", "--json").stdout) == grown
    assert evaluate("letter:train", model="tree.json").total == 16000


def test_a_test_file_may_hold_a_new_class_and_unlabelled_rows(run, tmp_path):
    (tmp_path / "train.csv").write_text("colour,fruit\nred,cherry\ngreen,lime\nred,cherry\n")
    (tmp_path / "test.csv").write_text("fruit,colour\ncherry,red\nkiwi,green\n?,red\n")
    result = run("evaluate", "train.csv", "--test", "test.csv", "--json", "-o", "matrix.svg")
    figures = json.loads(result.stdout)
    assert figures["classes"] == ["cherry", "lime", "kiwi"]
    assert figures["matrix"] == [[1, 0, 0], [0, 0, 0], [0, 1, 0]]
    assert "kiwi" in (tmp_path / "matrix.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--cv", 1], "from 2 to the number of rows (14)"),
        (["--cv", 15], "from 2 to the number of rows (14)"),
        (["--cv", 3, "--test", "golf"], "--test and --cv are different ways"),
        (["--model", "tree.json", "--max-depth", 0], "takes no --max-depth"),
        (["--positive", "maybe"], "choose from Yes, No"),
        (["--valid", "golf"], "--valid needs --prune"),
        (["-o", "matrix.txt"], ".png, .svg, .pdf"),
    ],
)
def test_bad_requests_are_refused(run, arguments, cause):
    result = run("evaluate", "golf", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr

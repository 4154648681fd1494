"""`--test 0.3`: a seeded, stratified share of the rows is held out."""

import numpy as np
import pytest

import mltrees
from mltrees import InputError
from mltrees.data.folds import stratified_share
from mltrees.learn.fit import Inputs


def numbered(count):
    return {"n": [n + 0.5 for n in range(count)], "class": ["ab"[n % 5 == 0] for n in range(count)]}


@pytest.mark.parametrize("share", [0.1, 0.25, 0.3, 1 / 3, 0.9])
def test_every_class_gives_its_share(share):
    labels = np.random.default_rng(0).choice(4, 503, p=[0.7, 0.2, 0.08, 0.02])
    taken = stratified_share(labels, share, seed=1)
    assert abs(taken.sum() - share * 503) <= 0.5
    assert (abs(np.bincount(labels[taken]) - share * np.bincount(labels)) < 1).all()


def test_each_row_is_on_one_side_and_the_seed_says_which():
    def sides(test, seed):
        inputs, rows = Inputs.read(numbered(50), {"seed": seed}).train_and_test(test)
        return inputs.data.cells[0].tolist(), rows.cells[0].tolist()

    train, test = sides(0.3, 0)
    assert len(test) == 15
    assert sorted(train + test) == numbered(50)["n"]
    assert sides("0.3", 0) == sides("30%", 0) == (train, test) != sides(0.3, 1)


def test_evaluate_curve_and_the_page_hold_out_the_same_rows(tmp_path):
    result = mltrees.evaluate("car", test=0.25, seed=3)
    curves = mltrees.curve("car", test=0.25, seed=3)
    assert result.total == 432
    assert result.accuracy < 1
    assert curves.growth.accuracies["test"][-1] == pytest.approx(result.accuracy)
    mltrees.write_report("car", tmp_path / "page.html", test=0.25, seed=3)
    page = (tmp_path / "page.html").read_text()
    assert "432 rows held out (seed 3)" in page
    assert "--test 0.25" in page


@pytest.mark.parametrize("share", [0, 1, 30, -0.2, "nan", "100%", True, 0.01, 0.99])
def test_a_share_that_cannot_be_used_is_refused(share):
    with pytest.raises(InputError, match="--test"):
        mltrees.evaluate("golf", test=share)


def test_a_file_named_like_a_share_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "0.5").write_text("n,class\n1,a\n2,b\n3,a\n")
    assert mltrees.evaluate(numbered(50), test="0.5").total == 3

"""`mltrees importance` and `mltrees partition`."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import mltrees
from mltrees.draw.regions import Regions
from mltrees.tree import routing
from tests.draw.samples import AWKWARD, svg_texts


@pytest.mark.parametrize(
    ("name", "x", "y", "options"),
    [
        ("iris", None, None, {"max_depth": 3}),
        ("iris", "sepal_width", "petal_length", {}),
        ("car", "safety", "buying", {"splits": "binary", "class_weight": "balanced"}),
        ("car", None, "persons", {"empty_branches": "drop"}),
        ("auto-mpg", "origin", "weight", {"max_depth": 6}),
    ],
)
def test_each_cell_has_what_predict_gives_with_the_other_attributes_missing(name, x, y, options):
    tree = mltrees.build(name, **options)
    regions = Regions.of(tree.flat, tree.fit.data, x, y)
    cells = np.full((len(tree.fit.data.cells), regions.labels.size), np.nan)
    across, up = np.meshgrid(regions.x.centres, regions.y.centres)
    cells[regions.x.position], cells[regions.y.position] = across.ravel(), up.ravel()
    assert len(np.unique(regions.labels)) > 1
    np.testing.assert_allclose(regions.labels.ravel(), routing.predict(tree.flat, cells))
    assert regions.leaves.ravel().tolist() == routing.leaves(tree.flat, cells).tolist()


def test_every_row_lies_in_its_own_leafs_region():
    tree = mltrees.build("iris", ignore="petal_length,petal_width")
    data = tree.fit.data
    regions = Regions.of(tree.flat, data, None, None)
    column, row = (a.edges.searchsorted(data.cells[a.position]) - 1 for a in regions[:2])
    assert (regions.leaves[row, column] + 1).tolist() == tree.leaves(data).tolist()
    dots = tree.plot_partition().axes[0].collections[-1].get_offsets().tolist()
    assert sorted(dots) == sorted(data.cells[[regions.x.position, regions.y.position]].T.tolist())


def test_a_hand_written_tree_is_drawn_with_rows_or_without(run, tmp_path):
    (tmp_path / "mine.txt").write_text(
        "1 if petal_width<=0.8 then node 2 else node 3\n2 class=Iris-setosa\n3 class=Iris-virginica"
    )
    run("partition", "iris", "--model", "mine.txt", "-o", "rows.svg")
    run("partition", "--model", "mine.txt", "-o", "bare.svg")
    rows, bare = (set(svg_texts((tmp_path / f).read_bytes())) for f in ("rows.svg", "bare.svg"))
    assert {"node 2", "node 3", "petal_width", "Iris-setosa"} <= rows & bare
    assert "Iris-versicolor" in rows - bare


def test_with_both_attributes_named_the_tree_is_grown_on_them_alone(run, tmp_path):
    named = "--x", "sepal_length", "--y", "sepal_width"
    run("partition", "iris", *named, "--prune", "greedy", "--valid", "iris", "-o", "named.svg")
    ignored = "--ignore", "petal_length,petal_width", "--x", "sepal_length"
    run("partition", "iris", *ignored, "--prune", "greedy", "--valid", "iris", "-o", "ignored.svg")
    assert (tmp_path / "named.svg").read_text() == (tmp_path / "ignored.svg").read_text()


def test_what_the_picture_leaves_out_is_said(run):
    notes = run("partition", "auto-mpg", "--x", "horsepower", "-o", "a.png").stderr
    assert "leaves out 6 rows" in notes
    assert "also tests" in notes


@pytest.mark.parametrize(
    "table",
    [
        {"a": [1, 1], "b": [np.nan, np.nan], "y": ["p", "p"]},
        {"when": pd.to_datetime(["2020-01-01", "2021-06-01"]), "b": ["u", "v"], "y": [0.5, 0.5]},
        {AWKWARD[0]: AWKWARD, "$x^$": range(len(AWKWARD)), "y": AWKWARD},
    ],
)
def test_odd_tables_can_be_drawn(table):
    tree = mltrees.build(pd.DataFrame(table), target="y", keep="all")
    for figure in tree.plot_partition(), tree.plot_importances():
        assert figure._repr_png_()[0].startswith(b"\x89PNG")


@pytest.mark.parametrize("peer", [DecisionTreeClassifier, DecisionTreeRegressor])
def test_importances_equal_scikit_learns(run, peer):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(400, 4)).round(4), columns=list("abcd"))
    y = X.a + X.b * X.c + random.normal(size=400)
    options = ["--preset", "cart"] * (peer is DecisionTreeClassifier)
    y = y > 0 if options else y
    X.assign(y=y).to_csv("rows.csv", index=False)
    expected = peer(max_depth=3, min_samples_leaf=20).fit(X, y).feature_importances_
    options += ["--max-depth", 3, "--min-leaf", 20]
    shares = json.loads(run("importance", "rows.csv", *options, "--json").stdout)
    assert [shares[name] for name in X] == pytest.approx(expected)
    assert list(shares.values()) == sorted(shares.values(), reverse=True)
    run("build", "rows.csv", *options, "-o", "tree.json")
    run("importance", "tree.json", "-o", "shares.csv")
    assert pd.read_csv("shares.csv", index_col=0).importance.to_dict() == pytest.approx(shares)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("importance", "give DATA"),
        ("importance tree.json --max-depth 1", "takes no --max-depth"),
        ("importance golf --model tree.json", "give DATA or --model"),
        ("importance tree.txt -o a.bmp", ".csv, .png"),
        ("importance --model tree.txt", "need the nodes' counts"),
        ("partition golf", "Missing option"),
        ("partition golf --x sky -o a.png", "there are outlook"),
        ("partition golf --x windy --y windy -o a.png", "the same attribute"),
    ],
)
def test_bad_requests_are_refused(run, words, cause):
    run("build", "golf", "-o", "tree.json", "-o", "tree.txt")
    result = run(*words.split())
    assert result.exit_code == 2
    assert cause in result.stderr

"""Options that exam questions call for, with the books' answers."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.tree import DecisionTreeClassifier

import mltrees
from mltrees.data.frames import to_frame
from mltrees.learn.pruning.chi_square import chi_square


def test_a_forced_root_beats_the_greedy_tree():
    """Tan et al.: X, Y and Z, with the rows of each class."""
    counts = [(5, 40), (0, 15), (10, 5), (45, 0), (10, 5), (25, 0), (5, 20), (0, 15)]
    rows = pd.DataFrame(
        [
            [*f"{at:03b}", label]
            for at, pair in enumerate(counts)
            for label, n in zip("12", pair, strict=True)
            for _ in range(n)
        ],
        columns=[*"XYZ", "class"],
    )

    def error(**options):
        return (
            mltrees.build(rows, criterion="error", **options).predict(rows) != rows["class"]
        ).mean()

    assert [error(root=name, max_depth=1) for name in "XYZ"] == pytest.approx([0.5, 0.4, 0.3])
    assert (error(max_depth=2), error(max_depth=2, root="X")) == pytest.approx((0.3, 0.1))
    options = {"criterion": "error", "max_depth": 2}
    forced = mltrees.build(rows, root="X", **options)
    assert "since --root names it" in str(forced.explain(node=1))
    assert mltrees.check(rows, forced, root="X", **options)
    assert not mltrees.check(rows, forced, **options)
    assert not mltrees.check(rows, mltrees.build(rows, **options), root="X", **options)


def test_a_root_that_cannot_be_used_is_refused():
    with pytest.raises(mltrees.InputError, match="no attribute 'sky'"):
        mltrees.build("golf", root="sky")
    with pytest.raises(mltrees.InputError, match="no split on 'outlook'"):
        mltrees.build("golf", root="outlook", min_leaf=6)


def test_russell_and_norvigs_chi_squares():
    (root,) = mltrees.build("restaurant", criterion="chi-square").explain(node=1).nodes
    tests = {each.attribute: each.split.chi_square for each in root.working.candidates}
    assert tests["Patrons"] == pytest.approx((6.667, 2, 0.0357), abs=5e-4)
    assert tests["Hungry"] == pytest.approx((3.086, 1, 0.079), abs=5e-4)
    pruned = mltrees.build("restaurant", prune="chi-square")
    assert (pruned.root.attribute, pruned.depth) == ("Patrons", 1)
    assert "above 0.05" in " ".join(str(pruned.explain()).split())
    assert len(mltrees.build("restaurant", prune="chi-square", significance=0.01)) == 1


@pytest.mark.parametrize("shape", [(2, 2), (2, 4), (3, 3), (4, 6), (30, 40)])
def test_chi_square_is_scipys(shape):
    table = np.random.default_rng(0).integers(1, 9, shape) * 1.0
    statistic, p, degrees, _ = chi2_contingency(table, correction=False)
    assert chi_square(table) == pytest.approx((statistic, degrees, p))


def test_pre_pruning_stops_where_one_split_does_not_help():
    xor = pd.DataFrame({"a": list("ppqq"), "b": list("pqpq"), "y": list("nyyn")})
    assert len(mltrees.build(xor, valid=xor, prune="pre")) == 1
    assert len(mltrees.build(xor, valid=xor, prune="bottom-up")) == 7
    whole = mltrees.build("tennis", valid="tennis", prune="pre")
    assert len(whole) == 8
    assert mltrees.check("tennis", whole, valid="tennis", prune="pre")


def test_a_threshold_can_be_chosen_by_its_gain_ratio():
    rows = pd.DataFrame({"x": np.arange(1, 7) / 2, "y": list("aaabab")})
    options = {"criterion": "gain-ratio", "max_depth": 1}
    by_gain, by_ratio = (
        mltrees.build(rows, threshold_by=by, **options) for by in ("gain", "ratio")
    )
    assert [str(tree.root.children[0].condition) for tree in (by_gain, by_ratio)] == [
        "x<=1.75",
        "x<=2.75",
    ]
    trials = by_ratio.explain(node=1).nodes[0].working.candidates[0].trials.shown
    assert trials[-1].gain_ratio == pytest.approx(mltrees.gain_ratio([[4, 1], [0, 1]]))
    assert mltrees.check(rows, by_ratio, threshold_by="ratio", **options)
    assert not mltrees.check(rows, by_gain, threshold_by="ratio", **options)


def test_explain_says_when_a_subset_search_was_not_exhaustive():
    def explained(classes):
        rows = pd.DataFrame(
            {"v": [f"v{n % 14}" for n in range(140)], "y": [n % 14 % classes for n in range(140)]}
        )
        return " ".join(str(mltrees.build(rows, splits="binary").explain(node=1)).split())

    assert "not exhaustive" in explained(classes=3)
    assert "not exhaustive" not in explained(classes=2)


def test_leaves_that_tie_may_be_split_in_either_order():
    sunny, rain = (
        {"Humidity": {"High": "No", "Normal": "Yes"}},
        {"Wind": {"Weak": "Yes", "Strong": "No"}},
    )

    def kinds(under_sunny, under_rain):
        tree = {"Outlook": {"Sunny": under_sunny, "Overcast": "Yes", "Rain": under_rain}}
        return [fault.kind for fault in mltrees.check("tennis", tree, max_leaves=4).faults]

    assert len(mltrees.build("tennis", max_leaves=4).root.leaves) == 4
    assert kinds(sunny, "Yes") == kinds("No", rain) == []
    assert (kinds(sunny, rain), kinds("No", "Yes")) == (["needless split"], ["stops early"])


@pytest.mark.parametrize("class_weight", ["balanced", {"malignant": 5}])
def test_class_weights_change_scores_and_votes_as_in_scikit_learn(class_weight, tmp_path):
    rows = to_frame(mltrees.load("breast-cancer")).dropna()
    X, y = rows.iloc[:, :-1], rows.iloc[:, -1].astype(str)
    options = {"preset": "cart", "min_leaf": 30, "class_weight": class_weight}
    tree = mltrees.build(rows, **options)
    weights = class_weight if class_weight == "balanced" else {"benign": 1, **class_weight}
    peer = DecisionTreeClassifier(min_samples_leaf=30, class_weight=weights).fit(X, y)
    tree.save(tmp_path / "model.json")
    np.testing.assert_allclose(
        mltrees.load_tree(tmp_path / "model.json").predict_proba(X), peer.predict_proba(X)
    )
    assert tree.root.weight == len(rows)
    assert mltrees.check(rows, tree, **options)


@pytest.mark.parametrize("class_weight", ["Maybe=2", "Yes", "Yes=0", "Yes=-1", "Yes=2,No"])
def test_bad_class_weights_are_refused(class_weight):
    with pytest.raises(mltrees.InputError, match="--class-weight"):
        mltrees.build("golf", class_weight=class_weight)


def test_random_attributes_follow_the_seed_and_can_be_explained():
    trees = [mltrees.build("house-votes", max_features="sqrt", seed=seed) for seed in range(12)]
    assert len({tree.root.attribute for tree in trees}) > 3
    for node in trees[0].explain("all").nodes:
        assert node.working.best[:1] == ((node.attribute,) if node.children else ())
        assert sum(candidate.score is not None for candidate in node.working.candidates) <= 4


def test_c45_sends_a_number_just_above_a_threshold_left(tmp_path):
    tree = mltrees.build(
        pd.DataFrame({"x": [0.3] * 3 + [0.5] * 3, "y": list("aaabbb")}), preset="c45"
    )
    tree.save(tmp_path / "model.json")
    rows = [{"x": 0.3000005}, {"x": 0.300002}]
    assert mltrees.load_tree(tmp_path / "model.json").predict(rows).tolist() == ["a", "b"]

"""Tables that have broken other tree tools."""

import operator
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import mltrees
from mltrees.learn import missing, training
from mltrees.learn.grow import grow
from mltrees.learn.training import Training
from mltrees.tree import routing
from tests.oracles.learner import meets, rows_of
from tests.random_tables import growing_options, tables

PRUNINGS = ["greedy", "bottom-up", "pessimistic", "cost-complexity"]


def table(x, y):
    return pd.DataFrame({"x": x, "y": list(y)})


def test_xor_is_learned_although_the_first_split_gains_nothing():
    xor = pd.DataFrame({"a": list("0011"), "b": list("0101"), "y": list("fttf")})
    assert mltrees.build(xor).predict(xor).tolist() == list("fttf")
    assert len(mltrees.build(xor, min_gain=0)) == 1


@pytest.mark.parametrize(
    "pair",
    [
        (16777216, 16777217),
        (0, 1e-9),
        (1e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (1, np.nextafter(1, 2)),
        (np.nextafter(0.3, 0), 0.3),
        (2.0**53, 2.0**53 + 2),
        (2.0**52 + 1, 2.0**52 + 2),
        (0, 5e-324),
        (-5e-324, 0),
    ],
)
@pytest.mark.parametrize("numeric", ["threshold", "median"])
def test_the_printed_threshold_separates_close_and_huge_numbers(pair, numeric):
    tree = mltrees.build(table(pair, "ab"), numeric=numeric)
    sign, threshold = re.search(r"(<=?)(\S+)", str(tree)).groups()
    holds = {"<": operator.lt, "<=": operator.le}[sign]
    assert [holds(number, float(threshold)) for number in pair] == [True, False]
    assert tree.predict(table(pair, "ab")).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("pair", "threshold"), [((0.1, 0.2), "0.15"), ((-1.1, 1.2), "0.05"), ((1e-9, 2e-9), "1.5e-09")]
)
def test_thresholds_have_no_float_noise(pair, threshold):
    assert f"x<={threshold} " in str(mltrees.build(table(pair, "ab")))


@pytest.mark.parametrize(
    "rows",
    [table([1, 1], "ab"), table([1], "a"), table([1, 2], "aa"), table([np.nan] * 4, "abab")],
    ids=["contradiction", "one row", "one class", "all missing values"],
)
@pytest.mark.parametrize("prune", ["none", *PRUNINGS])
def test_a_lone_leaf_prints_draws_and_saves(rows, prune, tmp_path):
    tree = mltrees.build(rows, prune=prune)
    assert str(tree) == "1 class=a"
    tree.save(tmp_path / "tree.json", tmp_path / "tree.svg")
    assert set(mltrees.load_tree(tmp_path / "tree.json").predict(rows)) == {"a"}


def test_a_very_deep_tree(tmp_path):
    rows = table(range(1, 3001), "ab" * 1500)
    tree = mltrees.build(rows)
    assert tree.depth == tree.root.height == 2999
    assert len(str(tree).splitlines()) == 5999
    tree.save(tmp_path / "deep.json")
    for copy in (pickle.loads(pickle.dumps(tree)), mltrees.load_tree(tmp_path / "deep.json")):
        assert copy.predict(rows).tolist() == rows.y.tolist()


@pytest.mark.parametrize("classes", [2, 3])
def test_two_subsets_of_41_values(classes):
    values = np.arange(410) % 41
    rows = table(values.astype(str), (values % classes).astype(str))
    tree = mltrees.build(rows, splits="binary")
    assert len(tree) == 2 * classes - 1
    assert tree.predict(rows).tolist() == rows.y.tolist()


@pytest.mark.parametrize("options", [{}, {"preset": "c45"}, {"min_leaf": 5, "min_split": 20}])
def test_scaling_every_weight_down_changes_nothing(options):
    votes = mltrees.load("house-votes")
    scaled = mltrees.build(votes, sample_weight=np.full(len(votes), 1 / len(votes)), **options)
    assert str(scaled) == str(mltrees.build(votes, **options))
    assert scaled.root.weight == pytest.approx(1)


@pytest.mark.parametrize("spread", [1e6, 1e30, 1e300])
@pytest.mark.parametrize("criterion", ["entropy", "gini"])
def test_weights_far_apart_still_give_a_tree_that_fits_the_heavy_rows(spread, criterion):
    rows = table(np.arange(40), "aabb" * 10)
    weights = np.where(np.arange(40) % 3, 1, 1 / spread)
    tree = mltrees.build(rows, sample_weight=weights, criterion=criterion)
    assert (tree.predict(rows) == rows.y)[weights == 1].all()


def test_too_many_branches_and_too_many_nodes_are_refused(monkeypatch):
    with pytest.raises(mltrees.InputError, match=r"1,001 different values.*--splits binary"):
        mltrees.build(table(np.arange(1001).astype(str), "ab" * 500 + "a"))
    monkeypatch.setattr(training, "MAX_NODES", 100)
    with pytest.raises(mltrees.InputError, match=r"100 nodes.*--empty-branches drop.*--max-depth"):
        mltrees.build("car")


def test_sharing_missing_values_into_too_many_parts_is_refused(monkeypatch):
    monkeypatch.setattr(missing, "MAX_SHARES", 10)
    with pytest.raises(mltrees.InputError, match="10 parts; use --missing mode"):
        mltrees.build("house-votes")


def votes_below(node, values, parent_counts):
    """A row's class shares by plain recursion."""
    counts = node.counts or parent_counts
    if node.is_leaf:
        return pd.Series(counts) / sum(counts.values())
    own = [child for child in node.children if meets(values[node.attribute], child.condition)]
    shares = {own[0]: 1} if own else {child: child.weight / node.weight for child in node.children}
    parts = [share * votes_below(child, values, counts) for child, share in shares.items()]
    return pd.concat(parts).groupby(level=0).sum()


@given(tables(most_rows=15), growing_options())
def test_votes_agree_with_plain_recursion(data, options):
    tree = grow(Training(data.take(np.arange(0, len(data), 2)), options))
    expected = pd.DataFrame([votes_below(tree.root, row.values, {}) for row in rows_of(data)])
    expected = expected.reindex(columns=data.schema.classes).fillna(0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(routing, "MAX_ENTRIES", 4)
        np.testing.assert_allclose(routing.predict_proba(tree, data.cells), expected, atol=1e-9)


@pytest.mark.parametrize("missing", ["fractional", "by-class"])
def test_an_attribute_whose_known_rows_are_all_of_one_class_is_no_candidate(missing):
    rows = pd.DataFrame(
        {"x": [*np.arange(2000) / 2, *[np.nan] * 2000], "y": [*"b" * 2000, *"a" * 2000]}
    )
    tree = mltrees.build(rows, missing=missing)
    assert len(tree) == 1
    assert "known rows all alike" in str(tree.explain())


def test_a_limit_under_one_is_a_share_of_the_rows():
    tree = mltrees.build("iris", preset="cart", min_leaf=0.2, max_depth=2)
    assert str(tree) == str(mltrees.build("iris", preset="cart", min_leaf=30, max_depth=2))
    assert (
        min(leaf.weight for leaf in mltrees.build("iris", preset="cart", min_leaf=0.2).root.leaves)
        >= 30
    )


def test_c45_says_when_a_column_is_too_finely_scaled_for_it(caplog):
    rows = pd.DataFrame({"x": np.arange(8) * 1e-7, "y": list("aaaabbbb")})
    assert len(mltrees.build(rows, preset="c45")) == 1
    assert "cannot split on 'x'" in caplog.text
    assert len(mltrees.build(rows, preset="c45", c45_rules=False)) == 3

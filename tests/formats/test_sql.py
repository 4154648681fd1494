"""The rules as SQL, run in SQLite; and as a DataFrame, beside each row's leaf."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees.data.frames import to_frame

NAMES = ['a "b"', "select", "x'; DROP TABLE data; --", "two\nlines", "色泽 {0}"]
VALUES = ["it's", 'say "hi"', "back\\", "'); --", "a\nb", "%", "青绿"]


def run_sql(tree, table):
    def quoted(name):
        return '"' + name.replace('"', '""') + '"'

    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE data ({', '.join(map(quoted, table))})")
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * table.shape[1])})", rows)
        return [row[-1] for row in database.execute(tree.format("sql"))]


def awkward_table(seed):
    random = np.random.default_rng(seed)
    columns = [
        *random.choice(VALUES, (3, 300)),
        random.normal(size=300),
        random.integers(-5, 5, 300),
    ]
    table = pd.DataFrame(dict(zip(NAMES, columns, strict=True)))
    return table.mask(random.random(table.shape) < 0.1)


@pytest.mark.parametrize(
    "options", [{}, {"preset": "cart"}, {"preset": "c45"}, {"missing": "value", "splits": "binary"}]
)
@pytest.mark.parametrize("labels", [VALUES[:4], [3, 10], [0.25, -1e-7, 7.5]])
def test_sql_gives_the_prediction_or_null_for_a_shared_row(options, labels):
    if "c45" in options.values() and 0.25 in labels:
        options = {"max_depth": 0}
    X = awkward_table(0)
    tree = mltrees.build(X, np.random.default_rng(0).choice(labels, len(X)), **options)
    rows = pd.concat([X, awkward_table(1).replace("%", "unseen")], ignore_index=True)
    is_shared = tree.leaves(rows).isna()
    expected = pd.Series(tree.predict(rows), dtype=object).mask(is_shared, None).tolist()
    assert run_sql(tree, rows) == expected
    assert is_shared.any() == (len(tree) > 1)
    assert is_shared[: len(X)].mean() <= (0 if "missing" in options else 0.6)


def test_in_the_adult_format_what_is_unknown_goes_right(tmp_path):
    votes = to_frame(mltrees.load("house-votes"))
    mltrees.build(votes, preset="cart", max_depth=4).save(tmp_path / "tree.adult")
    tree = mltrees.load_tree(tmp_path / "tree.adult")
    assert run_sql(tree, votes) == tree.predict(votes).tolist()


@pytest.mark.parametrize("step", ["1D", "7h"])
def test_dates_are_compared_as_iso_text(step):
    table = pd.DataFrame({"when": pd.date_range("2020-02-20", periods=24, freq=step)})
    tree = mltrees.build(table, list("aabbbabb" * 3))
    assert run_sql(tree, table.astype(str)) == list("aabbbabb" * 3)


def test_a_hand_written_sign_is_kept(tmp_path):
    (tmp_path / "tree.txt").write_text("1 if x<0.3 then node 2 else node 3\n2 class=a\n3 class=b\n")
    tree = mltrees.load_tree(tmp_path / "tree.txt")
    assert run_sql(tree, pd.DataFrame({"x": [0.29, 0.3, 0.31]})) == ["a", "b", "b"]


def test_a_column_that_the_table_lacks_is_an_error_and_not_a_string():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        run_sql(mltrees.build("golf"), pd.DataFrame({"sky": ["Sunny"]}))


@pytest.mark.parametrize("name", ["iris", "golf-hours"])
def test_the_frame_of_rules_describes_the_rows_at_each_leaf(name):
    table, tree = to_frame(mltrees.load(name)), mltrees.build(name, max_depth=2)
    rules, leaves, target = tree.rules(), tree.leaves(table), table.iloc[:, -1]
    assert rules.predicted[leaves].tolist() == tree.predict(table).tolist()
    assert rules.support[rules.support > 0].to_dict() == leaves.value_counts().to_dict()
    assert all(f"if {rule} then" in tree.format("rules") for rule in rules.rule)
    if tree.classes:
        column, expected = rules.accuracy, (target == tree.predict(table)).groupby(leaves).mean()
    else:
        column, expected = rules.sd, target.groupby(leaves).std(ddof=0)
    np.testing.assert_allclose(column[expected.index], expected)


def test_predict_gives_the_leaf_and_none_for_a_shared_row(run):
    run("build", "golf", "-o", "golf.json")
    rows = "outlook,temperature,humidity,windy\nOvercast,Hot,High,True\nSunny,Hot,High,?\n"
    result = run("predict", "golf.json", "-", "--leaf", stdin=rows)
    assert result.stdout == "predicted,leaf\nYes,3\nYes,\n"

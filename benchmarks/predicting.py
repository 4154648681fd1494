"""Whole jobs around the tree, against scikit-learn and pandas."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

import mltrees
from benchmarks.learners import timed
from benchmarks.tables import continuous, mixed
from mltrees.data.frames import to_frame
from mltrees.sklearn import TreeClassifier


def rows(scratch: Path) -> Iterator[list[str]]:
    yield ["Work", "mltrees", "Peer", "Peer / mltrees"]
    train, test = (to_frame(mltrees.load(name)) for name in ("adult", "adult:test"))
    as_text = dict.fromkeys(train.select_dtypes(exclude="number"), "str")
    train, test = train.astype(as_text), test.astype(as_text).iloc[:, :-1]

    encoder = OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-1
    )
    text_columns = make_column_selector(dtype_exclude="number")
    encode = make_column_transformer((encoder, text_columns), remainder="passthrough")
    pipeline = make_pipeline(encode, DecisionTreeClassifier(random_state=0))

    adult_tree = mltrees.build(train, preset="cart")
    numbers = continuous(200_000)
    known, new = numbers[:100_000], numbers.iloc[100_000:, :-1]
    tree = mltrees.build(known, preset="cart")
    their_tree = DecisionTreeClassifier(random_state=0).fit(known.iloc[:, :-1], known.y)
    mixed(1_000_000).to_csv(path := scratch / "mixed.csv", index=False)
    iris = load_iris(return_X_y=True)

    races = {
        "Adult: from text columns to test predictions": (
            lambda: len(mltrees.build(train, preset="cart").predict(test)),
            lambda: len(pipeline.fit(train.iloc[:, :-1], train.iloc[:, -1]).predict(test)),
        ),
        "Adult: predict 16,281 rows with text columns": (
            lambda: len(adult_tree.predict(test)),
            lambda: len(pipeline.predict(test)),
        ),
        "Predict a numeric DataFrame of 100,000 x 20": (
            lambda: len(tree.predict(new)),
            lambda: len(their_tree.predict(new)),
        ),
        "Cross-validate the estimator on iris": (
            lambda: len(cross_val_score(TreeClassifier(preset="cart"), *iris)),
            lambda: len(cross_val_score(DecisionTreeClassifier(), *iris)),
        ),
        "Load a mixed CSV of a million rows, against `pandas.read_csv`": (
            lambda: len(mltrees.load(path)),
            lambda: len(pd.read_csv(path)),
        ),
    }
    for work, racers in races.items():
        ours, theirs = (timed(racer).seconds for racer in racers)
        yield [work, f"{ours:.3g} s", f"{theirs:.3g} s", f"{theirs / ours:.1f}"]

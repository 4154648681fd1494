"""From a DataFrame to predictions, and prediction alone, against scikit-learn."""

from collections.abc import Iterator

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier

import mltrees
from benchmarks.learners import timed
from mltrees.data.frames import to_frame


def rows() -> Iterator[list[str]]:
    yield ["Work, on Adult", "mltrees", "scikit-learn", "scikit-learn / mltrees"]
    data = mltrees.load("adult")
    train, test = (to_frame(mltrees.load(name)) for name in ("adult", "adult:test"))
    as_text = dict.fromkeys(train.select_dtypes(exclude="number"), "str")
    train, test = train.astype(as_text), test.astype(as_text).iloc[:, :-1]

    encoder = OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-1
    )
    text_columns = make_column_selector(dtype_exclude="number")
    encode = make_column_transformer((encoder, text_columns), remainder="passthrough")
    pipeline = make_pipeline(encode, DecisionTreeClassifier(random_state=0))

    tree = mltrees.build(data, preset="cart")
    array = np.nan_to_num(data.cells.T.astype(np.float32, order="C"), nan=-1)
    their_tree = DecisionTreeClassifier(random_state=0).fit(array, data.labels)

    races = {
        "Text columns to test predictions": (
            lambda: len(mltrees.build(train, preset="cart").predict(test)),
            lambda: len(pipeline.fit(train.iloc[:, :-1], train.iloc[:, -1]).predict(test)),
        ),
        "Predict 32,561 rows that are already coded": (
            lambda: len(tree.predict(data)),
            lambda: len(their_tree.predict(array)),
        ),
    }
    for work, racers in races.items():
        ours, theirs = (timed(racer).seconds for racer in racers)
        yield [work, f"{ours:.3g} s", f"{theirs:.3g} s", f"{theirs / ours:.1f}"]

"""Tables in memory, and rows that are read for an existing tree."""

import numpy as np
import pandas as pd
import pytest

from mltrees._util.messages import InputError
from mltrees.data.dataset import NO_CLASS, UNSEEN
from mltrees.data.folds import stratified_folds
from mltrees.data.frames import to_frame
from mltrees.data.loading import as_categorical, load, load_rows
from mltrees.data.schema import Attribute, Schema
from tests.data.samples import ROWS, WEATHER, columns, joined, notes, saved

HAND_WRITTEN = Schema(
    (Attribute("Sky", ("SUN", "rain")), Attribute("n", ("1.0",))), "class", ("Y",)
)


@pytest.fixture
def weather(tmp_path):
    return load(saved(tmp_path, WEATHER, "train.csv"))


def test_every_kind_of_column():
    frame = pd.DataFrame(
        {
            "object": pd.Series(["b", None, "a"], dtype=object),
            "string": pd.Series(["?", " x", None], dtype="string"),
            "category": pd.Categorical(["low", "high", None], ["high", "mid", "low"]),
            "bool": [True, False, True],
            "boolean": pd.Series([None, False, True], dtype="boolean"),
            "Int64": pd.Series([1, None, 3], dtype="Int64"),
            "boxed": pd.Series([1, 2.5, None], dtype=object),
            "digits": ["007", "1", "1"],
            "id": np.array([1, 2, 3], np.uint8),
            "y": [2.0, 4.0, 2.0],
        }
    )
    data = load(frame, keep="id")
    assert columns(data) == {
        "object": ["b", None, "a"],
        "string": ["?", " x", None],
        "category": ["low", "high", None],
        "bool": ["True", "False", "True"],
        "boolean": [None, "False", "True"],
        "Int64": [1, None, 3],
        "boxed": [1, 2.5, None],
        "digits": ["007", "1", "1"],
        "id": [1, 2, 3],
        "y": [2, 4, 2],
    }
    assert data.schema.attributes[2].values == ("high", "mid", "low")
    np.testing.assert_array_equal(load_rows(frame, data.schema).cells, data.cells)
    assert load(to_frame(data), keep="id").schema == data.schema


def test_a_file_and_a_frame_agree(tmp_path):
    frame = pd.DataFrame({"windy": ["TRUE", "FALSE", None], "y": ["no", "yes", "yes"]})
    data = load(saved(tmp_path, "windy,y\nTRUE,no\nFALSE,yes\n,yes\n"))
    assert columns(data) == columns(load(frame))
    assert columns(data)["windy"] == ["TRUE", "FALSE", None]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (pd.DataFrame({"x": range(30), "y": range(30)}), "--task regression"),
        (pd.DataFrame({"x": [1, np.inf], "y": ["a", "b"]}), "row 2.*infinite"),
        (pd.DataFrame({"x": [[1], [2]], "y": ["a", "b"]}), "lists"),
        (pd.DataFrame({"x": [], "y": []}), "no rows"),
        (np.zeros(3), "2-D"),
        (3, "cannot read this int"),
        (None, "cannot read this NoneType"),
    ],
)
def test_bad_tables_in_memory(source, message):
    with pytest.raises(InputError, match=message):
        load(source)


def test_a_dataset_is_returned_or_read_again(weather):
    assert load(weather) is weather
    data = load(weather, target="windy", ignore="rain")
    assert data.schema.names == ["outlook", "temperature", "play"]
    assert data.origin.files == weather.origin.files
    with pytest.raises(InputError, match="--delimiter has no meaning"):
        load(weather, delimiter=";")


def test_numbers_become_categories_in_order_of_appearance(weather):
    data = as_categorical(weather)
    assert data.schema.attributes[1].values[:3] == ("85", "80", "83")
    np.testing.assert_array_equal(load_rows(weather, data.schema).cells, data.cells)


@pytest.mark.parametrize(
    ("text", "has_classes"),
    [
        (joined(row[::-1] for row in ROWS), True),
        (WEATHER.upper().replace("\n", ".\n"), True),
        (joined(["x", *row] for row in ROWS), True),
        (joined(ROWS[1:]), True),
        (
            joined([["discrete", "continuous", "continuous", "discrete", "discrete"], *ROWS[1:]]),
            True,
        ),
        (joined(row[:-1] for row in ROWS), False),
        (joined(row[:-1] for row in ROWS[1:]), False),
        (joined([ROWS[0], *(row[:-1] for row in ROWS[1:])]), False),
        (joined([*row[:-1], ""] for row in ROWS[1:]), False),
        (WEATHER.replace("yes", "-1").replace("no", "-1"), False),
    ],
    ids=range(10),
)
def test_rows_match_by_name_or_position(tmp_path, weather, text, has_classes):
    path = saved(tmp_path, text)
    rows = load_rows(path, weather.schema)
    assert rows.schema == weather.schema
    assert rows.cells.tolist() == weather.cells.tolist()
    assert rows.labels.tolist() == (weather.labels.tolist() if has_classes else [NO_CLASS] * 12)
    if not has_classes:
        with pytest.raises(InputError, match=r"no row has a value|hides its|no column"):
            load_rows(path, weather.schema, labelled=True)


def test_rows_with_many_missing_values_keep_their_places(tmp_path, weather):
    rows = load_rows(
        saved(tmp_path, "fog,,,\nsunny,70,1,TRUE\nrainy,1,2,TRUE\nhail,,,\n"), weather.schema
    )
    assert rows.cells[0].tolist() == [UNSEEN, 0, 2, UNSEEN]


def test_a_missing_label_column_is_told_from_a_missing_class(tmp_path):
    schema = load(saved(tmp_path, "id,sky,y\n1,sun,p\n2,rain,q\n")).schema
    for text in ("9,rain\n", "rain,q\n", "rain\n", "9,rain,q\n"):
        assert load_rows(saved(tmp_path, text), schema).cells.tolist() == [[1]]


def test_a_tree_with_made_up_names_takes_a_header_by_position(tmp_path, weather):
    schema = load(saved(tmp_path, joined(ROWS[1:]))).schema
    assert load_rows(saved(tmp_path, WEATHER), schema).cells.tolist() == weather.cells.tolist()


def test_unseen_values_and_classes(tmp_path, weather):
    path = saved(tmp_path, f"{WEATHER}fog,70,1,TRUE,maybe\nsunny,70,1,TRUE,?\n")
    rows = load_rows(path, weather.schema)
    assert (rows.cells[0, -2], rows.labels[-2:].tolist()) == (UNSEEN, [2, NO_CLASS])
    assert rows.schema.classes == ("no", "yes", "maybe")
    assert "1 unseen value" in notes(rows)
    assert "outlook=fog" in notes(rows)
    assert len(load_rows(path, weather.schema, labelled=True)) == 13


def test_rows_in_memory(weather):
    expected, row = [[2, 70, 1.5, 1]], ["rainy", 70, 1.5, True]
    named = dict(zip(ROWS[0], row, strict=False))
    for source in ([row], np.array([row], object), [named], named, pd.Series(named)):
        assert load_rows(source, weather.schema).cells.T.tolist() == expected


def test_rows_for_a_hand_written_tree(tmp_path):
    path = saved(tmp_path, "verdict,sky,n,last\ny,sun,1,N\nN,fog,2,y\n")
    rows = load_rows(path, HAND_WRITTEN, labelled=True)
    assert rows.cells.tolist() == [[0, UNSEEN], [0, UNSEEN]]
    assert (rows.labels.tolist(), rows.schema.classes) == ([1, 0], ("Y", "N"))
    assert load_rows(path, HAND_WRITTEN, labelled=True, target=1).labels.tolist() == [0, 1]
    assert load_rows(path, HAND_WRITTEN).labels.tolist() == [NO_CLASS] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outlook,rain,windy\nsunny,1,TRUE\n", "lacks the tree's column 'temperature'"),
        ("sunny,1\nrainy,2\n", "no header and 2 columns"),
        ("sunny,hot,1,TRUE\n", "line 1: 'hot' in 'temperature' is not a number"),
    ],
)
def test_rows_that_do_not_fit(tmp_path, weather, text, message):
    with pytest.raises(InputError, match=message):
        load_rows(saved(tmp_path, text), weather.schema)


def test_folds_are_even_in_every_class_and_depend_on_the_seed():
    labels = np.repeat([0, 1, 2], [23, 7, 2])
    folds = stratified_folds(labels, 5, seed=0)
    for rows in (labels >= 0, labels == 0, labels == 1, labels == 2):
        assert np.ptp(np.bincount(folds[rows], minlength=5)) == 1
    assert folds.tolist() == stratified_folds(labels, 5, seed=0).tolist()
    assert folds.tolist() != stratified_folds(labels, 5, seed=1).tolist()
    with pytest.raises(InputError, match="32 rows into 33 folds"):
        stratified_folds(labels, 33, seed=0)

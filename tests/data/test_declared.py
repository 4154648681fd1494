"""ARFF files and C4.5's .names, .data and .test files."""

import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mltrees._util.messages import InputError
from mltrees.data.loading import load, load_part
from tests.data.samples import columns, notes, saved

ARFF = r"""% Bicycles
@RELATION bikes
@attribute 'frame size' REAL  % in inches
@Attribute gears {'3 speed', "a,b", 'Don\'t', '50%', '?', unused}
@attribute maker string
@attribute sold{yes,no}

@data
17.5, '3 speed', Acme, no
?,"a,b",Bolt,yes % no size
19 'Don\'t' Acme yes
{1 '50%', 2 Bolt}
{0 21, 1 '?', 2 ?, 3 no}, {2.5}
"""
NAMES = """| Bicycles
sold, not sold.

frame  size: continuous.
gears: 3 speed, a\\,b,
       fixed   | most have none
serial: ignore.
maker: discrete 10
"""
DATA = (
    "17.5, fixed, 1, Acme, not sold.\n| a remark\n?, a\\,b, 2, Bolt, sold\n19,3 speed,3,Acme,sold."
)


@pytest.fixture
def pair(tmp_path):
    saved(tmp_path, NAMES, "bikes.names")
    return saved(tmp_path, DATA, "bikes.data")


def test_arff(tmp_path):
    data = load(saved(tmp_path, gzip.compress(ARFF.encode()), "bikes.arff.gz"))
    assert columns(data) == {
        "frame size": [17.5, None, 19, 0, 21],
        "gears": ["3 speed", "a,b", "Don't", "50%", "?"],
        "maker": ["Acme", "Bolt", "Acme", "Bolt", None],
        "sold": ["no", "yes", "yes", "yes", "no"],
    }
    assert data.schema.classes == ("yes", "no")
    assert data.schema.attributes[1].values[-1] == "unused"
    assert data.weights.tolist() == [1, 1, 1, 1, 2.5]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Acme, no", "Acme, maybe", "line 9: 'maybe' is not a declared value of 'sold'"),
        ("17.5", "big", "line 9: 'big' in 'frame size' is not a number"),
        ("Acme, no", "no", "line 9 has 3 values"),
        ("5, '3 speed'", "5, '3 speed", "line 9: a quote"),
        ("string", "relational", "line 5: a tree cannot use 'maker'"),
        ("string", "date yyyy", "line 9: 'Acme' in 'maker' is not a date like yyyy"),
        ("2 Bolt", "4 Bolt", "line 12.*index from 0 to 3"),
        ("{2.5}", "{-1}", "line 13.*weight"),
        ("@data", "", "line 9: expected @attribute or @data"),
    ],
)
def test_bad_arff(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load(saved(tmp_path, ARFF.replace(old, new), "bikes.arff"))


@pytest.mark.parametrize("suffix", [".data", ".names", ""])
def test_c45_by_any_of_its_names(pair, suffix):
    data = load(pair.with_suffix(suffix))
    assert columns(data) == {
        "frame size": [17.5, None, 19],
        "gears": ["fixed", "a,b", "3 speed"],
        "maker": ["Acme", "Bolt", "Acme"],
        "class": ["not sold", "sold", "sold"],
    }
    assert data.schema.classes == ("sold", "not sold")
    assert data.origin.files == (pair.with_suffix(".names"), pair)


def test_a_test_file_is_read_only_when_asked_for(pair):
    test = saved(pair.parent, "damaged", "bikes.test")
    data = load(pair)
    with pytest.raises(InputError, match=r"bikes\.test, line 1 has 1 value"):
        load_part(data, "test")
    test.write_text("|1x3\n20, fixed, 9, Bolt, sold.\n")
    assert load_part(data, "test").cells.T.tolist() == [[20, 2, 1]]
    assert load_part(data, "valid") is None


def test_the_class_may_be_one_of_the_attributes(pair):
    saved(pair.parent, "kind.\nkind: a, b. size: continuous.\n", "bikes.names")
    pair.write_text("b,1\na,2\n")
    assert columns(load(pair)) == {"size": [1, 2], "kind": ["b", "a"]}


def test_prose_in_a_names_file_does_not_stop_its_data(pair):
    saved(pair.parent, "1. Title: Bicycles\n\nThese were counted in May.\n", "bikes.names")
    pair.write_text("1,a\n2,b\n3,a\n")
    data = load(pair)
    assert columns(data) == {"a1": [1, 2, 3], "class": ["a", "b", "a"]}
    assert "by itself" in notes(data)
    assert pair.with_suffix(".names") in data.origin.files


def test_an_undeclared_value_is_refused_unless_it_is_missing(pair):
    pair.write_text(DATA.replace("fixed", "n/k"))
    with pytest.raises(InputError, match="line 1: 'n/k' is not a declared value of 'gears'"):
        load(pair)
    assert columns(load(pair, na="n/k"))["gears"][0] is None


SCRAPS = [*",\n \"'?.:|%{}\\@\0", "", "9", "1e999", "@data\n", "continuous", "{0 1}", "date"]


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(0, 4))):
        start, length = draw(st.integers(0, len(text))), draw(st.sampled_from([0, 1, 4, 30, 300]))
        text = text[:start] + draw(st.sampled_from(SCRAPS)) + text[start + length :]
    return text


def check_table_or_message(path):
    try:
        data = load(path)
    except InputError:
        return
    assert data.cells.shape == (len(data.schema.attributes), len(data))
    assert 0 <= data.labels.min() <= data.labels.max() < len(data.schema.classes)


@settings(max_examples=250)
@given(damaged(ARFF))
def test_damaged_arff(tmp_path, text):
    check_table_or_message(saved(tmp_path, text, "bikes.arff"))


@settings(max_examples=250)
@given(damaged(NAMES), damaged(DATA))
def test_damaged_c45(tmp_path, names, rows):
    saved(tmp_path, rows, "bikes.data")
    check_table_or_message(saved(tmp_path, names, "bikes.names"))

"""Figures and trees from outside mltrees: the textbooks', and those found by brute force."""

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees.data.frames import to_frame
from mltrees.learn.node import NodeRows
from mltrees.learn.options import Options
from mltrees.learn.training import Training


def near(figures):
    return pytest.approx(figures, abs=6e-5)


def root_candidates(data, **options):
    """Each attribute's gain and split information at the root, by the learner's own search."""
    data = mltrees.load(data)
    found = NodeRows.root(Training(data, Options.of(**options)))
    by_name = (
        dict(zip(data.schema.names, row, strict=True))
        for row in (found.gains, found.split_informations)
    )
    return tuple(by_name)


def gains(data, **options):
    return list(root_candidates(data, **options)[0].values())


def rows_where(name, column, value):
    frame = to_frame(mltrees.load(name))
    return frame[frame.iloc[:, column] == value]


def test_mitchell_play_tennis():
    assert mltrees.entropy([9, 5]) == near(0.9403)
    assert gains("tennis") == near([0.2467, 0.0292, 0.1518, 0.0481])
    assert gains(rows_where("tennis", 0, "Sunny"))[1:] == near([0.5710, 0.9710, 0.0200])


def test_mitchell_temperature():
    table = pd.DataFrame({"t": [40, 48, 60, 72, 80, 90], "play": list("NNYYYN")})
    assert gains(table) == near([0.4591])
    assert mltrees.information_gain([[2, 3], [1, 0]]) == near(0.1909)
    assert mltrees.build(table).flat.splits.threshold[[0, 2]].tolist() == [54, 85]


def test_witten_and_frank_gain_ratio():
    frame = to_frame(mltrees.load("tennis"))
    frame.insert(4, "code", list("abcdefghijklmn"))
    frame = mltrees.load(frame, keep="code")
    gain, information = root_candidates(frame, criterion="gain-ratio")
    assert list(information.values())[:4] == pytest.approx([1.577, 1.557, 1, 0.985], abs=6e-4)
    ratios = [gain[name] / information[name] for name in gain]
    assert ratios == near([0.1564, 0.0188, 0.1518, 0.0488, 0.2470])
    assert mltrees.build(frame, criterion="gain-ratio").root.attribute == "code"


def test_quinlan_unknown_outlook():
    frame = to_frame(mltrees.load("weather"))
    frame.loc[(frame.temperature == 72) & (frame.humidity == 90), "outlook"] = None
    gain, information = root_candidates(frame, criterion="gain-ratio")
    assert (gain["outlook"], information["outlook"]) == near((0.1990, 1.8092))
    branches = mltrees.build(frame, max_depth=1).root.children
    assert [node.weight for node in branches] == near([5 + 5 / 13, 3 + 3 / 13, 5 + 5 / 13])


def test_han_and_kamber_binary_gini():
    assert mltrees.gini([9, 5]) == pytest.approx(0.459, abs=6e-4)
    after = mltrees.gini([9, 5]) - np.array(gains("buys-computer", preset="cart"))
    assert after == pytest.approx([0.357, 0.443, 0.367, 0.429], abs=6e-4)


def test_tan_income():
    incomes = [60, 70, 75, 85, 90, 95, 100, 120, 125, 220]
    table = pd.DataFrame({"income": incomes, "cheat": list("NNNYYYNNNN")})
    assert mltrees.gini([3, 7]) - gains(table, criterion="gini")[0] == near(0.300)
    assert mltrees.build(table, criterion="gini").root.children[0].condition.threshold == 97.5


def test_russell_and_norvig_restaurant():
    at_root = gains("restaurant")
    assert (at_root[4], at_root[8]) == near((0.5409, 0))
    when_full = np.array(gains(rows_where("restaurant", 4, "Full")))
    assert np.isclose(when_full, when_full.max()).sum() == 5
    tree = mltrees.build("restaurant")
    names = tree.flat.schema.names
    tested = [names.index(node.attribute) for node in tree.root.breadth_first() if node.children]
    assert tested == [4, 3, 8, 2]  # Patrons, hungry, type, Friday


def test_zhou_watermelon():
    # Zhou 2016, table 4.1, with each value as its position in the book's list of values.
    rows = "000000 101000 100000 001000 200000 010011 110111 110010 111110 022021 222220 200221 "
    rows += "010100 211100 110011 200220 001110"
    frame = pd.DataFrame(map(list, rows.split()), columns=list("abcdef")).assign(
        ripe=[1] * 8 + [0] * 9
    )
    assert mltrees.entropy([8, 9]) == near(0.9975)
    assert max(gains(frame)) == gains(frame)[3] == near(0.3806)
    when_clear = np.array(gains(frame[frame.d == "0"]))
    assert np.isclose(when_clear, when_clear.max()).sum() == 3


def test_a_missing_value_is_shared_as_the_known_rows_of_its_class_are():
    colours = ["red"] * 2 + ["blue"] * 3 + ["green"] * 5 + [None] + ["red"] * 5 + ["blue"] * 3
    table = pd.DataFrame({"colour": colours, "class": ["+"] * 11 + ["-"] * 8})
    branches = mltrees.build(table, missing="by-class").root.children
    assert [node.counts["+"] for node in branches] == near([2.2, 3.3, 5.5])


def test_the_hand_check_functions_give_the_learners_scores():
    frame = to_frame(mltrees.load("tennis"))
    tables = [pd.crosstab(frame[name], frame.iloc[:, -1]) for name in frame.columns[:-1]]
    assert list(map(mltrees.information_gain, tables)) == pytest.approx(gains("tennis"))
    assert list(map(mltrees.gini_gain, tables)) == pytest.approx(gains("tennis", criterion="gini"))
    assert list(map(mltrees.gain_ratio, tables)) == near([0.1564, 0.0188, 0.1518, 0.0488])


@pytest.mark.parametrize("counts", [["Yes", "No"], [1, -1], [[1, 2]], [float("nan")], 3])
def test_the_hand_check_functions_want_counts(counts):
    with pytest.raises(mltrees.InputError, match="class counts"):
        mltrees.entropy(counts)


@pytest.mark.parametrize(
    ("name", "options", "nodes", "root", "right"),
    [
        ("car", {}, 408, "safety", 1728),
        ("car", {"criterion": "gini"}, 406, "safety", 1728),
        ("car", {"criterion": "gain-ratio"}, 406, "safety", 1728),
        ("car3", {}, 22, "safety", 1402),
        ("car3", {"criterion": "gini"}, 22, "safety", 1402),
        ("car3", {"criterion": "gain-ratio"}, 22, "safety", 1402),
        ("house-votes", {"criterion": "gain-ratio"}, 57, "physician-fee-freeze", None),
        ("house-votes", {"criterion": "gain-ratio", "missing": "by-class"}, 49, "physician", None),
        ("breast-cancer", {"preset": "id3"}, 231, "size", None),
    ],
)
def test_whole_trees(name, options, nodes, root, right):
    tree = mltrees.build(name, **options)
    assert len(tree) == nodes
    assert root in tree.root.attribute
    if right:
        frame = to_frame(mltrees.load(name))
        assert (tree.predict(frame) == frame.iloc[:, -1]).sum() == right


def test_the_error_criterion_works_in_every_command(run, tmp_path):
    """Outlook and Humidity each get 4 of the 14 days wrong, where a lone leaf gets 5."""
    assert (
        "Error = 1 - max(9/14, 5/14) = 5/14"
        in run("explain", "tennis", "--criterion", "error").stdout
    )
    for root in (
        "{'Outlook': {'Sunny': 'No', 'Overcast': 'Yes', 'Rain': 'Yes'}}",
        "{'Humidity': {'High': 'No', 'Normal': 'Yes'}}",
    ):
        assert mltrees.check("tennis", root, criterion="error", max_depth=1)
    assert "misclassification rate" in run("exercise", "--criterion", "error").stdout
    assert run("report", "tennis", "--criterion", "error", "-o", "page.html").exit_code == 0

"""That a figure's labels tell the truth: names, thresholds, counts and colours."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mltrees
from mltrees.draw.figure import plan
from mltrees.draw.legend import legend_of
from mltrees.draw.lettering import LEFT_TO_RIGHT, abridged, wrap
from mltrees.draw.style import Style
from tests.draw.samples import QUESTIONS, REPLIES, chain, fan, svg_texts

WORDS = st.sampled_from(["the", "first", "second", "semester", "internationalisation", "1", "or"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=25).map(" ".join), unique=True))
def test_different_names_get_different_labels_of_whole_words(names):
    short = abridged(names, 9, 3)
    assert len(set(short.values())) == len(names)
    for name, label in short.items():
        assert set(" ".join(wrap(label, 9)).split()) <= {*name.split(), "…"}


def test_long_names_keep_the_words_in_which_they_differ():
    data = pd.DataFrame({QUESTIONS[0]: REPLIES * 2, QUESTIONS[1]: sorted(REPLIES * 2)})
    captions = plan(mltrees.build(data.assign(y=list("aaab"))).flat, Style()).captions
    assert max(len(lines) for each in captions for lines in (each.title, each.edge)) == 3
    assert "lectures" in " ".join(captions[0].title)
    assert "homework" in " ".join(captions[2].title)
    assert "but" in " ".join(captions[1].edge)
    assert "without" in " ".join(captions[2].edge)


@pytest.mark.parametrize("preset", [None, "c45"])
@pytest.mark.parametrize(("start", "span"), [(1.7e9, 4e5), (-78.88, 0.01), (0, 1)])
def test_a_rounded_threshold_divides_the_rows_as_the_true_one_does(start, span, preset):
    random = np.random.default_rng(0)
    x = start + span * random.random(60)
    tree = mltrees.build(
        pd.DataFrame({"x": x, "y": np.where(x < np.median(x), "a", "b")}), preset=preset
    )
    texts = svg_texts(tree.picture())
    (shown,) = [text.removeprefix("≤ ") for text in texts if text.startswith("≤")]
    assert (x <= float(shown)).sum() == 30
    assert len(shown) <= 10
    assert any("rounded" in text for text in texts)


def test_without_rows_or_with_all_no_threshold_is_rounded(tmp_path):
    tree = mltrees.build(pd.DataFrame({"x": [0, 2 / 3], "y": ["a", "b"]}))
    tree.save(tmp_path / "tree.json")
    for svg in tree.picture(all_nodes=True), mltrees.load_tree(tmp_path / "tree.json").picture():
        assert "≤ 0.333333333333333" in svg_texts(svg)


def test_the_key_to_the_counts_keeps_its_order_in_hebrew():
    tree, style = fan(["a", "b"], ["כן", "לא"]), Style(plain=True)
    key = " ".join(legend_of(tree, plan(tree, style), style).notes)
    assert "|{}| / |{}|".format(*tree.schema.classes) in key.replace(LEFT_TO_RIGHT, "|")


def test_a_missing_font_or_letter_gets_a_note(caplog):
    tree = mltrees.DecisionTree(fan(["a", "\N{TANGUT COMPONENT-001}", "\U00018b00"]))
    mltrees.build("golf").picture("png", dpi=30, font="DejaVu Sans")
    assert not caplog.text
    tree.picture("png", dpi=30, font="No Such Font")
    assert "'No Such Font' is not installed" in caplog.text
    assert "no installed font has" in caplog.text


def test_a_weight_is_not_called_a_count_of_rows():
    shared = mltrees.build("house-votes", max_depth=1)
    for tree in shared, mltrees.build("golf", sample_weight=[2] * 14):
        text = " ".join(svg_texts(tree.picture()))
        assert "w=" in text
        assert "n=" not in text
        assert "w: weight of training rows" in text


@pytest.mark.parametrize("tree", [chain(19), mltrees.build("car3", criterion="gini").flat])
@pytest.mark.parametrize("turn", [None, False, True])
def test_a_tree_of_up_to_40_nodes_is_drawn_whole(tree, turn):
    assert len(plan(tree, Style(left_to_right=turn)).boxes) == len(tree)


def test_leaves_show_counts_and_probabilities():
    style = Style(show_counts=True, show_probabilities=True)
    root, sunny, *_ = plan(mltrees.build("golf", max_depth=1).flat, style).captions
    assert (root.details[1:], sunny.details[1:]) == (["9 / 5"], ["3 / 2", "60% / 40%"])
    many = plan(fan(list("abcdef"), weights=[1, 2, 3, 4, 5, 6]), style).captions[0]
    assert " ".join(many.details[1:]) == "f: 6, e: 5, d: 4, c: 3, 2 more"


@pytest.mark.parametrize("colours", ["No=#c00,Yes=green", "green, #c00"])
def test_class_colours_can_be_chosen(run, colours):
    dot = run("build", "golf", "--colours", colours, "--format", "dot").stdout
    borders = dict(re.findall(r'<b>(Yes|No)</b>.*? color="(#\w+)" fillcolor', dot))
    assert borders == {"Yes": "#008000", "No": "#cc0000"}


@pytest.mark.parametrize(("colours", "message"), [("Maybe=red", "classes are"), ("rod", "'rod'")])
def test_bad_colours_are_refused(run, colours, message):
    assert message in run("build", "golf", "--colours", colours, "-o", "a.svg").stderr


def test_a_regression_figure_has_a_scale_each_spread_and_the_worked_gain():
    tree = mltrees.build("golf-hours", criterion="sdr", max_depth=1).flat
    style = Style(scores=True, criterion="sdr")
    figure = plan(tree, style)
    root, *leaves = figure.captions
    assert " · ".join(root.details[1:]) == "mean 39.7857 · sd 9.3211 · gain 1.6622"
    assert [(leaf.title[0], leaf.details[1]) for leaf in leaves[1:]] == [
        ("46.25", "sd 3.4911"),
        ("35.2", "sd 7.782"),
    ]
    _, lowest, *_, highest = legend_of(tree, figure, style).keys[0]
    assert (lowest, highest.text) == (("35.2", leaves[2].fill), "46.2")
    assert leaves[0].bar[1].share / leaves[1].bar[1].share == pytest.approx(10.8701 / 3.4911, 1e-4)


def test_a_folded_box_has_the_mean_and_spread_of_all_its_rows():
    numbers = np.arange(300) + 0.5
    tree = mltrees.build(pd.DataFrame({"x": [f"v{n}" for n in numbers], "y": numbers}), keep="x")
    figure = plan(tree.flat, Style())
    rest = numbers[[node.number - 2 for node in figure.boxes[-1].nodes]]
    assert float(*figure.captions[-1].title) == pytest.approx(rest.mean(), abs=0.01)
    assert figure.captions[-1].details[-1] == f"sd {tree.flat.spell_value(rest.std())}"


def test_options_for_classes_are_refused_for_numbers(run):
    assert "for classes" in run("build", "golf-hours", "--colours", "red", "-o", "a.svg").stderr

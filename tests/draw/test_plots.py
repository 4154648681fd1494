"""The matplotlib plots, and the palette that they share with the figures."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

import mltrees
from mltrees._util.messages import InputError
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.draw import palette
from mltrees.draw.bars import class_groups, value_counts_of
from mltrees.draw.plots import accuracy_curves, class_bars, confusion_plot, figure_bytes
from tests.draw.samples import AWKWARD, svg_texts

# Machado, Oliveira and Fernandes (2009): protanopia and deuteranopia, on linear RGB.
PROTAN = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]
DEUTAN = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]


def table(columns, classes, labels):
    attributes = tuple(Attribute(name, values) for name, (values, _) in columns.items())
    cells = np.array([cells for _, cells in columns.values()], float)
    return Dataset(Schema(attributes, "class", tuple(classes)), cells, np.array(labels))


def hard_table():
    random = np.random.default_rng(0)
    long_names = tuple(f"a rather long name for the value numbered {n}" for n in range(41))
    columns = {
        "an attribute whose name goes on and on and on": (long_names, random.integers(0, 41, 9000)),
        "income": (None, np.where(random.random(9000) < 0.1, np.nan, random.random(9000) * 1e7)),
        "all missing values": (None, np.full(9000, np.nan)),
        "constant": (None, np.ones(9000)),
    }
    return table(columns, [f"class {n}" for n in range(100)], random.integers(0, 100, 9000))


def text_boxes(figure):
    FigureCanvasAgg(figure).draw()
    texts = [text for legend in figure.legends for text in (legend.get_title(), *legend.texts)]
    for axes in figure.axes:
        texts += [*axes.texts, axes.title, axes._left_title]
        for axis in axes.xaxis, axes.yaxis:
            low, high = sorted(axis.get_view_interval())
            ticks = [tick for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
            texts += [axis.label, *(each for tick in ticks for each in (tick.label1, tick.label2))]
    return [
        (t.get_text(), t.get_window_extent()) for t in texts if t.get_visible() and t.get_text()
    ]


@pytest.mark.parametrize(
    "plot",
    [
        lambda: class_bars(mltrees.load("weather")),
        lambda: class_bars(hard_table()),
        lambda: confusion_plot([[1_100_000, 360], [0, 0]], ["<=50K", "a very long name " * 5]),
        lambda: confusion_plot(np.eye(26) * 700, list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")),
        lambda: confusion_plot(np.eye(100), [f"class {n}" for n in range(100)]),
        lambda: accuracy_curves(
            {"up": ([1, 30000], {"train": [0.7, 1]}), "down": ([30000, 1], {"test": [0.8, 0.7]})}
        ),
        lambda: accuracy_curves({"one leaf": ([1], {"train": [1.0]})}),
    ],
)
def test_no_text_overlaps_or_leaves_the_sheet(plot):
    figure = plot()
    boxes = text_boxes(figure)
    assert [name for name, box in boxes if not figure.bbox.contains(*box.min)] == []
    assert [name for name, box in boxes if not figure.bbox.contains(*box.max)] == []
    assert [(a[0], b[0]) for a, b in combinations(boxes, 2) if a[1].overlaps(b[1])] == []
    assert figure.axes[0].get_xlabel()
    assert figure.axes[0].get_ylabel()


def test_awkward_text_stays_literal():
    codes = range(len(AWKWARD))
    bars = class_bars(table({"$a$": (tuple(AWKWARD), codes)}, AWKWARD, codes))
    for figure in bars, confusion_plot(np.eye(len(AWKWARD)), AWKWARD):
        texts = svg_texts(figure_bytes(figure, "plot.svg"))
        assert [value for value in AWKWARD if texts.count(value) != 2] == []
    curves = accuracy_curves({"$t$": ([1, 3], {"_test": [0.5, 1]})})
    assert {"$t$", "_test"} <= set(svg_texts(figure_bytes(curves, "plot.svg")))


def test_bars_count_the_rows_by_value_and_class():
    (axes,) = class_bars(mltrees.load("golf"), ["outlook"]).axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["Sunny", "Overcast", "Rainy"]
    spans = [path.vertices[:2, 0].tolist() for path in axes.collections[0].get_paths()]
    assert spans == [[0, 3], [3, 5], [0, 4], [0, 2], [2, 5]]


def test_numbers_fall_in_round_ranges_and_missing_values_in_their_own_bar():
    data = table({"x": (None, [*(np.arange(21) / 20), np.nan])}, ["a"], [0] * 22)
    (tally,) = value_counts_of(data, None, class_groups(data))
    assert [tally.values[i] for i in (3, -2, -1)] == ["[0.3, 0.4)", "[0.9, 1]", "? (missing)"]
    assert tally.counts[:, 0].tolist() == [2] * 9 + [3, 1]


@pytest.mark.parametrize(
    "numbers", [np.linspace(-1, 1, 40) * 1.7e308, 1e15 + np.arange(40), np.arange(40) * 1e-300]
)
def test_extreme_numbers_spread_over_distinct_ranges(numbers):
    data = table({"x": (None, numbers)}, ["a"], [0] * 40)
    (tally,) = value_counts_of(data, None, class_groups(data))
    assert len(set(tally.values)) == np.count_nonzero(tally.counts) == 8


def test_rare_classes_share_a_colour_and_no_row_is_lost():
    data = hard_table()
    groups = class_groups(data)
    assert (len(groups.names), groups.names[-1]) == (26, "75 others")
    assert {tally.counts.sum() for tally in value_counts_of(data, None, groups)} == {9000}


def test_a_wide_table_is_cut_short_with_a_note(caplog):
    data = table({f"a{n}": (None, [0, 1]) for n in range(500)}, ["a"], [0, 0])
    assert len(value_counts_of(data, None, class_groups(data))) == 60
    assert "first 60 of the 500 attributes" in caplog.text


def test_the_true_class_is_the_row():
    axes = confusion_plot([[5, 1], [2, 7]], ["a", "b"]).axes[0]
    assert {text.get_text(): text.get_position() for text in axes.texts}["2"] == (0, 1)


@pytest.mark.parametrize("name", ["a.png", "a.SVG", "a.pdf"])
def test_files_are_the_same_whenever_they_are_made(name, monkeypatch):
    files = set()
    for moment in "0", "1000000000":
        monkeypatch.setenv("SOURCE_DATE_EPOCH", moment)
        files.add(figure_bytes(confusion_plot([[1]], ["a"]), name))
    assert len(files) == 1


def test_bad_names_are_refused():
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        figure_bytes(confusion_plot([[1]], ["a"]), "plot.bmp")
    with pytest.raises(InputError, match="no attribute 'wind'; there are outlook"):
        class_bars(mltrees.load("golf"), ["wind"])


def linear(codes):
    return (np.array([list(bytes.fromhex(code[1:])) for code in codes]) / 255) ** 2.2


def test_the_first_colours_differ_in_grey():
    lightness = 116 * np.cbrt(linear(palette.COLOURS[:5]) @ [0.2126, 0.7152, 0.0722]) - 16
    assert np.diff(np.sort(lightness)).min() > 10


@pytest.mark.parametrize("vision", [PROTAN, DEUTAN])
def test_the_first_colours_differ_to_the_colour_blind(vision):
    seen = np.clip(linear(palette.COLOURS[:8]) @ np.transpose(vision), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 0.15


def test_a_numeric_target_is_counted_in_ranges_of_about_equal_size():
    data = mltrees.load("auto-mpg")
    names = [text.get_text() for text in class_bars(data).legends[0].get_texts()]
    assert (names[0], names[-1]) == ("9 to 15.5", "31 to 46.6")
    assert np.bincount(class_groups(data).of_row) == pytest.approx([398 / 5] * 5, abs=12)

"""What a figure shows and where, before any program draws it."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mltrees
from mltrees._util.messages import InputError
from mltrees.draw.figure import pens_of, plan
from mltrees.draw.legend import legend_of
from mltrees.draw.style import Drawing, Style
from mltrees.learn.grow import grow
from mltrees.learn.training import Training
from mltrees.tree.conditions import OneOf
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.node import Node
from tests.draw.samples import chain, fan
from tests.random_tables import growing_options, tables


@pytest.fixture(scope="module")
def golf():
    return mltrees.build("golf").flat


@pytest.fixture(scope="module")
def car():
    return mltrees.build("car").flat


def numbers(figure):
    return [[node.number for node in box.nodes] for box in figure.boxes]


def accounted_for(figure):
    return figure.hidden + sum(len(box.nodes) for box in figure.boxes if not box.is_rest)


def overlaps(figure):
    centres = np.concatenate([figure.layout.centres, figure.layout.labels[1:]])
    sizes = [each.size for each in figure.captions]
    sizes = np.array(sizes + [each.edge_size for each in figure.captions[1:]])
    meet = (abs(centres[:, None] - centres) < (sizes[:, None] + sizes) / 2 - 1e-6).all(axis=2)
    return int(meet.sum()) - len(centres)


def test_a_small_tree_is_drawn_whole_from_the_top(golf):
    figure = plan(golf, Style())
    assert not figure.left_to_right
    assert numbers(figure) == [[number] for number in range(1, 9)]
    root, sunny = figure.captions[:2]
    assert (root.title, root.details) == (["outlook"], ["#1 · n=14"])
    assert [patch.share for patch in root.bar] == pytest.approx([9 / 14, 5 / 14])
    assert (sunny.edge, sunny.title) == (["Sunny"], ["windy"])


@settings(max_examples=40)
@given(tables(), growing_options(), st.booleans(), st.booleans(), st.booleans())
def test_every_node_is_drawn_or_counted_and_nothing_overlaps(data, options, turn, scores, whole):
    tree = grow(Training(data, options))
    figure = plan(tree, Style(left_to_right=turn, scores=scores, all_nodes=whole))
    assert accounted_for(figure) == len(tree)
    assert overlaps(figure) == 0
    across = figure.layout.centres[:, int(turn)]
    for (one, first), (other, second) in combinations(enumerate(figure.boxes[1:], 1), 2):
        assert first.parent != second.parent or across[one] < across[other]


@pytest.mark.parametrize(
    ("criterion", "scores"),
    [
        ("entropy", ["entropy 0.940", "gain 0.247"]),
        ("gini", ["Gini 0.459", "gain 0.116"]),
        ("gain-ratio", ["entropy 0.940", "gain 0.247", "ratio 0.156"]),
    ],
)
def test_scores_are_the_textbook_figures(golf, criterion, scores):
    root = plan(golf, Style(scores=True, criterion=criterion)).captions[0]
    assert root.details == ["#1 · n=14", "9 / 5", *scores]


def test_like_leaves_stay_apart_while_there_is_room():
    tree = fan(["a", "b", "c", "d"], ["Yes", "Yes", "No", "Yes"])
    assert numbers(plan(tree, Style())) == [[1], [2], [3], [4], [5]]
    merged = plan(tree, Style(merge_leaves=True))
    assert numbers(merged) == [[1], [2, 3, 5], [4]]
    assert merged.captions[1].edge == ["a, b, d"]
    assert merged.captions[1].details == ["#2-3, 5 · n=3"]


def test_like_leaves_merge_when_the_page_is_too_small():
    tree = fan([f"v{value}" for value in range(81)], ["a", "b"] * 40 + ["a"])
    figure = plan(tree, Style())
    assert [len(box.nodes) for box in figure.boxes] == [1, 41, 40]
    *named, more = figure.captions[1].edge
    assert more == f"and {41 - ' '.join(named).count('v')} more"
    assert plan(tree, Style(merge_leaves=False)).hidden


def test_a_wide_split_shows_its_heaviest_branches():
    values = [f"v{value}" for value in range(1000)]
    figure = plan(fan(values, weights=range(1, 1001)), Style())
    *shown, rest = [caption.edge[0] for caption in figure.captions[1:]]
    assert figure.fits
    assert len(shown) > 8
    assert shown == values[-len(shown) :]
    assert rest == f"{1000 - len(shown)} other values"


def test_the_long_side_of_a_subset_is_the_others_unless_all_is_drawn():
    many = tuple(f"country {number}" for number in range(39))
    sides = [Node(0, OneOf("x", ("here", "a,b")), "y"), Node(0, OneOf("x", many), "n")]
    tree = from_nodes(Node(1, children=sides))
    edges = [caption.edge for caption in plan(tree, Style()).captions[1:]]
    assert edges == [["here; a,b"], ["39 other values"]]
    assert " ".join(plan(tree, Style(all_nodes=True)).captions[2].edge) == ", ".join(many)


def test_the_lightest_subtrees_fold_and_the_legend_counts_them(car):
    figure = plan(car, Style())
    opened = [figure.boxes[box.parent].weight for box in figure.boxes]
    assert figure.fits
    assert max(box.weight for box in figure.boxes if box.hidden) < min(opened)
    assert accounted_for(figure) == 408
    assert f"hide {figure.hidden} of the 408 nodes" in legend_of(car, figure, Style()).notes[-1]


def test_depth_and_all(car):
    assert numbers(plan(car, Style(show_depth=0))) == [[1]]
    assert [box.hidden > 0 for box in plan(car, Style(show_depth=1)).boxes].count(True) == 2
    assert len(plan(car, Style(all_nodes=True)).boxes) == 408
    with pytest.raises(InputError, match=r"408 boxes, and the limit is 400.*--show-depth"):
        plan(car, Style(all_nodes=True), most_boxes=400)


@pytest.mark.parametrize("options", [{}, {"show_depth": 1}, {"merge_leaves": True}])
def test_a_highlighted_path_is_never_folded_or_merged(car, options):
    path = {node.number for node in car.root.breadth_first()[-1].path}
    style = Style(highlight=path, **options)
    figure = plan(car, style)
    boxes = zip(figure.boxes, figure.captions, strict=True)
    marked = [box for box, caption in boxes if pens_of(box, caption, car, style).on_path]
    assert [[node.number for node in box.nodes] for box in marked] == [[n] for n in sorted(path)]
    assert not any(box.hidden for box in marked)


def test_a_very_deep_chain(caplog):
    tree = chain(3000)
    assert plan(tree, Style()).fits
    assert not caplog.text
    assert plan(tree, Style(highlight={len(tree)}, left_to_right=False)).hidden == 0
    assert "highlighted path alone takes more room" in caplog.text


def test_a_tree_without_counts_claims_no_rows(car):
    tree = replace(car, statistics=car.statistics * 0)
    figure = plan(tree, Style(scores=True))
    assert figure.fits
    assert figure.captions[0].details == ["#1"]
    assert not any(caption.bar for caption in figure.captions)
    assert legend_of(tree, figure, Style()).notes[0] == "#: node number."


def test_edges_widen_with_their_rows_except_in_plain():
    tree = fan(["a", "b", "c"], weights=[1, 3, 5])

    def widths(style):
        figure = plan(tree, style)
        boxes = zip(figure.boxes[1:], figure.captions[1:], strict=True)
        return [pens_of(box, caption, tree, style).edge_width for box, caption in boxes]

    thin, middle, thick = widths(Style())
    assert thick - middle == pytest.approx(middle - thin)
    assert thick > thin
    assert len(set(widths(Style(plain=True)))) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"show_depth": -1}, "--show-depth must be"),
        ({"show_depth": 2, "all_nodes": True}, "give one of them"),
        ({"dpi": 0}, "--dpi must be"),
        ({"dpi": "high"}, "--dpi must be"),
        ({"font": 'Arial"}'}, "--font takes"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Style(**options)


def test_every_option_is_a_keyword():
    assert {*Drawing.__annotations__, "criterion", "rows"} == {*Style.__annotations__}

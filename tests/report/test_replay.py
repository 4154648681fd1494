"""Replay, as a lecturer projects it."""

import numpy as np
import pytest

import mltrees
from mltrees.learn.pruning.replay import Replay
from mltrees.tree.conditions import branch_label
from tests.report.browsing import all_in_view, expect, mixed_table, titles

STEP_THROUGH = """first => {
  const slider = document.querySelector("#time");
  const trees = [];
  for (let step = first; step <= slider.max; step++) {
    slider.value = step;
    slider.dispatchEvent(new Event("input"));
    const nodes = [document.querySelector(".node").node];
    for (const node of nodes) nodes.push(...node.children);
    trees.push(nodes.map(({ number, label, branch, counts }) => [number, label, branch, counts]));
  }
  return trees;
}"""


@pytest.mark.parametrize("prune", ["pessimistic", "bottom-up"])
def test_the_replay_shows_each_tree_that_pruning_and_raising_went_through(open_report, prune):
    data = mixed_table(150, seed=11)
    keywords = {"criterion": "gain-ratio", "prune": prune, "raise_": True}
    fit = mltrees.build(data, **keywords).fit
    assert any(step.raised for step in fit.pruning.steps)
    replay = Replay(fit.grown, fit.pruning.steps)
    page = open_report(data, test=data, **keywords)
    page.click("#replay")
    page.click("#next")
    assert len(titles(page)) == 1 + fit.grown.splits.branch_count[0]
    expect(page.locator("#notice")).to_contain_text("numbers in the unpruned tree")

    shown = page.evaluate(STEP_THROUGH, int((~fit.grown.is_leaf).sum()) + 1)
    expected = [
        *(replay.tree_at(time) for time in range(len(fit.pruning.steps))),
        (fit.tree, np.arange(len(fit.tree))),
    ]
    for nodes, (tree, origins) in zip(shown, expected, strict=True):
        numbers, labels, branches, counts = map(list, zip(*nodes, strict=True))
        assert (numbers, labels) == ((origins + 1).tolist(), tree.labels.tolist())
        assert branches == [branch_label(node.condition) for node in tree.root.breadth_first()]
        assert np.array(counts) == pytest.approx(tree.statistics)
    expect(page.locator("#notice")).to_be_hidden()


def test_a_split_shows_its_winner_and_rivals_large_and_without_scrolling(open_report):
    page = open_report("adult", "#replay/2", preset="c45")
    assert page.locator("#status tbody tr").count() == 6
    assert all_in_view(page, "#status td")
    expect(page.locator("#status .marked")).to_contain_text("marital-status0.1499")
    expect(page.locator("#status td").first).to_have_css("font-size", "18px")


def test_a_clicker_asks_reveals_and_comes_to_the_end(open_report):
    page = open_report("tennis")
    page.click("#replay")
    page.check("#ask")
    page.keyboard.press("PageDown")
    expect(page.locator("#status")).to_contain_text("Which attribute has the highest gain")
    assert titles(page) == ["Node 1, still to be split, 14 rows"]
    assert "0.2467" not in page.text_content("#panel")
    page.keyboard.press("PageDown")
    expect(page.locator("#status .marked")).to_have_text("Outlook0.2467best")
    expect(page.locator(".undecided")).to_have_count(2)
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#status")).to_contain_text("Finished")
    expect(page.locator("#next")).to_be_disabled()
    page.keyboard.press("PageUp")
    expect(page.locator("#status")).to_contain_text("split 3 of 3")


@pytest.mark.parametrize(
    ("keywords", "rule", "total"),
    [
        ({"prune": "cost-complexity", "alpha": 0.003}, "alpha = 0.003", "Cost"),
        ({"prune": "pessimistic"}, "confidence 0.25", "Estimated errors"),
    ],
)
def test_a_pruning_step_draws_what_it_cuts_with_the_rule_and_totals(
    open_report, keywords, rule, total
):
    fit = mltrees.build("car", **keywords).fit
    sizes, first = Replay(fit.grown, fit.pruning.steps).sizes, (~fit.grown.is_leaf).sum() + 1
    page = open_report("car", f"#replay/{first}", cv=2, **keywords)
    expect(page.locator("#status .aside")).to_contain_text(rule)
    assert all_in_view(page, "#status .aside")
    for time, step in enumerate(fit.pruning.steps[:8]):
        assert page.locator(".node.cut").count() == sizes[time] - sizes[time + 1]
        assert all_in_view(page, ".cut .card")
        figures = page.locator(f"#status .scroll tr:has-text('{total}') td").all_text_contents()
        added = float(figures[2]) - float(figures[1])
        assert added == pytest.approx(step.as_leaf - step.as_subtree, abs=2e-4)
        page.click("#next")

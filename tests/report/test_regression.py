"""Every tab of the page, for a tree that predicts a number."""

import numpy as np
import pytest

import mltrees
from tests.report.browsing import expect, titles


def test_leaves_are_shaded_and_the_errors_stand_beside_the_baselines(open_report):
    page = open_report("golf-hours", criterion="sdr", min_split=5)
    assert titles(page)[2] == "Node 5, windy: True, leaf 26.5, 2 rows"
    expect(page.locator("#details")).to_contain_text("mean 39.7857, standard deviation 9.3211")
    expect(page.locator("#node-5 .card")).to_have_css("background-color", "rgb(255, 251, 214)")
    expect(page.locator("#legend li").nth(1)).to_have_text("26.5")
    evaluation = mltrees.evaluate("golf-hours", criterion="sdr", min_split=5)
    figures = page.locator("#evaluation tbody td").all_text_contents()
    expected = [
        each.figures[name]
        for each in (evaluation, evaluation.baseline)
        for name in ("rmse", "mae", "r2")
    ]
    assert list(map(float, figures)) == pytest.approx(expected, abs=1e-4)


def test_replay_and_build_it_yourself_go_by_the_fall_in_spread(open_report):
    page = open_report("golf-hours", "#replay/1", criterion="sdr", min_split=5)
    expect(page.locator("#status .marked")).to_have_text("outlook1.6622best")
    page.click("#build")
    for choice in "outlook", "Next node", "windy", "Next node", "temperature":
        page.click(f".buttons >> text={choice}")
    expect(page.locator("#status")).to_contain_text("3 of 3. Your tree is done")
    tree, data = (
        mltrees.build("golf-hours", criterion="sdr", min_split=5),
        mltrees.load("golf-hours"),
    )
    rmse = np.sqrt(np.mean((tree.predict(data) - data.labels) ** 2))
    expect(page.locator(".comparison td:last-child")).to_have_text([f"{rmse:.4f}"] * 2)


def test_predict_takes_the_mean_of_the_leaves_that_a_row_reaches(open_report):
    keywords = {"prune": "cost-complexity", "alpha": 0.5}
    tree, page = (
        mltrees.build("auto-mpg", **keywords),
        open_report("auto-mpg", "#predict", cv=2, **keywords),
    )
    row = dict.fromkeys(tree.flat.schema.names)
    for name, value in ("displacement", 120), ("year", 1980), ("horsepower", 60):
        page.get_by_role("textbox", name=name).fill(str(value))
        row[name] = value
        assert float(page.text_content("#answer")) == pytest.approx(
            tree.predict([row])[0], abs=1e-4
        )


def test_no_rows_refuses_a_leaf_that_would_give_a_rows_number_away(run):
    options = ["report", "golf-hours", "--no-rows", "-o", "page.html"]
    assert "--splits binary --min-leaf 5" in run(*options).stderr
    assert run(*options, "--splits", "binary", "--min-leaf", 5).exit_code == 0

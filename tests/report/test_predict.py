"""Predict gives what `mltrees predict` gives, or says why it cannot."""

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees.tree import routing
from tests.report.browsing import expect, mixed_table

FILL_IN = """([names, rows]) => rows.map(row => {
  const form = document.querySelector("form");
  for (const { firstChild, control } of form.children) {
    control.value = row[names.indexOf(firstChild.data)] ?? "";
  }
  form.dispatchEvent(new Event("input"));
  const parts = [...document.querySelectorAll("#status .mix i")];
  return [document.querySelector("#answer").textContent, parts.map(i => parseFloat(i.style.width))];
})"""


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"preset": "c45"},
        {"preset": "cart", "missing": "value"},
        {"missing": "value", "prune": "greedy"},
        {"missing": "mode", "empty_branches": "drop", "prune": "cost-complexity", "alpha": 0.005},
        {"preset": "id3", "missing": "by-class"},
        {"class_weight": "x=3,y=0.5", "max_depth": 3},
    ],
    ids=str,
)
def test_the_form_predicts_as_python_does(open_report, keywords):
    data = mixed_table(220, seed=0)
    tree = mltrees.build(data, **keywords).flat
    page = open_report(data, test=data, **keywords)
    page.click("#predict")
    random = np.random.default_rng(1)
    cells = np.array(
        [
            random.integers(0, 8, 150) / 2 if a.is_numeric else random.integers(0, 4, 150)
            for a in tree.schema.attributes
        ],
        float,
    )
    cells[random.random(cells.shape) < 0.25] = np.nan
    rows = [[None if np.isnan(cell) else cell for cell in row] for row in cells.T.tolist()]
    labels, widths = zip(*page.evaluate(FILL_IN, [tree.schema.names, rows]), strict=True)
    assert list(labels) == [tree.schema.classes[label] for label in routing.predict(tree, cells)]
    votes = routing.predict_proba(tree, cells)
    assert np.concatenate(widths) == pytest.approx(100 * votes[votes > 0], abs=1e-3)


@pytest.mark.parametrize(
    "cells", [["1.5", "20.5"], ["1,5", "2.000,5"], ["$1.50", "$2,000.50"]], ids=" ".join
)
def test_a_typed_number_is_read_as_predict_reads_it_or_refused(open_report, tmp_path, cells):
    path = tmp_path / "data.csv"
    path.write_text(f"x;y\n{cells[0]};low\n{cells[1]};high\n")
    tree, page = mltrees.build(path), open_report(path, "#predict")
    read = []
    for text in "1,4", "1.4", "1-4", "1,400", "1.400", "$1400", "1 400", "1e4", "0x10", "4 kg":
        page.fill("form input", text)
        if page.get_attribute("form input", "aria-invalid") == "true":
            expect(page.locator("form small")).to_contain_text("Not a number like 1")
            expect(page.locator("#answer")).to_have_count(0)
        else:
            read.append(text)
            expect(page.locator("#answer")).to_have_text(tree.predict([{"x": text}])[0])
    assert ("1,4" in read, "1.4" in read) == ("," in cells[0], "." in cells[0])
    assert ("$1400" in read, "1-4" in read) == ("$" in cells[0], False)


def test_a_number_within_c45s_tolerance_of_a_threshold_goes_left(open_report):
    data = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "y": list("aabb")})
    tree, page = mltrees.build(data, preset="c45"), open_report(data, "#predict", preset="c45")
    for x, label in (1.5000005, "a"), (1.50001, "b"):
        page.fill("form input", str(x))
        assert page.text_content("#answer") == tree.predict([{"x": x}])[0] == label


def test_dates_are_typed_as_dates(open_report):
    data = pd.DataFrame({"day": pd.to_datetime(["2024-03-01", "2024-03-05"]), "y": ["a", "b"]})
    page = open_report(data, "#predict")
    for day, label in ("2024-03-03", "a"), ("2024-03-04", "b"):
        page.fill("form input", day)
        expect(page.locator("#answer")).to_have_text(label)


def test_a_tie_and_a_branch_for_missing_values_are_told_as_they_are(open_report):
    data = pd.DataFrame({"x": ["p", "p", "q", None], "y": ["a", "b", "a", "b"]})
    page = open_report(data, "#predict", missing="value")
    expect(page.locator("#details")).to_contain_text("takes the branch marked ?")
    expect(page.locator("#status")).not_to_contain_text("tie")
    page.select_option("form select", label="p")
    expect(page.locator("#status")).to_contain_text("a tie goes to the first class")

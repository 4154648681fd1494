"""Explore, and what all the tabs share: the drawing, the address and printing."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees.report import arithmetic
from tests.draw.samples import QUESTIONS, REPLIES
from tests.report.browsing import PHONE, all_in_view, expect, in_view, titles

AWKWARD = ["</script>", "<none>", "R&D", "&lt;", '5" disk', "C:\\new\\", "{{7*7}}", "<!--", "$$$"]


def test_an_edge_rounds_a_threshold_only_so_far_as_it_divides_the_rows_alike(open_report):
    page = open_report(pd.DataFrame({"x": [-78.8729384, -78.8729011], "y": ["a", "b"]}))
    expect(page.locator("#node-2 .branch")).to_have_text("≤ -78.87292")
    assert "x ≤ -78.87291975" in titles(page)[1]


def test_long_names_stay_apart_and_leave_the_figures_in_view(open_report):
    data = pd.DataFrame({QUESTIONS[0]: REPLIES * 2, QUESTIONS[1]: sorted(REPLIES * 2)})
    page = open_report(data.assign(y=list("aaab")))
    for place, word in {"1 b": "lectures", "3 b": "homework", "3 .branch": "without"}.items():
        expect(page.locator(f"#node-{place}")).to_contain_text(word)
    page.wait_for_selector(".working table")
    overflows = "all => all.map(each => each.scrollWidth - each.clientWidth)"
    assert set(page.locator(".card, .wide:visible, #data .scroll").evaluate_all(overflows)) <= {
        0,
        1,
    }


def test_a_weight_is_not_called_rows(open_report):
    assert titles(open_report("house-votes", max_depth=1, cv=2))[1].endswith("weight 253")


def test_a_click_shows_a_nodes_rows_and_arithmetic(open_report):
    page = open_report("tennis")
    expect(page.locator("#details")).to_contain_text("= 0.9403")
    assert titles(page)[:2] == [
        "Node 1, tests Outlook, 14 rows",
        "Node 2, Outlook: Sunny, tests Humidity, 5 rows",
    ]
    page.click("#node-2 b")
    expect(page.locator("#details")).to_contain_text("Humidity wins with the highest gain, 0.9710")
    expect(page.locator(".rows tbody button")).to_have_text(["1", "2", "8", "9", "11"])
    page.get_by_label("Predict row 9").click()
    expect(page.locator("#answer")).to_have_text("Yes")
    assert page.locator(".node.lit").count() == 3


def test_the_pointer_folds_pans_and_zooms(open_report):
    page = open_report("golf")
    page.click("#node-2 .knob")
    assert len(titles(page)) == 6
    before = page.locator("#node-3").bounding_box()
    page.mouse.move(before["x"] + 40, before["y"] + 50)
    page.mouse.down()
    page.mouse.move(before["x"] + 140, before["y"] + 50, steps=2)
    page.mouse.up()
    assert page.locator("#node-3").bounding_box()["x"] == pytest.approx(before["x"] + 100, abs=1)
    expect(page.locator("#canvas")).to_have_attribute("aria-activedescendant", "node-1")
    page.click("#in")
    assert page.locator("#node-3").bounding_box()["width"] > before["width"] * 1.2


def test_the_keyboard_does_it_all(open_report):
    page = open_report("golf")

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)

    press("Tab Tab Tab ArrowDown ArrowRight ArrowRight")
    expect(page.locator("#details h2")).to_have_text("Node 4: humidity?")
    press("Enter")
    expect(page.locator("#node-4")).to_have_attribute("aria-expanded", "false")
    press("ArrowDown")
    expect(page.locator("#canvas")).to_have_attribute("aria-activedescendant", "node-7")
    press("Shift+Tab ArrowRight Tab Tab ArrowRight")
    expect(page.locator("#status")).to_contain_text("Node 1 is split on outlook")
    press("Shift+Tab Shift+Tab ArrowRight ArrowRight" + " Tab" * 10 + " Enter")
    expect(page.locator("#status")).to_contain_text("outlook is the best")
    press("Enter Tab Tab Enter")
    expect(page.locator("#status")).to_contain_text("windy is the best")


def test_awkward_words_stay_text(open_report):
    data = pd.DataFrame({"<u>a</u>": AWKWARD * 4, "</title><u>": AWKWARD * 4})
    page = open_report(data, test=data, prune="pessimistic")
    page.click("summary")
    expect(page.locator(".rows tbody tr")).to_have_count(36)
    for place in "#nodes", "#legend", ".rows", ".matrix":
        assert [word for word in AWKWARD if word not in page.text_content(place)] == []
    for place in "#details .working", "#data":
        expect(page.locator(place)).to_contain_text('5" disk')
        assert [word for word in AWKWARD if word not in page.text_content(place)] == []
    for tab in "#replay", "#build", "#predict":
        assert page.locator("u").count() == 0
        page.click(tab)
    assert page.locator("option").all_text_contents()[1:] == AWKWARD


@pytest.mark.parametrize("rows", [True, False])
def test_a_tree_of_one_leaf(open_report, rows):
    page = open_report(pd.DataFrame({"a": ["p"], "y": ["yes"]}), rows=rows, preset="c45")
    for tab in page.get_by_role("tab").all():
        tab.click()
        for tool in page.locator("#drawing button:visible").all():
            tool.dispatch_event("click")
        assert titles(page)[0].startswith("Node 1, leaf yes, 1 row")


def test_a_chain_of_3000_tests(open_report, monkeypatch):
    monkeypatch.setattr(arithmetic, "MAX_NODES", 20)
    data = pd.DataFrame({"x": np.arange(3000.0), "y": ["a", "b"] * 1500})
    page = open_report(data, test=data.head(2), keep="x")
    page.click("#predict")
    page.fill("form input", "2999")
    expect(page.locator("#answer")).to_have_text("b")
    page.click("text=Node 5999")
    expect(page.locator("#node-5999")).to_be_in_viewport()


def test_adult_is_small_and_a_deep_leaf_has_its_whole_rule(open_report, page_of):
    page = open_report("adult", "#explore/710", preset="c45")
    assert page_of("adult", preset="c45").stat().st_size < 5_000_000
    expect(page.locator("#evaluation")).to_contain_text("of 16,281 right")
    expect(page.locator("#build")).to_have_count(0)
    expect(page.locator("#importances th").first).to_have_text("marital-status")
    rule = page.locator("[aria-label='The rule'] li").all_text_contents()
    assert (len(rule), rule[0]) == (10, "capital-gain > 4101 and ≤ 5060")
    page.click("text=All 19 tests")
    expect(page.locator("[aria-label='Every test'] li")).to_have_count(19)
    assert all_in_view(page, "#node-710 .card")


def test_a_light_node_gets_a_command(open_report, monkeypatch):
    monkeypatch.setattr(arithmetic, "MAX_NODES", 2)
    page = open_report("iris", "#explore/9", cv=3)
    expect(page.locator("#details pre")).to_have_text("mltrees explain iris --node 9")


def test_unfold_keeps_what_is_open_and_find_goes_back_to_the_chosen_node(open_report):
    page = open_report("adult", "#explore/300", preset="c45")
    for _ in range(4):
        before = set(titles(page))
        page.click("#more")
        assert before < set(titles(page))
        assert in_view(page, ".card") >= 10
        assert all_in_view(page, "#node-300 .card")
    page.focus("#canvas")
    for _ in range(20):
        page.keyboard.press("Shift+ArrowDown")
    assert not in_view(page, "#node-300 .card")
    page.click("#find")
    assert all_in_view(page, "#node-300 .card")


def test_a_tab_is_found_as_it_was_left_and_the_address_names_the_node(open_report):
    page = open_report("golf")
    for control in "#node-4 b", "#node-2 .knob", "#in":
        page.click(control)
    before = titles(page), page.locator("#node-4").bounding_box()
    for tab in "#replay", "#predict", "#build", "#explore":
        page.click(tab)
    assert (titles(page), page.locator("#node-4").bounding_box()) == before
    expect(page.locator("#details h2")).to_have_text("Node 4: humidity?")
    assert page.url.endswith("#explore/4")
    page.reload()
    expect(page.locator("#details h2")).to_have_text("Node 4: humidity?")
    assert titles(page) == before[0]
    page.goto(page.url.replace("#explore/4", "#replay/1"))
    expect(page.locator("#status")).to_contain_text("split 1 of 3")


def test_a_tap_chooses_a_node_though_it_lands_low_or_drifts(open_report):
    page = open_report("golf", screen=PHONE)
    touches = page.context.new_cdp_session(page)

    def tap(selector, above_bottom, drift=0):
        box = page.locator(selector).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] - above_bottom
        for kind, xs in ("Start", [x]), ("Move", [x + drift]), ("End", []):
            points = [{"x": x, "y": y, "radiusX": 12, "radiusY": 12} for x in xs]
            touches.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )

    tap("#node-2 .card", above_bottom=2)
    expect(page.locator("#details h2")).to_have_text("Node 2: windy?")
    assert len(titles(page)) == 8
    tap("#node-3 .card", above_bottom=15, drift=10)
    expect(page.locator("#details h2")).to_have_text("Node 3: Yes")
    tap("#node-2 .knob", above_bottom=3)
    expect(page.locator(".node")).to_have_count(6)


def test_on_a_phone_no_nodes_overlap_and_the_page_does_not_scroll_sideways(open_report):
    page = open_report("car", cv=2)
    page.set_viewport_size({"width": 360, "height": 740})
    for tool in "#more", "#more", "#more", "#turn":
        page.click(tool)
        boxes = page.locator(".node").evaluate_all(
            "all => all.map(n => [n.offsetLeft, n.offsetTop, n.offsetWidth, n.offsetHeight])"
        )
        corners, sizes = np.hsplit(np.array(boxes), 2)
        assert (np.abs(corners[:, None] - corners) < sizes).all(axis=2).sum() == len(boxes) > 10
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no `pdftotext` on PATH")
def test_an_explanation_prints_whole_on_a4(browser, tmp_path):
    mltrees.build("restaurant").explain().save(tmp_path / "working.html")
    page = browser.new_page()
    page.goto((tmp_path / "working.html").as_uri())
    page.pdf(path=tmp_path / "working.pdf", format="A4", margin={"left": "2cm", "right": "2cm"})
    sections = page.locator("details").count()
    tables = page.locator("table:has(th:text-is('Row'))").all_inner_texts()
    page.close()
    command = ["pdftotext", "-layout", tmp_path / "working.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    sheets = [" ".join(sheet.split()) for sheet in printed.split("\f")]
    assert " ".join(sheets).count("Weighted entropy =") > sections > 20
    assert len(tables) == 4
    for table in tables:  # Every column, and all on one sheet
        assert any(" ".join(table.split()) in sheet for sheet in sheets)

"""Build it yourself."""

import pandas as pd
import pytest

from tests.report.browsing import LAPTOP, PHONE, all_in_view, expect, titles


def test_build_it_yourself_carries_on_from_a_wrong_choice(open_report):
    page = open_report("tennis")
    page.click("#build")
    assert "0.2467" not in page.inner_text("#panel")
    page.click(".buttons >> text=Humidity")
    expect(page.locator("#status")).to_contain_text("The best choice is Outlook")
    expect(page.locator(".marked")).to_have_text("Humidity0.1518yours")
    page.click("text=Next node")
    page.click(".buttons >> text=Outlook")
    expect(page.locator(".marked")).to_have_text("Outlook0.6995best, yours")
    expect(page.locator("#status")).to_contain_text("1 of 2, with 2 nodes to go")
    page.click("text=Start again")
    assert len(titles(page)) == 1
    page.click("text=Undo")
    expect(page.locator(".marked")).to_have_text("Outlook0.6995best, yours")


def test_a_reload_keeps_the_work_and_nothing_gives_the_answer_away(open_report):
    page = open_report("tennis", "#build")
    expect(page.locator(".rows tbody tr")).to_have_count(14)
    expect(page.locator(".rows button")).to_have_count(0)
    expect(page.locator("#importances")).to_be_hidden()
    page.click(".buttons >> text=Humidity")
    page.click("text=Next node")
    before = titles(page)
    for address in page.url, page.url.partition("#")[0]:
        page.goto("about:blank")
        page.goto(address)
        expect(page.locator("#details h2")).to_have_text("Your node 2")
        assert titles(page) == before


def test_a_leaf_is_right_where_no_split_gains_as_check_has_it(open_report):
    page = open_report(
        pd.DataFrame({"a": list("ppqq"), "b": list("pqpq"), "y": list("xyyx")}), "#build"
    )
    page.click("text=make a leaf")
    expect(page.locator("#status h2")).to_have_text("✓ This may be a leaf.")
    lines = page.locator(".comparison tbody tr")
    expect(lines).to_have_text(["Yours1150%", "As mltrees grew it74100%"])


def test_the_penalty_for_thresholds_has_its_own_column(open_report):
    page = open_report("iris", "#build", preset="c45", cv=2)
    page.locator(".buttons button").nth(3).click()
    titles = page.locator(".scores th").all_text_contents()
    gain, penalty, left = map(float, page.locator(".marked td").all_text_contents()[1:4])
    assert titles[1:4] == ["Gain", "Penalty", "Gain left"]
    assert (gain, left) == (0.9183, pytest.approx(gain - penalty, abs=2e-4))
    assert penalty > 0


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_question_the_verdict_and_the_way_on_are_on_the_screen(open_report, screen):
    page = open_report("restaurant", screen=screen)
    page.click("#build")
    assert all_in_view(page, "#status :is(h2, button)")
    expect(page.locator(".rows th")).to_have_count(12)
    assert screen is PHONE or all_in_view(page, ".rows :is(th, td)")
    page.click(".buttons >> text=Type")
    assert all_in_view(page, "#status :is(h2, button), #node-1 .card")

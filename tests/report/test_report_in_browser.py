"""The page in headless Chromium, opened from disk. No test may log an error or make a request."""

import shutil

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees.learn.pruning.replay import Replay
from mltrees.report import arithmetic
from mltrees.tree import routing
from mltrees.tree.conditions import branch_label

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on PATH")

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
AWKWARD = ["</script>", "<none>", "R&D", "&lt;", '5" disk', "C:\\new\\", "{{7*7}}", "<!--", "$$$"]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE.split())


@pytest.fixture
def open_report(browser, tmp_path):
    path, faults = tmp_path / "page.html", []
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda asked: asked.url == path.as_uri() or faults.append(asked.url))

    def opened(data, **keywords):
        mltrees.write_report(data, path, **keywords)
        page.goto(path.as_uri())
        page.wait_for_selector(".node")
        return page

    yield opened
    page.close()
    assert faults == []


def titles(page):
    return page.locator(".node").evaluate_all("nodes => nodes.map(node => node.title)")


def mixed_table(count, seed):
    """Numbers, categories and three classes, with noise and a fifth of the cells missing."""
    random = np.random.default_rng(seed)
    cells = random.integers(0, 4, (count, 4))
    frame = pd.DataFrame(cells.astype(float), columns=list("abcd"))
    frame[["c", "d"]] = np.array(list("pqrs"))[cells[:, 2:]]
    classes = (cells[:, 0] // 2 + cells[:, 2] % 2 + (random.random(count) < 0.3)) % 3
    return frame.mask(random.random(cells.shape) < 0.2).assign(y=np.array(list("xyz"))[classes])


def test_an_edge_rounds_a_long_threshold_and_its_tooltip_has_it_in_full(open_report):
    page = open_report(pd.DataFrame({"x": [0, 2.4691357802e-7], "y": ["a", "b"]}))
    expect(page.locator("#node-2 .branch")).to_have_text("≤ ~1.235e-7")
    assert "x ≤ 1.2345678901e-07" in titles(page)[1]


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
    press("Shift+Tab Shift+Tab ArrowRight ArrowRight" + " Tab" * 9 + " Enter")
    expect(page.locator("#status")).to_contain_text("outlook is the best")
    press("Enter Tab Tab Enter")
    expect(page.locator("#status")).to_contain_text("windy is the best")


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


FILL_IN = """([names, rows]) => rows.map(row => {
  const format = document.querySelector("form");
  for (const { firstChild, control } of format.children) {
    control.value = row[names.indexOf(firstChild.data)] ?? "";
  }
  format.dispatchEvent(new Event("input"));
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
    ],
    ids=str,
)
def test_the_format_predicts_as_python_does(open_report, keywords):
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

    shown = page.evaluate(STEP_THROUGH, int((~fit.grown.is_leaf).sum()))
    expected = [
        *(replay.tree_at(time) for time in range(replay.never)),
        (fit.tree, np.arange(len(fit.tree))),
    ]
    for nodes, (tree, origins) in zip(shown, expected, strict=True):
        numbers, labels, branches, counts = map(list, zip(*nodes, strict=True))
        assert (numbers, labels) == ((origins + 1).tolist(), tree.labels.tolist())
        assert branches == [branch_label(node.condition) for node in tree.root.breadth_first()]
        assert np.array(counts) == pytest.approx(tree.statistics)
    expect(page.locator("#notice")).to_be_hidden()


def test_awkward_words_stay_text(open_report):
    data = pd.DataFrame({"<u>a</u>": AWKWARD * 4, "</title><u>": AWKWARD * 4})
    page = open_report(data, test=data, prune="pessimistic")
    page.click("summary")
    expect(page.locator(".rows tbody tr")).to_have_count(36)
    for place in "#nodes", "#legend", ".rows", ".matrix":
        assert [word for word in AWKWARD if word not in page.text_content(place)] == []
    expect(page.locator("#details .working")).to_contain_text("</script>")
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


def test_adult_is_small_and_light_nodes_get_a_command(open_report, tmp_path):
    page = open_report("adult")
    assert (tmp_path / "page.html").stat().st_size < 5_000_000
    assert len(titles(page)) < 50
    expect(page.locator("#evaluation")).to_contain_text("of 16,281 right")
    expect(page.locator("#build")).to_be_hidden()
    page.focus("#canvas")
    for _ in range(12):
        page.keyboard.press("ArrowDown")
        page.keyboard.press("ArrowRight")
    number = page.get_attribute("#canvas", "aria-activedescendant").removeprefix("node-")
    expect(page.locator("#details pre")).to_have_text(f"mltrees explain adult --node {number}")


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

"""The formats of an explanation: they fit their page, and users' text stays text."""

import shutil
import subprocess
from html.parser import HTMLParser

import pandas as pd
import pytest

import mltrees
from mltrees._util.terminal import width
from mltrees._util.text import spell_word
from mltrees.teach.document import as_latex
from mltrees.teach.document.blocks import Section, Table, panels
from mltrees.teach.explain.tree_facts import TreeFacts

AWKWARD = ["<none>", "<=50K", "R&D", '5" disk', "C:\\new\\", "50%_a", "$$$", "a|b", "*x*", "_y_"]

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def awkward():
    classes = ["<script>", "#1", "[a]"]
    rows = {"<b>{x}": AWKWARD, "n_1": [1, 2, 3, None, 5] * 2, "y^2": (classes * 4)[:10]}
    return mltrees.build(pd.DataFrame(rows), keep="all", criterion="gain-ratio").explain()


def wide():
    values = ["非常长的一个属性值" * 8 + str(n) for n in range(4)]
    classes = ["a very long class name " * 5 + str(n) for n in range(6)]
    rows = {"x" * 150: values * 3, "名" * 70: range(12), "y": classes * 2}
    return mltrees.build(pd.DataFrame(rows), splits="binary", prune="pessimistic").explain("all")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def compiled(latex, folder):
    """The log of one run of pdflatex."""
    (folder / "page.tex").write_text(latex, "utf-8")
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "page.tex"]
    finished = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "page.log").read_text("latin-1")
    assert finished.returncode == 0, log
    return log


def test_text_fits_a_terminal():
    for explanation in wide(), awkward(), mltrees.build("letter", max_depth=1).explain():
        assert max(map(width, str(explanation).splitlines())) <= 100


def test_a_table_that_is_too_wide_loses_nothing():
    header = ["Branch", *(f"class-{n}" for n in range(26))]
    row = ["x in {" + ",".join("abcdefghijklmnopqrstuvwxyz" * 3) + "}", *map(str, range(26))]
    cells = {}
    for panel in panels(Table(header, [row]), 100):
        assert sum(panel.widths) + 2 * (len(panel.widths) - 1) <= 100
        cells.update(
            zip(panel.columns, map("".join, zip(*panel.rows[1], strict=True)), strict=True)
        )
    assert list(cells.values()) == row


def test_control_characters_never_reach_the_terminal():
    rows = pd.DataFrame({"a\x1b[2J": ["p\nq", "\x07"], "y\r": ["\u202e", "b"]})
    text = str(mltrees.build(rows).explain())
    assert all(line.isprintable() for line in text.split("\n"))


def test_html_keeps_text_literal_and_needs_nothing_else():
    for html in awkward().format("html"), awkward()._repr_html_():
        page = Page(html)
        assert not page.tags & {"script", "link", "img", "none"}
        assert set(AWKWARD) <= set(page.texts)
        assert "<sup>4</sup><i>/</i><sub>10</sub>" in html


def test_markdown_keeps_text_literal():
    markdown = pytest.importorskip("markdown_it").MarkdownIt().enable("table")
    page = Page(markdown.render(awkward().format("markdown")))
    assert not page.tags & {"script", "em", "a", "b", "none"}
    assert {spell_word(value) for value in AWKWARD} <= set(page.texts)


def test_markdown_has_formulas():
    markdown = mltrees.build("golf", criterion="gini").explain(1).format("markdown")
    assert r"Gini $= 1 - \left(\frac{9}{14}\right)^2 - \left(\frac{5}{14}\right)^2" in markdown


@needs_latex
def test_latex_compiles_with_awkward_names(tmp_path):
    compiled(awkward().format("latex"), tmp_path)
    compiled(wide().format("latex"), tmp_path)


@needs_latex
def test_latex_fits_its_page(tmp_path):
    tree = mltrees.build("letter", max_depth=1)
    sections = tree.explain(1).document().blocks[1].blocks[:4]
    sections += list(mltrees.build("adult", max_depth=1, splits="binary").explain(1).sections())
    assert "Overfull" not in compiled(as_latex.write(Section("Wide", sections)), tmp_path)


def test_the_facts_can_leave_out_the_rows():
    fitted = mltrees.build("golf").fit
    assert len(TreeFacts(fitted).nodes([2])[0].working.rows) == 5
    assert TreeFacts(fitted, show_rows=False).nodes([2])[0].working.rows == ()

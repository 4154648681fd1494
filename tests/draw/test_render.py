"""Figures as both builds of Graphviz draw them."""

import io
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

import mltrees
from mltrees._util.messages import InputError
from mltrees.draw import palette
from mltrees.draw.dot import to_dot
from mltrees.draw.render import render
from mltrees.draw.style import Style
from mltrees.tree.conditions import OneOf
from mltrees.tree.from_nodes import from_nodes
from mltrees.tree.node import Node
from tests.draw.samples import AWKWARD, SVG, chain, fan, svg_texts

SMALL = fan(["a", "b"], ["Yes", "No"], weights=[3, 1])


@pytest.fixture(params=["dot", "pygraphviz"])
def either_graphviz(request, monkeypatch, caplog, capfd):
    if request.param == "pygraphviz":
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("dot"):
        pytest.skip("Graphviz's dot is not installed")
    yield
    assert not caplog.get_records("call")
    assert not capfd.readouterr().err


def picture(tree, kind, **options):
    return render(to_dot(tree, Style(**options)), kind)


def test_awkward_text_stays_literal(either_graphviz):
    texts = svg_texts(picture(fan(AWKWARD, attribute="<b>\\G</b>"), "svg", all_nodes=True))
    assert "<b>\\G</b>" in texts
    for value in AWKWARD:
        assert texts.count(value) >= 2, value  # On its edge and in its leaf.


def test_other_scripts_blanks_and_control_characters(either_graphviz):
    texts = svg_texts(picture(fan(["清晰", "", " ", "a\nb\x00c", None], list("vwxyz")), "svg"))
    assert {"清晰", "a b c", "?"} <= set(texts)


def test_a_png_knows_its_size_and_its_bar_has_the_class_mix(either_graphviz):
    image = Image.open(io.BytesIO(picture(SMALL, "png", dpi=144, legend=False, show_depth=0)))
    assert image.info["dpi"] == pytest.approx((144, 144), abs=0.1)
    pixels = {"#" + bytes(rgb).hex(): n for n, rgb in image.convert("RGB").getcolors(1 << 16)}
    assert pixels[palette.colour(0)] / pixels[palette.colour(1)] == pytest.approx(3, rel=0.2)


def test_a_pdf_is_undated(either_graphviz):
    pdf = picture(SMALL, "pdf")
    assert pdf.startswith(b"%PDF")
    assert b"CreationDate" not in pdf


@pytest.mark.parametrize("name", ["car", "adult", "letter"])
def test_a_large_tree_can_be_read_on_an_a4_page(either_graphviz, name):
    svg = ElementTree.fromstring(picture(mltrees.build(name).flat, "svg"))
    width, height = (float(svg.get(side).removesuffix("pt")) for side in ("width", "height"))
    scale = float(re.search(r"scale\(([\d.]+)", svg.find(f"{SVG}g").get("transform"))[1])
    smallest = min(float(text.get("font-size")) for text in svg.iter(f"{SVG}text"))
    assert width / 72 * 25.4 <= 210 - 2 * 25 + 0.5
    assert height / 72 * 25.4 <= 297 - 2 * 25
    assert smallest * scale >= 6.95


def test_one_leaf(either_graphviz):
    assert "Yes" in svg_texts(picture(from_nodes(Node(1, label="Yes")), "svg"))


def test_a_branch_that_no_value_can_reach(either_graphviz):
    def sides(children=()):
        return [
            Node(0, OneOf("x", ("a",)), "y", children=children),
            Node(0, OneOf("x", ("b",)), "n"),
        ]

    assert "(no value)" in svg_texts(picture(from_nodes(Node(1, children=sides(sides()))), "svg"))


def test_plain_has_no_colour():
    codes = re.findall(r"#(\w\w)(\w\w)(\w\w)\b", to_dot(SMALL, Style(plain=True)))
    assert codes
    assert all(red == green == blue for red, green, blue in codes)


def test_a_long_png_loses_resolution_and_a_huge_one_is_refused(caplog, monkeypatch):
    monkeypatch.setattr("mltrees.draw.render.LONGEST_SIDE", 2000)
    image = Image.open(io.BytesIO(picture(chain(15), "png", all_nodes=True)))
    assert 1800 < max(image.size) < 2050
    assert "dpi, not 300" in caplog.text
    with pytest.raises(InputError, match=r"too large for a PNG.*\.svg"):
        picture(chain(100), "png", all_nodes=True)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for dot is a shell script")
def test_a_broken_dot_gives_way_to_pygraphviz(tmp_path, monkeypatch, caplog):
    (tmp_path / "dot").write_text("#!/bin/sh\necho no plug-in >&2\nexit 1\n")
    (tmp_path / "dot").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Yes" in svg_texts(picture(SMALL, "svg"))
    assert "failed (no plug-in); drew with pygraphviz" in caplog.text


def test_the_command_line_reaches_every_option(run, tmp_path):
    options = "--plain --left-to-right --show-depth 1 --scores --no-legend --font Times"
    result = run("build", "golf", *options.split(), "--highlight", "1", "-o", "golf.svg")
    assert result.exit_code == 0
    svg = (tmp_path / "golf.svg").read_text(encoding="utf-8")
    assert "entropy 0.940 · gain 0.247" in svg_texts(svg)
    assert "Times" in svg
    assert "node number" not in svg
    whole = run("build", "car", "--all", "--no-merge-leaves", "--dpi", "72", "--format", "dot")
    assert whole.stdout.count(" -> ") == 407

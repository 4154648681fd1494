"""The forest format, compiled."""

import re
import shutil
import subprocess

import pytest

import mltrees
from mltrees._util.messages import InputError
from mltrees.draw import tex
from mltrees.draw.latex import to_latex
from mltrees.draw.style import Style
from tests.draw.samples import AWKWARD, chain, fan


@pytest.fixture
def compiled(tmp_path):
    """Compile a document with pdflatex, and read its text back."""
    tools = all(map(shutil.which, ["pdflatex", "pdftotext", "kpsewhich"]))
    if not tools or subprocess.run(["kpsewhich", "forest.sty"], capture_output=True).returncode:
        pytest.skip("needs pdflatex with the forest package, and pdftotext")

    def text_of(document):
        (tmp_path / "tree.tex").write_text(document, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tree.tex"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        assert result.returncode == 0, result.stdout[-1500:].decode(errors="replace")
        command = ["pdftotext", "-raw", "-enc", "UTF-8", "tree.pdf", "-"]
        return subprocess.check_output(command, cwd=tmp_path).decode()

    return text_of


def article(body, packages=""):
    opening = rf"\documentclass[12pt]{{article}}{tex.preamble(body)}{packages}"
    return f"{opening}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def test_awkward_text_stays_literal(compiled):
    text = compiled(to_latex(fan(AWKWARD), Style(all_nodes=True, legend=False)))
    for value in AWKWARD:
        assert text.count(value) >= 2, value  # On its edge and in its leaf.


def test_two_figures_can_be_pasted_into_one_report(compiled):
    golf = mltrees.build("golf").flat
    documents = [to_latex(golf, Style(scores=True)), to_latex(chain(2), Style(plain=True))]
    parts = [re.search(r"% Paste from.*% Paste up to here", each, re.S)[0] for each in documents]
    text = compiled(article("\n\n".join(parts), r"\usepackage{adjustbox, forest}"))
    assert all(words in text for words in ["outlook", "Overcast", "gain 0.247", "> 1"])


def test_brackets_nest_as_the_tree_does():
    source = to_latex(mltrees.build("golf").flat, Style(plain=True, legend=False))
    forest = source[source.index("\n[{") : source.index(r"\end{forest}")]
    shape = "".join(re.findall(r"[\[\]]|(?<=\\#)\d", forest))
    assert shape == "[1[[2[[5]][[6]]]][[3]][[4[[7]][[8]]]]]"


def test_other_scripts_compile_as_codes_with_a_note(compiled, caplog):
    source = to_latex(fan(["清", "é"], ["a", "b"]), Style(font="Noto Sans CJK SC"))
    assert "[U+6E05]" in compiled(source)
    assert "{清}" in source
    assert r"\setsansfont{Noto Sans CJK SC}" in source
    assert "cannot set 清, and" in caplog.text


def test_no_letter_stops_pdflatex(compiled):
    letters = " ".join(map(chr, [*range(0x400), *range(0x2000, 0x2270), 0x1F333]))
    text = compiled(article(tex.escape(letters)))
    assert all(each in text for each in ["ß", "ł", "€", "[U+03B1]", "[U+1F333]"])


@pytest.mark.parametrize(("depth", "message"), [(60, "deeper or longer"), (200, "401 boxes")])
def test_what_latex_cannot_draw_is_refused(depth, message):
    with pytest.raises(InputError, match=message):
        to_latex(chain(depth), Style(all_nodes=True))

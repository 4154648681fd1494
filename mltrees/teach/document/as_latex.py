"""A document as LaTeX that pdflatex compiles."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from mltrees._util.formulas import Atom, Function, Log, Ratio, Square
from mltrees._util.progress import tracked
from mltrees.draw import tex
from mltrees.draw.latex import forest_picture
from mltrees.draw.style import Style
from mltrees.formats.registry import write_tree
from mltrees.teach.document.blocks import (
    Block,
    Equation,
    Paragraph,
    Picture,
    Section,
    Steps,
    Table,
    panels,
    terms,
)

LETTERS_A_LINE = 88
"""About what the page holds of a table's small type."""

LINES_A_PART = 30
HEADINGS = ("section", "subsection", "subsubsection")
CLOSE_COMMA = re.compile(r",(?=[^\d\s])")

DOCUMENT = r"""\documentclass[10pt,a4paper]{article}
%(preamble)s\usepackage[margin=2cm]{geometry}
\usepackage{booktabs, needspace, parskip%(more)s}
\setlength\tabcolsep{5pt}
\newcommand\working[2]{{\leftskip1em \hangindent3em \lineskip4pt \lineskiplimit4pt #1 $#2$\par}}
\begin{document}
\raggedright
%(body)s
\end{document}
"""


def write(document: Section) -> str:
    title = rf"{{\LARGE\bfseries {_text(document.title)}\par}}\medskip"
    body = "\n\n".join([title, *_blocks(tracked("Writing", document.blocks), 0)])
    tex.note_foreign_letters(
        body, r"once \setmainfont in the preamble names a font with these letters"
    )
    more = ", adjustbox, forest" if r"\begin{forest}" in body else ""
    return DOCUMENT % {"preamble": tex.preamble(body), "more": more, "body": body}


def formula(equation: Equation) -> str:
    r"""All that follows the equation's name, for math mode.

    >>> print(formula(Equation("x", [["2", "*", Log(Ratio("1", "2"))], ["-2"]])))
    = 2 \times \log_2 \frac{1}{2} = -2
    """
    return " ".join(_atom(atom) for term in terms(equation) for atom in term)


def _atom(atom: Atom) -> str:
    match atom:
        case Ratio(top, bottom):
            return rf"\frac{{{top}}}{{{bottom}}}"
        case Log(str(number)):
            return rf"\log_2({number})"
        case Log(of):
            return rf"\log_2 {_atom(of)}"
        case Square(of):
            return rf"\left({_atom(of)}\right)^2"
        case Function("sqrt", [of]):
            return rf"\sqrt{{{_atom(of)}}}"
        case Function(name, arguments):
            return rf"\mathrm{{{name}}}\left({', '.join(map(_atom, arguments))}\right)"
        case _:
            return r"\times" if atom == "*" else atom


def _text(text: str) -> str:
    """Escaped, and free to break after the commas of a long subset."""
    pieces = (tex.escape(piece) for piece in text.split("\N{NO-BREAK SPACE}"))
    return CLOSE_COMMA.sub(r",\\allowbreak{}", "~".join(pieces))


def _blocks(blocks: Iterable[Block], level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section(title, inside):
                yield rf"\Needspace*{{7\baselineskip}}\{HEADINGS[level]}*{{{_text(title)}}}"
                yield from _blocks(inside, level + 1)
            case Paragraph(text, strong):
                yield rf"\textbf{{{_text(text)}}}" if strong else _text(text)
            case Equation(name):
                yield rf"\working{{{_text(name)}}}{{{formula(block)}}}"
            case Table():
                yield from _table(block)
            case Steps(items):
                lines = [rf"\item {_text(item)}" for item in items]
                yield "\n".join([r"\begin{enumerate}", *lines, r"\end{enumerate}"])
            case Picture(tree) if not tex.BEYOND_PDFLATEX.search(write_tree(tree, "text")):
                yield f"\\begin{{center}}\n{forest_picture(tree, Style())}\\end{{center}}"


def _table(table: Table) -> Iterator[str]:
    """A long table goes in parts, since longtable would need a second run to line up."""
    has_codes = tex.BEYOND_PDFLATEX.search("".join(chain(table.header, *table.rows)))
    for panel in panels(table, LETTERS_A_LINE // 2 if has_codes else LETTERS_A_LINE):
        header, *rows = (_row(row, at - 1 in table.marked) for at, row in enumerate(panel.rows))
        if table.total:
            rows[-1][0] = rf"\midrule {rows[-1][0]}"
        lines = [line for row in rows for line in row]
        kinds = "".join("l" if column in table.words else "r" for column in panel.columns)
        opening = [rf"\quad{{\small\begin{{tabular}}{{@{{}}{kinds}@{{}}}}", r"\toprule", *header]
        for start in range(0, len(lines), LINES_A_PART):
            part = lines[start : start + LINES_A_PART]
            yield "\n".join([*opening, r"\midrule", *part, r"\bottomrule", r"\end{tabular}}"])


def _row(lines: Iterable[Iterable[str]], is_marked: bool) -> list[str]:
    bold = r"\bfseries " if is_marked else ""
    return [" & ".join(bold + _text(cell) for cell in cells) + r" \\" for cells in lines]

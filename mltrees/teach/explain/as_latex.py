"""A document as LaTeX that pdflatex compiles."""

import re
from collections.abc import Iterable, Iterator

from mltrees.draw import tex
from mltrees.teach.explain.document import (
    Atom,
    Block,
    Equation,
    Log,
    Paragraph,
    Ratio,
    Section,
    Square,
    Steps,
    Table,
    Verbatim,
    terms,
)
from mltrees.teach.explain.layout import panels, wrap

LETTERS_A_LINE = 88
"""About what the page holds of a table's small type."""

ROWS_KEPT_TOGETHER = 25
HEADINGS = ("section", "subsection", "subsubsection")
CLOSE_COMMA = re.compile(r",(?=[^\d\s])")

DOCUMENT = r"""\documentclass[10pt,a4paper]{article}
%(preamble)s\usepackage[margin=2cm]{geometry}
\usepackage{booktabs, longtable, needspace, parskip}
\setlength\LTleft{1em}\setlength\LTpre{4pt}\setlength\LTpost{0pt}\setlength\tabcolsep{5pt}
\newcommand\working[2]{{\leftskip1em \hangindent3em \lineskip4pt \lineskiplimit4pt #1 $#2$\par}}
\begin{document}
\raggedright
%(body)s
\end{document}
"""


def write(document: Section) -> str:
    title = rf"{{\LARGE\bfseries {_text(document.title)}\par}}\medskip"
    body = "\n\n".join([title, *_blocks(document.blocks, 0)])
    return DOCUMENT % {"preamble": tex.preamble(body), "body": body}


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
        case Log(of):
            return rf"\log_2 {_atom(of)}"
        case Square(of):
            return rf"\left({_atom(of)}\right)^2"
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
            case Verbatim(text):
                lines = [line for long in text.splitlines() for line in wrap(long, LETTERS_A_LINE)]
                kept = (tex.escape(line).replace(" ", "~") for line in lines)
                yield "{\\small\\ttfamily " + "\\\\\n".join(kept) + "\\par}"


def _table(table: Table) -> Iterator[str]:
    for panel in panels(table, LETTERS_A_LINE):
        kinds = "".join("l" if column in table.words else "r" for column in panel.columns)
        lines = [rf"{{\small\begin{{longtable}}{{@{{}}{kinds}@{{}}}}", r"\toprule"]
        # A starred line end forbids a page break, which only a long table should have.
        end = r" \\*" if len(panel.rows) <= ROWS_KEPT_TOGETHER else r" \\"
        for at, row in enumerate(panel.rows):
            if at == 1:
                lines.append(r"\midrule\endhead")
            elif table.total and at == len(table.rows):
                lines.append(r"\midrule")
            bold = r"\bfseries " if at - 1 in table.marked else ""
            lines += [" & ".join(bold + _text(cell) for cell in cells) + end for cells in row]
        yield "\n".join([*lines, r"\bottomrule", r"\end{longtable}}"])

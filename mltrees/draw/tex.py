"""Users' text in LaTeX, and the preamble that it needs."""

import re

from mltrees._util.messages import listing, note
from mltrees.draw.lettering import LEFT_TO_RIGHT, on_one_line

SPELLINGS = {
    **{letter: "\\" + letter for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    # After `\\` or `\item`, these would be read as part of the command.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    LEFT_TO_RIGHT: "",
    "≤": r"\ensuremath{\leq}",
    "≥": r"\ensuremath{\geq}",
    "·": r"\ensuremath{\cdot}",
    "≠": r"\ensuremath{\neq}",
    "\N{MINUS SIGN}": r"\ensuremath{-}",
}

LIGATURE = re.compile(r"([-,])(?=\1)")
"""TeX would set `--` as a dash and `,,` as a quotation mark."""

BEYOND_PDFLATEX = re.compile(
    r"[^\x00-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
    r"\u0218-\u021b\u2013\u2014\u2018-\u201a\u201c-\u201e\u2020-\u2022\u2026\u2030\u20ac\u2122]"
)
"""All but the letters and marks of European Latin alphabets, which its T1 fonts hold."""


def escape(text: str) -> str:
    r"""The text, written so that LaTeX sets it literally.

    >>> print(escape("R&D, 50%_a, <=50K"))
    R\&D, 50\%\_a, \textless{}=50K
    """
    return LIGATURE.sub(r"\1{}", on_one_line(text).translate(str.maketrans(SPELLINGS)))


def note_foreign_letters(body: str, condition: str) -> None:
    """Tell of letters that pdflatex lacks, and on what condition the other engines set them."""
    if foreign := dict.fromkeys(BEYOND_PDFLATEX.findall(body)):
        note(
            f"pdflatex cannot set {listing(foreign, 3)}, and will print codes instead; "
            f"lualatex and xelatex can, {condition}"
        )


def preamble(body: str, font: str | None = None) -> str:
    """The font set-up for a document with this body; it goes after the document's class.

    pdflatex has no letters for other scripts. It is told to set each as its code, like
    `[U+7EB9]`, so that the document always compiles. lualatex and xelatex set the letters
    themselves, given a `font` that has them.
    """
    codes = [f"{ord(letter):04X}" for letter in sorted(set(BEYOND_PDFLATEX.findall(body)))]
    latin = [r"\usepackage[T1]{fontenc}", r"\usepackage{lmodern}"]
    latin += [rf"\DeclareUnicodeCharacter{{{code}}}{{{{\tiny[U+{code}]}}}}" for code in codes]
    chosen = [rf"\setmainfont{{{font}}}", rf"\setsansfont{{{font}}}"] if font else []
    lines = [
        r"\usepackage{iftex}",
        r"\ifPDFTeX",
        *(f"  {line}" for line in latin),
        r"\else",
        *(f"  {line}" for line in [r"\usepackage{fontspec}", *chosen]),
        r"\fi",
    ]
    return "\n".join(lines) + "\n"

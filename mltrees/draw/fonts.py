"""Telling the user of a font, or of letters, that this computer lacks. Graphviz does not."""

from contextlib import suppress

from mltrees._util.messages import listing, note
from mltrees.draw.tex import BEYOND_PDFLATEX

GENERIC_FAMILIES = ("serif", "sans", "sans-serif", "monospace", "times", "helvetica", "courier")
"""Every system has a font that stands for each of these."""


def note_missing(family: str | None, text: str) -> None:
    """Note it if the family is not installed, or if no font has some letter of the text."""
    wanted = {family.casefold()} - set(GENERIC_FAMILIES) if family else set()
    letters = [
        letter for letter in dict.fromkeys(BEYOND_PDFLATEX.findall(text)) if letter.isalpha()
    ]
    if not (wanted or letters):
        return

    # Late, since this takes longer than drawing. The files are listed afresh, because
    # matplotlib's own list misses any font that was installed after it.
    from matplotlib.font_manager import findSystemFonts
    from matplotlib.ft2font import FT2Font

    for path in findSystemFonts():
        with suppress(OSError, RuntimeError):
            font = FT2Font(path)
            wanted = {name for name in wanted if not _is_family(name, font.family_name, path)}
            letters = [letter for letter in letters if not font.get_char_index(ord(letter))]
    if wanted:
        note(f"the font {family!r} is not installed, so another takes its place")
    if letters:
        note(
            f"no installed font has {listing(letters, 3)}, so they are drawn as boxes; "
            "install a font for their script, such as one of the Noto family"
        )


def _is_family(name: str, found: str, path: str) -> bool:
    """A collection's first font speaks for its kin: "Noto Sans CJK JP" for "Noto Sans CJK SC"."""
    found = found.casefold()
    is_collection = path.lower().endswith(".ttc")
    return name.split()[:2] == found.split()[:2] if is_collection else name == found

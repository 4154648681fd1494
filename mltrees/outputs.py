"""Everything that a tree can be written as: the text forms and the pictures."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from mltrees._util.files import standard_stream
from mltrees._util.messages import InputError, listing
from mltrees.draw.style import Style
from mltrees.formats import registry

if TYPE_CHECKING:
    from mltrees.tree.tree import Tree

FORMS = (*registry.FORM_NAMES, "dot", "latex")
PICTURES = ("svg", "png", "pdf")
EXTENSIONS = (
    registry.EXTENSIONS
    | {".dot": "dot", ".gv": "dot", ".tex": "latex"}
    | {f".{picture}": picture for picture in PICTURES}
)


def form_of(path: Path, form: str | None = None, extensions: dict[str, str] = EXTENSIONS) -> str:
    """What a file is written as: what its extension names or, if that is .txt or new, `form`."""
    named = extensions.get(path.suffix.lower(), "text" if standard_stream(path) else None)
    chosen = (form or named) if named in (None, "text") else named
    if chosen is None:
        raise InputError(
            f"cannot tell from its extension what {path} should hold; "
            f"use one of {listing(extensions)}, or give --format"
        )
    return chosen


def as_text(tree: "Tree", form: str, options: dict[str, Any] | None, style: Style) -> str:
    """The tree in one of FORMS."""
    if form not in FORMS:
        raise InputError(f"there is no form {form!r}; choose {listing(FORMS)}")
    if form == "dot":
        from mltrees.draw.dot import to_dot

        return to_dot(tree, style)
    if form == "latex":
        from mltrees.draw.latex import to_latex

        return to_latex(tree, style)
    return registry.write_form(tree, form, options)


def as_bytes(tree: "Tree", form: str, options: dict[str, Any] | None, style: Style) -> bytes:
    """The tree in one of FORMS or PICTURES, as a file holds it."""
    if form not in PICTURES:
        return as_text(tree, form, options, style).encode()

    from mltrees.draw.render import render

    return render(as_text(tree, "dot", options, style), form)

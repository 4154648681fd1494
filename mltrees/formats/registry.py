"""Everything that a tree can be written as, by name, and the one way in for reading a tree.

The formats' modules are imported on use, so that `--help` can list them without loading numpy.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mltrees._util.files import standard_stream
from mltrees._util.messages import InputError, listing
from mltrees.draw.style import Style

if TYPE_CHECKING:
    from mltrees.tree.tree import Tree

MODULES = {
    "text": "text",
    "tree": "indented",
    "rules": "rules",
    "dict": "dictionary",
    "json": "json_model",
    "adult": "adult",
    "mermaid": "mermaid",
    "python": "python",
    "sql": "sql",
}

FORMATS = (*MODULES, "dot", "latex")
PICTURES = ("svg", "png", "pdf")

EXTENSIONS = {
    ".txt": "text",
    ".tree": "tree",
    ".rules": "rules",
    ".dict": "dict",
    ".json": "json",
    ".adult": "adult",
    ".mmd": "mermaid",
    ".py": "python",
    ".sql": "sql",
    ".dot": "dot",
    ".gv": "dot",
    ".tex": "latex",
} | {f".{picture}": picture for picture in PICTURES}

DOCUMENT_EXTENSIONS = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".json": "json",
}
"""The formats of an explanation."""


def format_of(path: Path, form: str | None = None, extensions: dict[str, str] = EXTENSIONS) -> str:
    """What a file is written as: what its extension names or, if that is .txt or new, `form`."""
    named = extensions.get(path.suffix.lower(), "text" if standard_stream(path) else None)
    chosen = (form or named) if named in (None, "text") else named
    if chosen is None:
        raise InputError(
            f"cannot tell from its extension what {path} should hold; "
            f"use one of {listing(extensions)}, or give --format"
        )
    return chosen


def write_tree(
    tree: "Tree",
    form: str = "text",
    options: dict[str, Any] | None = None,
    style: Style | None = None,
) -> str:
    """The tree in one of FORMATS, ending with a newline. Only `json` keeps the `options`."""
    if form not in FORMATS:
        raise InputError(f"there is no format {form!r}; choose {listing(FORMATS)}")
    if form == "dot":
        from mltrees.draw.dot import to_dot

        return to_dot(tree, style or Style())
    if form == "latex":
        from mltrees.draw.latex import to_latex

        return to_latex(tree, style or Style())
    write = import_module(f"mltrees.formats.{MODULES[form]}").write
    return str(write(tree, options) if form == "json" else write(tree))


def as_bytes(tree: "Tree", form: str, options: dict[str, Any] | None, style: Style) -> bytes:
    """The tree in one of FORMATS or PICTURES, as a file holds it."""
    if form not in PICTURES:
        return write_tree(tree, form, options, style).encode()

    from mltrees.draw.render import render

    return render(write_tree(tree, "dot", options, style), form)


def read_tree(text: str, source: str) -> tuple["Tree", dict[str, Any] | None]:
    """A written tree, ready to predict, and its options' keywords if it was saved with any."""
    from mltrees.formats.lines import in_file
    from mltrees.formats.reading import read_any, usable_tree

    try:
        model = read_any(text)
        return usable_tree(model), model.options
    except InputError as error:
        raise InputError(in_file(source, str(error))) from None

"""The forms by name, and the one way in for reading any of them.

The forms' modules are imported on use, so that `--help` can list them without loading numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mltrees._util.messages import InputError, listing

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
}

FORM_NAMES = tuple(MODULES)

EXTENSIONS = {
    ".txt": "text",
    ".tree": "tree",
    ".rules": "rules",
    ".dict": "dict",
    ".json": "json",
    ".adult": "adult",
    ".mmd": "mermaid",
    ".py": "python",
}


def write_form(tree: "Tree", form: str, options: dict[str, Any] | None = None) -> str:
    """The tree in the named form, ending with a newline. Only `json` keeps the `options`."""
    if form not in MODULES:
        raise InputError(f"there is no form {form!r}; choose {listing(FORM_NAMES)}")
    write = import_module(f"mltrees.formats.{MODULES[form]}").write
    return str(write(tree, options) if form == "json" else write(tree))


def read_tree(text: str, source: str) -> tuple["Tree", dict[str, Any] | None]:
    """A written tree, ready to predict, and its options' keywords if it was saved with any."""
    from mltrees.formats.lines import in_file
    from mltrees.formats.reading import read_any, usable_tree

    try:
        model = read_any(text)
        return usable_tree(model), model.options
    except InputError as error:
        raise InputError(in_file(source, str(error))) from None

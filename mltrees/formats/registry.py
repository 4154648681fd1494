"""The forms by name, and the one way in for reading any of them.

The forms' modules are imported on use, so that `--help` can list them without loading numpy.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

from mltrees.messages import InputError, listing

if TYPE_CHECKING:
    from mltrees.data.schema import Schema
    from mltrees.tree.node import Node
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


def read_nodes(text: str, source: str, schema: "Schema | None" = None) -> "Node":
    """The root of a written tree, with the writer's own numbers and spelling.

    It need not be a right tree, nor one that can predict: a node may lack a branch or test two
    attributes, and a leaf for no rows may have no label. Nothing is checked against `schema`,
    which only tells the values that are left for an `else` or a `!=`.
    """
    from mltrees.formats.reading import read_any

    with _naming(source):
        return read_any(text, schema).root


def read_tree(text: str, source: str) -> tuple["Tree", dict[str, Any] | None]:
    """A written tree, ready to predict, and its options' keywords if it was saved with any."""
    from mltrees.formats.reading import read_any, usable_tree

    with _naming(source):
        model = read_any(text)
        return usable_tree(model), model.options


@contextmanager
def _naming(source: str) -> Iterator[None]:
    """Put the file's name before any message about it."""
    try:
        yield
    except InputError as error:
        joint = "," if str(error).startswith("line ") else ":"
        raise InputError(f"{source}{joint} {error}") from None

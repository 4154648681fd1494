"""The formats of an explanation, and which one a file's name asks for."""

from importlib import import_module
from pathlib import Path

from mltrees.messages import InputError, listing
from mltrees.teach.explain.document import Section

FORMATS = ("text", "markdown", "latex", "html", "json")
EXTENSIONS = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".json": "json"}


def write(document: Section, form: str) -> str:
    """The document in any of the formats but JSON, which is written from the facts."""
    if form not in FORMATS:
        raise InputError(f"there is no format {form!r}; choose {listing(FORMATS)}")
    text: str = import_module(f"mltrees.teach.explain.as_{form}").write(document)
    return text


def format_of(path: Path, form: str | None = None) -> str:
    """What a file is written as: what its extension names or, if that is .txt or new, `form`."""
    named = EXTENSIONS.get(path.suffix.lower())
    chosen = (form or named) if named in (None, "text") else named
    if chosen is None:
        raise InputError(f"cannot write {path}; end its name in one of {listing(EXTENSIONS)}")
    return chosen

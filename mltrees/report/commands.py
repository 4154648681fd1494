"""Command lines for a page to show. They hold no absolute path, since pages are passed around."""

import os
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from mltrees.learn.options import as_arguments

FILE_OPTIONS = ("valid", "test", "output")


def command_line(command: str, data: object, keywords: Mapping[str, Any]) -> str:
    """The command that does what these keywords do.

    >>> command_line("build", "/home/me/my data.csv", {"raise_": False, "na": ("x", "y")})
    "mltrees build 'my data.csv' --no-raise --na x --na y"
    """
    words = [word for name, value in keywords.items() for word in _option(name, value)]
    return shlex.join(["mltrees", command, file_name(data), *words])


def file_name(source: object) -> str:
    """A path as it was given, or just its name if it leaves the working folder.

    >>> file_name("data/a.csv"), file_name("../me/a.csv"), file_name([{"a": "table in memory"}])
    ('data/a.csv', 'a.csv', 'DATA')
    """
    if not isinstance(source, str | os.PathLike):
        return "DATA"
    path = Path(source)
    return path.name if path.anchor or ".." in path.parts else str(os.fspath(source))


def _option(name: str, value: Any) -> Iterator[str]:
    if value is None or (name == "keep_case" and not value):
        return
    if name in FILE_OPTIONS:
        value = file_name(value)
    is_single = isinstance(value, str) or not hasattr(value, "__iter__")
    items = [value] if is_single else value
    for item in [",".join(map(str, items))] if name == "names" else items:
        yield from as_arguments(name, item)

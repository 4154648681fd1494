"""Finding the submissions, and reading each as a tree. Nothing in them is ever run."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias, runtime_checkable

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError
from mltrees._util.text import printable
from mltrees.data.readers.text import STDIN, name_of, read_text
from mltrees.data.schema import Schema
from mltrees.formats.dictionary import DEEPEST
from mltrees.formats.json_model import Model
from mltrees.formats.reading import read_any
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

MAX_BYTES = 20_000_000

MARKS_HEADING = ("submission", "verdict", "nodes", "faults", "wrong nodes", "likely cause", "notes")

TREE_SUFFIXES = ("", ".txt", ".text", ".tree", ".dict", ".json", ".adult", ".model", ".out")
"""A file with one of these was meant for a tree, so it is never passed over in silence."""

TREE_MARKS = re.compile(r"[\n{=]|: ")

LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@runtime_checkable
class Built(Protocol):
    """A DecisionTree."""

    @property
    def flat(self) -> Tree: ...


Written: TypeAlias = PathLike | Mapping[Any, Any] | Built | Node
"""A file, the text of a tree, a nested dictionary, a DecisionTree or its root."""


@dataclass(frozen=True, eq=False)
class Submission:
    """Something that should hold a tree. `folder` is the student's own, if there is one."""

    name: str
    content: Written
    folder: Path | None = None

    @classmethod
    def of(cls, tree: Written, name: str) -> "Submission":
        """A string is a tree's text if it looks like one and names no file."""
        if not isinstance(tree, str | os.PathLike):
            return cls(name, tree)
        # Path.exists would fail on a text that is too long for a file's name.
        if isinstance(tree, str) and TREE_MARKS.search(tree) and not os.path.lexists(tree):
            return cls(name, tree)
        return cls(printable(name_of(os.fspath(tree))), Path(tree))

    @property
    def file(self) -> Path | None:
        return self.content if isinstance(self.content, Path) else None

    @property
    def may_be_passed_over(self) -> bool:
        """Whether it could be the code or the report that lies beside a student's tree."""
        if not (self.folder and self.file):
            return False
        return self.file.suffix.lower() not in TREE_SUFFIXES or self.file.stem.upper() == "README"

    def read(self, schema: Schema) -> Model:
        content = self.content
        if isinstance(content, Node):
            return Model(content)
        if isinstance(content, Path):
            return read_any(_text_of(content), schema)
        if isinstance(content, str):
            return read_any(content, schema)
        if isinstance(content, Mapping):
            return read_any(repr(_plain(content, depth=0)), schema)
        if isinstance(content, Built):
            return Model(content.flat.root, unknown_goes_right=content.flat.unknown_goes_right)
        raise InputError(
            f"a {type(content).__name__} is not a tree; "
            "give a path, a tree's text, a nested dictionary or a DecisionTree"
        )


def gather(trees: Iterable[Written], not_these: Iterable[Path]) -> list[Submission]:
    """The submissions, with those in folders, but without earlier marks or the data's own files."""
    found: list[Submission] = []
    for number, tree in enumerate(trees, 1):
        given = Submission.of(tree, f"tree {number}")
        found += _in_folder(given.file) if given.file and given.file.is_dir() else [given]
    tables = {os.path.realpath(file) for file in not_these}
    return [
        submission
        for submission in found
        if not ((file := submission.file) and (os.path.realpath(file) in tables or _is_marks(file)))
    ]


def _in_folder(folder: Path) -> Iterator[Submission]:
    for entry in _entries(folder):
        if not entry.is_dir():
            yield Submission(printable(str(entry)), entry)
            continue
        # A student who has handed in nothing still gets a line, under the folder's name.
        for file in _files_under(entry) or [entry]:
            yield Submission(printable(str(file)), file, entry)


def _files_under(folder: Path) -> list[Path]:
    files, folders = [], [folder]
    for each in folders:
        try:
            entries = _entries(each)
        except OSError:
            continue
        files += [entry for entry in entries if not entry.is_dir()]
        folders += [entry for entry in entries if entry.is_dir() and not entry.is_symlink()]
    return sorted(files)


def _entries(folder: Path) -> list[Path]:
    """What a folder holds, without hidden things, and without pipes, which would never end."""
    shown = (
        e for e in folder.iterdir() if not (e.name.startswith((".", "~$")) or e.name in LITTER)
    )
    return sorted(
        entry for entry in shown if entry.is_file() or entry.is_dir() or not entry.exists()
    )


def _is_marks(file: Path) -> bool:
    if file.suffix.lower() != ".csv" or not file.is_file() or not os.access(file, os.R_OK):
        return False
    with file.open("rb") as stream:
        return ",".join(MARKS_HEADING).encode() in stream.read(200)


def _text_of(file: Path) -> str:
    if file.is_dir():
        raise InputError("the folder has no file to read")
    if file.is_file() and file.stat().st_size > MAX_BYTES:
        raise InputError(f"it is too large for a tree; the limit is {MAX_BYTES:,} bytes")
    try:
        return read_text(STDIN if str(file) == STDIN else file)
    except InputError as error:  # Its advice, to give --encoding, is for tables.
        cause = getattr(error.__cause__, "strerror", None)
        raise InputError(cause or "it is not plain text; save the tree as a .txt file") from None


def _plain(tree: object, depth: int) -> object:
    """With plain dictionaries all the way down, so that it prints as the dict format."""
    if not isinstance(tree, Mapping):
        return tree
    if depth > 2 * DEEPEST:
        raise InputError(f"the dictionary has more than {DEEPEST} levels; use the text format")
    return {key: _plain(value, depth + 1) for key, value in tree.items()}

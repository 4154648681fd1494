"""What each student has handed in. Nothing in it is ever run."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, listing, note
from mltrees.formats.dictionary import DEEPEST
from mltrees.formats.json_model import Model
from mltrees.teach.check.documents import text_of
from mltrees.teach.check.exports import (
    File,
    author_of,
    by_author,
    file_at,
    files_in,
    is_export,
    unzipped,
)
from mltrees.teach.roster import Roster, Student
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

MAX_FILES = 200
MAX_UNPACKED_BYTES = 200_000_000
MAX_ZIP_DEPTH = 3
"""All three are for one student."""

MARKS_HEADING = ("submission", "verdict", "nodes", "faults", "wrong nodes", "likely cause", "notes")
FEEDBACK_HEADING = "Feedback for "

SOURCE_AND_DATA = (
    *(".py", ".java", ".c", ".cpp", ".h", ".js", ".r", ".m"),
    *(".csv", ".tsv", ".arff", ".data", ".names"),
)
"""Such files are searched only if no other has a tree."""

TREE_MARKS = re.compile(r"[\n{=]|: |^[\[(].*[\])]$")


@runtime_checkable
class Built(Protocol):
    """A DecisionTree."""

    @property
    def flat(self) -> Tree: ...


Written: TypeAlias = PathLike | Mapping[Any, Any] | Built | Node
"""A file, the text of a tree, a nested dictionary, a DecisionTree or its root."""


class Document(NamedTuple):
    """A text or a tree, or the reason why a file gives neither."""

    name: str
    content: str | Model | InputError
    is_source: bool = False


@dataclass(frozen=True, eq=False)
class Submission:
    """One student's files, or one tree that was given in Python.

    `doubt` is why it cannot be marked, where that is known before it is opened.
    """

    name: str
    student: Student
    files: Sequence[File] = ()
    tree: object = None
    doubt: str | None = None

    @classmethod
    def of(cls, tree: Written, name: str) -> "Submission":
        """A string is a tree's text if it looks like one and names no file."""
        # Path.exists would fail on a text that is too long for a file's name.
        is_text = isinstance(tree, str) and TREE_MARKS.search(tree) and not os.path.lexists(tree)
        if is_text or not isinstance(tree, str | os.PathLike):
            return cls(name, Student(name), tree=tree)
        path = Path(tree)
        file = file_at(path)
        files = [file._replace(read=None), *files_in(path)] if path.is_dir() else [file]
        return cls(file.name, author_of(file), files)

    @property
    def is_empty(self) -> bool:
        return self.tree is None and not self.files

    def documents(self) -> list[Document]:
        if self.tree is not None:
            return [Document(self.name, _content_of(self.tree))]
        documents, unpacked = [], 0
        todo = [(file, 0) for file in self.files]
        for count, (file, depth) in enumerate(todo):
            if count >= MAX_FILES or unpacked > MAX_UNPACKED_BYTES or depth > MAX_ZIP_DEPTH:
                raise InputError(
                    f"it is too much to search; the limits are {MAX_FILES} files, "
                    f"{MAX_UNPACKED_BYTES:,} bytes and zip files {MAX_ZIP_DEPTH} deep"
                )
            if not file.read:
                continue
            try:
                unpacked += len(content := file.read())
                if file.suffix == ".zip":
                    todo += [(inner, depth + 1) for inner in unzipped(file, content)]
                else:
                    text = text_of(content, file.suffix)
                    documents.append(Document(file.name, text, file.suffix in SOURCE_AND_DATA))
            except InputError as error:
                documents.append(Document(file.name, error))
            except Exception:  # Zip, XML and JSON each have many ways to say that they are damaged.
                documents.append(
                    Document(file.name, InputError("it is damaged, or has a password"))
                )
        return documents


def _content_of(tree: object) -> str | Model:
    if isinstance(tree, str):
        return tree
    if isinstance(tree, Node):
        return Model(tree)
    if isinstance(tree, Mapping):
        return repr(_plain(tree, depth=0))
    if isinstance(tree, Built):
        return Model(tree.flat.root, unknown_goes_right=tree.flat.unknown_goes_right)
    raise InputError(
        f"a {type(tree).__name__} is not a tree; "
        "give a path, a tree's text, a nested dictionary or a DecisionTree"
    )


def _plain(tree: object, depth: int) -> object:
    """With plain dictionaries all the way down, so that it prints as the dict format."""
    if not isinstance(tree, Mapping):
        return tree
    if depth > 2 * DEEPEST:
        raise InputError(f"the dictionary has more than {DEEPEST} levels; use the text format")
    return {key: _plain(value, depth + 1) for key, value in tree.items()}


def gather(
    trees: Sequence[Written], not_these: Iterable[Path], roster: Roster | None
) -> list[Submission]:
    """A submission for each student, without earlier marks or the data's own files."""
    tables = {os.path.realpath(file) for file in not_these}

    def is_handed_in(file: File) -> bool:
        return not (file.path and (os.path.realpath(file.path) in tables or _is_ours(file.path)))

    found = []
    for number, tree in enumerate(trees, 1):
        if isinstance(tree, str | os.PathLike) and os.path.lexists(tree) and is_export(Path(tree)):
            files = files_in(Path(tree))
            ours = {file.parts[:-1] for file in files if not is_handed_in(file)}
            files = [file for file in files if is_handed_in(file) and file.parts not in ours]
            owned = by_author(files, roster).items()
            found += [Submission(own[0].name, student, own) for student, own in owned]
        elif all(map(is_handed_in, (given := Submission.of(tree, f"tree {number}")).files)):
            found.append(given)
    return _told_apart(list(_on_roster(found, roster)) if roster else found)


def _told_apart(submissions: Sequence[Submission]) -> list[Submission]:
    """Namesakes get their identifiers, and files such as `*/tree.txt` their folders' names."""
    names = Counter(one.student.name for one in submissions)
    return [
        replace(one, student=one.student._replace(name=_longer_name(one)))
        if names[one.student.name] > 1
        else one
        for one in submissions
    ]


def _longer_name(submission: Submission) -> str:
    name, identifiers = submission.student
    return f"{name} ({identifiers[0]})" if identifiers else submission.name


def _on_roster(submissions: Sequence[Submission], roster: Roster) -> Iterator[Submission]:
    """One for each student on the roster, and then those that are nobody's on it."""
    own: dict[Student | None, list[Submission]] = {}
    for one in submissions:
        own.setdefault(roster.find(one.student), []).append(one)
    strangers = own.pop(None, [])
    for student in roster.students:
        if student not in own:
            names = listing((one.student.name for one in strangers), 3)
            unsure = f"nothing has this student's name, but the roster lacks {names}"
            yield Submission("", student, doubt=unsure if strangers else None)
            continue
        first, *others = own[student]
        # Two accounts with one name are two people, of whom the roster has one.
        accounts = {one.student.identifiers for one in own[student]} - {()}
        doubt = "several students have handed in under this name" if len(accounts) > 1 else None
        files = [file for one in (first, *others) for file in one.files]
        yield replace(first, student=student, files=files, doubt=doubt)
    for one in strangers:
        note(f"{one.student.name} is not on the roster, or could be several on it")
        yield one


def _is_ours(file: Path) -> bool:
    """Whether it holds earlier marks or feedback."""
    if file.suffix.lower() not in (".csv", ".txt") or not (
        file.is_file() and os.access(file, os.R_OK)
    ):
        return False
    with file.open("rb") as stream:
        start = stream.read(200)
    is_feedback = start.startswith(FEEDBACK_HEADING.encode()) and file.name.endswith(
        "-feedback.txt"
    )
    return is_feedback or ",".join(MARKS_HEADING).encode() in start

"""Whose each file is, in the folder or zip file that a course site exports.

Zip files are read in memory, so nothing in them is ever written to disk.
"""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo

from mltrees._util.messages import InputError
from mltrees._util.text import printable
from mltrees.data.readers.text import STDIN, name_of, read_bytes
from mltrees.teach.check.documents import MAX_BYTES
from mltrees.teach.roster import Roster, Student

MAX_ZIP_BYTES = 200_000_000
"""A zip file inside the export, which must be held whole."""

LITTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "venv", "node_modules")

MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
CANVAS = re.compile(
    r"(?P<name>[^_.]+)_(?:LATE_|late_)?(?P<id>\d+)_(?:\d+_.+|text\.html|link\.html)"
)
CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<name>anon_(?P<id>[^\W_]{5}))_.+")
GRADESCOPE_LIST = "submission_metadata.yml"
SUBMITTER_FIELD = re.compile(r"  (- |  ):(name|sid|email): *(.*)")


class File(NamedTuple):
    """`parts` lead to it from the top of the export. An empty folder cannot be `read`."""

    name: str
    parts: tuple[str, ...]
    read: Callable[[], bytes] | None
    path: Path | None = None

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def file_at(path: Path, parts: tuple[str, ...] = ()) -> File:
    def read() -> bytes:
        if path.is_file():
            _check_size(path.stat().st_size, path.name)
        try:
            return read_bytes(STDIN if str(path) == STDIN else path)
        except InputError as error:
            raise InputError(getattr(error.__cause__, "strerror", None) or str(error)) from None

    return File(printable(name_of(os.fspath(path))), parts or (path.name,), read, path)


def is_export(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def files_in(export: Path) -> list[File]:
    """All that is in a folder or a zip file."""
    if export.is_dir():
        return list(_under(export))
    try:
        return _members(ZipFile(export), File(printable(str(export)), (), None))
    except (BadZipFile, OSError) as error:
        raise InputError(f"cannot open {export}: {getattr(error, 'strerror', error)}") from None


def unzipped(file: File, content: bytes) -> list[File]:
    return _members(ZipFile(io.BytesIO(content)), file)


def _under(folder: Path) -> Iterator[File]:
    for above, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_is_shown, folders))
        place = Path(above).relative_to(folder).parts
        paths = [Path(above, name) for name in sorted(filter(_is_shown, names + folders))]
        # A pipe would never end, and a link could lead to the solutions.
        for path in paths:
            if (
                not path.is_dir()
                and (path.is_file() or not path.exists())
                and not (place and path.is_symlink())
            ):
                yield file_at(path, (*place, path.name))
            elif path.is_dir():
                yield File(printable(str(path)), (*place, path.name), None)


def _members(archive: ZipFile, outer: File) -> list[File]:
    def read(member: ZipInfo) -> bytes:
        # zipfile stops at the size that a member declares, so that is the only one to check.
        _check_size(member.file_size, member.filename)
        return archive.read(member)

    files = []
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        parts = tuple(
            part for part in re.split(r"[/\\]", _name_of(member)) if part not in ("", ".")
        )
        if parts and all(map(_is_shown, parts)):
            name = printable("/".join((outer.name, *parts)))
            reader = None if member.is_dir() else partial(read, member)
            files.append(File(name, (*outer.parts, *parts), reader))
    return files


def _name_of(member: ZipInfo) -> str:
    """Many programs write names in UTF-8 without setting the flag that says so."""
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _check_size(size: int, name: str) -> None:
    if size > (limit := MAX_ZIP_BYTES if name.lower().endswith(".zip") else MAX_BYTES):
        raise InputError(f"it is too large; the limit is {limit:,} bytes")


def _is_shown(name: str) -> bool:
    return not (name.startswith((".", "~$")) or name in LITTER)


def by_author(files: Sequence[File], roster: Roster | None) -> dict[Student, list[File]]:
    """Each student's files: by the site's own naming, else by folder, else by file name."""
    files = _unwrapped(files, roster)
    listed = _gradescope_submitters(files)
    named = [_named_authors(file, listed) for file in files]
    # What the site's names lie in is a wrapper, even if it has a stray file beside it.
    wrappers = {
        file.parts[:n]
        for file, (_, depth) in zip(files, named, strict=True)
        for n in range(depth + 1)
    }
    owned: dict[Student, list[File]] = {}
    for file, (authors, _) in zip(files, named, strict=True):
        own = [p for n, p in enumerate(file.parts, 1) if file.parts[:n] not in wrappers]
        if own and file.parts[-1] != GRADESCOPE_LIST:
            is_loose = len(own) == 1 and file.read
            for author in authors or [
                Student(printable(Path(own[0]).stem if is_loose else own[0]))
            ]:
                owned.setdefault(author, []).append(file)
    return owned


def author_of(file: File) -> Student:
    """Whose a file is that was given on its own."""
    authors, _ = _named_authors(file, {})
    return authors[0] if authors else Student(Path(file.name).stem or file.name)


def _unwrapped(files: Sequence[File], roster: Roster | None) -> list[File]:
    """Without the folders or the zip file that hold everything, unless that is one student's."""
    for _ in range(20):
        tops = {file.parts[0] for file in files}
        if len(tops) != 1 or _named_authors(files[0]._replace(parts=(*tops,)), {})[0]:
            break
        if roster and roster.find(Student(files[0].parts[0])):
            break
        inside, only = files, files[0]
        if only.read and len(only.parts) == 1 and only.suffix == ".zip":
            with suppress(BadZipFile, InputError):  # It is then one student's, and is reported.
                inside = unzipped(only, only.read())
        if not (
            inner := [file._replace(parts=file.parts[1:]) for file in inside if file.parts[1:]]
        ):
            break
        files = inner
    return list(files)


def _named_authors(file: File, listed: dict[str, list[Student]]) -> tuple[list[Student], int]:
    """The students whom a site has named in a file's path, and how many folders down."""
    for depth, part in enumerate(file.parts):
        if part in listed:
            return listed[part], depth
        for pattern in (MOODLE, CANVAS_ANONYMOUS, CANVAS)[: 1 if depth else 3]:
            if found := pattern.fullmatch(part):
                return [
                    Student(printable(found["name"]), (found["id"],) * bool(found["id"]))
                ], depth
    return [], 0


def _gradescope_submitters(files: Sequence[File]) -> dict[str, list[Student]]:
    """Who is behind each submission, from the few lines of Gradescope's list that say so."""
    lists = [file for file in files if file.parts[-1] == GRADESCOPE_LIST and file.read]
    if not lists or not (top := min(lists, key=lambda file: len(file.parts))).read:
        return {}
    people: dict[str, list[dict[str, str]]] = {}
    submission = ""
    for line in top.read().decode(errors="replace").splitlines():
        if re.fullmatch(r"[^\s-].*:", line):
            submission = line[:-1].strip("'\"")
        elif field := SUBMITTER_FIELD.fullmatch(line):
            group = people.setdefault(submission, [])
            group += [{}] * (field[1] == "- " or not group)
            group[-1][field[2]] = re.sub(r"""^(['"])(.*)\1$""", r"\2", field[3]).replace("''", "'")
    return {
        submission: [
            Student(person.pop("name", submission), tuple(filter(None, person.values())))
            for person in group
        ]
        for submission, group in people.items()
    }

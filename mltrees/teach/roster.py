"""The students of a class, and which of them a name on a file means."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple
from unicodedata import normalize

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError
from mltrees.data.readers.text import read_text
from mltrees.data.words import bare

# Headings as Moodle, Canvas and Gradescope write them, in lower case and without punctuation.
FULL_NAME = re.compile("(?:full|student)?name|student")
FIRST_NAME = re.compile("firstname|givenname|forename")
LAST_NAME = re.compile("lastname|surname|familyname")
IDENTIFIER = re.compile(r"\w*(?:id|idnumber|identifier|email|emailaddress|username|login|number)")

ID = re.compile(r"(?i:(?:.*[\W_]|student|user|net)?id)|.*[a-z]I[Dd]|[A-Z]ID")
"""A heading whose `id` is a word of its own, as it is not in the names David and Reid."""
NOT_STUDENTS = ("pointspossible", "studenttest")
"""Rows of a Canvas gradebook."""


class Student(NamedTuple):
    """`identifiers` are what else the student goes by: numbers, user names and addresses."""

    name: str
    identifiers: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        """The name, fit to be part of a file's."""
        return "-".join(re.findall(r"\w+", self.name.lower()))[:80] or "student"


def read_roster(source: PathLike | Iterable[str]) -> list[Student]:
    """A table with a column of names or identifiers, a file with a name a line, or the names."""
    if not isinstance(source, str) and isinstance(source, Iterable):
        students = [Student(str(name)) for name in source]
    else:
        students = _students_in([line for line in read_text(source).splitlines() if line.strip()])
    if not students:
        raise InputError("the roster has no students")
    for place, student in enumerate(students):
        if student in students[:place]:
            raise InputError(f"the roster has {student.name} twice; add a column of IDs or emails")
    return students


def _is_header(line: str) -> bool:
    headings = [bare(cell) for cell in re.split("[,;\t]", line)]
    return len(headings) > 1 and any(
        FULL_NAME.fullmatch(h) or LAST_NAME.fullmatch(h) for h in headings
    )


def _students_in(lines: Sequence[str]) -> list[Student]:
    # What stands above a table's header is a title.
    lines = lines[next((at for at, line in enumerate(lines[:10]) if _is_header(line)), 0) :]
    header, *rows = list(
        csv.reader(lines, delimiter=max(",;\t", key="".join(lines[:1]).count))
    ) or [[]]

    def columns(pattern: re.Pattern[str]) -> list[int]:
        return [at for at, heading in enumerate(header) if pattern.fullmatch(bare(heading))]

    names = columns(FULL_NAME)[:1] or columns(FIRST_NAME)[:1] + columns(LAST_NAME)[:1]
    headings = [header[at].strip() for at in columns(IDENTIFIER)]
    if not names and all(one.lower().endswith("id") and not ID.fullmatch(one) for one in headings):
        return [Student(line.strip().strip('"')) for line in lines]
    names, students = names or columns(IDENTIFIER)[:1], []
    for row in rows:
        cells = [cell.strip() for cell in row] + [""] * len(header)
        name = " ".join(filter(None, (cells[at] for at in names)))
        identifiers = tuple(filter(None, (cells[at] for at in columns(IDENTIFIER))))
        if (_key(name) or identifiers) and bare(name) not in NOT_STUDENTS:
            students.append(Student(name or identifiers[0], identifiers))
    return students


class Roster:
    """Finds students by name or identifier, and only where just one can be meant."""

    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self._by_key: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            words = student.name.replace(",", " ").split()
            orders = permutations(words) if len(words) < 6 else [words]
            for key in (*map("".join, orders), *_identifier_keys(student.identifiers)):
                self._by_key[_key(key)].add(student)
        self._by_key.pop("", None)

    def find(self, author: Student) -> Student | None:
        """Whom an export names. A file's name may hold other words too, as in `ada_week3`."""
        words = re.findall(r"[^\W_]+", author.name)[:12]
        runs = [
            "".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1)
        ]
        for keys in (_identifier_keys(author.identifiers), [author.name], runs):
            matches = [self._by_key[key] for key in map(_key, keys) if key in self._by_key]
            if matches and len(common := set.intersection(*matches)) == 1:
                return common.pop()
        return None


def _identifier_keys(identifiers: Iterable[str]) -> list[str]:
    """Moodle's worksheet says `Participant 123`, and an address starts with a user name."""
    forms = (
        (each, each.partition("@")[0], each.removeprefix("Participant ")) for each in identifiers
    )
    return [key for keys in forms for key in keys]


def _key(text: str) -> str:
    """Exports may drop accents."""
    return "".join(filter(str.isalnum, normalize("NFKD", text).casefold()))

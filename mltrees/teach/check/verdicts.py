"""What `check` gives back: a verdict on one tree, and the marks of many."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mltrees._util.files import PathLike, check_outputs, write_file
from mltrees._util.messages import InputError, listing
from mltrees._util.text import to_csv
from mltrees.learn.options import Options
from mltrees.teach.check import wording
from mltrees.teach.check.findings import Choice
from mltrees.teach.check.submissions import MARKS_HEADING

FAULTS_IN_A_CELL = 20
"""A spreadsheet's cell holds about 32,000 characters."""


@dataclass(frozen=True)
class Fault:
    """One wrong node.

    Attributes:
        node: The student's own number for it.
        path: The conditions that lead to it.
        counts: The weight of each class among the rows that the student's tree sends there.
        kind: Such as "wrong attribute", "wrong class" or "stops early".
        reason: The fault in a sentence.
        chosen: The student's split and its scores, where the fault is in the choice.
        best: A split that would have been right.
        causes: The known mistakes that would make this choice.
    """

    node: int
    path: tuple[str, ...]
    counts: dict[str, float]
    kind: str
    reason: str
    chosen: Choice | None = None
    best: Choice | None = None
    causes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "path": list(self.path),
            "chosen": self.chosen and self.chosen._asdict(),
            "best": self.best and self.best._asdict(),
            "causes": list(self.causes),
        }


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether one tree is right. It is true if so, and prints as feedback for the student.

    Attributes:
        name: The file, or what the tree is called.
        options: The algorithm that it was judged by.
        nodes: How many nodes it has.
        faults: Its wrong nodes, from the top down.
        causes: The known mistakes that would each make the whole tree.
        problem: Why it could not be judged, if it could not.
    """

    name: str
    options: Options
    nodes: int = 0
    faults: tuple[Fault, ...] = ()
    causes: tuple[str, ...] = ()
    problem: str | None = None

    def __bool__(self) -> bool:
        return self.status == "right"

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Verdict: {wording.headline(self)}>"

    @property
    def status(self) -> str:
        """One of "right", "wrong" and "unreadable"."""
        return "unreadable" if self.problem else "wrong" if self.faults else "right"

    def text(self, details: bool = False) -> str:
        """The feedback. Without `details`, only the first faults are shown in full."""
        return wording.feedback(self, details)

    def to_dict(self) -> dict[str, Any]:
        return {
            "submission": self.name,
            "verdict": self.status,
            "nodes": None if self.problem else self.nodes,
            "faults": [fault.to_dict() for fault in self.faults],
            "causes": list(self.causes),
            "problem": self.problem,
        }


@dataclass(frozen=True, repr=False)
class Marks:
    """The verdicts on many submissions, in order. It is true if all are right.

    `sources` are the files that were read, which `save` will not write over.
    """

    verdicts: tuple[Verdict, ...]
    options: Options
    sources: tuple[Path, ...] = ()

    def __bool__(self) -> bool:
        return all(self.verdicts)

    def __len__(self) -> int:
        return len(self.verdicts)

    def __iter__(self) -> Iterator[Verdict]:
        return iter(self.verdicts)

    def __getitem__(self, position: int) -> Verdict:
        return self.verdicts[position]

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Marks: {wording.totals(self)}>"

    def count(self, status: str) -> int:
        """How many are "right", "wrong" or "unreadable"."""
        return sum(verdict.status == status for verdict in self)

    def text(self, details: bool = False) -> str:
        """A line for each submission or, with `details`, all of its feedback; then the totals."""
        return wording.summary(self, details)

    def to_dict(self) -> dict[str, Any]:
        return {
            "options": self.options.keywords(),
            **{status: self.count(status) for status in wording.STATUSES},
            "submissions": [verdict.to_dict() for verdict in self],
        }

    def save(self, path: PathLike) -> None:
        """Write a CSV file with a row for each submission."""
        check_marks_file(path)
        write_file(path, to_csv([MARKS_HEADING, *map(_row, self)]), self.sources)


def check_marks_file(path: PathLike) -> None:
    """Refuse a file that marks cannot go to. Call it before any slow work."""
    check_outputs([path])
    if Path(path).suffix.lower() != ".csv":
        raise InputError(f"cannot write {path}; the marks are CSV, so end its name in .csv")


def _row(verdict: Verdict) -> list[object]:
    if verdict.problem:
        return [verdict.name, verdict.status, "", "", "", "", verdict.problem]
    faults = verdict.faults
    return [
        verdict.name,
        verdict.status,
        verdict.nodes,
        len(faults),
        listing((fault.node for fault in faults), 10 * FAULTS_IN_A_CELL),
        ", or ".join(verdict.causes),
        " ".join(map(wording.in_one_line, faults[:FAULTS_IN_A_CELL])),
    ]

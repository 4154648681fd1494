"""Checking one tree, and marking a class."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from numpy.typing import ArrayLike

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError, listing
from mltrees._util.progress import progress
from mltrees.data.dataset import files_of, weighted
from mltrees.data.loading import Source
from mltrees.formats.lines import in_file
from mltrees.learn.fit import Building, Inputs
from mltrees.teach.check.judge import Judge
from mltrees.teach.check.marker import Marker
from mltrees.teach.check.sheets import Week
from mltrees.teach.check.submissions import Submission, Written, gather
from mltrees.teach.check.verdicts import Marks, Verdict
from mltrees.teach.roster import Roster, read_roster

ROWS_AT_ONCE = 1 << 15
TREES_AT_ONCE = 50
"""The limits on a batch, which keep its memory small and the progress bar moving."""


def check(
    data: Source,
    tree: Written,
    *,
    valid: "Source | None" = None,
    sample_weight: ArrayLike | None = None,
    rename: Mapping[str, str] | None = None,
    **keywords: Unpack[Building],
) -> Verdict:
    """Is this a tree that the stated algorithm could have produced?

    Every tie may be broken any way. Each node is judged on the rows that this tree sends to it,
    so one slip is one fault. A tree that cannot be read beyond doubt, or whose names are not the
    data's, raises InputError.

    Args:
        data: The training table: whatever `load` takes. Or a folder that `exercise` has written.
        tree: A file, a text with a tree in it, a nested dictionary, a DecisionTree or its root.
        valid: Validation rows for pruning.
        sample_weight: How much each row counts.
        rename: The data's word for each name, value or class that the tree calls something else.
        keywords: The reading and growing options, as for `build`.

    >>> verdict = check("golf", {"humidity": {"High": "No", "Normal": "Yes"}})
    >>> bool(verdict), verdict.faults[0].kind, verdict.faults[0].best.split
    (False, 'wrong attribute', 'outlook')
    """
    if isinstance(tree, str | os.PathLike) and os.path.lexists(tree) and Path(tree).is_dir():
        raise InputError(f"{tree} is a folder; mark it with mltrees.check_all")
    return readable(Assignment(data, valid, sample_weight, rename, keywords).mark_one(tree))[0]


def readable(marks: Marks) -> Marks:
    """The marks of one tree, which must have been read."""
    if problem := marks[0].problem:
        raise InputError(problem if marks[0].name == UNNAMED else in_file(marks[0].name, problem))
    return marks


def check_all(
    data: Source,
    trees: Iterable[Written] | Written,
    *,
    valid: "Source | None" = None,
    sample_weight: ArrayLike | None = None,
    rename: Mapping[str, str] | None = None,
    roster: PathLike | Iterable[str] | None = None,
    **keywords: Unpack[Building],
) -> Marks:
    """Check many trees, or a course site's folder or zip file. None can stop the rest.

    With a `roster`, a file or a list of names, those who have handed in nothing are listed too.

    >>> check_all("golf", ["class=Yes", "no such file"], max_depth=0)
    <Marks: 2 submissions: 1 right, 1 unreadable>
    """
    if isinstance(trees, str | Mapping) or not isinstance(trees, Iterable):
        trees = [trees]
    return Assignment(data, valid, sample_weight, rename, keywords).mark_all(list(trees), roster)


UNNAMED = "The tree"


class Assignment:
    """What was set: one table and one algorithm, or a week's exercises."""

    def __init__(
        self,
        data: Source,
        valid: "Source | None",
        sample_weight: ArrayLike | None,
        rename: Mapping[str, str] | None,
        keywords: Mapping[str, Any],
    ) -> None:
        renamed = {str(own): str(word) for own, word in (rename or {}).items()}
        self.marker: Marker | Week
        self.tables: tuple[Path, ...] = ()
        if isinstance(data, str | os.PathLike) and Path(data, "solutions").is_dir():
            given = [v for v in (valid, sample_weight, *keywords.values()) if v is not None]
            if any(
                value is not False and not (isinstance(value, tuple) and not value)
                for value in given
            ):
                raise InputError(f"{data} has its own tables and options, so give no others")
            self.marker = Week(Path(data), renamed)
            return
        inputs = Inputs.read(data, keywords)
        rows = inputs.pruning_rows(valid)
        self.tables = files_of(inputs.data, rows)
        table = inputs.data if sample_weight is None else weighted(inputs.data, sample_weight)
        self.marker = Marker(Judge(table, inputs.options, rows), renamed)

    def mark_one(self, tree: Written) -> Marks:
        """All that is in a file or a folder is one student's."""
        submission = Submission.of(tree, UNNAMED)
        if isinstance(self.marker, Week) and self.marker.roster:
            student = self.marker.roster.find(submission.student)
            submission = replace(submission, student=student or submission.student)
        return self._marks([submission], [])

    def mark_all(self, trees: Sequence[Written], roster: PathLike | Iterable[str] | None) -> Marks:
        students = self.marker.roster if isinstance(self.marker, Week) else None
        if roster is not None and not students:
            students = Roster(read_roster(roster))
        lists = [Path(roster)] if isinstance(roster, str | os.PathLike) else []
        if not (submissions := gather(trees, [*self.tables, *lists], students)):
            raise InputError(f"there are no submissions in {listing(trees) or 'the list'}")
        return self._marks(submissions, lists)

    def _marks(self, submissions: Sequence[Submission], lists: Sequence[Path]) -> Marks:
        verdicts = []
        # One submission has no bar of its own, which lets the steps within it show theirs.
        with progress("Checking", len(submissions) if len(submissions) > 1 else 0) as advance:
            for verdict in self._verdicts(submissions):
                verdicts.append(verdict)
                advance(1)
        files = (file.path for one in submissions for file in one.files if file.path)
        return Marks(tuple(verdicts), self.marker.options, (*self.tables, *lists, *files))

    def _verdicts(self, submissions: Sequence[Submission]) -> Iterator[Verdict]:
        if isinstance(self.marker, Week):
            yield from self.marker.verdicts(submissions)
            return
        size = min(max(1, ROWS_AT_ONCE // len(self.marker.judge.data)), TREES_AT_ONCE)
        for start in range(0, len(submissions), size):
            yield from self.marker.verdicts(submissions[start : start + size])

"""Checking one tree, and marking many."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack

from mltrees._util.messages import InputError, listing, note, plural
from mltrees._util.progress import progress
from mltrees.data.loading import Source
from mltrees.formats.lines import in_file
from mltrees.learn.fit import Building, Inputs
from mltrees.teach.check.judge import Judge, Ruling
from mltrees.teach.check.names import NameMatcher
from mltrees.teach.check.student_tree import StudentNode
from mltrees.teach.check.submissions import Submission, Written, gather
from mltrees.teach.check.verdicts import Fault, Marks, Verdict

ROWS_AT_ONCE = 1 << 15
"""Trees on a small table are judged together, at little more than the cost of one."""


def check(
    data: Source, tree: Written, *, valid: "Source | None" = None, **keywords: Unpack[Building]
) -> Verdict:
    """Is this a tree that the stated algorithm could have produced?

    Every tie may be broken any way. Each node is judged on the rows that this tree sends to it,
    so one slip is one fault. A tree that cannot be read, or whose names are not the data's, raises
    InputError.

    Args:
        data: The training table: whatever `load` takes.
        tree: A file, the text of a tree, a nested dictionary, a DecisionTree or its root.
        valid: Validation rows for `prune="greedy"` or `"bottom-up"`.
        keywords: The reading and growing options, as for `build`.

    >>> verdict = check("golf", {"humidity": {"High": "No", "Normal": "Yes"}})
    >>> bool(verdict), verdict.faults[0].kind, verdict.faults[0].best.split
    (False, 'wrong attribute', 'outlook')
    """
    return check_one(data, tree, valid, keywords)[0]


def check_one(
    data: Source, tree: Written, valid: "Source | None", keywords: Mapping[str, Any]
) -> Marks:
    """The marks of a single tree, which must be readable."""
    submission = Submission.of(tree, "The tree")
    if submission.file and submission.file.is_dir():
        raise InputError(f"{submission.name} is a folder; mark it with mltrees.check_all")
    marks = Marker(data, valid, keywords).marks([submission])
    if problem := marks[0].problem:
        raise InputError(in_file(submission.name, problem) if submission.file else problem)
    return marks


def check_all(
    data: Source,
    trees: Iterable[Written] | Written,
    *,
    valid: "Source | None" = None,
    **keywords: Unpack[Building],
) -> Marks:
    """Check many trees, or a folder of them. One that cannot be read does not stop the rest.

    >>> check_all("golf", ["class=Yes", "no such file"], max_depth=0)
    <Marks: 2 submissions: 1 right, 1 unreadable>
    """
    if isinstance(trees, str | Mapping) or not isinstance(trees, Iterable):
        trees = [trees]
    given = list(trees)
    marker = Marker(data, valid, keywords)
    submissions = gather(given, not_these=marker.tables)
    if not submissions:
        raise InputError(f"there are no submissions in {listing(given) or 'the list'}")
    return marker.marks(submissions)


class Marker:
    """Marks submissions for one table and one algorithm."""

    def __init__(self, data: Source, valid: "Source | None", keywords: Mapping[str, Any]) -> None:
        inputs = Inputs.read(data, keywords)
        rows = inputs.pruning_rows(valid)
        self.options = inputs.options
        self.tables = inputs.data.origin.files + (rows.origin.files if rows else ())
        self.judge = Judge(inputs.data, inputs.options, rows)
        self.names = NameMatcher(self.judge.data, inputs.options)

    def marks(self, submissions: Sequence[Submission]) -> Marks:
        size = max(1, ROWS_AT_ONCE // len(self.judge.data))
        verdicts: dict[Submission, Verdict] = {}
        with progress("Checking", len(submissions)) as advance:
            for start in range(0, len(submissions), size):
                batch = submissions[start : start + size]
                verdicts.update(self._verdicts(batch))
                advance(len(batch))
        kept = _without_other_files(submissions, verdicts)
        files = tuple(submission.file for submission in submissions if submission.file)
        return Marks(tuple(verdicts[one] for one in kept), self.options, self.tables + files)

    def _verdicts(self, batch: Sequence[Submission]) -> Iterator[tuple[Submission, Verdict]]:
        readable: list[Submission] = []
        trees: list[list[StudentNode]] = []
        for submission in batch:
            try:
                trees.append(self.names.student_tree(submission.read(self.names.schema)))
                readable.append(submission)
            except InputError as error:
                yield submission, Verdict(submission.name, self.options, problem=str(error))
        for submission, ruling in zip(readable, self.judge.rulings(trees), strict=True):
            yield submission, self._verdict(submission.name, ruling)

    def _verdict(self, name: str, ruling: Ruling) -> Verdict:
        if problem := self.names.unknown_class(ruling.tree):
            return Verdict(name, self.options, problem=problem)
        faults = tuple(self._fault(node, ruling) for node in ruling.tree if node in ruling.findings)
        return Verdict(name, self.options, len(ruling.tree), faults, tuple(ruling.causes))

    def _fault(self, node: StudentNode, ruling: Ruling) -> Fault:
        weights = zip(self.names.schema.classes, node.counts, strict=False)
        counts = {
            name: weight * self.judge.all_rows.training.unit for name, weight in weights if weight
        }
        if self.names.schema.is_regression and node.counts:
            counts = {"rows": node.counts[0] * self.judge.all_rows.training.unit, "mean": node.mean}
        kind, reason, chosen, best = ruling.findings[node]
        causes = tuple(ruling.causes_at.get(node, ()))
        return Fault(node.number, node.path, counts, str(kind), reason, chosen, best, causes)


def _without_other_files(
    submissions: Sequence[Submission], verdicts: Mapping[Submission, Verdict]
) -> list[Submission]:
    """Leave out the code and reports in the folders of students whose trees were found."""
    answered = {one.folder for one in submissions if not verdicts[one].problem}
    others = {
        one: one.name
        for one in submissions
        if verdicts[one].problem and one.may_be_passed_over and one.folder in answered
    }
    if others:
        files = plural(len(others), "file")
        note(f"passed over {files} with no tree: {listing(others.values(), 3)}")
    return [one for one in submissions if one not in others]

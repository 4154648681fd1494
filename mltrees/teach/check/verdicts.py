"""What `check` gives back, a verdict on one tree or the marks of many, and how they print."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mltrees._util.files import PathLike, check_outputs, make_folder, write_file, write_files
from mltrees._util.messages import InputError, listing, plural
from mltrees._util.terminal import hanging
from mltrees._util.text import spell_weight, spell_word, to_csv
from mltrees.learn.options import Options, as_arguments
from mltrees.teach.check.faults import Choice
from mltrees.teach.check.submissions import FEEDBACK_HEADING, MARKS_HEADING
from mltrees.teach.roster import Student

FAULTS_IN_A_CELL = 20
"""A spreadsheet's cell holds about 32,000 characters."""

NOTHING = "nothing was handed in"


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


class Answer(NamedTuple):
    """The marks for one answer on an exercise sheet."""

    question: str
    points: float
    earned: float
    remark: str


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether one tree is right. It is true if so, and prints as feedback for the student.

    Attributes:
        name: The file, or what the tree is called.
        options: The algorithm that it was judged by.
        nodes: How many nodes it has.
        faults: Its wrong nodes, from the top down.
        causes: The known mistakes that would each make the whole tree.
        problem: Why it could not be judged, if it could not. A person must then look at it.
        student: Whose it is.
        score: From 0 to 1; None where a person must look.
        notes: All that was not read just as it was written.
        understood: The tree as it was read: each node's depth and line.
        answers: The marks for each question, if it answers an exercise sheet.
    """

    name: str
    options: Options
    nodes: int = 0
    faults: tuple[Fault, ...] = ()
    causes: tuple[str, ...] = ()
    problem: str | None = None
    student: str = ""
    score: float | None = None
    notes: tuple[str, ...] = ()
    understood: tuple[tuple[int, str], ...] = ()
    answers: tuple[Answer, ...] = ()

    def __bool__(self) -> bool:
        return self.status == "right"

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Verdict: {headline(self)}>"

    @property
    def status(self) -> str:
        """One of "right", "wrong", "unreadable" and "missing"."""
        if self.problem:
            return "missing" if self.problem == NOTHING else "unreadable"
        return "wrong" if self.faults or self.slips else "right"

    @property
    def slips(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.earned < answer.points]

    def text(self, details: bool = False, show_tree: bool = False) -> str:
        """The feedback. Without `details`, only the first faults are shown in full."""
        parting = "\n\n" if self.faults or show_tree else "\n"
        return _faults(self, details, show_tree) + parting + _basis(self.options)

    def to_gradescope(self) -> dict[str, Any]:
        """What Gradescope's `results.json` holds. It must have a score, so a doubt gives 0."""
        test = {"name": "Decision tree", "score": self.score or 0, "max_score": 1}
        output = self.text(details=True, show_tree=True)
        if self.score is None:
            output = f"Not marked yet: a person must look at this.\n{output}"
        return {"tests": [test | {"output": output}], "extra_data": {"verdict": self.status}}

    def to_dict(self) -> dict[str, Any]:
        return {
            "submission": self.name,
            "verdict": self.status,
            "nodes": None if self.problem else self.nodes,
            "faults": [fault.to_dict() for fault in self.faults],
            "causes": list(self.causes),
            "problem": self.problem,
            "student": self.student,
            "score": self.score,
            "notes": list(self.notes),
            "answers": [answer._asdict() for answer in self.answers],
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
        return f"<Marks: {totals(self)}>"

    def count(self, status: str) -> int:
        """How many are "right", "wrong", "unreadable" or "missing"."""
        return sum(verdict.status == status for verdict in self)

    def text(self, details: bool = False, show_tree: bool = False) -> str:
        """A line for each submission or, with `details`, all of its feedback; then the totals."""
        if details or show_tree:
            parts = [_faults(verdict, details, show_tree) for verdict in self]
        else:
            parts = ["\n".join(hanging(_in_brief(one), f"{one.status:<12}") for one in self)]
        tallies = Counter(cause for verdict in self for cause in verdict.causes)
        causes = [f"Likely cause of {count:,}: {cause}." for cause, count in tallies.most_common()]
        return "\n\n".join([*parts, "\n".join([f"{totals(self)}.", *causes, _basis(self.options)])])

    def to_dict(self) -> dict[str, Any]:
        return {
            "options": self.options.keywords(),
            **{status: self.count(status) for status in STATUSES},
            "submissions": [verdict.to_dict() for verdict in self],
        }

    def save(self, path: PathLike) -> None:
        """Write a CSV file with a row for each submission."""
        check_marks_file(path)
        rows = ([*_row(one), one.student, "" if one.score is None else one.score] for one in self)
        write_file(path, to_csv([(*MARKS_HEADING, "student", "score"), *rows]), self.sources)

    def save_feedback(self, folder: PathLike) -> None:
        """Write a text file for each student, with every fault and the tree as it was read."""
        contents, uses = {}, Counter[str]()
        for one in self:
            uses[name := Student(one.student).file_name] += 1
            path = Path(folder, f"{name}{f'.{uses[name]}' * (uses[name] > 1)}-feedback.txt")
            score = "a person will mark this" if one.score is None else f"{one.score:g} of 1"
            text = one.text(details=True, show_tree=True)
            contents[path] = f"{FEEDBACK_HEADING}{one.student}\nScore: {score}\n\n{text}\n"
        make_folder(Path(folder))
        write_files(contents, self.sources)

    def save_gradescope(self, path: PathLike) -> None:
        """Write the `results.json` of an autograder, which marks one student at a time."""
        if len(self) != 1:
            raise InputError("Gradescope's results are for one student's file or folder")
        write_file(path, json.dumps(self[0].to_gradescope(), indent=2) + "\n", self.sources)


def check_marks_file(path: PathLike) -> None:
    """Refuse a file that marks cannot go to. Call it before any slow work."""
    check_outputs([path])
    if Path(path).suffix.lower() != ".csv":
        raise InputError(f"cannot write {path}; the marks are CSV, so end its name in .csv")


def _row(verdict: Verdict) -> list[object]:
    if verdict.problem:
        return [verdict.name, verdict.status, "", "", "", "", verdict.problem]
    faults = verdict.faults
    slips = [f"{answer.question}: {answer.remark}." for answer in verdict.slips]
    return [
        verdict.name,
        verdict.status,
        verdict.nodes,
        len(faults),
        listing((fault.node for fault in faults), 10 * FAULTS_IN_A_CELL),
        ", or ".join(verdict.causes),
        " ".join([*slips, *map(in_one_line, faults[:FAULTS_IN_A_CELL]), *verdict.notes]),
    ]


STATUSES = ("right", "wrong", "unreadable", "missing")

FAULTS_SHOWN = 10
CONDITIONS_SHOWN = 8
MAX_INDENT = 100


def headline(verdict: Verdict) -> str:
    if verdict.problem == NOTHING:
        return f"{verdict.student}: {NOTHING}"
    if verdict.problem:
        return f"{verdict.name or verdict.student} cannot be read: {verdict.problem}"
    if verdict.answers:
        points = sum(answer.points for answer in verdict.answers)
        return f"{verdict.name} gets {(verdict.score or 0) * points:g} of {points:g} points"
    if not verdict.faults:
        return f"{verdict.name} is right ({plural(verdict.nodes, 'node')})"
    return f"{verdict.name} is wrong at {len(verdict.faults):,} of {plural(verdict.nodes, 'node')}"


def totals(marks: Marks) -> str:
    counts = (f"{count:,} {status}" for status in STATUSES if (count := marks.count(status)))
    return f"{plural(len(marks), 'submission')}: {', '.join(counts)}"


def in_one_line(fault: Fault) -> str:
    """A fault for a cell of a spreadsheet."""
    choices = [f" {role.capitalize()}: {split} ({scores})." for role, scores, split in _rows(fault)]
    return f"Node {fault.node}, {fault.kind}: {fault.reason}{''.join(choices)}"


def _faults(verdict: Verdict, details: bool, show_tree: bool) -> str:
    lines = [hanging(headline(verdict) + "."), *map(hanging, verdict.notes)]
    for question, points, earned, remark in verdict.answers:
        lines.append(hanging(f"{question}: {remark}", f"  {f'{earned:.2g} of {points:.2g}':<14}"))
    if verdict.causes:
        causes = ", or ".join(verdict.causes)
        lines.append(hanging(f"Likely cause: {causes}. That gives exactly this tree."))
    shown = len(verdict.faults) if details else FAULTS_SHOWN
    for fault in verdict.faults[:shown]:
        lines += ["", *_in_full(fault, details, with_causes=not verdict.causes)]
    if rest := verdict.faults[shown:]:
        lines += ["", f"And {len(rest):,} more, which --details shows in full:"]
        lines += [hanging(group, "  ") for group in _by_kind(rest, 10)]
    if show_tree and verdict.understood:
        lines += ["", "The tree was read as:"]
        lines += ["  " * min(depth + 1, MAX_INDENT) + text for depth, text in verdict.understood]
    return "\n".join(lines)


def _in_full(fault: Fault, details: bool, with_causes: bool) -> Iterator[str]:
    path, half = fault.path, CONDITIONS_SHOWN // 2
    if len(path) > CONDITIONS_SHOWN and not details:
        path = (*path[:half], f"{len(path) - 2 * half:,} more", *path[-half:])
    yield hanging(f"Node {fault.node}: {fault.kind}")
    yield hanging(" and ".join(path) or "the root", "  path    ")
    counts = (f"{spell_word(name)} {spell_weight(n)}" for name, n in fault.counts.items())
    yield hanging(listing(counts) or "none", "  rows    ")
    for role, scores, split in _rows(fault):
        yield hanging(split, f"  {role:<8}{scores}  ")
    yield hanging(fault.reason, "  ")
    if with_causes and fault.causes:
        yield hanging(f"This choice would come of {', or of '.join(fault.causes)}.", "  ")


def _rows(fault: Fault) -> list[tuple[str, str, str]]:
    """The chosen and the best split, with as many places as it takes to tell their scores apart."""
    places = 4
    if fault.chosen and fault.best:
        pairs = zip(fault.chosen[1:], fault.best[1:], strict=True)
        leads = [abs(own - best) for own, best in pairs if own is not None and best is not None]
        while any(1e-9 < lead < 10**-places for lead in leads):
            places += 1
    choices = (("chosen", fault.chosen), ("best", fault.best))
    return [(role, _scores(choice, places), choice.split) for role, choice in choices if choice]


def _scores(choice: Choice, places: int) -> str:
    gain = f"gain {choice.gain:.{places}f}"
    return gain if choice.gain_ratio is None else f"{gain}, ratio {choice.gain_ratio:.{places}f}"


def _in_brief(verdict: Verdict) -> str:
    """A file's name is enough where it is the student's own; a site's are too long to read."""
    name = verdict.name if Path(verdict.name).stem == verdict.student else verdict.student
    if verdict:
        return name
    numbers = dict.fromkeys(answer.question.partition(".")[0] for answer in verdict.slips)
    slips = [f"question{'s' * (len(numbers) > 1)} {listing(numbers)}"] if numbers else []
    return f"{name}: {verdict.problem or '; '.join([*slips, *_by_kind(verdict.faults, 3)])}"


def _by_kind(faults: Sequence[Fault], most: int) -> list[str]:
    nodes = defaultdict(list)
    for fault in faults:
        nodes[fault.kind].append(fault.node)
    return [
        f"{kind} at {'node' if len(numbers) == 1 else 'nodes'} {listing(numbers, most)}"
        for kind, numbers in nodes.items()
    ]


def _basis(options: Options) -> str:
    """The algorithm that was assumed, since a forgotten option makes every tree wrong."""
    stated = ({} if options.preset else {"criterion": options.criterion}) | options.keywords()
    words = [word for name, value in stated.items() for word in as_arguments(name, value)]
    return hanging(f"Judged by {' '.join(words)}.")

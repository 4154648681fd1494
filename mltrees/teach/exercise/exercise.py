"""An exercise as its users hold it: its question sheet, its solution and its files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TypeAlias, Unpack, overload

import pandas as pd

from mltrees._util.files import PathLike, make_folder, write_files
from mltrees._util.formulas import figure
from mltrees._util.messages import InputError, plural
from mltrees._util.progress import tracked
from mltrees._util.text import to_csv
from mltrees.data.loading import load
from mltrees.formats.registry import write_tree
from mltrees.learn.criteria import CRITERIA, Criterion
from mltrees.learn.fit import Fit, fit
from mltrees.teach.document import Typeset
from mltrees.teach.document.blocks import Block, Paragraph, Picture, Section, Steps, Table
from mltrees.teach.exercise.finding import Problem, find_problems
from mltrees.teach.exercise.key import AnswerKey
from mltrees.teach.exercise.request import Request, Wishes, within_limits
from mltrees.teach.explain.explanation import ROUNDING, Explanation
from mltrees.teach.explain.terms import place, series
from mltrees.teach.roster import Student, read_roster
from mltrees.tree.conditions import Equals
from mltrees.tree.node import Node


@dataclass(frozen=True, repr=False)
class Solution(Typeset):
    """An exercise's answers and working."""

    wording: Section

    def document(self) -> Section:
        return self.wording


@dataclass(frozen=True, repr=False)
class Exercise(Typeset):
    """A practice table. It prints, displays and formats as its question sheet."""

    request: Request
    seed: int
    number: int
    problem: Problem
    student: Student | None = None

    @property
    def table(self) -> pd.DataFrame:
        """Its rows, with the target last."""
        table = pd.DataFrame(self.problem.rows, columns=self._columns)
        return table.astype({self._columns[-1]: int}) if self.request.is_regression else table

    @property
    def key(self) -> AnswerKey:
        case, leaf = _hardest_case(self.problem, self._fit)
        asked = {condition.attribute: str(condition.value) for condition in case}
        table = self._columns, self.problem.rows
        return AnswerKey(
            self.number, self.student, self.request.options, *table, asked, str(leaf.label)
        )

    @cached_property
    def solution(self) -> Solution:
        command = f"mltrees exercise --seed {self.seed} {self.request}"
        return Solution(_solution(self.problem, self._title, self._fit, command))

    def document(self) -> Section:
        return _sheet(self.problem, self._title, self._fit)

    def save(self, folder: PathLike) -> None:
        """Write its files to `sheets` and `solutions` in this folder."""
        save_exercises([self], folder)

    def files(self) -> dict[str, str]:
        """The text of each of its files, by the file's place in a folder."""
        name = f"{self.number:03}{f'-{self.student.file_name}' if self.student else ''}"
        sheet, solution, key = f"sheets/exercise-{name}", f"solutions/solution-{name}", self.key
        typeset = {
            f"{stem}.{extension}": paper.format(form)
            for stem, paper in ((sheet, self), (solution, self.solution))
            for extension, form in (("html", "html"), ("md", "markdown"), ("tex", "latex"))
        }
        return {
            f"{sheet}.csv": to_csv([self._columns, *self.problem.rows]),
            f"{sheet}.txt": key.template(),
            f"{solution}.json": key.to_json(),
            f"{solution}.txt": write_tree(self._fit.tree, "text"),
        } | typeset

    @property
    def _title(self) -> str:
        return f"{self.number}, for {self.student.name}" if self.student else str(self.number)

    @property
    def _columns(self) -> list[str]:
        return [*self.problem.theme.attributes, self.problem.theme.target]

    @cached_property
    def _fit(self) -> Fit:
        # Read as the CSV file will be, so that values come in the same order.
        task = "regression" if self.request.is_regression else "classification"
        return fit(load(self.table, target=-1, keep="all", task=task), self.request.options)


Names: TypeAlias = PathLike | Iterable[str]


@overload
def exercise(
    seed: int = 0, *, count: None = None, roster: None = None, **wishes: Unpack[Wishes]
) -> Exercise: ...
@overload
def exercise(
    seed: int = 0,
    *,
    count: int | None = None,
    roster: Names | None = None,
    **wishes: Unpack[Wishes],
) -> list[Exercise]: ...
def exercise(
    seed: int = 0,
    *,
    count: int | None = None,
    roster: Names | None = None,
    **wishes: Unpack[Wishes],
) -> Exercise | list[Exercise]:
    """Make a small table whose tree can be worked by hand, with its questions and solution.

    Args:
        seed: The same seed and wishes give the same exercise.
        count: Gives a list of so many, all different.
        roster: Gives a list with one for each student: a file, or their names.
        wishes: `rows`, `attributes`, `depth`, `criterion` and `theme`, as on the command line.

    >>> practice = exercise(seed=1, rows=10, theme="loan")
    >>> practice.table.shape, practice.table.columns[-1]
    ((10, 5), 'Loan')
    >>> print(practice.solution.format("markdown").splitlines()[0])
    # Solution to exercise 1
    """
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"--seed must be a whole number, 0 or more, not {seed!r}")
    students = [] if roster is None else read_roster(roster)
    request = Request.of(**wishes)
    wanted = within_limits("count", len(students) if students and count is None else count, 1)
    if wanted < len(students):
        raise InputError(f"--count {wanted} is too few for {len(students)} students; leave it out")
    numbers = tracked("Making tables", range(1, wanted + 1))
    made = [
        Exercise(request, int(seed), number, problem, *students[number - 1 : number])
        for number, problem in zip(numbers, find_problems(request, int(seed), wanted), strict=True)
    ]
    return made[0] if count is None and roster is None else made


def save_exercises(exercises: Sequence[Exercise], folder: PathLike) -> None:
    """Write them all or, if a file of theirs is there with other content, none."""
    contents = {}
    for each in tracked("Solving", exercises):
        for name, text in each.files().items():
            path = Path(folder, name)
            if not path.is_file():
                contents[path] = text
            elif path.read_bytes() != text.encode():
                raise InputError(
                    f"{path} is there already, with other content; "
                    "choose another folder, or move the old exercises away"
                )
    for parent in {path.parent for path in contents}:
        make_folder(parent)
    write_files(contents)


def _definition(criterion: Criterion) -> str:
    impurity, gain = criterion.impurity_name, "gain" if criterion.is_ratio else criterion.score_name
    if criterion.whole_table:
        return criterion.definition
    text = (
        f"{criterion.definition} A split's {gain} is the {impurity} of the rows, less the "
        f"{impurity} of each branch weighted by its share of the rows."
    )
    ratio = (
        " Its gain ratio is that gain over its split information, which is the entropy of the "
        "branches' shares. Every attribute competes, however small its gain."
    )
    return text + ratio * criterion.is_ratio


def _sheet(problem: Problem, title: str, fit: Fit) -> Section:
    theme, criterion = problem.theme, CRITERIA[fit.options.criterion]
    impurity, score = criterion.impurity_name, criterion.score_name
    story = theme.story.format(rows=len(problem.rows))
    header = ["Row", *theme.attributes, theme.target]
    lines = [[str(at), *row] for at, row in enumerate(problem.rows, 1)]
    case, _ = _hardest_case(problem, fit)
    stop = "one class"
    if criterion.is_for_numbers:
        tests = plural(fit.tree.depth, "test")
        stop = f"one value of {theme.target}, or after {tests}. A leaf predicts its rows' mean"
    questions = [
        f"Work out the {impurity} of {theme.target} over the whole table.",
        f"Work out the {score} of each attribute. Which one goes at the root?",
        f"Grow the rest of the tree, and draw it. At each node, split on the attribute with the "
        f"highest {score} among that node's rows, with a branch for each value. Stop where all the "
        f"rows have {stop}.",
        f"What does your tree predict for {series([str(condition) for condition in case])}?",
    ]
    advice = "Show your working, to four decimal places."
    blocks: list[Block] = [
        Paragraph(f"{story} Grow a decision tree that predicts {theme.target}."),
        Table(header, lines, words=range(1, len(header))),
        Section(
            "Questions", [Steps(questions), Paragraph(advice), Paragraph(_definition(criterion))]
        ),
    ]
    return Section(f"Exercise {title}", blocks)


def _solution(problem: Problem, title: str, fit: Fit, command: str) -> Section:
    """The answers, for marking at a glance, and then the working at every split."""
    nodes = fit.tree.root.breadth_first()
    working = Explanation(fit, [node.number for node in nodes if node.children])
    root = working.nodes[0]
    criterion = CRITERIA[fit.options.criterion]
    impurity, score = criterion.impurity_name, criterion.score_name
    scores = [f"{c.attribute} {figure(c.score or 0)}" for c in root.working.candidates]
    exact = f"{root.working.mix.exact} = " if root.working.mix.exact else ""
    _, leaf = _hardest_case(problem, fit)
    answers = [
        f"The {impurity} is {exact}{figure(root.working.mix.impurity)}.",
        f"By {score}: {series(scores)}. So {root.attribute} goes at the root.",
        "The tree is below. Every split wins clearly, so no other tree is right.",
        f"{leaf.label}: the case has {place(leaf.conditions)}, so it ends at node {leaf.number}.",
    ]
    blocks: list[Block] = [
        Paragraph(f"This is exercise {title.partition(',')[0]} of: {command}"),
        Section("Answers", [Steps(answers), Picture(fit.tree), Paragraph(ROUNDING)]),
        *working.sections(),
    ]
    return Section(f"Solution to exercise {title}", blocks)


def _hardest_case(problem: Problem, fit: Fit) -> tuple[list[Equals], Node]:
    """The first of the cases that go deepest into the tree, and its leaf."""
    routes = []
    for values in problem.cases:
        case, node = list(map(Equals, problem.theme.attributes, values)), fit.tree.root
        while node.children:
            node = next(child for child in node.children if child.condition in case)
        if node.depth == fit.tree.depth:
            return case, node
        routes.append((case, node))
    return max(routes, key=lambda route: route[1].depth)

"""An exercise as its users hold it, and its files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Unpack, overload

import pandas as pd

from mltrees._util.files import PathLike, write_files
from mltrees._util.messages import InputError
from mltrees._util.progress import progress
from mltrees._util.text import to_csv
from mltrees.data.loading import load
from mltrees.formats.registry import write_tree
from mltrees.learn.fit import Fit, fit
from mltrees.teach.exercise import papers
from mltrees.teach.exercise.finding import Problem, find_problems
from mltrees.teach.exercise.request import Request, Wishes, within_limits
from mltrees.teach.explain.document import Section
from mltrees.teach.explain.typeset import Typeset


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

    @property
    def table(self) -> pd.DataFrame:
        """Its rows, with the class last."""
        return pd.DataFrame(self.problem.rows, columns=self._columns)

    @cached_property
    def solution(self) -> Solution:
        command = f"mltrees exercise --seed {self.seed} {self.request}"
        return Solution(papers.solution(self.problem, self.number, self._fit, command))

    def document(self) -> Section:
        return papers.sheet(self.problem, self.number, self._fit)

    def save(self, folder: PathLike) -> None:
        """Write its files to `sheets` and `solutions` in this folder."""
        save_exercises([self], folder)

    def files(self) -> dict[str, str]:
        """The text of each of its files, by the file's place in a folder."""
        sheet = f"sheets/exercise-{self.number:03}"
        solution = f"solutions/solution-{self.number:03}"
        return {
            f"{sheet}.csv": to_csv([self._columns, *self.problem.rows]),
            f"{sheet}.md": self.format("markdown"),
            f"{sheet}.tex": self.format("latex"),
            f"{solution}.md": self.solution.format("markdown"),
            f"{solution}.tex": self.solution.format("latex"),
            f"{solution}.txt": write_tree(self._fit.tree, "text"),
        }

    @property
    def _columns(self) -> list[str]:
        return [*self.problem.theme.attributes, self.problem.theme.target]

    @cached_property
    def _fit(self) -> Fit:
        # Read as the CSV file will be, so that values come in the same order.
        return fit(load(self.table, target=-1, keep="all"), self.request.options)


@overload
def exercise(seed: int = 0, *, count: None = None, **wishes: Unpack[Wishes]) -> Exercise: ...
@overload
def exercise(seed: int = 0, *, count: int, **wishes: Unpack[Wishes]) -> list[Exercise]: ...
def exercise(
    seed: int = 0, *, count: int | None = None, **wishes: Unpack[Wishes]
) -> Exercise | list[Exercise]:
    """Make a small table whose tree can be worked by hand, with its questions and solution.

    Args:
        seed: The same seed and wishes give the same exercise.
        count: Gives a list of so many, all different.
        wishes: `rows`, `attributes`, `depth`, `criterion` and `theme`, as on the command line.

    >>> practice = exercise(seed=1, rows=10, theme="loan")
    >>> practice.table.shape, practice.table.columns[-1]
    ((10, 5), 'Loan')
    >>> print(practice.solution.format("markdown").splitlines()[0])
    # Solution to exercise 1
    """
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"--seed must be a whole number, 0 or more, not {seed!r}")
    request, wanted = Request.of(**wishes), within_limits("count", count, default=1)
    made = []
    with progress("Making tables", wanted) as advance:
        for number, problem in enumerate(find_problems(request, int(seed), wanted), 1):
            made.append(Exercise(request, int(seed), number, problem))
            advance(1)
    return made[0] if count is None else made


def save_exercises(exercises: Sequence[Exercise], folder: PathLike) -> None:
    """Write them all or, if a file of theirs is there with other content, none."""
    contents = {}
    with progress("Solving", len(exercises)) as advance:
        for each in exercises:
            for name, text in each.files().items():
                path = Path(folder, name)
                if not path.is_file():
                    contents[path] = text
                elif path.read_bytes() != text.encode():
                    raise InputError(
                        f"{path} is there already, with other content; "
                        "choose another folder, or move the old exercises away"
                    )
            advance(1)
    for parent in {path.parent for path in contents}:
        try:
            parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {parent}: {error.strerror}") from error
    write_files(contents)

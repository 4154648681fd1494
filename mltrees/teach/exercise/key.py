"""What `exercise` leaves for `check`: each sheet's answer key, and the template for its answers."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mltrees._util.messages import InputError
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.options import Options
from mltrees.teach.roster import Student

HEADING = re.compile(r"(?i)\W*answers to exercise (\d{1,3})\b")
ANSWER = re.compile(r"\W*([124]\. [\w -]+?)\s*[:=]\s*(.*)")
ADVICE = "Put each answer after its colon, and leave the rest of these lines as they are."
TREE_LABEL = "3. tree, indented, with a line such as 'Colour = Red: Yes' for each branch:"


@dataclass(frozen=True)
class AnswerKey:
    """A sheet's table with its target last, its options, and the case that it asks about."""

    number: int
    student: Student | None
    options: Options
    columns: list[str]
    rows: list[tuple[str, ...]]
    case: dict[str, str]
    prediction: str

    @cached_property
    def data(self) -> Dataset:
        *cells, targets = zip(*self.rows, strict=True)
        attributes = tuple(
            Attribute(name, tuple(dict.fromkeys(column)))
            for name, column in zip(self.columns, cells, strict=False)
        )
        codes = [
            np.array(list(map((a.values or ()).index, c)), float)
            for a, c in zip(attributes, cells, strict=True)
        ]
        classes = (
            () if CRITERIA[self.options.criterion].is_for_numbers else tuple(sorted({*targets}))
        )
        labels = np.array(list(map(classes.index if classes else float, targets)))
        return Dataset(Schema(attributes, self.columns[-1], classes), np.array(codes), labels)

    @property
    def labels(self) -> list[str]:
        """What stands before each answer but the tree, in lower case."""
        return [label.lower() for label in self._labels]

    @property
    def _labels(self) -> list[str]:
        criterion = CRITERIA[self.options.criterion]
        scores = [f"2. {criterion.score_name} of {name}" for name in self.columns[:-1]]
        return [f"1. {criterion.impurity_name}", *scores, "2. root", "4. prediction"]

    def template(self) -> str:
        *before, after = (f"{label}:" for label in self._labels)
        heading = f"Answers to exercise {self.number}"
        heading += f", by {self.student.name}" if self.student else ""
        return "\n".join([heading, ADVICE, "", *before, TREE_LABEL, "", "", after, ""])

    def to_json(self) -> str:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return json.dumps(fields | {"options": self.options.keywords()}, ensure_ascii=False) + "\n"


def keys_in(folder: Path) -> list[AnswerKey]:
    keys = []
    for path in sorted(folder.glob("solutions/solution-*.json")):
        try:
            fields = json.loads(path.read_bytes())
            student = fields["student"] and Student(fields["student"][0], (*fields["student"][1],))
            options = Options.of(**fields["options"])
            keys.append(AnswerKey(**fields | {"student": student, "options": options}))
        except (ValueError, LookupError, TypeError):
            raise InputError(f"{path} is damaged; write the exercises again") from None
    if not keys:
        raise InputError(
            f"{folder} has no answer keys; add them by giving its `mltrees exercise` command again"
        )
    return keys


class Filled(NamedTuple):
    """A template that came back: its exercise, each label with its answer, and all other lines."""

    number: int | None
    answers: list[tuple[str, str]]
    rest: str


def filled_in(text: str) -> Filled:
    number, answers, rest = None, [], []
    names = [name for each in CRITERIA.values() for name in (each.impurity_name, each.score_name)]
    starts = tuple(name.lower() for name in (*names, "root", "prediction"))
    for line in text.splitlines():
        kept = ""
        if heading := HEADING.match(line):
            number = int(heading[1])
        elif (answer := ANSWER.fullmatch(line)) and answer[1][3:].lower().startswith(starts):
            answers.append((" ".join(answer[1].lower().split()), answer[2].strip(" *")))
        elif line.strip() != ADVICE:
            kept = re.sub(r"^\W*3\. tree(?:, indented, .*? for each branch)?:", "", line)
        rest.append(kept)
    return Filled(number, answers, "\n".join(rest))

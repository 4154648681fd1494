"""Marking the sheets that `exercise` has made, each against its own table.

A slip is marked once: an answer is right too if it follows from the student's own earlier ones.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import numpy as np

from mltrees._util.formulas import figure
from mltrees._util.messages import InputError
from mltrees.data.numbers import number_in
from mltrees.teach.check.faults import Kind
from mltrees.teach.check.judge import Judge, Ruling
from mltrees.teach.check.marker import Marker, failure, unmarked
from mltrees.teach.check.student_tree import StudentNode
from mltrees.teach.check.submissions import Document, Submission
from mltrees.teach.check.verdicts import NOTHING, Answer, Verdict
from mltrees.teach.exercise.key import AnswerKey, Filled, filled_in, keys_in
from mltrees.teach.roster import Roster

IMPURITY_POINTS, SCORES_POINTS, ROOT_POINTS, TREE_POINTS, PREDICTION_POINTS = 1, 3, 1, 4, 1

BY_HAND = 0.002
"""What rounding along the way may do to a figure; a share of it, if it is over 1."""


class Week:
    """The exercises in one folder."""

    def __init__(self, folder: Path, renamed: Mapping[str, str]) -> None:
        self.keys, self.renamed = keys_in(folder), renamed
        self.options = self.keys[0].options
        students = [key.student for key in self.keys if key.student]
        self.roster = Roster(students) if students else None

    def verdicts(self, submissions: Sequence[Submission]) -> Iterator[Verdict]:
        """If nobody has used the answer template, just the trees are marked."""
        has_answers = any(self._has_answers(one) for one in submissions)
        for submission in submissions:
            try:
                if submission.doubt or submission.is_empty:
                    raise InputError(submission.doubt or NOTHING)
                documents = submission.documents()
                sheet = Sheet(self._key(submission, documents), self.renamed)
                yield sheet.verdict(submission, documents, has_answers)
            except InputError as error:
                yield unmarked(submission, self.options, str(error))
            except Exception as error:  # Whatever one submission does, the others get their marks.
                yield unmarked(submission, self.options, failure(error))

    def _has_answers(self, submission: Submission) -> bool:
        try:
            return any(filled.answers for filled in _filled(submission.documents()).values())
        except InputError:
            return False

    def _key(self, submission: Submission, documents: Sequence[Document]) -> AnswerKey:
        """The student's own on the roster; else the one whose number the submission gives."""
        own = [key for key in self.keys if key.student == submission.student]
        numbers = {filled.number for filled in _filled(documents).values() if filled.number}
        named = (re.search(r"(?:exercise|solution|answers)-(\d{3})", one.name) for one in documents)
        numbers = numbers or {int(found[1]) for found in named if found}
        if own and (others := numbers - {own[0].number}):
            raise InputError(
                f"it answers exercise {min(others)}, but this student's is {own[0].number}"
            )
        keys = own or [key for key in self.keys if {key.number} == numbers or len(self.keys) == 1]
        if not keys:
            raise InputError("cannot tell which exercise it answers")
        return keys[0]


def _filled(documents: Sequence[Document]) -> dict[Document, Filled]:
    return {one: filled_in(one.content) for one in documents if isinstance(one.content, str)}


class Sheet:
    """One exercise's right answers."""

    def __init__(self, key: AnswerKey, renamed: Mapping[str, str]) -> None:
        self.key, self.marker = key, Marker(Judge(key.data, key.options), renamed)
        self.rows, self.schema = self.marker.judge.all_rows, key.data.schema
        self.vocabulary = self.marker.finder().names.vocabulary

    def verdict(
        self, submission: Submission, documents: Sequence[Document], has_answers: bool
    ) -> Verdict:
        filled = _filled(documents)
        given: dict[str, str] = {}
        for label, text in (pair for each in filled.values() for pair in each.answers):
            if text and given.setdefault(label, text) != text:
                raise InputError(f"it gives two answers for {label!r}")
        if has_answers and filled and not any(each.answers for each in filled.values()):
            raise InputError("it does not use the answer template, so its figures cannot be found")
        rest = [
            one._replace(content=filled[one].rest) if one in filled else one for one in documents
        ]
        is_blank = all(isinstance(one.content, str) and not one.content.strip() for one in rest)
        if is_blank and has_answers:
            verdict = Verdict(
                submission.name, self.key.options, student=submission.student.name, score=0
            )
            return self._with_answers(verdict, given, None)
        attempts = self.marker.finder().attempts(rest)
        rulings = self.marker.judge.rulings([attempt.tree for attempt in attempts])
        verdict = self.marker.settled(submission, dict(zip(attempts, rulings, strict=True)))
        if verdict.problem or not has_answers:
            return verdict
        return self._with_answers(verdict, given, rulings[0])

    def _with_answers(
        self, verdict: Verdict, given: Mapping[str, str], ruling: Ruling | None
    ) -> Verdict:
        impurity_label, *score_labels, root_label, prediction_label = self.key.labels
        own = {label: _figure_in(label, given) for label in (impurity_label, *score_labels)}
        training = self.rows.training
        impurity = float(
            training.criterion.impurity(self.rows.statistics, np.array(self.rows.weight))
        )
        answers = [_figure(impurity_label, IMPURITY_POINTS, own[impurity_label], impurity, None)]

        slip = 0 if own[impurity_label] is None else float(own[impurity_label] or 0) - impurity
        gains, informations = self.rows.gains.clip(0), self.rows.split_informations
        scores = training.criterion.score(gains, informations, self.rows.tolerance)
        carried = training.criterion.score(gains + slip, informations, self.rows.tolerance)
        points = SCORES_POINTS / len(score_labels)
        for at, label in enumerate(score_labels):
            follows = None if answers[0].earned or training.criterion.whole_table else carried[at]
            answers.append(_figure(label, points, own[label], scores[at], follows))

        root = self._root(root_label, given)
        figures = [own[label] for label in score_labels]
        best = max((one for one in figures if one is not None), default=None)
        own_winners = [at for at, one in enumerate(figures) if best is not None and one == best]
        winner = self.schema.names[self.rows.winners[0]]
        is_right, follows = root in self.rows.winners, root in own_winners
        answers.append(_answer(root_label, ROOT_POINTS, given, winner, is_right, follows))

        score, says = verdict.score or 0, None
        if ruling:
            top, findings = ruling.tree[0], dict(ruling.findings)
            is_carried = top.attribute in (root, *own_winners) and top in findings
            if is_carried and findings[top].kind == Kind.ATTRIBUTE:
                del findings[top]
                score = self.marker.score(list(findings.values()))
            says = self._prediction(top)
        remark = "not answered" if not ruling else "right" if not verdict.faults else "see below"
        remark += "; its root follows from your own answers" * (score > (verdict.score or 0))
        answers.append(Answer("3. tree", TREE_POINTS, TREE_POINTS * score, remark))

        said, right = given.get(prediction_label, ""), self.key.prediction
        is_right, follows = (self._is(prediction_label, said, label) for label in (right, says))
        answers.append(
            _answer(prediction_label, PREDICTION_POINTS, given, right, is_right, follows)
        )
        total = sum(each.earned for each in answers) / sum(each.points for each in answers)
        return replace(
            verdict, score=math.floor(1000 * total + 1e-6) / 1000, answers=tuple(answers)
        )

    def _root(self, label: str, given: Mapping[str, str]) -> int | None:
        if label not in given:
            return None
        columns = {self.vocabulary.column(word) for word in re.findall(r"\w+", given[label])} - {
            None
        }
        if len(columns) != 1 or not (column := columns.pop()):
            raise InputError(f"cannot tell which attribute {given[label]!r} names, for {label!r}")
        return column.position

    def _is(self, label: str, said: str, prediction: str | None) -> bool:
        if not said or prediction is None:
            return False
        if self.schema.is_regression:
            return _is_close(_figure_in(label, {label: said}), number_in(prediction))
        words = [word for word in re.findall(r"\w+", said) if self.vocabulary.knows(word)] or [said]
        if len(classes := {self.vocabulary.label(word) for word in words} - {None}) != 1:
            raise InputError(f"cannot tell which class {said!r} names, for {label!r}")
        return prediction in classes

    def _prediction(self, node: StudentNode) -> str | None:
        """What the student's own tree says of the sheet's case."""
        while node.children:
            attribute = self.schema.attributes[node.attribute]
            code = (attribute.values or ()).index(self.key.case[attribute.name])
            taken = [c for c in node.children if any(low <= code <= high for low, high in c.spans)]
            if not taken:
                return None
            node = taken[0]
        return node.label


FIGURE = re.compile(
    r"(?:.*[=≈~]\s*)?(-?\d*[.,]?\d+(?:e-?\d{1,2})?)(?:\s*/\s*([1-9]\d*))?\s*(?:bits?)?\.?"
)


def _figure_in(label: str, given: Mapping[str, str]) -> Decimal | None:
    """A number or a fraction, after any working that leads to it."""
    if label not in given:
        return None
    if not (found := FIGURE.fullmatch(given[label])):
        raise InputError(f"cannot read {given[label]!r} as a number, for {label!r}")
    return Decimal(found[1].replace(",", ".")) / int(found[2] or 1)


def _is_close(own: Decimal | None, right: float | None) -> bool:
    """A figure may also be rounded, to two places or more."""
    if own is None or right is None:
        return False
    places = max(-int(own.as_tuple().exponent), 2)
    return abs(float(own) - right) <= max(BY_HAND * max(abs(right), 1), 0.501 * 10**-places)


def _figure(
    label: str, points: float, own: Decimal | None, right: float, follows: float | None
) -> Answer:
    given = {} if own is None else {label: f"{own:.6g}"}
    return _answer(
        label, points, given, figure(right), _is_close(own, right), _is_close(own, follows)
    )


def _answer(
    label: str, points: float, given: Mapping[str, str], right: str, is_right: bool, follows: bool
) -> Answer:
    if is_right:
        return Answer(label, points, points, "right")
    if follows:
        return Answer(
            label,
            points,
            points,
            f"{given[label]} follows from your own answers; it should be {right}",
        )
    return Answer(label, points, 0, f"{given.get(label, 'not answered')}; it should be {right}")

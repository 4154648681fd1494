"""From submissions to verdicts, for one table and one algorithm. Nothing is marked by a guess."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property

from mltrees._util.messages import InputError
from mltrees._util.text import spell_word
from mltrees.data.schema import Schema
from mltrees.formats.vocabulary import Convention
from mltrees.learn.grow import grow
from mltrees.learn.node import NodeRows, search_together
from mltrees.learn.options import Options
from mltrees.teach.check.attempts import Attempt, TreeFinder
from mltrees.teach.check.faults import CHOICES, Finding
from mltrees.teach.check.judge import Judge, Ruling
from mltrees.teach.check.student_tree import StudentNode
from mltrees.teach.check.submissions import Submission
from mltrees.teach.check.verdicts import NOTHING, Fault, Verdict


class Marker:
    """`renamed` gives the data's word for each of the students' own."""

    def __init__(self, judge: Judge, renamed: Mapping[str, str]) -> None:
        self.judge, self.options, self.schema = judge, judge.options, judge.data.schema
        self.finder = cache(lambda against=None: TreeFinder(judge, renamed, against))

    def verdicts(self, batch: Sequence[Submission]) -> list[Verdict]:
        """Trees are judged together, at little more than the cost of one."""
        try:
            found = [self._attempts(submission) for submission in batch]
            attempts = [one for each in found if isinstance(each, list) for one in each]
            rulings = self.judge.rulings([attempt.tree for attempt in attempts])
            ruled = dict(zip(attempts, rulings, strict=True))
            return [
                self.settled(submission, {one: ruled[one] for one in each})
                if isinstance(each, list)
                else self.unmarked(submission, each)
                for submission, each in zip(batch, found, strict=True)
            ]
        except Exception as error:  # Whatever one submission does, the others get their marks.
            if len(batch) > 1:
                return [verdict for one in batch for verdict in self.verdicts([one])]
            return [self.unmarked(batch[0], failure(error))]

    def _attempts(self, submission: Submission) -> list[Attempt] | str:
        """Its trees, or the reason why it has none."""
        if submission.doubt or submission.is_empty:
            return submission.doubt or NOTHING
        try:
            return self.finder().attempts(submission.documents())
        except InputError as error:
            return str(error)

    def unmarked(self, submission: Submission, problem: str) -> Verdict:
        return unmarked(submission, self.options, problem)

    def settled(self, submission: Submission, rulings: Mapping[Attempt, Ruling]) -> Verdict:
        """The verdict on a submission's trees, if they leave no doubt of it."""
        verdicts = {one: self._verdict(submission, one, ruling) for one, ruling in rulings.items()}
        (attempt, verdict), *others = verdicts.items()
        if any(other.score != verdict.score for _, other in others):
            places = (
                f"{other.status} in {one.document.name}, line {one.reading.line}"
                for one, other in verdicts.items()
            )
            return self.unmarked(submission, f"it holds different trees: {'; '.join(places)}")
        if verdict.faults and (doubt := self._doubt(attempt, verdict)):
            return replace(verdict, faults=(), causes=(), score=None, problem=doubt)
        return verdict

    def _doubt(self, attempt: Attempt, verdict: Verdict) -> str | None:
        """Why a wrong tree may be a right one that was misread."""
        if attempt.damage:
            return f"one tree in it is wrong, and another cannot be read: {attempt.damage}"
        sizes = [len(attribute.values or ()) for attribute in self.schema.attributes]
        is_coded = Convention.VALUES in attempt.reading.assumed
        is_coded |= attempt.reading.is_one_hot and max(sizes) > 3  # Of three, any subset is one.
        if is_coded and any(fault.kind in CHOICES for fault in verdict.faults):
            return (
                "it was grown on categories coded as numbers, which allow only some subsets; "
                "check it against the coded table"
            )
        conventions = attempt.reading.assumed | {
            Convention.EXACT for _ in attempt.reading.thresholds[:1]
        }
        for convention in sorted(conventions):
            with suppress(InputError):
                others = self.finder(convention).attempts([attempt.document])
                if convention == Convention.EXACT and not any(n.slack for n in others[0].tree):
                    continue
                if any(not one.findings for one in self.judge.rulings([o.tree for o in others])):
                    return f"it is wrong as read, and right if read the other way. {convention}"
        return None

    def _verdict(self, submission: Submission, attempt: Attempt, ruling: Ruling) -> Verdict:
        name, tree = attempt.document.name, ruling.tree
        if problem := self.finder().names.unknown_class(tree):
            return replace(self.unmarked(submission, problem), name=name)
        faults = tuple(self._fault(node, ruling) for node in tree if node in ruling.findings)
        return Verdict(
            name,
            self.options,
            len(tree),
            faults,
            tuple(ruling.causes),
            student=submission.student.name,
            score=self.score(list(ruling.findings.values())),
            notes=tuple(attempt.notes),
            understood=tuple(_outline(tree[0], self.schema)),
        )

    def _fault(self, node: StudentNode, ruling: Ruling) -> Fault:
        unit = self.judge.all_rows.training.unit
        weights = zip(self.schema.classes, node.counts, strict=False)
        counts = {name: weight * unit for name, weight in weights if weight}
        if self.schema.is_regression and node.counts:
            counts = {"rows": node.counts[0] * unit, "mean": node.mean}
        kind, reason, chosen, best, *_ = ruling.findings[node]
        causes = tuple(ruling.causes_at.get(node, ()))
        return Fault(node.number, node.path, counts, str(kind), reason, chosen, best, causes)

    def score(self, findings: Sequence[Finding]) -> float:
        """A right tree's nodes are the marks. A fault costs one, or all the nodes it leaves out."""
        if not findings:
            return 1.0
        lost = sum(max(each.size, self._size_below(each.left_out)) for each in findings)
        return math.floor(1000 * max(self._size - lost, 0) / self._size) / 1000

    @cached_property
    def _size(self) -> int:
        fit = self.judge.fit
        return len(fit.tree if fit else grow(self.judge.all_rows.training))

    def _size_below(self, tops: Sequence[NodeRows]) -> int:
        """How many nodes the learner grows from these."""
        if self.judge.all_rows in tops:
            return self._size
        size, level = 0, [rows for rows in tops if rows.weight]
        while level and size < self._size:
            search_together(level)
            size += len(level)
            splits = (rows.best_split() for rows in level if rows.weight and not rows.stop)
            level = [child for split in splits if split for child in split.children]
        return size


def failure(error: Exception) -> str:
    return f"it could not be checked ({error!r:.200})"


def unmarked(submission: Submission, options: Options, problem: str) -> Verdict:
    """The verdict on what needs a person, or on nothing."""
    names = [file.name for file in submission.files if file.read]
    return Verdict(
        names[0] if len(names) == 1 else submission.name,
        options,
        problem=problem,
        student=submission.student.name,
        score=0.0 if problem == NOTHING else None,
    )


def _outline(root: StudentNode, schema: Schema) -> Iterator[tuple[int, str]]:
    """Each node's depth and line, in reading order."""
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        says = (
            f"{spell_word(schema.names[node.attribute])}?"
            if node.children
            else spell_word(node.label)
        )
        yield depth, f"{node.number} {f'{node.condition}: ' if node.condition else ''}{says}"
        waiting += [(child, depth + 1) for child in reversed(node.children)]

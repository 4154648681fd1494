"""A likely cause is named when it makes the student's choice, and only then."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mltrees
from mltrees.learn.options import Options
from mltrees.teach.check.causes import COLUMN_ORDER, UNWEIGHTED, WHOLE_TABLE, WORST, other_criteria
from tests.oracles.learner import class_weights
from tests.oracles.marker import PlainMarker, division, shuffled
from tests.random_tables import tables


class Unweighted(PlainMarker):
    def score(self, conditions, cells, least):
        if split := super().score(conditions, cells, least):
            after = [self.impurity(class_weights(part).values()) for part in split.parts if part]
            before = self.impurity(class_weights(row for _, row in cells).values())
            split.gain = before - sum(after) / len(after)
        return split


class WorstSplit(PlainMarker):
    def score(self, conditions, cells, least):
        if split := super().score(conditions, cells, least):
            split.gain = -split.gain
        return split


class WorstAttribute(PlainMarker):
    def choose(self, found):
        return self.best(found.values(), lambda split: -split.gain) if found else None


class WholeTable(PlainMarker):
    """Takes the root's ranking of the unused attributes, and the root's thresholds."""

    def __init__(self, data, options, pick=None):
        super().__init__(data, replace(options, no_reuse=True), pick)
        plain = PlainMarker(data, options)
        self.at_root = {one: plain.search(self.rows, one) for one in self.schema.attributes}

    def search(self, rows, attribute):
        if not (at_root := self.at_root[attribute]):
            return None
        if split := self.score(
            at_root.conditions, [(r.values[attribute.name], r) for r in rows], 1
        ):
            split.gain = at_root.gain
        return split and self.pick([split])


class ColumnOrder(PlainMarker):
    def choose(self, found):
        return self.pick(list(found.values())[:1]) if found else None


def students(data, options, pick=None):
    """Each known mistake, with a learner that makes it."""
    return [
        (UNWEIGHTED, Unweighted(data, options, pick)),
        (WORST, WorstSplit(data, options, pick)),
        (WORST, WorstAttribute(data, options, pick)),
        (WHOLE_TABLE, WholeTable(data, options, pick)),
        (COLUMN_ORDER, ColumnOrder(data, options, pick)),
        *((cause, PlainMarker(data, other, pick)) for cause, other in other_criteria(options)),
    ]


def could_choose(student, node, rows, used):
    own = division([child.condition for child in node.children], rows)
    return own in [division(s.conditions, rows) for s in student.right_splits(rows, used)[0]]


@settings(max_examples=60)
@given(
    tables(missing=False, most_rows=20),
    st.sampled_from(["entropy", "gini"]),
    st.sampled_from(["multiway", "binary"]),
    st.integers(0, 2**32 - 1).map(Random),
)
def test_the_causes_named_are_those_that_make_the_choices(data, criterion, splits, random):
    options = Options.of(criterion=criterion, splits=splits)
    everyone = students(data, options)
    _, student = random.choice(students(data, options, random.choice))
    root = shuffled(student.tree(), random)
    verdict = mltrees.check(data, root, **options.keywords())

    visits = PlainMarker(data, options).visit(root)
    makers = {
        node.number: [one for one in everyone if could_choose(one[1], node, rows, used)]
        for node, rows, _, used in visits
        if node.children
    }
    for fault in verdict.faults:
        assert set(fault.causes) == {cause for cause, _ in makers.get(fault.node, ())}
    if all(fault.node in makers for fault in verdict.faults) and verdict.faults:
        whole = {one[0] for one in everyone if all(one in them for them in makers.values())}
        assert set(verdict.causes) == whole != set()
    else:
        assert verdict.causes == ()


@pytest.mark.parametrize("position", range(7))
def test_each_mistake_is_found_on_a_real_table(position):
    data = mltrees.load("weather" if position < 3 else "car")
    cause, student = students(data, Options())[position]
    verdict = mltrees.check(data, shuffled(student.tree(), Random(0)))
    assert cause in verdict.causes
    assert "That gives exactly this tree." in " ".join(str(verdict).split())


def test_a_cause_of_one_choice_is_not_claimed_for_the_whole_tree():
    verdict = mltrees.check("golf", {"temperature": {"Hot": "No", "Mild": "Yes", "Cool": "Yes"}})
    assert (verdict.causes, verdict.faults[0].causes) == ((), (WORST,))


def test_a_choice_that_no_known_mistake_makes_gets_no_cause():
    verdict = mltrees.check("golf", {"windy": {True: "No", False: "Yes"}}, max_depth=1)
    assert [(fault.kind, fault.causes) for fault in verdict.faults] == [("wrong attribute", ())]
    assert verdict.causes == ()

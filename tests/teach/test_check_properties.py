"""`check` against the plain learner, on random tables under random options."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mltrees
from mltrees.learn import node as one_node
from mltrees.learn.fit import training_rows
from mltrees.learn.pruning import prune
from mltrees.learn.training import Training
from mltrees.tree.from_nodes import from_nodes
from tests.oracles.learner import PlainLearner
from tests.oracles.marker import PlainMarker, as_text, shuffled
from tests.random_tables import growing_options, tables

randoms = st.integers(0, 2**32 - 1).map(Random)

prunings = st.sampled_from(
    [
        {"prune": "pessimistic"},
        {"prune": "pessimistic", "raise_": True},
        {"prune": "greedy"},
        {"prune": "bottom-up"},
        {"prune": "bottom-up", "raise_": True},
        {"prune": "cost-complexity", "alpha": 0.02},
    ]
)


def rows_grown_on(data, options):
    assume(options.missing != "drop" or not np.isnan(data.cells).any(axis=0).all())
    return training_rows(data, options)


def mutants(marker, random, count):
    for _ in range(count):
        root = PlainLearner.tree(marker)
        for _ in range(random.choice([1, 1, 2, 3])):
            marker.mutate(root, random)
        yield shuffled(root, random)


@settings(max_examples=250)
@given(tables(weights=True), growing_options(), randoms)
def test_every_way_of_breaking_ties_is_accepted(data, options, random):
    learner = PlainLearner(rows_grown_on(data, options), options, pick=random.choice)
    texts = [as_text(shuffled(learner.tree(), random), random) for _ in range(2)]
    marks = mltrees.check_all(data, texts, **options.keywords())
    assert marks, marks.text(details=True)


@settings(max_examples=200)
@given(tables(weights=True, most_rows=24), growing_options(), randoms)
def test_just_the_nodes_that_are_really_wrong_are_named(data, options, random):
    marker = PlainMarker(rows_grown_on(data, options), options)
    roots = list(mutants(marker, random, 4))
    marks = mltrees.check_all(data, roots, **options.keywords())
    for root, verdict in zip(roots, marks, strict=True):
        wrong, judged, uncollapsed = marker.wrong_nodes(root)
        named = {fault.node for fault in verdict.faults}
        assert wrong <= named & judged <= wrong | uncollapsed, f"{as_text(root, random)}{verdict}"
        assert bool(verdict) == (not wrong and not uncollapsed)


@settings(max_examples=20)
@given(tables(), growing_options(), randoms)
def test_trees_get_the_same_verdicts_together_as_alone(data, options, random):
    roots = list(mutants(PlainMarker(rows_grown_on(data, options), options), random, 3))
    alone = [mltrees.check(data, root, **options.keywords()) for root in roots]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(one_node, "MAX_ENTRIES", 50)
        together = mltrees.check_all(data, roots, **options.keywords())
    for one, other in zip(alone, together, strict=True):
        assert one.text(details=True) == replace(other, name=one.name).text(details=True)


@settings(max_examples=150)
@given(tables(most_rows=24), growing_options(), st.integers(1, 3))
def test_a_lone_leaf_is_right_just_when_some_tie_break_collapses_to_it(data, options, depth):
    options = replace(options, collapse=True, max_depth=depth)
    data = replace(data, labels=data.labels * (np.arange(len(data)) % 2))  # Lopsided, to collapse.
    marker = PlainMarker(rows_grown_on(data, options), options)
    leaf = mltrees.Node(1, label=marker.tree().label)
    verdict = mltrees.check(data, leaf, **options.keywords())
    assert bool(verdict) == marker.may_be_leaf(marker.rows, 0, frozenset())


def with_validation(data, options, pruning):
    options = replace(options, **pruning)
    odd = np.arange(len(data)) % 3 == 1
    valid = data.take(odd) if options.prune in ("greedy", "bottom-up") else None
    assume(valid is None or len(valid))
    return options, valid


@settings(max_examples=60)
@given(tables(weights=True), growing_options(), prunings, randoms)
def test_a_pruned_tree_is_accepted_and_a_leaf_too_many_is_not(data, options, pruning, random):
    options, valid = with_validation(data, options, pruning)
    rows_grown_on(data, options)
    keywords = {"valid": valid, **options.keywords()}
    root = shuffled(mltrees.build(data, **keywords).root, random)
    assert mltrees.check(data, as_text(root, random), **keywords)

    marker = PlainMarker(training_rows(data, options), options)
    leaves = [(node, rows) for node, rows, _, _ in marker.visit(root) if node.is_leaf and rows]
    if pure := [node for node, rows in leaves if len({row.label for row in rows}) == 1]:
        leaf = random.choice(pure)
        for number, condition in enumerate(marker.any_test(random), 10_000):
            mltrees.Node(number, condition, leaf.label).parent = leaf
        named = [fault.node for fault in mltrees.check(data, root, **keywords).faults]
        assert named[0] == leaf.number


@settings(max_examples=60)
@given(tables(), growing_options(), randoms)
def test_ties_that_show_in_a_pruned_tree_may_be_broken_any_way(data, options, random):
    options = replace(options, prune="cost-complexity", alpha=1e-9)
    rows = rows_grown_on(data, options)
    grown = from_nodes(PlainLearner(rows, options, pick=random.choice).tree(), data.schema)
    verdict = mltrees.check(
        data, prune(grown, Training(rows, options)).tree.root, **options.keywords()
    )
    assert verdict, verdict


@settings(max_examples=100)
@given(tables(most_rows=24), growing_options(), prunings, randoms)
def test_hidden_ties_never_make_a_pruned_tree_wrong_without_a_word(data, options, pruning, random):
    options, valid = with_validation(data, options, pruning)
    rows = rows_grown_on(data, options)
    grown = from_nodes(PlainLearner(rows, options, pick=random.choice).tree(), data.schema)
    root = prune(grown, Training(rows, options), valid).tree.root
    verdict = mltrees.check(data, root, valid=valid, **options.keywords())
    assert all("Ties in the pruned parts" in fault.reason for fault in verdict.faults), verdict


@settings(max_examples=40)
@given(tables(), growing_options(), prunings, randoms)
def test_any_tree_can_be_judged_under_pruning(data, options, pruning, random):
    options, valid = with_validation(data, options, pruning)
    marker = PlainMarker(rows_grown_on(data, options), replace(options, collapse=False))
    roots = list(mutants(marker, random, 2))
    marks = mltrees.check_all(data, roots, valid=valid, **options.keywords())
    for root, verdict in zip(roots, marks, strict=True):
        assert verdict.problem is None
        if not options.raise_:
            wrong = marker.wrong_nodes(root)[0]
            splits = {node.number for node in root.breadth_first() if node.children}
            assert wrong & splits <= {fault.node for fault in verdict.faults}

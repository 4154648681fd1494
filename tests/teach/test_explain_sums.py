"""Under any table and options, an explanation agrees with its tree, and its formulas add up."""

import math
from collections import Counter
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mltrees
from mltrees._util.formulas import Function, Log, Ratio, Square
from mltrees._util.terminal import width
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.learn.fit import fit
from mltrees.learn.training import in_rows
from mltrees.teach.document.blocks import Equation, Section
from mltrees.teach.explain.explanation import Explanation
from mltrees.tree.conditions import OneOf
from tests.oracles.learner import chi_square
from tests.random_tables import PRUNINGS, growing_options, tables


def close(expected):
    return pytest.approx(expected, abs=1e-7)


def impurity(counts, criterion):
    shares = [count / sum(counts) for count in counts if count]
    if criterion == "gini":
        return 1 - sum(share**2 for share in shares) if shares else 0
    if criterion == "error":
        return 1 - max(shares, default=1)
    return -sum(share * math.log2(share) for share in shares)


def check_split(split, node_counts, options, unit):
    """Work the split again from its table alone."""
    table = [branch.mix.counts for branch in split.branches]
    known, received = np.array([(b.known, b.received) for b in split.branches]).sum(axis=0)
    assert known + split.gaps == close(node_counts)
    assert received == close(split.gaps)
    scored = np.sum(table, axis=0)
    assert scored == close(known if options.missing == "fractional" else node_counts)

    after = sum(sum(line) * impurity(line, options.criterion) for line in table) / scored.sum()
    gain = (impurity(scored, options.criterion) - after) * scored.sum() / sum(node_counts)
    if options.criterion == "chi-square":
        gain = (
            chi_square([Counter(dict(enumerate(line))) for line in table])
            * scored.sum()
            / sum(node_counts)
        )
        assert split.gain * unit == close(gain)
        return
    assert (split.after, split.gain) == close((after, gain - (split.penalty or 0)))
    if split.exact_gain is not None:
        assert (float(split.exact_after), float(split.exact_gain)) == close((after, gain))
    if options.criterion == "gain-ratio":
        parts = [*map(sum, table), sum(split.gaps) * (options.missing == "fractional")]
        assert split.split_information == close(impurity(parts, "entropy"))


def check_trials(trials, split, options):
    by_ratio = options.threshold_by == "ratio" and not isinstance(
        split.branches[0].condition, OneOf
    )
    (chosen,) = (trial for trial in trials.shown if trial.chosen)
    assert chosen.condition == split.branches[0].condition
    assert chosen.inside == close(split.branches[0].mix.counts)
    assert (chosen.after, chosen.gain) == close((split.after, split.gain + (split.penalty or 0)))
    score = attrgetter("gain_ratio" if by_ratio else "gain")
    assert all(score(trial) < score(chosen) + 2e-6 for trial in trials.shown if trial.allowed)


def check_node(node, fitted):
    working, grown = node.working, fitted.grown
    assert working.mix.counts == close(grown.statistics[node.grown_number - 1])
    assert node.moved or node.counts == close(working.mix.counts)
    for candidate in working.candidates:
        assert (candidate.score is None) == (candidate.barred is not None)
        if split := candidate.split:
            check_split(split, working.mix.counts, fitted.options, in_rows(fitted.data)[1])
            score = split.gain if split.gain_ratio is None else split.gain_ratio
            assert candidate.barred or candidate.score == close(score)
            if candidate.trials:
                check_trials(candidate.trials, split, fitted.options)
    if working.average_gain is not None:
        gains = [c.split.gain for c in working.candidates if c.in_average]
        assert working.average_gain == close(np.mean(gains))

    if not node.children:
        made_a_leaf = [step for step in node.steps if step.raised is None]
        assert bool(working.stop) + node.collapsed + len(made_a_leaf) == 1
        assert fitted.options.collapse or not node.collapsed
        return
    assert working.best[0] == node.attribute
    (winner,) = (c for c in working.candidates if c.attribute == node.attribute)
    for branch, child in zip(winner.split.branches, node.children, strict=True):
        if not isinstance(branch.condition, OneOf):
            assert branch.condition == child.condition
        elif not node.moved:
            assert set(branch.condition.values) <= set(child.condition.values)
        assert node.moved or np.add(branch.known, branch.received) == close(child.counts)


def python(atom):
    match atom:
        case Ratio(top, bottom):
            return f"({top}/{bottom})"
        case Log(of):
            return f"log2({python(of)})"
        case Square(of):
            return f"({python(of)})**2"
        case Function(name, arguments):
            return f"{name}([{', '.join(map(python, arguments))}])"
    return atom


def check_equations(block):
    """Each step of each formula, as it is printed, comes to the same figure."""
    if isinstance(block, Section):
        for inner in block.blocks:
            check_equations(inner)
    elif isinstance(block, Equation):
        sums = (" ".join(map(python, step)).replace(") log", ") * log") for step in block.steps)
        values = [eval(text, {"log2": math.log2}) for text in sums]
        assert values == pytest.approx([values[-1]] * len(values), abs=3e-3, rel=3e-3), block


def check_everything(fitted):
    explanation = Explanation(fitted, "all")
    assert [node.label for node in explanation.nodes] == [
        node.label for node in fitted.tree.root.breadth_first()
    ]
    for node in explanation.nodes:
        check_node(node, fitted)
    for step in explanation.steps:
        if step.estimates:
            leaf, *below = (estimate.expected for estimate in step.estimates)
            assert (leaf, sum(below)) == close((step.as_leaf, step.as_subtree))
    check_equations(explanation.document())
    assert max(map(width, str(explanation).splitlines())) <= 100


@settings(max_examples=200)
@given(tables(weights=True), growing_options(), st.sampled_from([{}, {}, *PRUNINGS]))
def test_random_tables_and_options(data, options, pruning):
    if options.missing == "drop" and np.isnan(data.cells).any(axis=0).all():
        options = replace(options, missing="mode")
    check_everything(fit(data, replace(options, **pruning)))


@pytest.mark.parametrize(("classes", "missing"), [(2, "fractional"), (4, "by-class"), (3, "value")])
def test_too_many_values_to_list_their_subsets(classes, missing):
    random = np.random.default_rng(classes)
    schema = Schema((Attribute("c", tuple("abcdefghijklmnopqrst")),), "y", tuple("ABCD"[:classes]))
    cells = np.where(random.random((1, 200)) < 0.1, np.nan, random.integers(0, 20, (1, 200)))
    data = Dataset(schema, cells, random.integers(0, classes, 200))
    tree = mltrees.build(data, splits="binary", missing=missing, max_depth=2, min_leaf=8)
    assert tree.explain(1).nodes[0].working.candidates[0].trials.ordered_by
    check_everything(tree.fit)


def test_c45_on_real_data():
    check_everything(mltrees.build("house-votes", preset="c45").fit)


@pytest.mark.parametrize("method", ["bottom-up", "pessimistic"])
def test_raising(method):
    rows = mltrees.load("adult:test").take(np.arange(400))
    fitted = mltrees.build(rows, prune=method, raise_=True, splits="binary", max_depth=6).fit
    assert any(step.raised for step in fitted.pruning.steps)
    check_everything(fitted)


def test_asking_for_one_node_or_for_all_gives_the_same_words():
    tree = mltrees.build("house-votes", max_depth=3)
    everything = str(tree.explain("all"))
    for number in range(1, len(tree) + 1):
        alone = str(tree.explain(number))
        assert alone[alone.index(f"Node {number}:") :] in everything

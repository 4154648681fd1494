"""Known mistakes in choosing a split, and whether they would make a student's choice."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.learn.criteria import CRITERIA, TINY
from mltrees.learn.node import NodeRows, Split, SplitList
from mltrees.learn.options import Options, ThresholdRule
from mltrees.learn.training import NO_SPLIT
from mltrees.tree.splits import EVERY_BRANCH

UNWEIGHTED = "averaging the branches without weighting them by their rows"
WORST = "taking the worst score for the best"
WHOLE_TABLE = "scoring on the whole table in place of the node's rows"
COLUMN_ORDER = "testing the attributes in column order"
THRESHOLD_BY = {
    "ratio": "a threshold chosen by ratio in place of gain (right under --threshold-by ratio)",
    "gain": "a threshold chosen by gain in place of ratio",
}


def other_criteria(options: Options) -> Iterator[tuple[str, Options]]:
    """The mistake of using each other criterion or rule for thresholds, and its options."""
    stated = CRITERIA[options.criterion]
    if stated.is_ratio and options.numeric == "threshold":
        rule: ThresholdRule = "ratio" if options.threshold_by == "gain" else "gain"
        yield THRESHOLD_BY[rule], replace(options, threshold_by=rule)
    for name, criterion in CRITERIA.items():
        # One that is not strictly concave ties so often that it would explain almost any choice.
        is_telling = criterion.is_strictly_concave or criterion.is_for_numbers
        if (
            criterion is not stated
            and is_telling
            and criterion.is_for_numbers == stated.is_for_numbers
        ):
            other = replace(options, criterion=name, gain_guard=False, threshold_by="gain")
            if not criterion.is_in_bits:
                other = replace(other, cut_penalty=False, subset_penalty=False)
            yield f"using {criterion.score_name} in place of {stated.score_name}", other


class Slip(NamedTuple):
    """A mistake in the arithmetic. `makes` takes a split, and the rows at the root."""

    cause: str
    makes: Callable[[Split, NodeRows], bool]


def _scores(splits: SplitList, gains: Floats) -> Floats:
    training = splits.node.training
    return training.criterion.score(gains, splits.split_informations, training.tolerance)


def _unweighted(splits: SplitList) -> Floats:
    impurity, weights = splits.node.training.criterion.impurity, splits.weights
    mean = impurity(splits.scored, weights).sum(axis=0) / ((weights > 0).sum(axis=0) + TINY)
    before = impurity(splits.scored.sum(axis=1), weights.sum(axis=0))
    return _scores(splits, (before - mean) * weights.sum(axis=0) / splits.node.scored_weight)


def _negated(splits: SplitList) -> Floats:
    return -_scores(splits, splits.gains.clip(0))


def _has_plain_scores(options: Options) -> bool:
    """There is no saying what a wrong score would do to these limits."""
    return not (
        options.root
        or CRITERIA[options.criterion].whole_table
        or options.gain_guard
        or options.cut_penalty
        or options.subset_penalty
        or options.min_gain is not None
    )


def _best_by(merit: Callable[[SplitList], Floats], split: Split, root: NodeRows) -> bool:
    """Whether no allowed split has more of this merit."""
    rows, training = split.node, root.training
    is_numeric = training.schema.attributes[split.attribute].is_numeric
    # ID3 scores a multiway split with one occupied branch like any other.
    passes_through = not (split.divides or is_numeric or training.options.splits == "binary")
    if not (_has_plain_scores(training.options) and (split.is_allowed or passes_through)):
        return False
    own = merit(split.alone)[0]
    for attribute in np.flatnonzero(rows.gains > NO_SPLIT).tolist():
        splits = rows.splits(attribute)
        is_beaten = (merit(splits)[splits.allowed] > own + rows.tolerance).any()
        if is_beaten or splits.ordered_by is not None:  # Then there are others, untried.
            return False
    return True


def _worst_attribute(split: Split, root: NodeRows) -> bool:
    """Each attribute's threshold or subset is found rightly, and then the worst one wins."""
    scores = split.node.scores
    is_worst = split.score <= scores[scores > NO_SPLIT].min(initial=np.inf) + split.node.tolerance
    return _has_plain_scores(root.training.options) and split.is_best_of_attribute and is_worst


def _by_whole_table(must_divide: bool, split: Split, root: NodeRows) -> bool:
    """The best unused attribute at the root wins: any, or any whose split divides these rows."""
    rows, training = split.node, root.training
    is_in_two = training.options.splits == "binary"
    is_in_two |= training.schema.attributes[split.attribute].is_numeric
    for attribute in np.argsort(-root.scores, kind="stable").tolist():
        is_better = root.scores[attribute] > root.scores[split.attribute] + root.tolerance
        if attribute in rows.used or not (is_better or attribute == split.attribute):
            continue
        if root.scores[attribute] == NO_SPLIT or not (at_root := root.best_split(attribute)):
            continue
        here = rows.split_by(at_root.conditions)
        if must_divide and len(set(here.branches.tolist()) - {EVERY_BRANCH}) < 2:
            continue
        return not is_better and (not is_in_two or bool(here.pairing(split)))
    return False


def _in_column_order(split: Split, root: NodeRows) -> bool:
    """The first attribute that can split these rows is taken, with its best split."""
    is_first = (split.node.gains[: split.attribute] == NO_SPLIT).all()
    return bool(is_first) and split.is_best_of_attribute


SLIPS = [
    Slip(UNWEIGHTED, partial(_best_by, _unweighted)),
    Slip(WORST, partial(_best_by, _negated)),
    Slip(WORST, _worst_attribute),
    Slip(WHOLE_TABLE, partial(_by_whole_table, False)),
    Slip(WHOLE_TABLE, partial(_by_whole_table, True)),
    Slip(COLUMN_ORDER, _in_column_order),
]
"""Each mistake, in each of the ways that people's programs make it."""

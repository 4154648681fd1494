"""The working at one node: what the learner makes of its rows, written down as facts."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import repeat

import numpy as np

from mltrees._util.arrays import Floats, first_largest
from mltrees.data.schema import Attribute
from mltrees.learn.competition import Barrier
from mltrees.learn.node import NodeRows, Split, SplitList, words_for
from mltrees.learn.pruning.chi_square import chi_square
from mltrees.learn.training import NO_SPLIT, Training
from mltrees.teach.explain.facts import (
    Branch,
    Candidate,
    ClassMix,
    Counts,
    Row,
    SplitFacts,
    Trial,
    Trials,
    Working,
)
from mltrees.tree.conditions import AtMost, Condition, OneOf

MAX_ROWS_SHOWN = 24
MAX_LISTED, BEST_FEW = 20, 5

MAX_ROWS_EXACT = 100_000
"""Up to here, a float holds an impurity closely enough to tell which fraction it is."""


def working_at(
    rows: NodeRows,
    most_attributes: int | None = None,
    show_rows: bool = True,
    most_tried: int | None = None,
) -> Working:
    """The working for every attribute, or for so many of the best.

    With `most_tried`, only so many of the best, and those that tie with them, have their trials.

    >>> import mltrees
    >>> from mltrees.learn.options import Options
    >>> root = working_at(NodeRows.root(Training(mltrees.load("tennis"), Options())))
    >>> [round(candidate.score, 4) for candidate in root.candidates]
    [0.2467, 0.0292, 0.1518, 0.0481]
    """
    training = rows.training
    (mix,) = _mixes(rows, training.target.for_scoring(rows.statistics)[:, None])
    shown = _rows(rows) if show_rows and len(rows.rows) <= MAX_ROWS_SHOWN else ()
    if rows.stop:
        return Working(mix, len(rows.rows), shown, stop=rows.stop)

    order = np.lexsort((-rows.gains, -rows.scores)).tolist()
    ranked = list(dict.fromkeys([*rows.winners, *order]))
    attributes = ranked[: most_attributes if rows.winners else None]  # Else all must say why not.
    least = min(rows.scores[order[:most_tried]], default=NO_SPLIT)
    tried = {*rows.winners, *np.flatnonzero(rows.scores >= least).tolist()}
    average = float(rows.competition.average_gain)
    return Working(
        mix,
        len(rows.rows),
        shown,
        candidates=tuple(_candidate(rows, each, each in tried) for each in sorted(attributes)),
        average_gain=average if training.options.gain_guard and average < math.inf else None,
        best=tuple(training.schema.attributes[attribute].name for attribute in rows.winners),
        stop=None if rows.winners else "no-split",
    )


def _rows(rows: NodeRows) -> tuple[Row, ...]:
    training, data = rows.training, rows.training.data

    def cell(attribute: Attribute, number: float) -> str | float | None:
        if math.isnan(number):
            return None
        return number if attribute.values is None else attribute.values[int(number)]

    return tuple(
        Row(
            number=int(training.row_numbers[row]) + 1,
            cells=tuple(map(cell, data.schema.attributes, data.cells[:, row].tolist())),
            label=data.schema.classes[data.labels[row]]
            if data.schema.classes
            else float(data.labels[row]),
            weight=weight * training.unit,
        )
        for row, weight in sorted(zip(rows.rows.tolist(), rows.weights.tolist(), strict=True))
    )


def _candidate(rows: NodeRows, attribute: int, is_tried: bool) -> Candidate:
    training, options = rows.training, rows.training.options
    column = training.schema.attributes[attribute]
    if options.no_reuse and attribute in rows.used:
        return Candidate(column.name, barred="no-reuse")
    table = rows.table(attribute)
    if len(table.values) < 2:
        return Candidate(column.name, barred="one-value")
    if training.is_uninformative(table.known.sum(axis=1), training.target.weight(table.missing)):
        return Candidate(column.name, barred="one-class")

    split, trials = rows.best_split(attribute), None
    has_choice = (
        options.numeric == "threshold" if column.is_numeric else rows.kind(attribute) != "multiway"
    )
    if has_choice and (is_tried or not split):
        splits = rows.splits(attribute)
        if (column.is_numeric or splits.penalty) and not split and splits.allowed.any():
            # The penalty undid it.
            gains = np.where(splits.allowed, splits.merits, NO_SPLIT)
            split = splits[int(first_largest(gains, rows.tolerance))]
        trials = _trials(splits, split)
    if not split:
        return Candidate(column.name, barred="min-leaf", trials=trials)

    barriers: list[Barrier] = [] if rows.gains[attribute] > NO_SPLIT else ["cut-penalty"]
    in_average = bool(rows.competition.in_average[attribute]) and not barriers
    barriers += [rule for rule, bars in rows.competition.barriers.items() if bars[attribute]]
    score = None if barriers else float(rows.scores[attribute])
    barred = barriers[0] if barriers else None
    return Candidate(column.name, score, barred, _split_facts(split), trials, in_average)


def _trials(splits: SplitList, chosen: Split | None) -> Trials:
    """Every threshold or subset in its own order, if they are few; else the best, chosen first."""
    training, merits = splits.node.training, splits.merits
    best = NO_SPLIT if chosen is None else float(chosen.alone.merits[0])
    tied = np.flatnonzero(splits.allowed & (abs(merits - best) <= splits.node.tolerance)).tolist()
    place = next((at for at in tied if chosen and splits[at].pairing(chosen)), None)
    shown = np.arange(len(splits))
    if len(splits) > MAX_LISTED or splits.ordered_by is not None:
        merit = np.where(shown == place, np.inf, (merits / splits.node.tolerance).round())[
            splits.allowed
        ]
        shown = shown[splits.allowed][np.argsort(-merit, kind="stable")[:BEST_FEW]]

    trials = _listed(splits, [at for at in shown.tolist() if at != place], splits.penalty)
    if chosen:
        (own,) = _listed(chosen.alone, [0], splits.penalty, chosen)
        trials.insert(0 if place is None else shown.tolist().index(place), own)
    order, is_exhaustive = None, True
    if splits.ordered_by is not None:
        classes = training.schema.classes
        order = classes[splits.ordered_by] if classes else "the mean"
        one_order_serves = (
            np.count_nonzero(splits.table.scored.sum(axis=1)) <= 2
            if classes
            else training.criterion.is_squared_error
        )
        is_exhaustive = bool(one_order_serves and splits.allowed[splits.gains.argmax()])
    others = len(tied) - (place is not None)
    return Trials(
        tuple(trials), len(splits), int(splits.allowed.sum()), others, order, bool(is_exhaustive)
    )


def _listed(
    splits: SplitList, places: list[int], penalty: float, chosen: Split | None = None
) -> list[Trial]:
    """The splits at these places in a list, or the `chosen` one in a list of its own."""
    training = splits.node.training
    tables, weights = splits.scored[..., places], splits.weights[:, places]
    after = training.criterion.weighted_impurity(tables, weights).sum(axis=0) / weights.sum(axis=0)
    gains, ratios = splits.gains[places], [None] * len(places)
    if training.criterion.is_ratio:
        informations = splits.split_informations[places]
        ratios = training.criterion.score(
            gains - penalty, informations, training.tolerance
        ).tolist()
    conditions = (_conditions(chosen or splits[at])[0] for at in places)
    inside, outside = (_counts_of(training, tables[:, side]) for side in (0, 1))
    figures = after.tolist(), gains.tolist(), splits.allowed[places].tolist()
    return list(map(Trial, conditions, inside, outside, *figures, repeat(bool(chosen)), ratios))


def _split_facts(split: Split) -> SplitFacts:
    rows, training, table = split.node, split.node.training, split.table
    known, scored = split.by_branch(table.known), split.alone.scored[..., 0]
    weights, received = split.alone.weights[:, 0], scored - known
    is_discounted = table.scored is table.known and bool(table.missing.any())
    if is_discounted:
        sizes = split.alone.sizes[:, 0]
        received = np.outer(table.missing, sizes / sizes.sum())
    *mixes, before = _mixes(rows, np.column_stack([scored, scored.sum(axis=1)]))
    counts = _counts_of(training, known), _counts_of(training, received)
    branches = tuple(map(Branch, _conditions(split), *counts, mixes))
    filled = [mix for mix in mixes if mix.weight]
    exact_after = exact_gain = None
    if before.exact is not None and all(mix.exact is not None for mix in filled):
        parts = (round(mix.weight / training.unit) * (mix.exact or 0) for mix in filled)
        count, node_count = round(before.weight / training.unit), round(rows.scored_weight, 9)
        if not node_count % 1:
            exact_after = Fraction(sum(parts), count)
            exact_gain = (before.exact - exact_after) * Fraction(count, int(node_count))
    is_charged = training.options.cut_penalty and isinstance(branches[0].condition, AtMost)
    by_ratio = training.criterion.is_ratio
    return SplitFacts(
        branches=branches,
        gaps=_counts_of(training, table.missing[:, None])[0],
        before=before,
        known_share=float(weights.sum()) / rows.scored_weight if is_discounted else 1.0,
        after=sum(mix.weight * mix.impurity for mix in filled) / before.weight,
        penalty=split.alone.penalty if is_charged or split.alone.penalty else None,
        gain=split.gain,
        split_information=split.split_information if by_ratio else None,
        gain_ratio=split.score if by_ratio else None,
        exact_after=exact_after,
        exact_gain=exact_gain,
        chi_square=chi_square(scored) if training.criterion.whole_table else None,
    )


def _conditions(split: Split) -> list[Condition]:
    """A subset lists only the values that the node's rows have."""
    if not isinstance(split.conditions[0], OneOf):
        return split.conditions
    attribute = split.node.training.schema.attributes[split.attribute]
    sides = (split.table.values[split.branches == branch].tolist() for branch in (0, 1))
    return [OneOf(attribute.name, tuple(words_for(attribute, side))) for side in sides]


def _mixes(rows: NodeRows, statistics: Floats) -> list[ClassMix]:
    """A ClassMix for each column of statistics."""
    training = rows.training
    weights, mixes = training.target.weight(statistics), []
    impurities = training.criterion.impurity(statistics, weights).tolist()
    columns = statistics.T.tolist(), _counts_of(training, statistics), weights.tolist(), impurities
    for own, counts, weight, impurity in zip(*columns, strict=True):
        exact = None
        if training.criterion.is_rational and 0 < weight <= MAX_ROWS_EXACT:
            parts = round(weight) ** 2 * all(count.is_integer() for count in own)
            exact = Fraction(round(impurity * parts), parts) if parts else None
        mix = ClassMix(counts, weight * training.unit, impurity, exact)
        if training.schema.is_regression and weight:
            error = max(float(training.target.errors(np.array(counts))), 0)
            mix = replace(mix, mean=float(rows.prediction) + own[1] / weight, squared_error=error)
        mixes.append(mix)
    return mixes


def _counts_of(training: Training, statistics: Floats) -> list[Counts]:
    """Each column of statistics, in the rows' own weights."""
    return list(map(tuple, (statistics.T * training.unit).tolist()))

"""Drafting and vetting tables until enough good ones are found."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Ints
from mltrees._util.messages import InputError, plural
from mltrees.data.dataset import Dataset
from mltrees.data.schema import Attribute, Schema
from mltrees.learn.grow import grow
from mltrees.learn.node import NodeRows, Split
from mltrees.learn.training import Training
from mltrees.teach.exercise.drafting import LEAST_HIGH_AMOUNT, Codes, Dice, draft, narrowed
from mltrees.teach.exercise.request import THEMES, Request, Theme

BATCH = 16
MAX_BATCHES = 150
"""For one exercise. Counting drafts, and not seconds, gives every machine the same answer."""


class Problem(NamedTuple):
    """A table in words, with its class last, and cases that it lacks, if any, to classify."""

    theme: Theme
    rows: list[tuple[str, ...]]
    cases: list[tuple[str, ...]]


def find_problems(request: Request, seed: int, count: int) -> Iterator[Problem]:
    """So many different tables. Asking for more does not change the first ones."""
    seen: set[tuple[object, ...]] = set()
    for number in range(1, count + 1):
        for problem in _good_problems(request, Dice(f"{seed}/{number}")):
            if (key := (*problem.theme.attributes, *sorted(problem.rows))) not in seen:
                seen.add(key)
                yield problem
                break
        else:
            raise _too_few(request, number - 1)


def _good_problems(request: Request, dice: Dice) -> Iterator[Problem]:
    for _ in range(MAX_BATCHES):
        theme = narrowed(THEMES[dice.pick(request.themes)], request.attributes, dice)
        theme = theme.for_regression if request.is_regression else theme
        sizes = [len(values) for values in theme.attributes.values()]
        drafts = [
            draft(sizes, request.rows, request.depth, dice, request.is_regression)
            for _ in range(BATCH)
        ]
        for rows in compress(drafts, looks_sensible(np.array(drafts), theme)):
            if has_clear_tree(np.array(rows), theme, request):
                yield _in_words(theme, rows, dice)


def _in_words(theme: Theme, rows: list[Codes], dice: Dice) -> Problem:
    amounts = tuple(map(str, range(2 * LEAST_HIGH_AMOUNT)))
    columns = [*theme.attributes.values(), theme.classes or amounts]
    words = [tuple(values[code] for values, code in zip(columns, row, strict=True)) for row in rows]
    every_case, known = list(product(*columns[:-1])), {row[:-1] for row in words}
    new_cases = [case for case in every_case if case not in known]
    return Problem(theme, words, dice.shuffled(new_cases or every_case))


def _too_few(request: Request, found: int) -> InputError:
    if found:
        return InputError(
            f"found only {plural(found, 'different table')} with {request}; "
            "lower --count, or raise --rows or --attributes"
        )
    return InputError(
        f"found no table with {request} in which every split wins clearly; "
        "lower --depth, or raise --rows or --attributes"
    )


LEAST_LEAD = 0.010_101
"""A little over 0.01: enough to survive rounding by hand, and so odd a number that no lead can
equal it and be judged differently on different machines."""

SMALLEST_CLASS_SHARE = 0.25
MAX_SIDE_SPLITS = 2
"""Splits off the longest path."""


def looks_sensible(codes: Ints, theme: Theme) -> Bools:
    """Whether every value occurs, both classes are common, and no better row has a worse class.

    The tables come as `codes[table, row, column]`.
    """
    cells, labels = codes[:, :, :-1], codes[:, :, -1]
    labels = labels if theme.classes else labels // LEAST_HIGH_AMOUNT
    is_full = [
        (cells[:, :, column] == code).any(axis=1)
        for column, values in enumerate(theme.attributes.values())
        for code in range(len(values))
    ]
    rarer = np.minimum(labels.sum(axis=1), (1 - labels).sum(axis=1))
    is_no_worse = (cells[:, :, None] >= cells[:, None, :]).all(axis=3)
    is_perverse = (is_no_worse & (labels[:, :, None] < labels[:, None, :])).any(axis=(1, 2))
    is_balanced = rarer >= SMALLEST_CLASS_SHARE * labels.shape[1]
    sensible: Bools = np.all(is_full, axis=0) & is_balanced & ~is_perverse
    return sensible


def has_clear_tree(codes: Ints, theme: Theme, request: Request) -> bool:
    """Whether a table has just one right tree, of the depth wanted, whatever a course's rules.

    So every split wins clearly, no branch is empty, and every leaf has one class. For
    regression, the deepest leaves may be mixed.
    """

    def clear_winner(rows: NodeRows) -> Split | None:
        second, best = np.sort(rows.scores.clip(0))[-2:]
        split = rows.best_split() if best - second >= LEAST_LEAD else None
        return split if split and all(child.weight for child in split.children) else None

    attributes = tuple(Attribute(*named) for named in theme.attributes.items())
    labels = codes[:, -1] if theme.classes else codes[:, -1] * 1.0
    data = Dataset(Schema(attributes, theme.target, theme.classes), codes.T[:-1] * 1.0, labels)
    tree = grow(Training(data, replace(request.options, max_depth=request.depth)), clear_winner)
    is_mixed = tree.is_leaf & (tree.target.errors(tree.statistics.T) > 0)
    is_finished = not is_mixed[: None if theme.classes else tree.levels[-1].start].any()
    side_splits = (~tree.is_leaf).sum() - request.depth
    return is_finished and tree.depth == request.depth and side_splits <= MAX_SIDE_SPLITS

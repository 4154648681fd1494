"""Drafting and vetting tables until enough good ones are found."""

from collections.abc import Iterator
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from mltrees._util.messages import InputError, plural
from mltrees.teach.exercise.drafting import Codes, Dice, draft, narrowed
from mltrees.teach.exercise.request import Request
from mltrees.teach.exercise.themes import THEMES, Theme
from mltrees.teach.exercise.vetting import has_clear_tree, looks_sensible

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
        sizes = [len(values) for values in theme.attributes.values()]
        drafts = [draft(sizes, request.rows, request.depth, dice) for _ in range(BATCH)]
        drafts = list(compress(drafts, looks_sensible(np.array(drafts), theme)))
        if drafts:
            for rows in compress(drafts, has_clear_tree(np.array(drafts), theme, request)):
                yield _in_words(theme, rows, dice)


def _in_words(theme: Theme, rows: list[Codes], dice: Dice) -> Problem:
    columns = [*theme.attributes.values(), theme.classes]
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

"""Which settings `tune` tries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, NamedTuple

from mltrees._util.messages import InputError, listing
from mltrees.learn.options import OVER, Options, flag
from mltrees.learn.pruning.cost_complexity import typical_alphas, weakest_links
from mltrees.learn.training import MAX_BRANCHES
from mltrees.measure.sweeps import Grower

MAX_SETTINGS = 10_000
MAX_USUAL_DEPTH = 30

USUAL_VALUES: dict[str, tuple[Any, ...]] = {
    "min_leaf": (100, 50, 20, 10, 5, 3, 2, 1),
    "confidence": (0.001, 0.01, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5),
    "significance": (0.0001, 0.001, 0.01, 0.05, 0.1, 0.25, 0.5),
}

STRENGTHS = {"pessimistic": "confidence", "chi-square": "significance", "cost-complexity": "alpha"}
"""For a way of pruning, the option that says how hard."""

NOT_COMPARABLE = ("seed", "class_weight")
"""These change the folds or the score itself."""

# Left to itself, `tune` grows further than C4.5 and prunes harder, in a few styles.
BASE: dict[str, Any] = {"preset": "c45", "c45_rules": False, "min_leaf": 1, "raise_": False}
STYLES: dict[str, dict[str, Any]] = {
    "gain ratio": {"splits": "binary", "subset_penalty": True},
    "gain": {
        "splits": "binary",
        "subset_penalty": True,
        "criterion": "entropy",
        "cut_penalty": False,
    },
    "multiway": {"empty_branches": "drop"},
}
CONFIDENCES = (0.00001, 0.001, 0.01, 0.03, 0.1, 0.25)
REGRESSION_MIN_LEAVES = (20, 10, 5, 2)


class Candidate(NamedTuple):
    """Options to try, and the settings that tell them from the others."""

    settings: dict[str, Any]
    options: Options


def sort_settings(growing: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The options that have one value, and those that have several to try.

    >>> sort_settings({"criterion": "gini", "max_depth": range(1, 4), "seed": None})
    ({'criterion': 'gini'}, {'max_depth': [1, 2, 3]})
    """
    fixed, grid = {}, {}
    for name, value in growing.items():
        if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
            grid[name] = value if isinstance(value, range) else list(value)
            if name in NOT_COMPARABLE:
                raise InputError(f"{flag(name)} changes the scoring itself, so give it one value")
        elif value is not None:
            fixed[name] = value
    if not 0 < (count := prod(map(len, grid.values()))) <= MAX_SETTINGS:
        raise InputError(f"there are {count:,} settings to try; give from 1 to {MAX_SETTINGS:,}")
    return fixed, {name: list(values) for name, values in grid.items()}


def implied(names: Iterable[str], fixed: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with the pruning that these options need unless another was asked for."""
    methods = [method for method, strength in STRENGTHS.items() if strength in names]
    return {"prune": methods[0], **fixed} if methods else dict(fixed)


def candidates(
    grower: Grower, fixed: Mapping[str, Any], grid: Mapping[str, Sequence[Any]], name: str = ""
) -> list[Candidate]:
    """Every combination of the grid's values, and of the usual ones of the option named."""
    if name in fixed or name in grid:
        raise InputError(f"{flag(name)} is what is being tuned; give it several values, or none")
    fixed = implied([name, *grid], fixed)
    found = []
    for values in product(*grid.values()):
        settings = dict(zip(grid, values, strict=True))
        options = _options(grower, fixed | settings)
        if not name:
            found.append(Candidate(settings, options))
            continue
        if name in STRENGTHS.values():  # Refuses one that this pruning has no use for.
            _options(grower, fixed | settings | {name: Options.confidence})
        for value in _usual_values(grower, options, name):
            found.append(Candidate(settings | {name: value}, replace(options, **{name: value})))
    if len({each.options.all_categorical for each in found}) > 1:
        raise InputError("--preset id3 reads numbers as categories, so tune it by itself")
    return found


def _options(grower: Grower, keywords: dict[str, Any]) -> Options:
    return Options.for_target(grower.data.schema.is_regression, keywords)


def _usual_values(grower: Grower, options: Options, name: str) -> Iterable[Any]:
    """From the smallest tree to the largest."""
    if name == "alpha":
        return typical_alphas(weakest_links(grower.grown(options), options))[::-1]
    if name == "max_depth":
        return range(min(grower.grown(options).depth, MAX_USUAL_DEPTH) + 1)
    return USUAL_VALUES[name]


def automatic(grower: Grower, fixed: Mapping[str, Any]) -> list[Candidate]:
    """What to try when no option is said to vary."""
    schema = grower.data.schema
    if fixed.keys() & {"preset", "criterion", "splits", "prune"}:
        method = _options(grower, dict(fixed)).prune
        if method == "none":
            return candidates(grower, fixed, {}, "max_depth" if "prune" in fixed else "alpha")
        if method not in STRENGTHS or STRENGTHS[method] in fixed:
            raise InputError(f"these options leave nothing to tune; give --over {listing(OVER)}")
        return candidates(grower, fixed, {}, STRENGTHS[method])
    if schema.is_regression:
        grid = {} if "min_leaf" in fixed else {"min_leaf": REGRESSION_MIN_LEAVES}
        return candidates(grower, {"splits": "binary", **fixed}, grid, "alpha")

    most_values = max((len(each.values or ()) for each in schema.attributes), default=0)
    found = []
    for style, growing in STYLES.items():
        # With at most two values, or too many, a branch for each adds nothing or is refused.
        if "splits" in growing or 2 < most_values <= MAX_BRANCHES:
            tried = candidates(grower, BASE | growing | dict(fixed), {"confidence": CONFIDENCES})
            found += [Candidate({"style": style} | own, options) for own, options in tried]
    return found

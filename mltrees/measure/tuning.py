"""Choosing a tree's settings by cross-validation."""

from dataclasses import replace
from typing import Any

import numpy as np

from mltrees._util.arrays import Array, Floats
from mltrees._util.messages import InputError, listing
from mltrees._util.progress import progress
from mltrees.data.dataset import Dataset, files_of
from mltrees.data.folds import Folds, stratified_share
from mltrees.data.loading import Source
from mltrees.learn.fit import Inputs, sort_keywords
from mltrees.learn.options import OVER, Options
from mltrees.learn.pruning.cost_complexity import link_costs, steps_taken, weakest_links
from mltrees.measure.blends import blends
from mltrees.measure.candidates import (
    Candidate,
    automatic,
    candidates,
    implied,
    sort_settings,
)
from mltrees.measure.over_time import losses_of
from mltrees.measure.sweeps import Grower, Loss, Sweep, as_score
from mltrees.measure.tuning_table import Tuning
from mltrees.model import build

USUAL_SIZES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

SIZE_CHARGE = 0.01
"""Left to itself, `tune` adds this times the cube root of a tree's leaves to its error.

So 64 leaves must beat 27 by a point of accuracy, or by a hundredth of the least RMSE.
"""

BLENDS_WORTH = 500
"""The score on blended rows counts as much as cross-validation on a table of this many rows."""

RULES = {
    "best": "the best",
    "one-se": "the smallest within one standard error of the best",
    "charged": "the best after a small charge for size",
    "blended": "the best on cv and blend together, after a small charge for size",
    "all": "all the rows",
}

CLOSE = 1e-9
"""Losses that differ by this part of themselves are tied."""


def tune(
    data: Source,
    *,
    over: str | None = None,
    cv: int | None = None,
    one_se: bool = False,
    test: "Source | float | None" = None,
    **keywords: Any,
) -> Tuning:
    """Cross-validate several settings, choose one, and grow its tree on all the training rows.

    With nothing to vary, this looks for the most accurate small tree.

    Args:
        data: The training rows: whatever `load` takes.
        over: Try the usual values of "depth", "leaves" (rpart's `printcp`), "alpha", "min-leaf",
            "confidence" or "significance"; or "size", for a learning curve.
        cv: The number of stratified folds, by default 10; `seed` deals them.
        one_se: Take the smallest tree within one standard error of the best, and not the best.
        test: Rows, or a share of `data`, that only the chosen tree is scored on; by default a
            bundled set's own.
        keywords: The options of `build`. A growing option may be a list or range of values to try.

    >>> tuning = tune("iris", max_depth=range(1, 16), cv=5, one_se=True)
    >>> tuning.settings, tuning.tree
    ({'max_depth': 2}, <DecisionTree: 5 nodes, 3 leaves, depth 2>)
    """
    if over not in (None, *OVER):
        raise InputError(f"--over cannot be {over!r}; choose {listing(OVER)}")
    reading, growing = sort_keywords(keywords)
    fixed, grid = sort_settings(growing)
    varied = OVER.get(over or "", "")
    if over == "leaves" and fixed.get("prune", "cost-complexity") != "cost-complexity":
        raise InputError("--over leaves prunes by cost and complexity, so leave out --prune")
    fixed = implied([varied, *grid], {"prune_cost": "error"} | fixed if over == "leaves" else fixed)
    first = fixed | {name: values[0] for name, values in grid.items()}
    inputs, test_rows = Inputs.read(data, reading | first).train_and_test(test)
    table, grower = inputs.data, Grower(inputs.data)
    scored = _for_scoring(table, grower, inputs.options)
    folds = Folds(table, cv, inputs.options.seed)

    leaves: Array
    blend = None
    if over == "size":
        if grid or one_se:
            raise InputError("--over size chooses nothing, so it takes no lists and no --one-se")
        tried, leaves, train, held_out = _learning_curve(table, scored, inputs.options, folds)
        chosen, rule = len(tried) - 1, "all"
    else:
        is_asked = bool(over or grid)
        tried = candidates(grower, fixed, grid, varied) if is_asked else automatic(grower, fixed)
        sweep = Sweep([each.options for each in tried])
        rule = "one-se" if one_se else "best" if is_asked else "charged"
        if rule == "charged" and not table.schema.is_regression:
            rule, blended = "blended", blends(scored, inputs.options.seed)
            leaves, (totals, on_blends) = sweep.measure(grower, scored, blended)
            blend = Loss.of(on_blends, blended).mean
        else:
            leaves, (totals,) = sweep.measure(grower, scored)
        train, held_out = Loss.of(totals, scored), sweep.cross_validate(table, scored, folds)
        chosen = _choose(rule, held_out, blend, leaves, table)

    tree = build(table, **tried[chosen].options.keywords())
    tree = replace(tree, sources=files_of(table, test_rows))
    columns = _columns(tried, leaves, train, held_out, table)
    if blend is not None:
        columns["blend"] = as_score(blend, table.schema).tolist()
    if over == "leaves":
        columns |= _relative_to_root(grower, tried, train, held_out)
    tuning = Tuning(tree, columns, chosen, folds.method, RULES[rule])
    if test_rows is None:
        return tuning
    test_rows = _for_scoring(test_rows, grower, inputs.options)
    loss = Loss.of(losses_of(tree.flat, test_rows), test_rows).mean
    score = float(as_score(loss, table.schema))
    return replace(tuning, test_score=score, test_name=test_rows.origin.name)


def _for_scoring(rows: Dataset, grower: Grower, options: Options) -> Dataset:
    """With class weights, a row counts as its class does, since that is what the tree aims at."""
    if options.class_weight is None:
        return rows
    worth = np.append(grower.training(options).class_weights or (), 1)  # 1 for an unseen class
    weights = rows.row_weights * worth.take(rows.labels, mode="clip")
    return replace(rows, weights=weights * (rows.row_weights.sum() / weights.sum()))


def _choose(rule: str, loss: Loss, blend: Floats | None, leaves: Array, data: Dataset) -> int:
    """Of those that the rule finds good enough, the one with fewest leaves, and then least loss."""
    costs = loss.mean
    if blend is not None:
        costs = np.average([costs, blend], axis=0, weights=[len(data), BLENDS_WORTH])
    if rule in ("charged", "blended"):
        errors = np.sqrt(costs) if data.schema.is_regression else costs
        unit = errors.min() if data.schema.is_regression else 1
        costs = errors + SIZE_CHARGE * unit * np.cbrt(leaves)
    best = costs.argmin()
    limit = costs[best] * (1 + CLOSE) + (loss.standard_error[best] if rule == "one-se" else 0)
    return int(np.lexsort((costs, leaves, costs > limit))[0])


def _learning_curve(
    data: Dataset, scored: Dataset, options: Options, folds: Folds
) -> tuple[list[Candidate], Floats, Loss, Loss]:
    """Grow on more and more of the rows outside each fold. The figures are the folds' means."""
    fewest = len(data) - np.bincount(folds.of_row).max()
    shares = [share for share in USUAL_SIZES if share * fewest >= 2] + [1]
    (sizes, leaves), train, held_out = np.zeros((3, 2, len(shares)))
    with progress("Cross-validating", folds.count * sum(shares)) as advance:
        for number, fold in enumerate(folds):
            rest = np.flatnonzero(~fold)
            for at, share in enumerate(shares):
                some = rest[stratified_share(data.labels[rest], share, options.seed + number)]
                tree, seen = Grower(data.take(some)).pruned(options), scored.take(some)
                sizes[at] += len(some) / folds.count
                leaves[at] += tree.is_leaf.sum() / folds.count
                train[:, at] += losses_of(tree, seen) / seen.row_weights.sum() / folds.count
                held_out[:, at] += losses_of(tree, scored.take(fold))
                advance(share)
    tried = [Candidate({"rows": round(size)}, options) for size in sizes]
    total = scored.row_weights.sum()
    return tried, leaves, Loss.of(train * total, scored), Loss.of(held_out, scored)


def _columns(
    tried: list[Candidate], leaves: Array, train: Loss, held_out: Loss, data: Dataset
) -> dict[str, list[Any]]:
    scores, errors = as_score(held_out.mean, data.schema), held_out.standard_error
    if data.schema.is_regression:  # A root's relative error is half its square's.
        errors = errors / np.where(scores, 2 * scores, 1)
    return {name: [_plain(each.settings[name]) for each in tried] for name in tried[0].settings} | {
        "leaves": leaves.tolist(),
        "train": as_score(train.mean, data.schema).tolist(),
        "cv": scores.tolist(),
        "se": errors.tolist(),
    }


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _relative_to_root(
    grower: Grower, tried: list[Candidate], train: Loss, held_out: Loss
) -> dict[str, list[Any]]:
    """The columns of rpart's `printcp`, in which the root's training error is 1."""
    paths, complexities = {}, []
    for _, options in tried:
        if (shared := replace(options, alpha=0)) not in paths:
            tree = grower.grown(shared)
            paths[shared] = weakest_links(tree, shared), link_costs(tree, shared)[0] or 1
        path, root_cost = paths[shared]
        taken = steps_taken(path, options.alpha or 0)
        complexities.append(float((path[taken - 1].alpha or 0) / root_cost) if taken else 0.0)
    root = train.mean[0] or 1
    return {
        "CP": complexities,
        "rel error": (train.mean / root).tolist(),
        "xerror": (held_out.mean / root).tolist(),
        "xstd": (held_out.standard_error / root).tolist(),
    }

"""Pruning as Replay shows it: when each node changes, why, and what that does to the whole tree."""

from collections import defaultdict
from typing import Any

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.formulas import amount, figure, precise
from mltrees.learn.fit import Fit
from mltrees.learn.pruning.pessimistic import estimated_errors
from mltrees.learn.pruning.replay import Replay, total_over_time
from mltrees.learn.training import Training
from mltrees.measure.curves import Curve
from mltrees.teach.document.as_html import fragment
from mltrees.teach.explain.pruning_wording import pruning_section, step_blocks
from mltrees.teach.explain.terms import Terms
from mltrees.teach.explain.tree_facts import TreeFacts


def pruning_data(fit: Fit, curve: Curve) -> dict[str, Any]:
    """When each node of the grown tree changes, as in `Replay`, and why each step was taken."""
    replay = Replay(fit.grown, fit.pruning.steps)
    facts = TreeFacts(fit)
    terms, whole = Terms(facts.training), facts.pruning()
    assert whole is not None
    leaf_from, gone_from = np.full(len(fit.grown), replay.never), np.zeros(len(fit.grown), int)
    np.minimum.at(leaf_from, replay.origin, replay.leaf_from)
    np.maximum.at(gone_from, replay.origin, replay.gone_from)
    recounts = defaultdict(list)  # For each node that raises give new rows: when, and what it got
    versions = replay.origin, replay.born, replay.joined("statistics"), replay.joined("labels")
    for node, *version in zip(*(each[len(fit.grown) :].tolist() for each in versions), strict=True):
        recounts[node].append(version)
    steps = []
    for place, step in enumerate(fit.pruning.steps):
        why, *sums = step_blocks(terms, facts.history.step(place))
        nodes = {"node": step.node - 1, "raised": step.raised and step.raised - 1}
        steps.append(nodes | {"why": fragment([why]), "sums": fragment(sums)})
    return {
        "origins": fit.pruning.origin.tolist(),
        "rule": fragment(pruning_section(terms, whole, []).blocks[:1]),
        "totals": _totals(facts.training, replay, curve),
        "leafFrom": leaf_from.tolist(),
        "goneFrom": gone_from.tolist(),
        "recounts": recounts,
        "steps": steps,
    }


def _totals(training: Training, replay: Replay, curve: Curve) -> list[tuple[str, list[str]]]:
    """The whole tree's figures, before the first step and after each."""

    def over_leaves(amounts: Floats) -> list[float]:
        sums = total_over_time(amounts, replay.leaf_from, replay.gone_from, replay.never)
        return list(sums.clip(0).tolist())

    options, statistics = training.options, replay.joined("statistics") / training.unit
    totals = [("Nodes", [f"{size:,}" for size in replay.sizes.tolist()])]
    if options.prune == "pessimistic":
        errors = over_leaves(
            estimated_errors(training.target.for_scoring(statistics.T).T, options.confidence)
        )
        totals.append(("Estimated errors", list(map(figure, errors))))
    if options.prune == "cost-complexity":
        weight = training.target.weight(training.target.for_scoring(statistics[0]))
        costs = training.weighted_impurities(statistics.T) / weight
        totals.append(("Cost", list(map(amount, over_leaves(costs.round(12))))))
    name, spell = (
        ("RMSE", precise) if training.schema.is_regression else ("Accuracy", "{:.2%}".format)
    )
    for part, line in curve.accuracies.items():
        totals.append((f"{name} ({part})", list(map(spell, line.tolist()))))
    return totals

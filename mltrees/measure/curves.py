"""Accuracy, or RMSE, against the number of nodes, as a tree is grown and then pruned."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self, Unpack

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees._util.files import PathLike
from mltrees._util.progress import progress
from mltrees._util.text import to_csv
from mltrees.data.dataset import Dataset, files_of
from mltrees.data.folds import Folds
from mltrees.data.loading import Source
from mltrees.draw.saving import save_result
from mltrees.learn.fit import Building, Fit, Inputs, fit
from mltrees.learn.pruning.cost_complexity import steps_taken, typical_alphas, weakest_links
from mltrees.learn.pruning.replay import Replay
from mltrees.measure.over_time import Leaves, losses_over_time
from mltrees.measure.sweeps import Loss, Sweep, as_score, score_name
from mltrees.tree.tree import Tree

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Curve(NamedTuple):
    """A tree's size at each moment, and its accuracy (or RMSE) then on each table of rows."""

    nodes: Ints
    accuracies: dict[str, Floats]


@dataclass(frozen=True, eq=False, repr=False)
class Curves:
    """Accuracy on the `train`, `validation` and `test` rows, so far as there are any.

    Cost-complexity pruning has a `cross-validated` line too.

    Attributes:
        growth: A point for the root alone, and one after each split, in node-number order.
        pruning: A point for the grown tree, and one after each step; None if it was not pruned.
        sources: The files that the rows came from, which `save` will not write over.
        score: What is followed: "accuracy", or "RMSE" for regression.
    """

    growth: Curve
    pruning: Curve | None = None
    sources: tuple[Path, ...] = ()
    score: str = "accuracy"

    @classmethod
    def of(cls, fitted: Fit, test: Dataset | None = None) -> Self:
        """The curves of a fitted tree. `test` holds labelled rows, coded by the tree's schema."""
        given = {"train": fitted.data, "validation": fitted.valid, "test": test}
        tables = {name: rows for name, rows in given.items() if rows}
        sources = files_of(*tables.values())
        growth, score = growth_curve(fitted.grown, tables), score_name(fitted.data.schema)
        if fitted.options.prune == "none":
            return cls(growth, None, sources, score)
        replay = Replay(fitted.grown, fitted.pruning.steps)
        pruning = _curve(replay.sizes, Leaves.while_pruning(replay), tables)
        if fitted.options.prune == "cost-complexity" and len(fitted.grown) > 1:
            pruning.accuracies["cross-validated"] = _cross_validated(fitted)
        return cls(growth, pruning, sources, score)

    def __repr__(self) -> str:
        ends = [f"{phase} to {curve.nodes[-1]:,}" for phase, curve in self.phases.items()]
        return f"<Curves: {', '.join(ends)} nodes>"

    @property
    def phases(self) -> dict[str, Curve]:
        return {"growing": self.growth} | ({"pruning": self.pruning} if self.pruning else {})

    def to_csv(self) -> str:
        """A line for each point: the phase, the number of nodes and the scores."""
        names = (self.pruning or self.growth).accuracies
        spell = ("{:.6f}" if self.score == "accuracy" else "{:.7g}").format
        lines: list[Iterable[object]] = [("phase", "nodes", *names)]
        for phase, (nodes, scores) in self.phases.items():
            blank = [""] * len(nodes)
            columns = [
                map(spell, scores[name].tolist()) if name in scores else blank for name in names
            ]
            lines += [(phase, *point) for point in zip(nodes.tolist(), *columns, strict=True)]
        return to_csv(lines)

    def plot(self) -> "Figure":
        """A matplotlib figure with a panel for each phase."""
        from mltrees.draw.plots import accuracy_curves

        panels = {phase.capitalize(): curve for phase, curve in self.phases.items()}
        return accuracy_curves(panels, self.score)

    def save(self, *paths: PathLike) -> None:
        """Write each file as its extension says: `.csv`, or a plot."""
        save_result(paths, self.sources, self.plot, csv=self.to_csv)


def curve(
    data: Source,
    *,
    valid: "Source | None" = None,
    test: "Source | float | None" = None,
    **keywords: Unpack[Building],
) -> Curves:
    """Grow a tree, prune it if asked, and follow its accuracy all the way.

    Args:
        data: The training rows: whatever `load` takes.
        valid: Validation rows; by default a bundled set's own, or those that pruning holds out.
        test: Test rows, or the share of `data` to hold out; by default a bundled set's own.
        keywords: The reading and growing options of `build`.

    >>> nodes, accuracies = curve("golf").growth
    >>> nodes.tolist(), accuracies["train"].round(2).tolist()
    ([1, 4, 6, 8], [0.64, 0.71, 0.86, 1.0])
    """
    inputs, test_rows = Inputs.read(data, keywords).train_and_test(test)
    return Curves.of(fit(inputs.data, inputs.options, inputs.rows(valid, "valid")), test_rows)


def growth_curve(tree: Tree, tables: Mapping[str, Dataset]) -> Curve:
    """The score on each table as the tree's nodes are split, in the order of their numbers."""
    inner = ~tree.is_leaf
    sizes = np.append(1, tree.splits.branch_count[inner]).cumsum()
    return _curve(sizes, Leaves.while_growing(tree, split_at=inner.cumsum()), tables)


def _curve(sizes: Ints, leaves: Leaves, tables: Mapping[str, Dataset]) -> Curve:
    scores = {}
    with progress("Scoring", sum(map(len, tables.values()))) as advance:
        for name, rows in tables.items():
            scores[name] = as_score(Loss.of(losses_over_time(leaves, rows), rows).mean, rows.schema)
            advance(len(rows))
    return Curve(sizes, scores)


def _cross_validated(fitted: Fit) -> Floats:
    """After each step, the cross-validated score of the alpha that takes pruning so far."""
    data, options = fitted.data, fitted.options
    path = weakest_links(fitted.grown, options)
    alphas = typical_alphas(path)
    folds = Folds(data, None, options.seed)
    sweep = Sweep([replace(options, alpha=alpha) for alpha in alphas])
    scores = as_score(sweep.cross_validate(data, data, folds).mean, data.schema)
    # Links that tie go at one alpha, so the trees between them get the score of the last.
    ends = [steps_taken(path, alpha) for alpha in alphas]
    return scores[np.searchsorted(ends, np.arange(len(fitted.pruning.steps) + 1))]

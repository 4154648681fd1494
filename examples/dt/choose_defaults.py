"""Choose dt.py's defaults by cross-validation on the training file alone."""

from collections.abc import Iterator
from itertools import product
from statistics import fmean
from typing import Any

import click

import mltrees
from mltrees._util.progress import progress
from mltrees.cli.script import Script
from mltrees.data.folds import stratified_folds
from mltrees.learn.options import Options, flag

FOLDS = 5
GRID: dict[str, tuple[Any, ...]] = {
    "criterion": ("entropy", "gini", "gain-ratio"),
    "splits": ("multiway", "binary"),
    "numeric": ("threshold", "median"),
    "min_leaf": (1, 2, 5, 10, 20),
    "cut_penalty": (False, True),
    "gain_guard": (False, True),
}


def settings() -> Iterator[dict[str, Any]]:
    """Every point of the grid that has a meaning."""
    for values in product(*GRID.values()):
        setting = dict(zip(GRID, values, strict=True))
        try:
            Options.of(**setting)
        except mltrees.InputError:
            continue
        yield setting


def deal(data: mltrees.Dataset) -> Iterator[list[mltrees.Dataset]]:
    """For each fold: rows to grow on, a tenth of the rest to prune with, and the fold to score."""
    folds = stratified_folds(data.labels, FOLDS, seed=0)
    for fold in range(FOLDS):
        rest = data.take(folds != fold)
        held_out = stratified_folds(rest.labels, 10, seed=0) == 0
        yield [rest.take(~held_out), rest.take(held_out), data.take(folds == fold)]


def as_options(setting: dict[str, Any]) -> str:
    chosen = {flag(name): value for name, value in setting.items() if value}
    return " ".join(name if value is True else f"{name} {value}" for name, value in chosen.items())


@click.command(cls=Script)
@click.argument("trainfile")
def main(trainfile: str) -> None:
    """Score every setting of a grid on TRAINFILE, greedy pruning included; the best comes first."""
    deals, grid, results = list(deal(mltrees.load(trainfile, target=-1))), list(settings()), []
    with progress("Cross-validating", len(grid)) as advance:
        for setting in grid:
            trials: list[Any] = [
                mltrees.evaluate(train, valid=valid, test=fold, prune="greedy", **setting)
                for train, valid, fold in deals
            ]
            accuracy = sum(t.right for t in trials) / sum(t.total for t in trials)
            results.append((accuracy, fmean(t.nodes for t in trials), as_options(setting)))
            advance(1)
    click.echo("accuracy  nodes  options")
    for accuracy, nodes, options in sorted(results, key=lambda result: -result[0]):
        click.echo(f"{accuracy:8.4f} {nodes:6.0f}  {options}")


if __name__ == "__main__":
    main()

"""`tune`: its speed beside GridSearchCV, and its trees beside C4.5's and C5.0's."""

import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mltrees
from benchmarks.learners import has_r_package, plain_numbers
from benchmarks.tables import TABLES, continuous
from mltrees import Dataset, DecisionTree
from mltrees._util.arrays import Floats, Ints
from mltrees.data.folds import stratified_folds
from mltrees.tree.routing import predict

FOLDS = 5
DEPTHS = range(1, 16)
MAX_ALPHAS = 30


def speed_rows() -> Iterator[list[str]]:
    """The same grid, folds and final fit on both sides, by processor time."""
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    yield ["Table", "Grid", "mltrees", "GridSearchCV", "Ratio"]
    tables = {name: mltrees.load(name) for name in ("iris", "auto-mpg")}
    tables |= {name: mltrees.load(TABLES[name]()) for name in ("Adult", "letter")}
    tables["20,000 x 20"] = mltrees.load(continuous(20_000))
    for name, data in tables.items():
        tune = partial(mltrees.tune, data, preset="cart", cv=FOLDS)
        path = tune(over="alpha").columns["alpha"]
        alphas = path[:: -(-len(path) // MAX_ALPHAS)]
        learner = DecisionTreeRegressor if data.schema.is_regression else DecisionTreeClassifier
        folds = PredefinedSplit(stratified_folds(data.labels, FOLDS, 0))
        grids = ("max_depth", "max_depth", list(DEPTHS)), ("alpha", "ccp_alpha", alphas)
        for our_name, their_name, values in grids:
            search = GridSearchCV(learner(random_state=0), {their_name: values}, cv=folds)
            ours = _seconds(partial(tune, **{our_name: values}))
            theirs = _seconds(partial(search.fit, plain_numbers(data).T, data.labels))
            grid = f"{len(values)} {our_name.removeprefix('max_')}s"
            yield [name, grid, f"{ours:.3g} s", f"{theirs:.3g} s", f"{theirs / ours:.1f}"]


def _seconds(work: Callable[[], Any], budget: float = 2) -> float:
    times: list[float] = []
    while sum(times) < budget and len(times) < 5:
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def accuracy_rows(folder: Path, seed: int, scratch: Path) -> Iterator[list[str]]:
    """For each ARFF file, every learner's accuracy and mean leaves on the same outer folds."""
    learners: dict[str, Callable[[Dataset, Ints], Floats]] = {
        "tune": partial(_by_fold, lambda rows: mltrees.tune(rows).tree),
        "c45": partial(_by_fold, partial(mltrees.build, preset="c45")),
    }
    if has_r_package("C50"):
        learners["C5.0"] = partial(_c50, scratch=scratch)
    yield ["Set", *learners]
    results = []
    for path in sorted(folder.glob("*.arff*")):
        data = _without_identifiers(mltrees.load(path, task="classification"))
        folds = stratified_folds(data.labels, FOLDS, seed)
        totals = np.array([learner(data, folds).sum(axis=0) for learner in learners.values()])
        results.append(totals / [len(data), FOLDS])
        yield [path.name.split(".arff")[0], *map(_spell, results[-1])]
    yield ["**Mean**", *map(_spell, np.mean(results, axis=0))]
    sizes = np.exp(np.log(results).mean(axis=0))[:, 1]
    yield ["Geometric mean of leaves", *(f"{size:.1f}" for size in sizes)]


def _spell(result: Floats) -> str:
    return f"{result[0]:.2%}, {result[1]:.1f}"


def _without_identifiers(data: Dataset) -> Dataset:
    """An ARFF file may declare a name for each row, which C4.5 would split on or refuse."""
    attributes = data.schema.attributes
    kept = [at for at, each in enumerate(attributes) if len(each.values or ()) < 0.9 * len(data)]
    schema = replace(data.schema, attributes=tuple(attributes[at] for at in kept))
    return replace(data, schema=schema, cells=data.cells[kept])


def _by_fold(learn: Callable[[Dataset], DecisionTree], data: Dataset, folds: Ints) -> Floats:
    """`[fold, (rows right, leaves)]`. The learner sees only the other folds."""
    results = []
    for fold in range(FOLDS):
        tree, held_out = learn(data.take(folds != fold)).flat, data.take(folds == fold)
        results.append([sum(predict(tree, held_out.cells) == held_out.labels), tree.is_leaf.sum()])
    return np.array(results, float)


C50 = """
rows <- read.csv("rows.csv", stringsAsFactors = TRUE)
x <- Filter(function(column) length(unique(na.omit(column))) > 1, rows[-(1:2)])
for (held in split(seq_len(nrow(rows)), rows$fold)) {
  tree <- C50::C5.0(x[-held, , drop = FALSE], rows$y[-held])
  cat(sum(predict(tree, x[held, , drop = FALSE]) == rows$y[held]), tree$size, "\\n")
}
"""


def _c50(data: Dataset, folds: Ints, scratch: Path) -> Floats:
    """With R's defaults, which group values. Its count of leaves leaves out the empty ones."""
    frame = pd.DataFrame({"fold": folds, "y": [f"c{label}" for label in data.labels]})
    columns = {
        f"x{at}": cells
        if attribute.is_numeric
        else pd.Series(cells).map("v{:g}".format, na_action="ignore")
        for at, (attribute, cells) in enumerate(
            zip(data.schema.attributes, data.cells, strict=True)
        )
    }
    frame.join(pd.DataFrame(columns)).to_csv(scratch / "rows.csv", index=False, na_rep="NA")
    output = subprocess.check_output(["Rscript", "-e", C50], cwd=scratch, text=True)
    return np.array(output.split(), float).reshape(FOLDS, 2)

"""Every feature on a table and on ten times that table, to find the slow corners."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import mltrees
from benchmarks.tables import chain, mixed
from mltrees.formats.registry import FORMATS
from mltrees.learn.options import CHOICES

Work = Callable[[], object]


class Job(NamedTuple):
    """`prepare` takes a table and a scratch folder, and gives the work to be timed."""

    name: str
    prepare: Callable[[pd.DataFrame, Path], Work]
    table: Callable[[int], pd.DataFrame] = mixed
    rows: int = 10_000


def calling(function: Callable[..., object], **options: Any) -> Callable[..., Work]:
    return lambda frame, _: partial(function, mltrees.load(frame), **options)


def on_tree(use: Callable[..., object], **options: Any) -> Callable[..., Work]:
    """Work on a finished tree, which is given with its rows."""

    def prepare(frame: pd.DataFrame, _: Path) -> Work:
        return partial(use, mltrees.build(frame, **options), frame)

    return prepare


def writing(form: str) -> Job:
    categorical = form in ("dict", "adult")
    options = {"splits": "multiway" if form == "dict" else "binary"}
    options |= {"ignore": "x0,x1,x2,x3"} if categorical else {}
    return Job(f"write {form}", on_tree(lambda tree, _: tree.format(form), **options))


def reading(form: str) -> Job:
    def prepare(frame: pd.DataFrame, scratch: Path) -> Work:
        mltrees.build(frame).save(scratch / "tree.txt", form=form)
        return partial(mltrees.load_tree, scratch / "tree.txt")

    return Job(f"read {form}", prepare)


def reading_csv(frame: pd.DataFrame, scratch: Path) -> Work:
    frame.to_csv(scratch / "rows.csv", index=False)
    return partial(mltrees.load, scratch / "rows.csv")


def building(name: str, table: Callable[[int], pd.DataFrame] = mixed, **options: Any) -> Job:
    return Job(f"build, {name}", calling(mltrees.build, **options), table)


def numeric_target(rows: int) -> pd.DataFrame:
    frame = mixed(rows, classes=100)
    return frame.assign(y=frame.y.cat.codes / 10)


JOBS = [
    building("multiway"),
    building("binary", splits="binary"),
    building("median", numeric="median"),
    *(
        building(f"30% missing values, {rule}", partial(mixed, missing=0.3), missing=rule)
        for rule in CHOICES["missing"]
    ),
    building("500 values, multiway", partial(mixed, values=500), empty_branches="drop"),
    building("500 values, binary", partial(mixed, values=500), splits="binary"),
    building("100 classes", partial(mixed, classes=100)),
    building("100 classes, binary", partial(mixed, classes=100), splits="binary"),
    building("chain (a 30th of the rows)", lambda rows: chain(rows // 30)),
    *(building(f"prune {method}", prune=method) for method in CHOICES["prune"][1:]),
    building("prune bottom-up, raise", prune="bottom-up", raise_=True),
    building("c45, 30% missing values", partial(mixed, missing=0.3), preset="c45"),
    building("regression", numeric_target),
    building("regression, 20 leaves", numeric_target, max_leaves=20),
    building("chi-square", criterion="chi-square"),
    building("balanced classes", class_weight="balanced"),
    building("3 random attributes a node", max_features=3),
    building("ordered values", ordinal="all"),
    Job("tune", calling(mltrees.tune)),
    Job("tune, depth", calling(mltrees.tune, over="depth")),
    Job("tune, regression", calling(mltrees.tune), numeric_target),
    Job("10-fold cross-validation", calling(mltrees.evaluate, cv=10)),
    Job("curve, greedy", calling(mltrees.curve, prune="greedy")),
    Job("curve, c45", calling(mltrees.curve, preset="c45")),
    Job("predict", on_tree(mltrees.DecisionTree.predict)),
    Job(
        "predict, 30% missing values",
        on_tree(mltrees.DecisionTree.predict),
        partial(mixed, missing=0.3),
    ),
    Job("rules", on_tree(lambda tree, _: tree.rules())),
    Job("partition", on_tree(lambda tree, _: tree.plot_partition())),
    Job("why", on_tree(mltrees.DecisionTree.why)),
    Job("explain", on_tree(lambda tree, _: str(tree.explain()))),
    Job("check", on_tree(lambda tree, frame: mltrees.check(frame, str(tree)))),
    *map(writing, FORMATS),
    Job("write png", on_tree(lambda tree, _: tree.picture("png"))),
    *map(reading, ("text", "tree", "json")),
    Job("read CSV (10 and 100 MB)", reading_csv, lambda rows: mixed(rows * 28)),
]


def rows(scratch: Path) -> Iterator[list[str]]:
    yield ["Work", "10,000 rows", "100,000 rows", "Time ratio", "Memory at 100,000"]
    for job in JOBS:
        frames = job.table(job.rows), job.table(job.rows * 10)
        job.prepare(frames[0], scratch)()  # Imports are not part of the work.
        small, large = (_seconds(job.prepare(frame, scratch)) for frame in frames)
        megabytes = _megabytes(job.prepare(frames[1], scratch))
        yield [
            job.name,
            f"{small:.3f} s",
            f"{large:.3f} s",
            f"{large / small:.0f}",
            f"{megabytes:,.0f} MB",
        ]


def _seconds(work: Work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _megabytes(work: Work) -> float:
    """The most that the work allocates at once. Tracing slows it, so it is run apart."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20

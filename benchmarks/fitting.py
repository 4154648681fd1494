"""`mltrees.build` on loaded data, against each peer's fit."""

import json
import pickle
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import mltrees
from benchmarks.learners import LEARNERS, is_installed
from benchmarks.tables import TABLES

GINI = {"criterion": "gini", "splits": "binary"}
ENTROPY = {"criterion": "entropy", "splits": "binary"}
SQUARED_ERROR = {"criterion": "squared-error"}
PYTHON_PEERS = ("scikit-learn", "YDF")
FULL_TREE_PEERS = (*PYTHON_PEERS, "rpart")


class Case(NamedTuple):
    table: str
    tree: str
    options: dict[str, Any]
    peers: tuple[str, ...] = FULL_TREE_PEERS
    is_weighted: bool = False


CASES = [
    Case("Adult", "Gini", GINI),
    Case("Adult", "Gini, `--missing value`", GINI | {"missing": "value"}),
    Case("letter", "Gini", GINI),
    Case("100,000 x 20", "Gini", GINI),
    Case("Adult", "entropy", ENTROPY),
    Case("letter", "entropy", ENTROPY),
    Case("100,000 x 20", "entropy", ENTROPY),
    Case("100,000 x 20, 10 classes", "Gini", GINI),
    Case("2,000 x 1,000", "Gini", GINI),
    Case("100,000 x 20", "Gini, row weights", GINI, PYTHON_PEERS, is_weighted=True),
    # rpart takes minutes over this one.
    Case("100,000 x 20, a number", "squared error", SQUARED_ERROR, PYTHON_PEERS),
    Case("Adult", "C4.5", {"preset": "c45"}, ("J48",)),
    Case("letter", "C4.5", {"preset": "c45"}, ("J48",)),
    Case("30,000 x 8, 30% missing", "C4.5", {"preset": "c45"}, ("J48",)),
]
LARGE_CASES = [Case("1,000,000 x 20", "Gini", GINI)]


def rows(cases: list[Case], scratch: Path) -> Iterator[list[str]]:
    """A heading, then for each case every learner's seconds, nodes and peak memory."""
    learners = [name for name in LEARNERS if is_installed(name)]
    yield ["Table", "Tree", *learners, "Fastest peer / mltrees"]
    for case in cases:
        data = mltrees.load(TABLES[case.table]())
        if case.is_weighted:
            data = replace(data, weights=np.random.default_rng(1).uniform(1, 3, len(data)))
        with (scratch / "table.pickle").open("wb") as file:
            pickle.dump(data, file, protocol=5)
        cells, seconds = [], []
        for name in learners:
            if name not in ("mltrees", *case.peers):
                cells.append("")
                continue
            command = ["-m", "benchmarks.learners", name, file.name, json.dumps(case.options)]
            output = subprocess.check_output([sys.executable, *command], text=True)
            took, nodes, megabytes = json.loads(output.splitlines()[-1])
            cells.append(f"{took:.3g} s, {nodes:,} nodes, {megabytes:,.0f} MB")
            seconds.append(took)
        ratio = f"{min(seconds[1:]) / seconds[0]:.1f}" if seconds[1:] else ""
        yield [case.table, case.tree, *cells, ratio]

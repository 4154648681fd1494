"""mltrees and its peers, each growing a full tree from data in the form that it likes best.

Run as a module, this times one learner in a process of its own, so that its peak memory is its own.
"""

import json
import pickle
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from mltrees import Dataset

WEKA = Path("/usr/share/java/weka.jar")
J48 = ["java", "-cp", str(WEKA), "weka.classifiers.trees.J48"]


class Timing(NamedTuple):
    seconds: float
    nodes: int


Learner = Callable[["Dataset", dict[str, Any], Path], Timing]


def best_of(work: Callable[[], Timing], budget: float = 3) -> Timing:
    """The quickest of as many runs as fit in so many seconds: at least one, at most twenty."""
    started, timings = time.perf_counter(), [work()]
    while len(timings) < 20 and time.perf_counter() - started < budget:
        timings.append(work())
    return min(timings)


def timed(fit: Callable[[], int]) -> Timing:
    """Time a function that gives its tree's size."""

    def once() -> Timing:
        started = time.perf_counter()
        nodes = fit()
        return Timing(time.perf_counter() - started, nodes)

    return best_of(once)


def time_mltrees(data: "Dataset", options: dict[str, Any], scratch: Path) -> Timing:
    from mltrees import build

    return timed(lambda: len(build(data, **options)))


def plain_numbers(data: "Dataset") -> Any:
    """float32 columns, with categories as their codes and a missing value as one more."""
    return np.nan_to_num(data.cells.astype(np.float32), copy=False, nan=-1)


def time_scikit_learn(data: "Dataset", options: dict[str, Any], scratch: Path) -> Timing:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    cells = plain_numbers(data).T
    kind = DecisionTreeRegressor if data.schema.is_regression else DecisionTreeClassifier
    learner = kind(criterion=options["criterion"].replace("-", "_"), random_state=0)
    return timed(lambda: learner.fit(cells, data.labels, data.weights).tree_.node_count)


def time_ydf(data: "Dataset", options: dict[str, Any], scratch: Path) -> Timing:
    """For classes YDF has only entropy, which it uses whichever criterion the others do."""
    import ydf

    columns = {f"x{a}": column for a, column in enumerate(plain_numbers(data))}
    columns["y"] = data.labels
    settings = {"max_depth": -1, "min_examples": 1, "validation_ratio": 0.0, "num_threads": 2}
    if data.schema.is_regression:
        settings["task"] = ydf.Task.REGRESSION
    if data.weights is not None:
        columns["weight"], settings["weights"] = data.weights, "weight"
    return timed(lambda: ydf.CartLearner("y", **settings).train(columns, verbose=0).num_nodes())


RPART = """
given <- commandArgs(TRUE)
cells <- readBin(given[1], "double", file.size(given[1]) / 8)
rows <- as.data.frame(matrix(cells, as.integer(given[2])))
names(rows)[ncol(rows)] <- "y"
parms <- if (given[3] != "squared-error") list(split=given[3])
if (!is.null(parms)) rows$y <- factor(rows$y)
full <- rpart::rpart.control(minsplit=2, cp=0, xval=0, maxcompete=0, maxsurrogate=0)
for (run in 1:3) {
  took <- system.time(tree <- rpart::rpart(y ~ ., rows, parms=parms, control=full))
  cat(took[["elapsed"]], nrow(tree$frame), "\\n")
  if (took[["elapsed"]] > 3) break
}
"""


def time_rpart(data: "Dataset", options: dict[str, Any], scratch: Path) -> Timing:
    """rpart goes no deeper than 30 levels."""
    np.vstack([plain_numbers(data), data.labels]).astype(float).tofile(scratch / "rows.bin")
    (scratch / "fit.R").write_text(RPART)
    split = options["criterion"].replace("entropy", "information")
    lines = _output(
        "Rscript", scratch / "fit.R", scratch / "rows.bin", len(data), split
    ).splitlines()
    return min(Timing(float(seconds), int(nodes)) for seconds, nodes in map(str.split, lines))


def time_j48(data: "Dataset", options: dict[str, Any], scratch: Path) -> Timing:
    """By the build time that J48 itself reports."""
    train = write_arff(data, scratch / "train.arff")

    def once() -> Timing:
        report = _output(*J48, "-t", train, "-no-cv")
        seconds = re.findall(r"Time taken to build model: ([\d.]+)", report)[0]
        return Timing(float(seconds), int(re.findall(r"Size of the tree\s*:\s*(\d+)", report)[0]))

    return best_of(once, budget=6)


def write_arff(data: "Dataset", path: Path) -> Path:
    """The table for Weka, with values as their codes."""
    sizes = [len(attribute.values or ()) for attribute in data.schema.attributes]
    with path.open("w") as file:
        print("@relation rows", file=file)
        for column, size in enumerate([*sizes, len(data.schema.classes)]):
            kind = "{" + ",".join(map(str, range(size))) + "}" if size else "numeric"
            print(f"@attribute a{column} {kind}", file=file)
        print("@data", file=file)
        for row in np.vstack([data.cells, data.labels]).T.tolist():
            print(",".join(f"{cell:.15g}" for cell in row).replace("nan", "?"), file=file)
    return path


def _output(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, stderr=subprocess.DEVNULL)


LEARNERS: dict[str, Learner] = {
    "mltrees": time_mltrees,
    "scikit-learn": time_scikit_learn,
    "YDF": time_ydf,
    "rpart": time_rpart,
    "J48": time_j48,
}


def has_r_package(name: str) -> bool:
    check = ["Rscript", "-e", f"library({name})"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(check, capture_output=True).returncode
    )


def is_installed(learner: str) -> bool:
    if learner == "rpart":
        return has_r_package("rpart")
    if learner == "J48":
        return WEKA.exists()
    return bool(find_spec({"scikit-learn": "sklearn"}.get(learner, learner.lower())))


def peak_megabytes(in_child: bool = False) -> float:
    """The most memory that this process, or any that it started, has held. Linux only."""
    if in_child:
        import resource

        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    # getrusage would count the parent's memory, which a process holds until it execs.
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


if __name__ == "__main__":
    name, table, keywords = sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3])
    with table.open("rb") as file:
        timing = LEARNERS[name](pickle.load(file), keywords, table.parent)
    print(json.dumps([*timing, peak_megabytes(in_child=name in ("rpart", "J48"))]))

"""`tune --over leaves` against rpart's `printcp`."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import mltrees
from mltrees.data.folds import stratified_folds
from mltrees.data.frames import to_frame

RPART_LIMITS = {"preset": "cart", "min_split": 20, "min_leaf": 7}

# xpred.rpart gives each row's prediction, at each complexity, by the tree of the other folds.
SCRIPT = """
rows <- read.csv("rows.csv", stringsAsFactors = TRUE)
fit <- rpart::rpart(y ~ . - fold, rows, cp = 0, xval = 0)
write.csv(fit$cptable, "cptable.csv")
predicted <- rpart::xpred.rpart(fit, xval = rows$fold, cp = scan("cp.txt"))
loss <- if (is.factor(rows$y)) predicted != as.integer(rows$y) else (predicted - rows$y)^2
spread <- sqrt(colSums(sweep(loss, 2, colMeans(loss))^2))
write.csv(cbind(xerror = colSums(loss), xstd = spread) / fit$frame$dev[1], stdout())
"""


def pruning_table(data):
    """The lines that rpart has too: it drops the splits that lower no error."""
    table = mltrees.tune(data, over="leaves", **RPART_LIMITS).table
    return table[~table["rel error"].round(12).duplicated()]


def has_rpart():
    check = ["Rscript", "-e", "library(rpart)"]
    return shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode


def made_up(kind):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(300, 3)).round(4), columns=["a", "b", "c"])
    score = frame.a + abs(frame.b) + random.normal(scale=0.5, size=len(frame))
    return frame.assign(y=score.round(4) if kind == "numbers" else np.where(score > 1, "p", "n"))


@pytest.mark.parametrize("name", ["iris", "auto-mpg", "breast-cancer", "numbers", "classes"])
def test_the_table_is_live_rparts(name, tmp_path):
    if not has_rpart():
        pytest.skip("needs R with rpart")
    frame = made_up(name) if name in ("numbers", "classes") else to_frame(mltrees.load(name))
    frame = frame.dropna().set_axis([*(f"x{at}" for at in range(frame.shape[1] - 1)), "y"], axis=1)
    data = mltrees.load(frame)
    ours = pruning_table(data)

    root = mltrees.build(data, max_depth=0).flat
    root_error = root.target.errors(root.statistics[0]) / len(data)
    frame.assign(fold=stratified_folds(data.labels, 10, 0) + 1).to_csv(
        tmp_path / "rows.csv", index=False
    )
    np.savetxt(tmp_path / "cp.txt", ours["alpha"] / root_error)
    output = subprocess.check_output(["Rscript", "-e", SCRIPT], cwd=tmp_path, text=True)
    theirs, held_out = pd.read_csv(tmp_path / "cptable.csv"), pd.read_csv(io.StringIO(output))

    assert (ours["leaves"] - 1).tolist() == theirs["nsplit"].tolist()
    for column in ("CP", "rel error"):
        np.testing.assert_allclose(ours[column], theirs[column], atol=1e-12)
    # Real tables have values that lie on another fold's threshold, which rpart sends right.
    for column in ("xerror", "xstd") if name in ("numbers", "classes") else ():
        np.testing.assert_allclose(ours[column], held_out[column], atol=1e-12)


def test_fixed_figures_of_rpart_4_1_27():
    iris = pruning_table("iris")[["CP", "leaves", "rel error"]]
    np.testing.assert_allclose(iris, [[0.5, 1, 1], [0.44, 2, 0.5], [0, 3, 0.06]])
    cars = pruning_table(to_frame(mltrees.load("auto-mpg")).dropna())[["CP", "rel error"]]
    expected = [[0.580331, 1], [0.110608, 0.419669], [0.048773, 0.309061], [0.042452, 0.260288]]
    np.testing.assert_allclose(cars[:4], expected, atol=5e-7)

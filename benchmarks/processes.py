"""Whole processes, start-up included, each against its yardstick."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import mltrees
from benchmarks.learners import J48, is_installed, timed, write_arff
from mltrees.data.loading import load_rows

CHECKOUT = Path(__file__).parent.parent
SCRIPT = "python benchmarks/scikit_learn_script.py train.csv test.csv out.txt"
BUILD_MODEL = "python examples/adult/dtbuild.py train.ready model.txt 5"

SET_UP = [
    "mltrees export adult .",
    "mltrees export adult-split .",
    "mltrees build golf -o golf.txt",
    "python examples/adult/preprocessing.py adult.test test.ready",
]

# In order: some read what those before them wrote.
RACES = [
    ("mltrees build golf", "python -c 'import pandas, click'"),
    ("mltrees --help", "python -c 'import click'"),
    ("python examples/dt/dt.py train.csv valid.csv test.csv v.txt t.txt", SCRIPT),
    ("python examples/adult/preprocessing.py adult.train train.ready", SCRIPT),
    (BUILD_MODEL, SCRIPT),
    ("python examples/adult/dtclassify.py model.txt test.ready predictions.txt", SCRIPT),
    ("python examples/adult/dtevaluate.py predictions.txt", SCRIPT),
    ("mltrees check golf 200-submissions", "mltrees build golf"),
    ("mltrees check golf 200-submissions", "mltrees check golf golf.txt"),
    ("mltrees check train.ready model.txt --preset cart --no-reuse --min-split 5", BUILD_MODEL),
]
WEKA_RACE = "mltrees evaluate adult --preset c45", "J48 -t train.arff -T test.arff -o -v"


def rows(scratch: Path) -> Iterator[list[str]]:
    yield ["Command", "Seconds", "Yardstick", "Seconds", "Command / yardstick"]
    _set_up(scratch)
    for race in [*RACES, WEKA_RACE] if is_installed("J48") else RACES:
        ours, theirs = (timed(lambda line=line: _run(line, scratch)).seconds for line in race)
        yardstick = "pandas + scikit-learn script" if race[1] == SCRIPT else _shown(race[1])
        yield [_shown(race[0]), f"{ours:.3f}", yardstick, f"{theirs:.3f}", f"{ours / theirs:.2f}"]


def _set_up(scratch: Path) -> None:
    for folder in ("examples", "benchmarks"):
        (scratch / folder).symlink_to(CHECKOUT / folder)
    for line in SET_UP:
        _run(line, scratch)
    (scratch / "200-submissions").mkdir()
    for student in range(200):
        tree = mltrees.build("golf", criterion=("gini", "entropy", "gain-ratio")[student % 3])
        tree.save(
            scratch / f"200-submissions/{student}.txt",
            form=("text", "tree", "dict", "json")[student % 4],
        )
    adult = mltrees.load("adult")
    write_arff(adult, scratch / "train.arff")
    write_arff(load_rows("adult:test", adult.schema), scratch / "test.arff")


def _run(line: str, folder: Path) -> int:
    program, *arguments = shlex.split(line)
    start = J48 if program == "J48" else [str(Path(sys.executable).with_name(program))]
    return subprocess.run(
        [*start, *arguments], cwd=folder, capture_output=True, check=True
    ).returncode


def _shown(line: str) -> str:
    return f"`{line.removeprefix('python examples/')}`"

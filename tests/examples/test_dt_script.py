"""dt.py, run by the command line that its assignment prescribes."""

import csv
from pathlib import Path

import pytest
from click.testing import CliRunner

from mltrees.cli import main
from tests.examples.scripts import lines_in, script, write_lines

PARTS = ("train", "valid", "test")


pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The lines of the three files."""
    folder = tmp_path_factory.mktemp("adult-split")
    CliRunner().invoke(main, ["export", "adult-split", str(folder)])
    return {part: lines_in(folder / f"{part}.csv") for part in PARTS}


@pytest.fixture(scope="module")
def sample(files):
    return {part: lines[:1001] for part, lines in files.items()}


@pytest.fixture(scope="module")
def plain_predictions(sample, tmp_path_factory):
    return predictions(sample, folder=tmp_path_factory.mktemp("plain"))


def predictions(files, *options, folder=Path()):
    inputs = [write_lines(folder / f"{part}.csv", files[part]) for part in PARTS]
    outputs = [folder / "validpred.txt", folder / "testpred.txt"]
    script("dt/dt.py", *inputs, *outputs, *options)
    return [lines_in(path) for path in outputs]


def labels_in(lines):
    return [line.rpartition(", ")[2] for line in lines[1:]]


def accuracy(lines, predicted):
    return sum(a == b for a, b in zip(labels_in(lines), predicted, strict=True)) / len(predicted)


def hidden(lines):
    return [lines[0], *(line.rpartition(", ")[0] + ", -1" for line in lines[1:])]


def absent(lines):
    return [line.rpartition(", ")[0] for line in lines]


def with_types(lines):
    *cells, _ = lines[1].split(", ")
    types = ["continuous" if cell.isdecimal() else "discrete" for cell in cells]
    return [", ".join([*types, "discrete"]), *lines[1:]]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--criterion entropy --numeric median --splits multiway --min-leaf 1", 0.825),
        ("--criterion entropy --splits multiway --min-leaf 1", 0.836),
        ("--min-leaf 5", 0.854),
    ],
)
def test_the_accuracies_of_an_independent_program(files, options, expected):
    _, predicted = predictions(files, "--no-cut-penalty", *options.split())
    assert accuracy(files["test"], predicted) == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize(
    ("first_row", "test_labels"),
    [
        (list, hidden),
        (list, absent),
        (with_types, list),
        (with_types, hidden),
        (with_types, absent),
    ],
)
def test_neither_first_row_nor_test_labels_change_a_prediction(
    sample, plain_predictions, first_row, test_labels
):
    changed = {part: first_row(lines) for part, lines in sample.items()}
    changed["test"] = test_labels(changed["test"])
    assert predictions(changed) == plain_predictions
    assert set(plain_predictions[1]) == {"0", "1"}


def test_the_curves_end_at_the_predictions_accuracy(sample, plain_predictions):
    write_lines("labels.txt", labels_in(sample["test"]))
    options = ("--plot", "curves.csv", "--test-labels", "labels.txt")
    valid, test = predictions(sample | {"test": hidden(sample["test"])}, *options)
    points = list(csv.DictReader(lines_in("curves.csv")))
    assert [valid, test] == plain_predictions
    assert [points[0]["phase"], points[-1]["phase"]] == ["growing", "pruning"]
    assert float(points[-1]["validation"]) == accuracy(sample["valid"], valid)
    assert float(points[-1]["test"]) == accuracy(sample["test"], test)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("v test.csv", "will not write over test.csv"),
        ("v t --plot p.csv --test-labels labels.txt", "has 2 labels, but test.csv has 1,000 rows"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(sample, arguments, message):
    inputs = [write_lines(f"{part}.csv", sample[part]) for part in PARTS]
    write_lines("labels.txt", [0, 1])
    assert message in script("dt/dt.py", *inputs, *arguments.split(), status=2).stderr
    assert lines_in("test.csv") == sample["test"]
    assert not Path("v").exists()


@pytest.mark.parametrize("order", ["test valid train", "train test valid"])
def test_hidden_classes_are_never_learned_from(sample, order):
    parts = sample | {"test": hidden(sample["test"])}
    inputs = [write_lines(f"{part}.csv", parts[part]) for part in order.split()]
    assert "in the order training," in script("dt/dt.py", *inputs, "v", "t", status=2).stderr


def test_the_search_ranks_every_setting(sample):
    ranking = script("dt/choose_defaults.py", write_lines("train.csv", sample["train"][:21]))
    accuracies = [float(line.split()[0]) for line in ranking.stdout.splitlines()[1:]]
    assert len(accuracies) == 110
    assert accuracies == sorted(accuracies, reverse=True)
    assert accuracies[0] > accuracies[-1]

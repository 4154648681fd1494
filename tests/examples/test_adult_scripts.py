"""The Adult assignment's programs, run by the command lines that it prescribes."""

import re
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner

from mltrees.cli import main
from tests.examples.scripts import lines_in, script, write_lines

HEADER = (
    "age,type_employer,education,marital,occupation,race,sex,"
    "capital_gain,capital_loss,hr_per_week,country,income"
)
POOR = (
    "39, State-gov, 77516, Bachelors, 13, Never-married, Adm-clerical, Not-in-family, White, "
    "Male, 2174, 0, 40, United-States, <=50K"
)
RICH = (
    "70, Private, 1, Masters, 14, Married-civ-spouse, Sales, Wife, Other, "
    "Female, 0, 9, 50, Peru, >50K."
)
PREPARED = [
    HEADER,
    "adult,gov,UGrD,Never-married,Other,White,Male,yes,no,full-time,United-States,<=50K",
    "old,Private,GrD,Married,Sales,Other,Female,no,yes,over-time,other,>50K",
]
INCOME_FIRST = [",".join(reversed(line.split(","))) for line in PREPARED]


pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    """The folder that answers.py fills from the whole UCI files."""
    folder = tmp_path_factory.mktemp("adult")
    CliRunner().invoke(main, ["export", "adult", str(folder)])
    script("adult/answers.py", folder / "adult.train", folder / "adult.test", folder)
    return folder


def figure(name, report):
    return float(re.search(rf"^{name} +([\d.]+)", report, re.MULTILINE)[1])


def test_the_stump_from_end_to_end(answers):
    script("adult/preprocessing.py", answers / "adult.test", "test.csv")
    built = script("adult/dtbuild.py", answers / "train.csv", "model", 5, "--max-depth", 1).stdout
    script("adult/dtclassify.py", "model", "test.csv", "predictions")
    report = script("adult/dtevaluate.py", "predictions").stdout

    assert "Gini 0.373920 before, 0.299505 after" in built
    assert lines_in("model") == [
        "n1:NULL:marital:Married:n2:Never-married,Not-married:n3:00010000000",
        "n2:n1:leaf:<=50K",
        "n3:n1:leaf:<=50K",
    ]
    true = [line.split(",")[-1] for line in lines_in("test.csv")[1:]]
    assert lines_in("predictions") == [f"{label},<=50K" for label in true]
    assert "TP 0, FN 3700, FP 0, TN 11360" in report
    assert re.search(r"^precision +undefined", report, re.MULTILINE)
    assert [figure(name, report) for name in ("N", "accuracy")] == [15060, 0.7543]


@pytest.mark.parametrize(
    ("minfreq", "nodes", "figures"),
    [
        (5, 1123, [0.8341, 0.565, 0.626]),
        (10, 1037, [0.8341, 0.567, 0.627]),
        (40, 733, [0.8347, 0.571, 0.629]),
    ],
)
def test_the_figures_of_an_independent_program(answers, minfreq, nodes, figures):
    """Ties may be broken another way, which moves the figures a little."""
    report = script("adult/dtevaluate.py", answers / f"minfreq{minfreq}.predictions").stdout
    assert len(lines_in(answers / f"minfreq{minfreq}.model")) == pytest.approx(nodes, abs=4)
    found = [figure(name, report) for name in ("accuracy", "recall", "F1")]
    assert found == pytest.approx(figures, abs=0.001)


def test_the_report_has_its_files(answers):
    train = lines_in(answers / "train.csv")
    assert (len(train), train[:2]) == (1 + 30162, PREPARED[:2])
    pictures = re.findall(r"\((\S+\.png)\)", (answers / "summary.md").read_text())
    assert len({(answers / name).read_bytes() for name in pictures}) == 11


def gini_after(rows, column, left):
    """The weighted Gini index, exactly, where `rows` counts each distinct row."""
    sides = {True: Counter(), False: Counter()}
    for row, count in rows.items():
        sides[row[column] in left][row[-1]] += count
    masses = (
        side.total() - Fraction(sum(n * n for n in side.values()), side.total())
        for side in sides.values()
    )
    return sum(masses) / rows.total()


def divisions(rows, columns):
    """Every way to put the values of one of the columns on two sides."""
    for column in columns:
        values = sorted({row[column] for row in rows})
        for size in range(1, len(values) // 2 + 1):
            yield from ((column, left) for left in combinations(values, size))


def test_every_node_is_right_by_brute_force(answers):
    script("adult/dtbuild.py", answers / "train.csv", "model", 5)
    nodes = {fields[0]: fields[1:] for fields in (line.split(":") for line in lines_in("model"))}
    names, *table = (tuple(line.split(",")) for line in lines_in(answers / "train.csv"))
    domains = [set(column) for column in zip(*table, strict=True)]

    waiting = [("n1", "NULL", Counter(table), set())]
    while waiting:
        node, parent, rows, used = waiting.pop()
        stated_parent, attribute, *fields = nodes.pop(node)
        classes = Counter(row[-1] for row in rows.elements())
        choices = list(divisions(rows, set(range(11)) - used))
        assert stated_parent == parent
        assert (attribute == "leaf") == (len(classes) == 1 or rows.total() < 5 or not choices)
        if attribute == "leaf":
            assert classes[fields[0]] == max(classes.values())
            continue

        column, flags = names.index(attribute), fields.pop()
        left, right = fields[0].split(","), fields[2].split(",")
        assert column not in used
        assert flags == "".join("01"[c in used | {column}] for c in range(11))
        assert sorted(left + right) == sorted(domains[column])
        assert gini_after(rows, column, left) == min(gini_after(rows, *c) for c in choices)
        for values, child in ((left, fields[1]), (right, fields[3])):
            part = Counter({row: n for row, n in rows.items() if row[column] in values})
            waiting.append((child, node, part, used | {column}))
    assert nodes == {}


def test_one_row_gives_a_leaf_that_classifies_values_it_never_saw():
    script("adult/preprocessing.py", write_lines("one", [RICH]), "train.csv")
    assert lines_in("train.csv") == [HEADER, PREPARED[2]]
    assert "The root is a leaf" in script("adult/dtbuild.py", "train.csv", "model", 5).stdout
    assert lines_in("model") == ["n1:NULL:leaf:>50K"]
    script("adult/dtclassify.py", "model", write_lines("test.csv", PREPARED), "out")
    assert lines_in("out") == ["<=50K,>50K", ">50K,>50K"]


def test_a_note_advises_no_option_that_the_script_lacks():
    write_lines("train.csv", [HEADER, *[PREPARED[1]] * 3])
    notes = script("adult/dtbuild.py", "train.csv", "model", 5).stderr
    assert "Note: every row has the class '<=50K'\n" in notes


def test_one_class_leaves_recall_undefined():
    report = script("adult/dtevaluate.py", write_lines("out", ["<=50K,<=50K"])).stdout
    assert figure("accuracy", report) == 1
    assert re.search(r"^recall +undefined", report, re.MULTILINE)


def test_a_hand_written_model_in_other_spellings():
    model = [
        "n1:NULL:age:young:n2:middle,senior,old:n3",
        "n2:n1:leaf:>50k",
        "n3:n1:education:ugrd:n4:beforeHS,HS-grad,afterHS:n5",
        "n4:n3:leaf >50k",
        "n5:n3:leaf <=50K",
    ]
    write_lines("test.csv", PREPARED)
    script("adult/dtclassify.py", write_lines("model", model), "test.csv", "out")
    assert lines_in("out") == ["<=50K,>50K", ">50K,<=50K"]  # adult and GrD go right.


@pytest.mark.parametrize(
    ("command", "lines", "message"),
    [
        ("preprocessing.py in out", [POOR, RICH.replace("Sales", "Poet")], "in, line 2: 'Poet'"),
        ("preprocessing.py in in", [POOR], "will not write over in"),
        ("dtbuild.py in out 5", [POOR, RICH, POOR], "run preprocessing.py"),
        ("dtbuild.py in out 5", INCOME_FIRST, "rows that end in >50K"),
        ("dtclassify.py model in out", INCOME_FIRST, "rows that end in >50K"),
        ("dtclassify.py model in out", ["|1x3 Cross validator", RICH], "run preprocessing.py"),
        ("dtclassify.py model in out", [">50K,>50K"] * 2, "order of the arguments"),
        ("dtclassify.py model in out", ["sex,income", "Male,>50K"], "column 'age'"),
        ("dtbuild.py in in 5", PREPARED, "will not write over in"),
        ("dtevaluate.py in", [">50K,>50K", "", ">50K,rich"], "in, line 3"),
        ("dtevaluate.py in", [], "no predictions"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(command, lines, message):
    write_lines("in", lines)
    write_lines("model", ["n1:NULL:age:young:n2:old:n3", "n2:n1:leaf:<=50K", "n3:n1:leaf:>50K"])
    assert message in script(*f"adult/{command}".split(), status=2).stderr
    assert lines_in("in") == lines
    assert not Path("out").exists()

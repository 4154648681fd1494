import hashlib
import os
import subprocess
import sys
from itertools import product

import pytest

import mltrees
from mltrees import InputError
from mltrees.teach.exercise.request import THEMES
from tests.teach.test_explain_formats import compiled, needs_latex

SHAPES = [(4, 2, 1), (6, 2, 2), (12, 4, 2), (24, 3, 3), (16, 6, 3), (20, 5, 4)]


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain-ratio"])
@pytest.mark.parametrize(("rows", "attributes", "depth"), SHAPES)
def test_the_csv_file_gives_the_one_right_tree(tmp_path, criterion, rows, attributes, depth):
    shape = {"rows": rows, "attributes": attributes, "depth": depth}
    for practice in mltrees.exercise(5, count=4, criterion=criterion, **shape):
        practice.save(tmp_path)
        data = mltrees.load(tmp_path / f"sheets/exercise-{practice.number:03}.csv", target=-1)
        assert not data.origin.notes
        assert data.cells.shape == (attributes, rows)
        tree = mltrees.build(data, criterion=criterion)
        answer = tmp_path / f"solutions/solution-{practice.number:03}.txt"
        assert answer.read_text() == tree.format()
        assert tree.depth == depth
        assert all(len(leaf.counts) == 1 for leaf in tree.root.leaves)
        for node in tree.explain("all").nodes:
            scores = sorted([0, *(c.score or 0 for c in node.working.candidates)])
            assert not node.children or scores[-1] - scores[-2] >= 0.01


@pytest.mark.parametrize("name", THEMES)
def test_no_better_case_has_a_worse_class(name):
    theme = THEMES[name]
    orders = theme.attributes | {theme.target: theme.classes}
    for practice in mltrees.exercise(count=5, theme=name, depth=3):
        codes = practice.table.apply(lambda column: column.map(orders[column.name].index))
        for first, second in product(codes.to_numpy(), repeat=2):
            assert not (first[:-1] >= second[:-1]).all() or first[-1] >= second[-1]


def test_the_answers_follow_from_the_table():
    practice = mltrees.exercise(seed=3, criterion="gini")
    tree = mltrees.build(practice.table, criterion="gini")
    sheet, solution = (" ".join(str(paper).split()) for paper in (practice, practice.solution))
    asked = sheet.split("predict for ")[1].split("?")[0].replace(" and", ",")
    case = dict(pair.split("=") for pair in asked.split(", "))
    assert not (practice.table[list(case)] == list(case.values())).all(axis=1).any()
    assert f"4. {tree.predict([case])[0]}: the case has" in solution
    assert f"So {tree.root.attribute} goes at the root" in solution
    root = " ".join(str(tree.explain(1)).split())
    assert root[root.index("Node 1") :] in solution
    assert "seed" not in sheet
    assert "0." not in sheet


def test_a_class_gets_different_tables_and_latecomers_change_none():
    many = mltrees.exercise(count=60, rows=6, attributes=3, theme="loan")
    tables = [frozenset(map(tuple, each.table.to_numpy())) for each in many]
    assert len(set(tables)) == 60
    assert mltrees.exercise(count=9, rows=6, attributes=3, theme="loan") == many[:9]


def test_a_seed_gives_the_same_tables_everywhere():
    """Teachers keep seeds. If this fails, the exercises that they handed out have changed."""
    script = (
        "import mltrees\n"
        "for criterion in 'entropy', 'gini', 'gain-ratio':\n"
        "    for each in mltrees.exercise(7, count=10, depth=3, criterion=criterion):\n"
        "        print(each.problem.rows, each.problem.cases[0], end='')"
    )
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert hashlib.sha256(printed).hexdigest()[:16] == "381b271b6f47cb6f"


@pytest.mark.parametrize(
    ("wishes", "message"),
    [
        ({"rows": 1000}, "from 4 to 24"),
        ({"attributes": 2.5}, "whole number"),
        ({"depth": 4, "attributes": 3}, "needs --attributes 4"),
        ({"depth": 4, "rows": 4}, "found no table"),
        ({"count": 0}, "from 1 to 999"),
        ({"count": 999, "rows": 4, "attributes": 2, "theme": "loan"}, r"found only \d+ different"),
        ({"seed": -1}, "--seed"),
        ({"theme": "cats"}, "choose hike"),
        ({"criterion": "luck"}, "--criterion"),
        ({"row": 5}, "no option 'row'"),
    ],
)
def test_what_cannot_be_met_is_refused(wishes, message):
    with pytest.raises(InputError, match=message):
        mltrees.exercise(**wishes)


def test_the_command_prints_a_sheet_or_its_solution(run):
    practice = mltrees.exercise(4, rows=10)
    assert run("exercise", "--seed", 4, "--rows", 10).stdout == f"{practice}\n"
    assert (
        run("exercise", "--seed", 4, "--rows", 10, "--solution").stdout == f"{practice.solution}\n"
    )


def test_sheets_and_solutions_are_kept_apart_and_never_overwritten(run, tmp_path):
    def contents():
        paths = (tmp_path / "a/b").glob("*/*")
        return {f"{path.parent.name}/{path.name}": path.read_bytes() for path in paths}

    assert run("exercise", "-o", "a/b").exit_code == 0
    before = contents()
    assert sorted(before) == [
        *(f"sheets/exercise-001.{ending}" for ending in ("csv", "html", "md", "tex", "txt")),
        *(f"solutions/solution-001.{ending}" for ending in ("html", "json", "md", "tex", "txt")),
    ]
    refused = run("exercise", "--seed", 1, "--count", 2, "-o", "a/b")
    assert (refused.exit_code, contents()) == (2, before)
    assert "exercise-001.csv is there already" in refused.stderr
    assert run("exercise", "--count", 2, "-o", "a/b").exit_code == 0
    assert contents().items() > before.items()


def test_a_file_in_place_of_the_folder(run, tmp_path):
    (tmp_path / "sheets").touch()
    result = run("exercise", "-o", ".")
    assert result.exit_code == 2
    assert "cannot make the folder sheets" in result.stderr


@needs_latex
def test_the_largest_sheet_is_one_page_and_its_solution_compiles(tmp_path):
    practice = mltrees.exercise(rows=24, attributes=6, depth=4, criterion="gain-ratio")
    assert "(1 page," in compiled(practice.format("latex"), tmp_path)
    assert "Overfull" not in compiled(practice.solution.format("latex"), tmp_path)

"""`mltrees check` on one file, many files and folders."""

import csv
import json
from pathlib import Path

import pytest

from mltrees.teach.check import exports
from tests.cli.test_commands import GOLF

WRONG = GOLF.replace("5 class=No", "5 class=Yes")


@pytest.fixture
def hand_in(run):
    def write(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)

    return write


def marks(path="marks.csv"):
    with Path(path).open(encoding="utf-8") as file:
        return {row["submission"].replace("\\", "/"): row for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    ("names", "status"),
    [("right", 0), ("wrong", 1), ("bad", 2), ("absent", 2), ("right right", 0), ("right wrong", 1),
     ("wrong bad", 2), ("absent right", 2)],
)  # fmt: skip
def test_exit_status(run, hand_in, names, status):
    hand_in({"right": GOLF, "wrong": WRONG, "bad": "1 if"})
    assert run("check", "golf", *names.split()).exit_code == status


def test_one_unreadable_file_is_one_message(run, hand_in):
    hand_in({"mine.txt": GOLF.replace("7 class=Yes", "7 clas")})
    result = run("check", "golf", "mine.txt")
    assert result.stdout == ""
    assert result.stderr.startswith("Error: mine.txt, line 7: ")


def test_a_tree_may_be_piped_in_or_saved_by_windows(run, hand_in):
    assert "standard input is right" in run("check", "golf", "-", stdin=GOLF).stdout
    hand_in({"mine.txt": GOLF.replace("\n", "\r\n").encode("utf-16")})
    assert run("check", "golf", "mine.txt").exit_code == 0


def test_a_table_with_no_header_is_told_to_give_names(run, hand_in):
    run("export", "golf", ".")
    hand_in({"mine.txt": GOLF})
    result = run("check", "golf_original.csv", "mine.txt")
    assert "are a1, a2, a3, a4; it has no header, so name its columns with --names" in result.stderr
    names = "outlook,temperature,humidity,windy,play"
    assert run("check", "golf_original.csv", "mine.txt", "--names", names).exit_code == 0


def test_a_folder_is_marked_to_the_end_and_nothing_in_it_is_run(run, hand_in, monkeypatch):
    monkeypatch.setattr(exports, "MAX_BYTES", 5000)
    hand_in(
        {
            "in/.DS_Store": b"\0\0\0\1Bud1",
            "in/a.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
            "in/b.txt": GOLF + "\n" * 5000,
            "in/c.txt": "{'outlook': open('ran', 'w')}",
            "in/d.txt": "",
            "in/e.txt": WRONG,
            "in/f.txt": GOLF,
        }
    )
    for _ in range(2):  # The second time, the marks are in the folder.
        result = run("check", "golf", "in", "-o", "in/marks.csv")
        assert "6 submissions: 1 right, 1 wrong, 4 unreadable." in result.stdout
    rows = marks("in/marks.csv")
    assert "not plain text" in rows["in/a.png"]["notes"]
    assert "too large" in rows["in/b.txt"]["notes"]
    assert [rows["in/e.txt"][key] for key in ("nodes", "faults", "wrong nodes")] == ["8", "1", "5"]
    assert not Path("ran").exists()


def test_each_student_may_have_a_folder(run, hand_in):
    hand_in(
        {
            "in/s1/out/tree.txt": GOLF,
            "in/s1/id3.py": "import sys\nprint(1)\n",
            "in/s1/README": "Run it with\nPython 3.\n",
            "in/s1/__MACOSX/tree.txt": b"\0\5\26\7",
            "in/s2/tree.txt": WRONG,
            "in/s2/second.txt": "1 if",
            "in/s3/id3.py": "import sys\nprint(1)\n",
            "in/s4/.keep": "",
        }
    )
    result = run("check", "golf", "in", "-o", "marks.csv")
    assert {name: row["verdict"] for name, row in marks().items()} == {
        "in/s1/out/tree.txt": "right",
        "in/s2/tree.txt": "wrong",
        "in/s3/id3.py": "unreadable",
        "in/s4": "unreadable",
    }
    assert result.exit_code == 2


def test_the_table_is_no_submission_and_an_empty_folder_is_refused(run, hand_in):
    hand_in({"in/table.csv": "colour,y\nred,a\nblue,b\nred,a\n"})
    assert "there are no submissions in in" in run("check", "in/table.csv", "in").stderr


def test_marks_hold_no_formula_and_replace_no_submission(run, hand_in):
    hand_in({"=1+1.txt": GOLF, "in/tree.csv": GOLF})
    run("check", "golf", "=1+1.txt", "-o", "marks.csv")
    assert list(marks()) == ["'=1+1.txt"]
    for tree in ("in", "in/tree.csv"):
        assert "will not write over" in run("check", "golf", tree, "-o", "in/tree.csv").stderr
    assert "end its name in .csv" in run("check", "golf", "in", "-o", "marks.xlsx").stderr
    assert Path("in/tree.csv").read_text() == GOLF


def test_json_has_one_shape_for_one_tree_or_many(run, hand_in):
    hand_in({"a.txt": WRONG, "b.txt": GOLF})
    one, two = (
        json.loads(run("check", "golf", *names, "--json").stdout)
        for names in (["a.txt"], ["a.txt", "b.txt"])
    )
    assert (two["right"], two["wrong"], two["unreadable"]) == (1, 1, 0)
    assert one["submissions"] == two["submissions"][:1]
    (fault,) = one["submissions"][0]["faults"]
    assert (fault["node"], fault["path"]) == (5, ["outlook=Sunny", "windy=True"])

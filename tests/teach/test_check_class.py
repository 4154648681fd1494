"""Marking a class: the sites' exports, rosters, scores, feedback, and a week's exercises."""

import csv
import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import mltrees
from mltrees import InputError, check, check_all
from mltrees.teach.check import attempts
from mltrees.teach.check.causes import COLUMN_ORDER, THRESHOLD_BY
from mltrees.teach.roster import Roster, Student, read_roster
from tests.teach.test_check import table
from tests.teach.test_check_layouts import PLAIN, SUNNY

WRONG = PLAIN.replace("High: No", "High: Yes")
PDF = b"%PDF-1.4\n"

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def zipped(files):
    stream = io.BytesIO()
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def exported(files, as_zip=True):
    Path("all.zip").write_bytes(zipped(files))
    ZipFile("all.zip").extractall("all")
    return "all.zip" if as_zip else "all"


def statuses(marks):
    return {verdict.student: verdict.status for verdict in marks}


def page(text):
    return "".join(f"<p>{line.replace('  ', '&nbsp; ')}</p>" for line in text.splitlines())


def notebook(text):
    outputs = [{"output_type": "stream", "text": text.splitlines(keepends=True)}]
    return json.dumps({"cells": [{"cell_type": "code", "source": [WRONG], "outputs": outputs}]})


def docx(text):
    lines = (line.replace("  ", "</t><tab/><t>") for line in text.splitlines())
    body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped(
        {"word/document.xml": f'<document xmlns="{space}"><body>{body}</body></document>'}
    )


MOODLE = {
    "Ann A_11_assignsubmission_file/id3.py": "print(1)",
    "Ann A_11_assignsubmission_onlinetext/onlinetext.html": page(PLAIN),
    "Bo B_12_assignsubmission_file_/work.zip": zipped({"w/out/tree.txt": WRONG, "__MACOSX/x": "x"}),
    "Cy C_13_assignsubmission_file_report.pdf": PDF,
}
CANVAS = {
    "aann_11_501_id3.ipynb": notebook(PLAIN),
    "aann_11_502_notes.txt": "Sorry that it is short.",
    "bbo_LATE_12_text.html": page(WRONG),
    "ccy_13_503_report.pdf": PDF,
}
GRADESCOPE = {
    "submission_metadata.yml": "".join(
        f"submission_{n}:\n  :submitters:\n  - :name: {name}\n    :sid: '{n}'\n  :score: 0.0\n"
        for n, name in enumerate(["Ann A", "Bo B", "Cy C"], 11)
    ),
    "submission_11/report.docx": docx(PLAIN),
    "submission_12/tree.txt": WRONG,
    "submission_13/report.pdf": PDF,
}
BY_HAND = {"ann_a.txt": PLAIN, "Bo B/tree.txt": WRONG, "c-cy-week3.pdf": PDF}


@pytest.mark.parametrize("files", [MOODLE, CANVAS, GRADESCOPE, BY_HAND])
@pytest.mark.parametrize("wrapper", ["", "export/week 3/"])
@pytest.mark.parametrize("as_zip", [True, False])
def test_each_student_has_one_verdict(files, wrapper, as_zip):
    export = exported({wrapper + name: content for name, content in files.items()}, as_zip)
    assert [one.status for one in check_all("tennis", export)].count("unreadable") == 1
    assert len(check_all("tennis", export)) == 3
    marks = check_all("tennis", export, roster=["Ann A", "Bo B", "Cy C", "Di D"])
    assert statuses(marks) == {
        "Ann A": "right",
        "Bo B": "wrong",
        "Cy C": "unreadable",
        "Di D": "missing",
    }
    assert [verdict.score for verdict in marks] == [1, 0.875, None, 0]


def test_namesakes_and_strangers_are_never_given_each_others_marks():
    export = exported(
        {f"Ann A_{n}_assignsubmission_file/t.txt": t for n, t in enumerate([PLAIN, WRONG])}
    )
    assert statuses(check_all("tennis", export)) == {"Ann A (0)": "right", "Ann A (1)": "wrong"}
    assert statuses(check_all("tennis", export, roster=["Ann A"])) == {"Ann A": "unreadable"}
    assert check_all("tennis", export, roster=["Anne A"])[0].score is None


@pytest.mark.parametrize(
    "text",
    [
        "Zoë Z\nBo B\n",
        "name;email\nZoë Z;z@example.org\nBo B;b@example.org\n",
        "First name,Last name,ID number\nZoë,Z,7\nBo,B,8\n",
        'Student,ID,Section\n    Points Possible,,\n"Z, Zoë",7,1\n"B, Bo",8,1\n',
        "Week 3 class,\nsep=,\n\nname,email\nZoë Z,z@example.org\nBo B,b@example.org\n```\n",
    ],
)
def test_rosters(text):
    Path("roster.csv").write_text(text, encoding="utf-8-sig")
    zoe, _ = students = read_roster("roster.csv")
    assert Roster(students).find(Student("zzoe")) == zoe


@pytest.mark.parametrize("first", ["David", "astrid", "KHALID", "Reid, Mary", "Ali, Rashid"])
def test_a_first_name_that_ends_in_id_is_no_heading(first):
    Path("roster.txt").write_text(f"{first}\nBo B\n")
    assert read_roster("roster.txt") == [Student(first), Student("Bo B")]


@pytest.mark.parametrize(
    "heading", ["id", "SID", "Student ID", "user_id", "NetID", "Email address"]
)
def test_a_roster_of_identifiers_alone(heading):
    Path("roster.csv").write_text(f"{heading}\n7\n8\n")
    assert [student.name for student in read_roster("roster.csv")] == ["7", "8"]


def test_no_submission_stops_the_rest(monkeypatch):
    chain = "".join(
        f"{2 * n + 1} if Wind=Weak then node {2 * n + 2} elseif Wind=Strong then node {2 * n + 3}\n"
        f"{2 * n + 2} class=Yes\n"
        for n in range(2100)
    )
    nested = PLAIN.encode()
    for _ in range(6):
        nested = zipped({"in.zip": nested})
    files = {
        "chain.txt": f"{chain}4201 class=No",
        "bomb.zip": zipped({"tree.txt": " " * 30_000_000}),
        "nested.zip": nested,
        "torn.zip": zipped({"tree.txt": PLAIN})[:-9],
        "torn2.ipynb": "[]",
        "fatal.txt": SUNNY + "Outlook = Rain: Yes",
        "fine.txt": PLAIN,
    }
    real = attempts._without_repeats
    monkeypatch.setattr(
        attempts,
        "_without_repeats",
        lambda found: 1 / 0 if found and len(found[0].tree) == 5 else real(found),
    )
    problems = {one.student: one.problem for one in check_all("tennis", exported(files))}
    assert problems.pop("fine") is None
    causes = [
        "too large",
        "deeper than 2,000",
        "could not be checked",
        "3 deep",
        "damaged",
        "damaged",
    ]
    assert all(cause in problem for cause, problem in zip(causes, problems.values(), strict=True))


def test_the_score_counts_the_nodes_that_are_wrong_or_left_out():
    stump = "Outlook = Sunny: No\nOutlook = Overcast: Yes\nOutlook = Rain: Yes"
    swapped = WRONG.replace("Normal: Yes", "Normal: No")
    trees = ["class=Yes", stump, PLAIN.replace(SUNNY, ""), swapped, WRONG, PLAIN]
    assert [one.score for one in check_all("tennis", trees)] == [0, 0.25, 0.625, 0.75, 0.875, 1]


def test_marks_feedback_and_gradescopes_results(run):
    export = exported(MOODLE, as_zip=False)
    for _ in range(2):  # The second time, the marks and the feedback are in the export.
        assert (
            run("check", "tennis", export, "-o", "all/m.csv", "--feedback", "all/f").exit_code == 2
        )
        header, *rows = csv.reader(Path("all/m.csv").read_text().splitlines())
        assert [header[-2:], *(row[-2:] for row in rows)] == [
            ["student", "score"], ["Ann A", "1.0"], ["Bo B", "0.875"], ["Cy C", ""]
        ]  # fmt: skip
    feedback = Path("all/f/bo-b-feedback.txt").read_text()
    assert all(part in feedback for part in ("Score: 0.875", "wrong class", "5 Humidity=High: Yes"))
    run("check", "tennis", "all/Bo B_12_assignsubmission_file_", "--gradescope", "results.json")
    (test,) = json.loads(Path("results.json").read_text())["tests"]
    assert (test["score"], test["max_score"]) == (0.875, 1)


def test_a_threshold_chosen_by_ratio_is_the_only_cause_named():
    data, text = table("x y / 1 a / 2 a / 3 b / 4 a / 5 b"), "x<=4.5: a\nx>4.5: b"
    settings = {"criterion": "gain-ratio", "max_depth": 1}
    assert check(data, text, **settings).causes == (THRESHOLD_BY["ratio"],)
    assert check(data, text, threshold_by="ratio", **settings)


def test_testing_in_column_order_is_a_cause():
    data = table("a b y / p p no / p q yes / q p no / q q yes / q q yes")
    below = {"b": {"p": "no", "q": "yes"}}
    assert COLUMN_ORDER in check(data, {"a": {"p": below, "q": below}}).causes


def test_weights():
    data = table("a y / p no / p yes / p yes")
    assert not check(data, "class=no")
    assert check(data, "class=no", sample_weight=[3, 1, 1])


# A week's exercises


def answers(practice, slip=0.0):
    """A right set of answers, but that every figure is out by the slip."""
    tree = mltrees.build(
        practice.table, target=-1, keep="all", **practice.request.options.keywords()
    )
    root = tree.explain(1).nodes[0]
    figures = [root.working.mix.impurity, *(each.score or 0 for each in root.working.candidates)]
    said = iter([*(f"{n + slip:.4f}" for n in figures), root.attribute])
    lines = practice.key.template().splitlines()
    lines = [f"{line} {next(said)}" if line[:2] in ("1.", "2.") else line for line in lines]
    return "\n".join([*lines[:-1], tree.format("tree"), f"{lines[-1]} {practice.key.prediction}"])


@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain-ratio", "squared-error", "sdr"])
def test_each_student_is_marked_against_their_own_table(run, criterion):
    names = ["Ann A", "Bo B", "Cy C", "Di D"]
    Path("roster.txt").write_text("\n".join(names))
    run("exercise", "--criterion", criterion, "--roster", "roster.txt", "-o", "week")
    ann, bo, _, _ = mltrees.exercise(criterion=criterion, roster=names)
    assert Path("week/sheets/exercise-002-bo-b.txt").read_text() == bo.key.template()
    files = {"Ann A.txt": answers(ann), "Bo B.docx": docx(answers(bo)), "Cy C.txt": answers(ann)}
    marks = check_all("week", exported(files))
    assert list(statuses(marks).values()) == ["right", "right", "unreadable", "missing"]
    assert "answers exercise 1, but" in marks[2].problem


def test_an_early_slip_is_marked_once():
    practice = mltrees.exercise(seed=7)
    practice.save("week")
    verdict = check("week", answers(practice, slip=0.1))
    assert (verdict.score, [each.question for each in verdict.slips]) == (0.9, ["1. entropy"])

    swapped = answers(practice).replace("Yes", "\0").replace("No", "Yes").replace("\0", "No")
    assert [each.question for each in check("week", swapped).slips] == ["3. tree"]
    assert check("week", practice.key.template()).score == 0
    with pytest.raises(InputError, match="cannot read 'about 1' as a number"):
        check("week", answers(practice).replace("0.9799", "about 1"))
    with pytest.raises(InputError, match="its own tables and options"):
        check("week", answers(practice), max_depth=0)


def test_a_root_that_follows_from_a_wrong_gain_costs_nothing_more():
    practice = mltrees.exercise(seed=7)
    practice.save("week")
    own = mltrees.build(practice.table, target=-1, root="Trail")
    text = answers(practice).replace("0.2420", "0.6").replace("root: Sky", "root: Trail")
    text = text.replace(mltrees.build(practice.table, target=-1).format("tree"), own.format("tree"))
    assert [each.question for each in check("week", text).slips] == ["2. information gain of trail"]


def test_if_nobody_uses_the_template_the_trees_alone_are_marked(run):
    run("exercise", "--count", 3, "-o", "week")
    assert run("check", "week", *sorted(Path("week/solutions").glob("*.txt"))).exit_code == 0


def test_one_sheet_may_go_to_one_file(run):
    run("exercise", "-o", "sheet.html")
    run("exercise", "--solution", "-o", "solution.html")
    assert "<h1>Exercise 1</h1>" in Path("sheet.html").read_text()
    assert "<h1>Solution to exercise 1</h1>" in Path("solution.html").read_text()
    assert run("exercise", "-o", "sheet.pdf").exit_code == 2

"""`build`, `show` and `predict`, and how every command behaves in a shell."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mltrees._util import progress
from mltrees.cli import COMMANDS, main
from mltrees.data.bundled import SETS

GOLF = """\
1 if outlook=Sunny then node 2 elseif outlook=Overcast then node 3 elseif outlook=Rainy then node 4
2 if windy=True then node 5 elseif windy=False then node 6
3 class=Yes
4 if humidity=Normal then node 7 elseif humidity=High then node 8
5 class=No
6 class=Yes
7 class=Yes
8 class=No
"""

MLTREES = [sys.executable, "-m", "mltrees"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


def modules_loaded_by(*arguments):
    log = subprocess.run(
        [sys.executable, "-X", "importtime", *MLTREES[1:], *arguments],
        capture_output=True,
        text=True,
    )
    assert log.returncode == 0
    return {line.split("|")[-1].strip() for line in log.stderr.splitlines()}


def test_the_golf_tree_and_nothing_else():
    result = subprocess.run(
        [*MLTREES, "build", "golf", "--criterion", "gini"], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, GOLF, "")


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("criterion", ["entropy", "gini", "gain-ratio"])
def test_every_bundled_set_under_every_criterion(run, name, criterion):
    for_numbers = {"entropy": "squared-error", "gini": "variance", "gain-ratio": "sdr"}
    result = run(
        "build", name, "--criterion", criterion if SETS[name].classes else for_numbers[criterion]
    )
    assert result.exit_code == 0
    assert result.stdout.startswith("1 if ")


def test_heavy_libraries_load_only_when_needed():
    assert not {"numpy", "pandas"} & modules_loaded_by("--help")
    unneeded = {"matplotlib", "chardet", "graphviz", "pygraphviz", "sklearn"}
    assert not unneeded & modules_loaded_by("build", "golf")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build glof", "golf"),
        ("build missing.csv", "missing.csv"),
        ("build golf --criterion best", "gain-ratio"),
        ("build golf --max-depth -1", "--max-depth"),
        ("build golf --min-gain nan", "--min-gain"),
        ("build golf --target play?", "outlook"),
        ("build golf --raise", "--prune bottom-up or pessimistic"),
        ("build golf --gain-guard", "--criterion gain-ratio"),
        ("build golf --preset c45 --criterion gini", "--no-cut-penalty"),
        ("build golf --preset id3 --numeric median", "makes no thresholds"),
        ("build golf --valid golf", "--prune"),
        ("build golf -o tree.docx", ".svg"),
        ("build golf -o nowhere/tree.json", "no folder"),
        ("build golf --format adult", "--splits binary"),
        ("show missing.json", "missing.json"),
        ("show .", "."),
        ("predict missing.json golf", "missing.json"),
        ("grow golf", "grow"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(run, arguments, message):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.count("Error:") == 1
    assert message in result.stderr.split("Error:")[1]


def test_an_explicit_option_beats_the_preset(run):
    assert run("build", "golf", "--preset", "cart", "--splits", "multiway").stdout == GOLF


def test_files_are_written_by_extension_and_read_back(run):
    result = run("build", "golf", "-o", "a.json", "-o", "b.txt", "-o", "c.dot")
    assert result.stdout == ""
    assert run("show", "a.json").stdout == run("show", "b.txt").stdout == GOLF
    assert "digraph" in Path("c.dot").read_text()


def test_format_decides_for_a_txt_file_and_is_otherwise_printed(run):
    assert run("build", "golf", "--format", "dict", "-o", "tree.txt").stdout == ""
    printed = run("build", "golf", "--format", "dict", "-o", "tree.json").stdout
    assert printed == Path("tree.txt").read_text()
    assert printed.startswith("{'outlook'")


def test_an_input_is_never_written_over(run):
    Path("rows.txt").write_text("x,y\na,yes\nb,no\n")
    os.link("rows.txt", "alias.txt")
    run("build", "rows.txt", "-o", "tree.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for arguments in (
        "build rows.txt -o ./rows.txt",
        "build rows.txt -o alias.txt",
        "show tree.json -o tree.json",
        "predict tree.json rows.txt -o rows.txt",
        "predict tree.json rows.txt -o tree.json",
    ):
        assert "it is an input" in run(*arguments.split()).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_no_file_is_written_if_one_cannot_be(run):
    Path("tree.json").write_text("old")
    assert run("build", "golf", "-o", "tree.json", "-o", "tree.adult").exit_code == 2
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_predict_matches_columns_by_name_and_notes_unseen_values(run):
    run("build", "golf", "-o", "tree.json")
    rows = ["True,High,Hot,Sunny"] * 99 + ["False,Normal,Hot,Foggy"]
    result = run(
        "predict", "tree.json", "-", stdin="\n".join(["windy,humidity,temperature,outlook", *rows])
    )
    assert result.stdout.split() == ["No"] * 99 + ["Yes"]
    assert "Foggy" in result.stderr


def test_predict_gives_shares_and_paths(run):
    run("build", "golf", "-o", "tree.json")
    Path("day.csv").write_text("outlook,temperature,humidity,windy\nSunny,Hot,High,?\n")
    assert run("predict", "tree.json", "day.csv", "--proba", "--why").stdout.splitlines() == [
        "predicted,p(Yes),p(No),why",
        "Yes,0.6,0.4,60% outlook=Sunny and windy=False: node 6 says Yes; "
        "40% outlook=Sunny and windy=True: node 5 says No",
    ]


def test_a_predicted_label_is_no_formula_in_a_spreadsheet(run):
    Path("rows.csv").write_text("x,y\na,=1+1\nb,-1\n")
    run("build", "rows.csv", "-o", "tree.json")
    run("predict", "tree.json", "rows.csv", "-o", "out.csv")
    assert Path("out.csv").read_text() == "predicted\n'=1+1\n-1\n"


@posix_only
def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen(
        [*MLTREES, "build", "car"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    with process:
        assert process.stderr.read() == b""


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("output", [[], ["-o", "-", "--format", "json"]])
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered, output):
    import resource

    with (tmp_path / "tree.txt").open("w") as file:
        ended = subprocess.run(
            [*MLTREES, "build", "golf", *output],
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert ended.returncode == 2
    assert ended.stderr.endswith(b"File too large\n")


@posix_only
def test_ctrl_c_ends_cleanly(tmp_path):
    os.mkfifo(tmp_path / "rows.csv")
    process = subprocess.Popen(
        [*MLTREES, "build", tmp_path / "rows.csv"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with (tmp_path / "rows.csv").open("w"):  # This returns once the command is reading.
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].strip() == b"Interrupted."
    assert process.returncode == 130


@pytest.mark.parametrize(
    ("patience", "wanted", "shown"), [(0, True, 1), (0, False, 0), (60, True, 0)]
)
def test_one_progress_bar_for_slow_work_on_a_terminal(monkeypatch, capsys, patience, wanted, shown):
    monkeypatch.setattr(progress, "PATIENCE", patience)
    token = progress.bars_wanted.set(wanted)
    with progress.progress("Outer", 2) as advance:
        with progress.progress("Inner", 1) as inner:
            inner(1)
        advance(1)
    progress.bars_wanted.reset(token)
    assert capsys.readouterr().err == "Outer\n" * shown


@pytest.mark.parametrize("name", COMMANDS)
def test_help_starts_with_few_options_and_lists_each_once(run, name):
    sections = re.split(r"^\w[\w ]*:$", run(name, "--help").stdout, flags=re.MULTILINE)[1:]
    listed = [re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE) for text in sections]
    declared = [p.opts for p in main.get_command(None, name).params if p.opts[0].startswith("-")]
    longs = [next(flag for flag in flags if flag.startswith("--")) for flags in declared]
    assert sorted(flag for flags in listed for flag in flags) == sorted([*longs, "--help"])
    assert max(map(len, listed)) <= 20

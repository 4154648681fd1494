"""Where output goes, and what is never written over."""

import os
import subprocess
import sys

import pytest

import mltrees


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdout")
def test_standard_output_by_name_keeps_what_its_file_held(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        command = [sys.executable, "-m", "mltrees", "build", "golf", "-o", "/dev/stdout"]
        subprocess.run(command, stdout=stream, stderr=subprocess.DEVNULL, check=True)
    assert log.read_text() == f"earlier\n{mltrees.build('golf')}\n"


def test_a_dash_is_standard_output(run, tmp_path):
    assert run("build", "golf", "-o", "-").stdout == run("build", "golf").stdout
    assert not list(tmp_path.iterdir())


def test_a_read_only_file_stays(run, tmp_path, monkeypatch):
    (tmp_path / "tree.json").write_text("kept")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Modes do not bind root.
    result = run("build", "golf", "-o", "tree.json")
    assert (result.exit_code, (tmp_path / "tree.json").read_text()) == (2, "kept")
    assert "read-only" in result.stderr


def test_only_python_is_told_how_options_become_keywords(run):
    with pytest.raises(mltrees.InputError, match="In Python"):
        mltrees.load("golf", target="sky")
    assert "Python" not in run("build", "golf", "--target", "sky").stderr

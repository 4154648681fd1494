"""The manual's commands run, and print what the manual says they print."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mltrees.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/README.md")]
)
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*\n(?:>(?: .*)?\n)*)((?:(?!\$ ).*\n)*)", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def as_pattern(shown):
    """A line of three dots stands for any lines."""
    lines = [line.rstrip() for line in shown.rstrip().splitlines()]
    return "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + r"\n" for line in lines)


def run_console(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for typed, shown in COMMAND.findall(block):
        command = re.sub(r"^> ?", "", typed, flags=re.MULTILINE)
        printed = subprocess.run(
            ["bash", "-c", command],
            env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
        printed = "".join(line.rstrip() + "\n" for line in printed.rstrip().splitlines())
        assert re.fullmatch(as_pattern(shown), printed), f"$ {command}{printed[:3000]}"


@pytest.mark.skipif(not shutil.which("bash"), reason="the manual's commands are written for bash")
@each_page
def test_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "console":
            run_console(block)
            continue
        session = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
        runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        assert runner.run(session, clear_globs=False).failed == 0
        names = session.globs


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_in_the_manual(name):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    command = main.get_command(None, name)
    assert f"mltrees {name}" in manual
    assert f"mltrees {name}" in command.help
    options = [p.opts + p.secondary_opts for p in command.params if p.param_type_name == "option"]
    assert [flags for flags in options if not any(flag in manual for flag in flags)] == []

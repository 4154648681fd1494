"""Running the scripts in examples/ as their users do."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def script(name, *arguments, status=0):
    """Run a script; check its exit status, and that it advises no option that it lacks."""
    command = [sys.executable, EXAMPLES / name, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    if advised := set(re.findall(r"--[a-z-]+", result.stderr)) - {"--help"}:
        source = (EXAMPLES / name).read_text(encoding="utf-8")
        assert not [option for option in advised if option not in source], result.stderr
    return result


def lines_in(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path

"""Running the scripts in examples/ as their users do."""

import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def script(name, *arguments, status=0):
    """Run a script, check its exit status, and return the finished process."""
    command = [sys.executable, EXAMPLES / name, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def lines_in(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path

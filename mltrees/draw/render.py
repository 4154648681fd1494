"""From DOT source to a picture: by the system's `dot` if there is one, else by pygraphviz's."""

import io
import math
import re
import shutil
import subprocess
import sys

from mltrees._util.messages import InputError, note
from mltrees.draw.dot import POINTS_AN_INCH
from mltrees.draw.fonts import note_missing

# In a process of its own, because its C libraries grumble on stderr about the system's fonts.
PYGRAPHVIZ = """
import sys, pygraphviz
graph = pygraphviz.AGraph().from_string(sys.stdin.buffer.read().decode())
graph.has_layout = True
sys.stdout.buffer.write(graph.draw(format=sys.argv[1]))
"""

# Cairo, which paints for Graphviz, stops at 32,767 pixels a side, and Pillow warns past 89 million.
LONGEST_SIDE, MAX_PIXELS = 32_000, 80_000_000
LEAST_READABLE_DPI = 72
LONGEST_PDF_INCHES = 200


def render(dot: str, kind: str) -> bytes:
    """The picture of a figure that `to_dot` wrote, as svg, png or pdf."""
    # Only a font of the user's has no stand-ins after a comma. An SVG's viewer brings the letters.
    chosen = re.search(r'fontname="?([^",]+?)"? fontsize', dot)
    note_missing(chosen and chosen[1], "" if kind == "svg" else dot)
    if kind == "png":
        dpi = _affordable_dpi(dot)
        return _with_resolution(_draw(dot.replace("{", f"{{ dpi={dpi}", 1), kind), dpi)
    if kind == "pdf":
        if (longest := max(_inches(dot))) > LONGEST_PDF_INCHES:
            note(
                f"the PDF is {longest:,.0f} inches long, and some viewers stop at "
                f"{LONGEST_PDF_INCHES}; SVG has no such limit"
            )
        # Blanks of the same length, since a PDF finds its parts by their offsets.
        dated = _draw(dot, kind)
        return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda date: b" " * len(date[0]), dated)
    return _draw(dot, kind)


def _draw(dot: str, kind: str) -> bytes:
    commands = {"pygraphviz": [sys.executable, "-P", "-c", PYGRAPHVIZ, kind]}
    if program := shutil.which("dot"):
        commands = {program: [program, f"-T{kind}"], **commands}
    failures: list[str] = []
    for name, command in commands.items():
        result = subprocess.run(command, input=dot.encode(), capture_output=True)
        if result.returncode == 0:
            if failures:  # Some systems package Graphviz's plug-ins apart from `dot`.
                note(f"{failures[0]}; drew with {name} instead")
            return result.stdout
        cause = result.stderr.decode(errors="replace").strip().rpartition("\n")[-1]
        failures.append(f"{name} failed ({cause or f'status {result.returncode}'})")
    raise InputError(f"cannot draw: {' and '.join(failures)}; install Graphviz from graphviz.org")


def _setting(dot: str, name: str) -> list[float]:
    """The numbers in a setting of the whole graph, which come before any text of the user's."""
    found = re.search(rf'\b{name}="?([\d.,]+)', dot.partition("]")[0])
    return [float(number) for number in found[1].split(",")] if found else []


def _inches(dot: str) -> tuple[float, float]:
    """The figure's width and height, after it is shrunk to any `size` that it sets."""
    width, height = (points / POINTS_AN_INCH for points in _setting(dot, "bb")[2:])
    most_width, most_height = _setting(dot, "size") or (width, height)
    scale = min(1, most_width / width, most_height / height)
    return width * scale, height * scale


def _affordable_dpi(dot: str) -> int:
    wanted, (width, height) = int(*_setting(dot, "png_dpi")), _inches(dot)
    most = int(min(LONGEST_SIDE / max(width, height), math.sqrt(MAX_PIXELS / (width * height))))
    if wanted <= most:
        return wanted
    size = f"the figure is {width:,.0f} by {height:,.0f} inches"
    if most < LEAST_READABLE_DPI:
        raise InputError(
            f"{size}, too large for a PNG that can be read; "
            "write an .svg file, or draw less with --show-depth"
        )
    note(f"{size}, so the PNG has {most} dpi, not {wanted}")
    return most


def _with_resolution(png: bytes, dpi: int) -> bytes:
    """Graphviz does not record the dpi, by which a word processor knows the picture's real size."""
    from PIL import Image

    file = io.BytesIO()
    Image.open(io.BytesIO(png)).save(file, "png", dpi=(dpi, dpi))
    return file.getvalue()

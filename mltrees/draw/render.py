"""From DOT source to a picture: by the system's `dot` if there is one, else by pygraphviz's."""

import math
import re
import shutil
import struct
import subprocess
import zlib
from typing import Literal, TypeAlias

from mltrees.messages import InputError, note

Kind: TypeAlias = Literal["svg", "png", "pdf"]

# Cairo, which paints for Graphviz, stops at 32,767 pixels a side; each pixel takes four bytes.
LONGEST_SIDE, MOST_PIXELS = 32_000, 80_000_000
LEAST_READABLE_DPI = 72
LONGEST_PDF_INCHES = 200

PNG_HEADER_LENGTH = 33
INCHES_A_METRE = 1 / 0.0254


def render(dot: str, kind: Kind) -> bytes:
    """The picture of a figure that `to_dot` wrote."""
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


def _draw(dot: str, kind: Kind) -> bytes:
    if program := shutil.which("dot"):
        result = subprocess.run([program, f"-T{kind}"], input=dot.encode(), capture_output=True)
        if result.returncode == 0:
            return result.stdout
        # Some systems package Graphviz's plug-ins apart from it.
        cause = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        note(f"{program} failed ({cause or 'no message'}); drew with pygraphviz instead")

    import pygraphviz

    graph = pygraphviz.AGraph().from_string(dot)
    graph.has_layout = True
    return bytes(graph.draw(format=kind))


def _setting(dot: str, name: str) -> list[float]:
    """The numbers in a setting of the whole graph, which come before any text of the user's."""
    found = re.search(rf'\b{name}="?([\d.,]+)', dot.partition("]")[0])
    return [float(number) for number in found[1].split(",")] if found else []


def _inches(dot: str) -> tuple[float, float]:
    width, height = _setting(dot, "size") or [points / 72 for points in _setting(dot, "bb")[2:]]
    return width, height


def _affordable_dpi(dot: str) -> int:
    wanted, (width, height) = int(*_setting(dot, "png_dpi")), _inches(dot)
    most = int(min(LONGEST_SIDE / max(width, height), math.sqrt(MOST_PIXELS / (width * height))))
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
    """Graphviz leaves out the chunk by which a word processor knows the picture's real size."""
    pixels_a_metre = round(dpi * INCHES_A_METRE)
    content = struct.pack(">IIB", pixels_a_metre, pixels_a_metre, 1)
    named = b"pHYs" + content
    chunk = struct.pack(">I", len(content)) + named + struct.pack(">I", zlib.crc32(named))
    return png[:PNG_HEADER_LENGTH] + chunk + png[PNG_HEADER_LENGTH:]

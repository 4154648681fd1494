"""Finding the tree in what Weka prints for J48 or Id3. The tree itself is an indented one."""

import re
from collections.abc import Sequence

from mltrees.formats.lines import Line

HEADING = re.compile(r"\s*(?:J48 (?:un)?pruned tree|Id3)")
UNDERLINE = re.compile(r"\s*-{5,}")
AFTERWORD = re.compile(r"\s*(?:Number of Leaves\s*:|Size of the tree\s*:|Time taken to |=== )")


def tree_in_report(lines: Sequence[Line]) -> list[Line]:
    """The lines between Weka's heading and its statistics; all of them, if there are neither."""
    start = next((n + 1 for n, line in enumerate(lines) if HEADING.fullmatch(line.text)), 0)
    tree = []
    for line in lines[start:]:
        if AFTERWORD.match(line.text):
            break
        if not UNDERLINE.fullmatch(line.text):
            tree.append(line)
    return tree

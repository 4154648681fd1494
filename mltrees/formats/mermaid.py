"""The `mermaid` format: a flowchart that GitHub, GitLab and many editors draw inside Markdown."""

import re

from mltrees._util.messages import note
from mltrees._util.text import MISSING, spell_word
from mltrees.tree.conditions import Above, AtMost, Condition, branch_label
from mltrees.tree.tree import Tree

# Mermaid's defaults for `maxEdges` and `maxTextSize`, which a diagram cannot raise for itself.
MAX_EDGES = 500
MAX_CHARACTERS = 50_000

# Labels are read as Markdown and HTML even inside quotes, so only letters and digits are safe,
# with one blank, dot or dash between them. And `direction TB` is a command wherever it stands.
UNSAFE = re.compile(r"(?<=direction) |(?!(?<=[^\W_])[ .-][^\W_])[\W_]")


def write(tree: Tree) -> str:
    lines = ["flowchart TD"]
    for node in tree.root.breadth_first():
        if node.is_leaf:
            lines.append(f'    n{node.number}(["{_label(node.label)}"])')
        else:
            lines.append(f'    n{node.number}["{_label(node.attribute)}"]')
        if node.parent and node.condition:
            label = _edge_label(node.condition)
            lines.append(f'    n{node.parent.number} -->|"{label}"| n{node.number}')
    chart = "\n".join(lines) + "\n"
    if len(tree) - 1 > MAX_EDGES or len(chart) > MAX_CHARACTERS:
        note(
            f"Mermaid draws at most {MAX_EDGES} branches and {MAX_CHARACTERS:,} characters "
            "unless it is set up for more; build a smaller tree, or draw this one as SVG"
        )
    return chart


def _edge_label(condition: Condition) -> str:
    if isinstance(condition, AtMost | Above):
        return re.sub("[<>]", lambda sign: _label(sign[0]), branch_label(condition))
    return ", ".join(map(_label, condition.values)) or "none"


def _label(word: str | None) -> str:
    """A word with entity codes in place of whatever Mermaid might act on.

    >>> _label("<=50K"), _label("HS-grad 2.5")
    ('#60;#61;50K', 'HS-grad 2.5')
    """
    if not word or word == MISSING or not word.isprintable() or word != word.strip():
        word = spell_word(word)  # Bare, it would be hard to see, or pass for a missing value.
    return UNSAFE.sub(lambda unsafe: f"#{ord(unsafe[0])};", word)

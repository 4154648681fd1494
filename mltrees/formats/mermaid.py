"""The `mermaid` form: a flowchart that GitHub, GitLab and many editors draw inside Markdown."""

import re

from mltrees.messages import note
from mltrees.spelling import GAP, spell_number, spell_word
from mltrees.tree.conditions import Above, AtMost, Condition
from mltrees.tree.tree import Tree

# Mermaid's defaults for `maxEdges` and `maxTextSize`, which a diagram cannot raise for itself.
MOST_EDGES = 500
MOST_CHARACTERS = 50_000

# Labels are read as Markdown and HTML even inside quotes, so only letters and digits are safe,
# with one blank, dot or dash between them. And `direction TB` is a command wherever it stands.
UNSAFE = re.compile(r"(?<=direction) |(?!(?<=[^\W_])[ .-][^\W_])[\W_]")


def write(tree: Tree) -> str:
    lines = ["flowchart TD"]
    for node in tree.root.breadth_first():
        if node.is_leaf:
            lines.append(f'    n{node.number}(["{_escaped(_shown(node.label))}"])')
        else:
            lines.append(f'    n{node.number}["{_escaped(_shown(node.attribute))}"]')
        if node.parent and node.condition:
            label = _escaped(_edge_label(node.condition))
            lines.append(f'    n{node.parent.number} -->|"{label}"| n{node.number}')
    chart = "\n".join(lines) + "\n"
    if len(tree) - 1 > MOST_EDGES or len(chart) > MOST_CHARACTERS:
        note(
            f"Mermaid draws at most {MOST_EDGES} branches and {MOST_CHARACTERS:,} characters "
            "unless it is set up for more; build a smaller tree, or draw this one as SVG"
        )
    return chart


def _edge_label(condition: Condition) -> str:
    if isinstance(condition, AtMost | Above):
        return f"{'≤' if isinstance(condition, AtMost) else '>'} {spell_number(condition.cut)}"
    return ", ".join(map(_shown, condition.values)) or "none"


def _shown(word: str | None) -> str:
    """A word as it is, unless it would be invisible or pass for a gap."""
    visible = word and word != GAP and word.isprintable() and word == word.strip()
    return str(word) if visible else spell_word(word)


def _escaped(label: str) -> str:
    """Mermaid's entity codes in place of whatever it might act on.

    >>> _escaped("<=50K"), _escaped("HS-grad 2.5")
    ('#60;#61;50K', 'HS-grad 2.5')
    """
    return UNSAFE.sub(lambda unsafe: f"#{ord(unsafe[0])};", label)

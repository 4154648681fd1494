"""The `mermaid` format: a flowchart that GitHub, GitLab and many editors draw inside Markdown."""

import re
from collections import defaultdict

from mltrees._util.messages import note
from mltrees._util.text import MISSING, spell_word
from mltrees.formats.graphs import STRING, unescaped
from mltrees.formats.lines import NODE_NUMBER, Line
from mltrees.formats.tokens import unquoted
from mltrees.tree.conditions import Above, AtMost, Condition, branch_label
from mltrees.tree.tree import Tree

# Mermaid's defaults for `maxEdges` and `maxTextSize`, which a diagram cannot raise for itself.
MAX_EDGES = 500
MAX_CHARACTERS = 50_000

# Labels are read as Markdown and HTML even inside quotes, so only letters and digits are safe,
# with one blank, dot or dash between them. And `direction TB` is a command wherever it stands.
UNSAFE = re.compile(r"(?<=direction) |(?!(?<=[^\W_])[ .-][^\W_])[\W_]")

LABEL = r"(?:[^\W_]|(?<=[^\W_])[ .-](?=[^\W_])|#\d{1,6};)++"
BRANCH = rf'(?P<sign>#6[02];|[≤≥]) (?P<bound>[^"]+)|(?P<values>{LABEL}(?:, {LABEL})*)'
STATEMENT = re.compile(
    rf'\s*n(?P<number>{NODE_NUMBER})(?:\["(?P<attribute>{LABEL})"\]|\(\["(?P<label>{LABEL})"\]\)'
    rf'| -->\|"(?:{BRANCH})"\| n(?P<child>{NODE_NUMBER}))'
)
"""A line as `write` writes it."""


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


def as_text(lines: list[Line]) -> list[Line]:
    """A flowchart just as `write` writes it, in the `text` format; any other lines as they are.

    With no table, only its escapes tell a subset from a value with a comma, or a name from a mark.
    """
    found = {line: parts for line in lines if (parts := STATEMENT.fullmatch(line.text))}
    if lines[0].text != "flowchart TD" or len(found) != len(lines) - 1:
        return lines
    branches = defaultdict(list)
    for parts in found.values():
        if parts["child"]:
            branches[parts["number"]].append(f"{_test(parts)} then node {parts['child']}")
    nodes = []
    for line, parts in found.items():
        if parts["label"]:
            nodes.append(Line(line.number, f"{parts['number']} class={_word(parts['label'])}"))
        elif parts["attribute"]:
            tests = (_word(parts["attribute"]) + each for each in branches[parts["number"]])
            nodes.append(Line(line.number, f"{parts['number']} if {' elseif '.join(tests)}"))
    return nodes or lines


def _test(edge: re.Match[str]) -> str:
    """All that follows the attribute in a condition."""
    if edge["sign"]:
        return unescaped(edge["sign"]) + spell_word(edge["bound"])
    words = list(map(_word, edge["values"].split(", ")))
    return f" in {{{','.join(words)}}}" if len(words) > 1 else f"={words[0]}"


def _word(label: str) -> str:
    """The word that `_label` was given, as `spell_word` has it."""
    word = unescaped(label)
    is_spelled = re.fullmatch(STRING, word) and _label(unquoted(word)) == label
    return word if is_spelled or word == MISSING else spell_word(word)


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

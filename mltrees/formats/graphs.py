"""Trees that are printed a node at a time, with links between them, set out as indented lines.

These are the `text` format, MATLAB's `view`, Graphviz's DOT and Mermaid's flowcharts.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mltrees.formats.lines import NODE_NUMBER, Line, UnlinkedNode, in_order, quotation
from mltrees.formats.outline import Row
from mltrees.formats.tokens import masked, unquoted
from mltrees.tree.node import Node

Printed = UnlinkedNode[str]
"""A node whose label and branches are still text."""


def graph_in(lines: Sequence[Line]) -> list[Row]:
    """The graph among these lines, if there is one: each branch, and under it its node."""
    if not (nodes := list(_numbered(lines)) or _drawn(lines)):
        return []
    by_number = {entry.node.number: entry for entry in nodes}
    rows, waiting = [], [(in_order(nodes)[0], "", 0)]
    while waiting:
        (node, branches, place), branch, depth = waiting.pop()
        line, label = int(place.removeprefix("line ")), node.label or "root" * (not depth)
        rows += [Row(depth, Line(line, branch), node.number)] * bool(branch)
        rows += [Row(depth + 1, Line(line, label), node.number)] * bool(label)
        waiting += [(by_number[child], text, depth + 2) for text, child in branches[::-1]]
    return rows


# Numbered statements: `1 if x<2 then node 2 elseif x>=2 then node 3`

NUMBERED = re.compile(rf"(?i)[\s%]*(?:node\s*)?({NODE_NUMBER})\s*+[.:)]?\s*")
IF = re.compile(r"(?i)(?:else\s*if|elif|if)(?:\s+|(?=\())")
TARGET = rf"\s*+(?:go\s*to\s*)?(?:node\s*)?({NODE_NUMBER})\b[\s,;.]*"
THEN = re.compile(rf"(?i)[\s,]then{TARGET}")
OTHERWISE = re.compile(rf"(?i)else{TARGET}$")
LINK = re.compile(rf"{THEN.pattern}|\snode\s*\d+$")
LEAF = re.compile(r"(?i)(?:class|fit|value)\s*[=:]")
REMARK = re.compile(r"\s(?:#|//)\s")


def _numbered(lines: Sequence[Line]) -> Iterator[Printed]:
    statements = [(NUMBERED.match(line.text), line) for line in _statements(lines)]
    found = [(int(at[1]), line.text[at.end() :], line) for at, line in statements if at]
    tests = [(text, line) for _, text, line in found if IF.match(text)]
    leaves = [line for _, text, line in found if LEAF.match(text)]
    # Numbered rules, such as `1. if x=p then 0`, have no leaves of their own.
    linking = (text for text, line in tests if leaves or "node" in line.text.lower())
    if not any(LINK.search(masked(text)) for text in linking):
        return
    own = [line.number for line in leaves] + [line.number for _, line in tests]
    first, last = min(own), max(own)
    for number, text, line in found:
        place = f"line {line.number}"
        if LEAF.match(text):
            yield UnlinkedNode(Node(number, label=text), (), place)
        elif IF.match(text) or first < line.number < last:
            yield UnlinkedNode(Node(number), list(_branches(text, line)), place)


def _statements(lines: Sequence[Line]) -> Iterator[Line]:
    """One line a node, without remarks. A line that starts with `else` carries on the last."""
    groups: list[list[Line]] = []
    for line in lines:
        remark = REMARK.search(line.text) and REMARK.search(masked(line.text))
        text = line.text[: remark.start() if remark else None].strip()
        if not (groups and text.lower().startswith(("else", "elif"))):
            groups.append([])
        groups[-1].append(Line(line.number, text))
    return (Line(group[0].number, " ".join(part.text for part in group)) for group in groups)


def _branches(statement: str, line: Line) -> Iterator[tuple[str, int]]:
    """Each branch's condition, and the node that it leads to."""
    mask, position, count = masked(statement), 0, 0
    while (opening := IF.match(mask, position)) and (then := THEN.search(mask, opening.end())):
        yield statement[opening.end() : then.start()].strip(" ,"), int(then[1])
        position, count = then.end(), count + 1
    rest = mask[position:].lower()
    # After both sides, MATLAB's `else` gives the class of a row with a missing value.
    if count > 1 and re.match(r"else\s(?!\s*(?:node|go\s*to|if)\b)", rest):
        return
    if otherwise := OTHERWISE.match(mask, position):
        yield "else", int(otherwise[1])
    elif rest or not position:
        raise line.error(
            f"cannot read {quotation(statement[position:] or line.text)}; write a node like "
            "'1 if windy=True then node 2 elseif windy=False then node 3' or '2 class=Yes'"
        )


# Drawings: `0 [label="x <= 2"]; 0 -> 1 [label="True"]` and `a["x"] -->|"Sunny"| b(["Yes"])`

STRING = r'"(?:[^"\\]|\\.)*+"'
NAME = rf"(?:{STRING}|[\w.]+)"
HTML = r"<(?:[^<>]|<[^<>]*+>)*+>"
DOT = re.compile(
    rf"({NAME})(?:\s*->\s*({NAME}))?\s*(?:\[((?:{STRING}|{HTML}|[^\]\"<])*+)\])?(?:\s*=\s*{NAME})?"
)
DOT_SETTING = re.compile(rf"(\w+)\s*=\s*({STRING}|{HTML}|[^\s,;]+)")
SHAPE = rf"(\w+)(?:[\[({{]+({STRING}|[^\])}}]*)[\])}}]+)?"
MERMAID = re.compile(rf"\s*{SHAPE}(?:\s*(?:--\s*([^->]+?)\s*)?--+>\s*(?:\|([^|]*)\|)?\s*{SHAPE})?")


def _drawn(lines: Sequence[Line]) -> list[Printed]:
    labels: dict[str, str] = {}
    places: dict[str, int] = {}
    edges: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for line, name, label, head in _dot(lines) or _mermaid(lines):
        for each in filter(None, (name, head)):
            places.setdefault(each, line.number)
        if head:
            edges[name].append((label, head))
        elif label:
            labels[name] = label
    # Many programs draw each class once, with all of its leaves' edges going to it.
    reached = Counter[str]()
    for own in list(edges.values()):
        for at, (label, head) in enumerate(own):
            reached[head] += 1
            if reached[head] > 1 and head not in edges:
                own[at] = label, (twin := f"{head}\0{reached[head]}")
                labels[twin], places[twin] = labels.get(head, head), places[head]
    are_numbers = all(re.fullmatch(NODE_NUMBER, name) for name in places)
    numbers = {name: int(name) if are_numbers else n for n, name in enumerate(places, 1)}
    # scikit-learn labels only the root's edges.
    is_sklearn = [label for label, _ in next(iter(edges.values()), [])] == ["True", "False"]
    nodes = []
    for name, number in numbers.items():
        branches = [(label, numbers[head]) for label, head in edges.get(name, ())]
        if is_sklearn and [label for label, _ in branches] == ["", ""]:
            branches = [("True", branches[0][1]), ("False", branches[1][1])]
        label = labels.get(name, name)
        label = label if edges else f"class {label}"
        nodes.append(UnlinkedNode(Node(number, label=label), branches, f"line {places[name]}"))
    return nodes


def _dot(lines: Sequence[Line]) -> list[tuple[Line, str, str, str | None]]:
    """Each node or edge: its line, its name or its tail's, its label, and its head."""
    starts = (at for at, line in enumerate(lines) if re.search(r"\bdigraph\b.*\{", line.text))
    if (start := next(starts, None)) is None:
        return []
    text = "\n".join(line.text for line in lines[start:])
    found, place, end = [], start, text.index("{")
    for statement in DOT.finditer(text, end):
        between = text[end : statement.start()]
        place, end = place + between.count("\n"), statement.end()
        if re.search(r"(?m)^\}", between):
            break
        name, head, listed = statement.groups()
        settings = dict(DOT_SETTING.findall(listed or ""))
        label = settings.get("label") or settings.get("headlabel") or settings.get("xlabel") or ""
        if head or (label and name not in ("graph", "node", "edge")):
            found.append((lines[place], name.strip('"'), _plain(label), head and head.strip('"')))
        place += statement[0].count("\n")
    return found


def _plain(label: str) -> str:
    """A label's lines, on one line."""
    if label.startswith("<"):
        label = re.sub(r"(?i)<sub>(\d+)</sub>", r"[\1]", label[1:-1])
        label = html.unescape(re.sub(r"<[^<>]*>", "\n", label))
    elif label.startswith('"'):
        label = re.sub(r"\\[nlr]", "\n", label[1:-1]).replace('\\"', '"')
    # scikit-learn wraps its counts, may leave out the names of its figures, and has `y[0]`.
    label = re.sub(r"\[[\d\s.,]+\]", lambda counts: counts[0].replace("\n", ", "), label)
    label = re.sub(r"^(?:node )?#\d+\n", "", label)
    label = re.sub(r"(?m)^((?:.*<=.*\n)?)(?:-?[\d.]+%?\n)+", r"\1value = ", label)
    label = re.sub(r"(?<=\d\]\n)(?!class = )(?=[^=\n]+$)", "class = ", label)
    return "; ".join(re.sub(r"\by\[(\d+)\]$", r"\1", label).splitlines())


def unescaped(label: str) -> str:
    """A Mermaid label with characters in place of its entity codes."""
    return re.sub(r"#(\d{1,6});", lambda code: chr(int(code[1])), label)


def _mermaid(lines: Sequence[Line]) -> list[tuple[Line, str, str, str | None]]:
    def plain(label: str | None) -> str:
        return unescaped(unquoted(label) if label and label.startswith('"') else label or "")

    found: list[tuple[Line, str, str, str | None]] = []
    is_inside = False
    for line in lines:
        if re.fullmatch(r"\s*(?:flowchart|graph) (?:TD|TB|LR);?", line.text):
            is_inside = True
        elif is_inside and (parts := MERMAID.fullmatch(line.text.rstrip(";"))):
            name, label, inline, barred, head, head_label = parts.groups()
            found += [(line, name, plain(label), None)] * bool(label)
            if head:
                found.append((line, name, plain(inline or barred), head))
                found.append((line, head, plain(head_label), None))
    return found

"""The `text` format: one numbered line a node.

1 if windy=True then node 2 elseif windy=False then node 3
2 class=No
3 class=Yes
"""

import re
from collections.abc import Iterator, Sequence

from mltrees.data.schema import Schema
from mltrees.formats.lines import NODE_NUMBER, Line, UnlinkedNode, link, quotation
from mltrees.formats.phrases import CLASS_IS, ELSE, masked, read_conditions, read_value
from mltrees.tree.node import Node
from mltrees.tree.tree import Tree

NUMBERED = re.compile(rf"(?i)\s*(?:node\s*)?({NODE_NUMBER})\s*+[.:)]?\s*")
IF = re.compile(r"(?i)(?:else\s*if|elif|if)(?:\s+|(?=\())")
TARGET = rf"\s*+(?:go\s*to\s*)?(?:node\s*)?({NODE_NUMBER})\b[\s,;.]*"
THEN = re.compile(rf"(?i)[\s,]then{TARGET}")
OTHERWISE = re.compile(rf"(?i)else{TARGET}$")
REMARK = re.compile(r"\s(?:#|//)\s")


def write(tree: Tree) -> str:
    return "".join(f"{node.number} {_statement(node)}\n" for node in tree.root.breadth_first())


def _statement(node: Node) -> str:
    if node.is_leaf:
        return node.prediction
    branches = (f"{child.condition} then node {child.number}" for child in node.children)
    return "if " + " elseif ".join(branches)


def recognises(lines: Sequence[Line]) -> bool:
    """Whether some line is an inner node of this format. A lone leaf is an indented tree too."""
    starts = (NUMBERED.match(line.text) for line in lines)
    return any(start and IF.match(start.string, start.end()) for start in starts)


def read(lines: Sequence[Line], schema: Schema | None) -> Node:
    return link([_read_node(line, schema) for line in _statements(lines)])


def _statements(lines: Sequence[Line]) -> Iterator[Line]:
    """One line a node, without remarks. A line that starts with `else` carries on the last."""
    groups: list[list[Line]] = []
    for line in lines:
        remark = REMARK.search(masked(line.text))
        text = line.text[: remark.start() if remark else None].strip()
        if not (groups and text.lower().startswith(("else", "elif"))):
            groups.append([])
        groups[-1].append(Line(line.number, text))
    return (Line(group[0].number, " ".join(part.text for part in group)) for group in groups)


def _read_node(line: Line, schema: Schema | None) -> UnlinkedNode:
    start = NUMBERED.match(line.text)
    if not start:
        raise line.error(
            f"{quotation(line.text)} does not start with a node number; "
            "add one, or put # before a comment"
        )
    number, statement, place = int(start[1]), line.text[start.end() :], f"line {line.number}"
    if leaf := CLASS_IS.match(statement):
        return UnlinkedNode(
            Node(number, label=read_value(statement[leaf.end() :], line)), (), place
        )
    texts, children = zip(*_branches(statement, line), strict=True)
    conditions = read_conditions([(text, line) for text in texts], schema)
    return UnlinkedNode(Node(number), list(zip(conditions, children, strict=True)), place)


def _branches(statement: str, line: Line) -> Iterator[tuple[str, int]]:
    """Each branch's condition, still as text, and the node that it leads to."""
    mask, position = masked(statement), 0
    while (opening := IF.match(mask, position)) and (then := THEN.search(mask, opening.end())):
        condition = statement[opening.end() : then.start()].strip(" ,")
        bracketed = condition.startswith("(") and condition.endswith(")")
        yield condition[1:-1] if bracketed else condition, int(then[1])
        position = then.end()
    if otherwise := OTHERWISE.match(mask, position):
        yield ELSE, int(otherwise[1])
    elif position < len(mask) or not position:
        raise line.error(
            f"cannot read {quotation(statement[position:] or line.text)}; write a node like "
            "'1 if windy=True then node 2 elseif windy=False then node 3' or '2 class=Yes'"
        )

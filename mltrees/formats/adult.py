"""The `adult` format: the model file of the Adult income assignment, for two-way splits.

n1:NULL:marital:Married:n2:Never-married,Not-married:n3:00010000000
n2:n1:leaf:>50K
n3:n1:leaf:<=50K
"""

import re
from collections.abc import Sequence

from mltrees._util.messages import InputError
from mltrees._util.text import MISSING, spell_word
from mltrees.formats.lines import NODE_NUMBER, Line, UnlinkedNode, link, quotation
from mltrees.tree.conditions import Condition, Equals, OneOf
from mltrees.tree.node import Node
from mltrees.tree.splits import conditions_of
from mltrees.tree.tree import Tree

ID = rf"\s*(?:n|node)?({NODE_NUMBER})\s*"
# The assignment's own example has `Line1:` before each line.
START = re.compile(rf"(?i)(?:\s*line\s*[0-9]+\s*:)?{ID}:(?:\s*(?:null|none)\s*|{ID}):")
USED = r"(?::[01\s]*)?"
LEAF = re.compile(rf"(?i)\s*leaf(?:\s*:|\s)([^:]+){USED}")
TEST = re.compile(rf"(?i)([^:]+):([^:]*):{ID}:([^:]*):{ID}{USED}")


def write(tree: Tree) -> str:
    lines = []
    used = {0: "0" * len(tree.schema.attributes)}  # By node number; 0 stands above the root.
    for node in tree.root.breadth_first():
        parent = node.parent.number if node.parent else 0
        start = f"n{node.number}:{f'n{parent}' if parent else 'NULL'}"
        if node.is_leaf:
            lines.append(f"{start}:leaf:{_field(node.label)}\n")
            continue
        position = tree.splits.attribute[node.number - 1]
        used[node.number] = used[parent][:position] + "1" + used[parent][position + 1 :]
        branches = ":".join(
            f"{','.join(map(_field, side))}:n{child.number}"
            for side, child in zip(_sides(tree, node), node.children, strict=True)
        )
        lines.append(f"{start}:{_field(node.attribute)}:{branches}:{used[node.number]}\n")
    return "".join(lines)


def _sides(tree: Tree, node: Node) -> tuple[Sequence[str | None], Sequence[str | None]]:
    """Every value of the attribute, on the left or the right."""
    index = node.number - 1
    attribute = tree.schema.attributes[tree.splits.attribute[index]]
    match conditions_of(tree.schema, tree.splits, index):
        case [Equals() | OneOf() as left, Equals() | OneOf() as right]:
            placed = {*left.values, *right.values}
            return left.values, [
                *right.values,
                *(v for v in attribute.values or () if v not in placed),
            ]
    name = spell_word(attribute.name)
    if attribute.is_numeric:
        fault, fix = f"splits the numeric attribute {name}", "add --categorical all --splits binary"
    else:
        fault, fix = f"splits {name} {len(node.children)} ways", "add --splits binary"
    raise InputError(
        f"the adult format holds only splits into two sets of values, and node {node.number} "
        f"{fault}; {fix} when you build the tree, or use the text or json format"
    )


def _field(word: str | None) -> str:
    if word is None:
        return MISSING
    if (
        word in ("", MISSING)
        or word != word.strip()
        or re.search("[:,]", word)
        or not word.isprintable()
    ):
        raise InputError(
            f"the adult format cannot hold {spell_word(word)}: it has no quoting, so a word cannot "
            "be empty or ?, have blanks around it, or hold a colon, comma or control character; "
            "use the text or json format"
        )
    return word


def lines_in(lines: Sequence[Line]) -> Sequence[Line]:
    """Those from its first node to its last, if the text has a root in this format."""
    starts = {at: start for at, line in enumerate(lines) if (start := START.match(line.text))}
    has_root = any(not start[2] for start in starts.values())
    is_ours = any(re.search("(?i)leaf|:.*:.*:.*:.*:", lines[at].text) for at in starts)
    return lines[min(starts) : max(starts) + 1] if has_root and is_ours else ()


def read(lines: Sequence[Line]) -> Node:
    """`attr_used` follows from the splits, so it is passed over."""
    unlinked, parents = zip(*map(_read_node, lines), strict=True)
    root = link(unlinked)
    for entry, stated in zip(unlinked, parents, strict=True):
        parent = entry.node.parent.number if entry.node.parent else None
        if stated != parent:
            truth = (
                "NULL, since it is the root" if parent is None else f"n{parent}, which leads to it"
            )
            raise entry.error(f"names the wrong parent; write {truth}")
    return root


def _read_node(line: Line) -> tuple[UnlinkedNode[Condition], int | None]:
    """The node, and the parent that it names."""
    if start := START.match(line.text):
        number, parent = int(start[1]), int(start[2]) if start[2] else None
        place = f"line {line.number}"
        if leaf := LEAF.fullmatch(line.text, start.end()):
            return UnlinkedNode(Node(number, label=_value(leaf[1])), (), place), parent
        if test := TEST.fullmatch(line.text, start.end()):
            branches = [
                (OneOf(test[1].strip(), _values(values)), int(child))
                for values, child in (test.group(2, 3), test.group(4, 5))
            ]
            return UnlinkedNode(Node(number), branches, place), parent
    raise line.error(
        f"cannot read {quotation(line.text)}; write a node like "
        "'n1:NULL:age:young:n2:adult,old:n3' or 'n2:n1:leaf:>50K'"
    )


def _values(field: str) -> tuple[str | None, ...]:
    return tuple(_value(item) for item in field.split(",") if item.strip())


def _value(field: str) -> str | None:
    return None if field.strip() == MISSING else field.strip()

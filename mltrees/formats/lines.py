"""What every reader shares: the lines of a written tree, and joining its nodes up."""

import re
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from mltrees._util.messages import InputError
from mltrees.tree.conditions import Condition
from mltrees.tree.node import Node

# A code fence or a comment; but `#legs <= 2` is how Weka tests an attribute called `#legs`.
IGNORED = re.compile(r"\s*(?:$|```|~~~|//|#(?!\w\S* (?:=|<=|>) ))")

KNITTED = re.compile(r"^(?:##|#>) (?=[ |\[]|\d+\))", re.MULTILINE)
"""What R Markdown puts before a line of output."""

LONGEST_QUOTATION = 60


class Line(NamedTuple):
    """A line, with its number in the file."""

    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


def in_file(source: str, message: str) -> str:
    """A reader's message, with its file's name before it."""
    return f"{source}{',' if message.startswith('line ') else ':'} {message}"


def numbered_lines(text: str) -> list[Line]:
    """The lines that say something. Only CR and LF end one: other breaks may be in a value."""
    texts = KNITTED.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
    return [Line(n, text.rstrip()) for n, text in enumerate(texts, 1) if not IGNORED.match(text)]


def quotation(text: str) -> str:
    """A piece of a line for a message, cut short if it is long."""
    text = text.strip()
    return repr(text if len(text) <= LONGEST_QUOTATION else text[:LONGEST_QUOTATION] + "...")


NODE_NUMBER = r"[0-9]{1,100}"
"""Long enough for children numbered 2n and 2n + 1."""


Branch = TypeVar("Branch")


class UnlinkedNode(NamedTuple, Generic[Branch]):
    """A node that has no children yet: only the condition and the number of each."""

    node: Node
    branches: Sequence[tuple[Branch, int]]
    place: str  # Where it was written, such as "line 3".

    def error(self, fault: str) -> InputError:
        return InputError(f"{self.place}: node {self.node.number} {fault}")


def link(unlinked: Sequence[UnlinkedNode[Condition]]) -> Node:
    """The root of these nodes, which may come in any order."""
    reached, nodes = in_order(unlinked), {entry.node.number: entry.node for entry in unlinked}
    # Bottom-up, because anytree looks through all of a parent's ancestors on each attachment.
    for entry in reversed(reached):
        for condition, number in entry.branches:
            nodes[number].condition, nodes[number].parent = condition, entry.node
    return reached[0].node


def in_order(unlinked: Sequence[UnlinkedNode[Branch]]) -> list[UnlinkedNode[Branch]]:
    """The nodes breadth first, if they are one tree."""
    by_number: dict[int, UnlinkedNode[Branch]] = {}
    for entry in unlinked:
        first = by_number.setdefault(entry.node.number, entry)
        if first is not entry:
            raise entry.error(f"is also at {first.place}; give each node a number of its own")
    parents = _parents(by_number)

    roots = [entry for number, entry in by_number.items() if number not in parents]
    if len(roots) > 1:
        root = next((entry for entry in roots if entry.branches), roots[0])
        stray = next(entry for entry in roots if entry is not root)
        raise stray.error("cannot be reached: no branch leads to it; add one, or remove the node")
    reached = roots
    for entry in reached:
        reached += [by_number[child] for _, child in entry.branches]
    if len(reached) < len(unlinked):
        unreached = by_number.keys() - {entry.node.number for entry in reached}
        looped = by_number[_on_a_cycle(min(unreached), parents)]
        raise looped.error("lies below itself; a branch cannot lead back up the tree")
    return reached


def _parents(by_number: dict[int, UnlinkedNode[Branch]]) -> dict[int, int]:
    parents: dict[int, int] = {}
    for number, entry in by_number.items():
        for _, child in entry.branches:
            if child not in by_number:
                raise entry.error(f"leads to node {child}, which is missing; add it")
            if child in parents:
                raise entry.error(
                    f"leads to node {child}, and so does another branch, of node "
                    f"{parents[child]}; give each branch a node of its own"
                )
            parents[child] = number
    return parents


def _on_a_cycle(number: int, parents: dict[int, int]) -> int:
    """Climbing from a node that is not under the root ends by going round in a circle."""
    passed = set()
    while number not in passed:
        passed.add(number)
        number = parents[number]
    return number

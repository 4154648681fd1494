"""The anytree node that writers, figures and users walk."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from anytree import NodeMixin

from mltrees._util.text import spell_word
from mltrees.tree.conditions import Condition


class Node(NodeMixin):  # type: ignore[misc]
    """A node of a decision tree.

    Attributes:
        number: Its number, breadth first from 1.
        condition: What a row must meet to come here from the parent; None at the root.
        branch: That condition as text, for anytree's exporters.
        label: The class that it predicts or, in a regression tree, its `value` as it is printed.
        counts: The training weight of each class that is present. Empty where no row came,
            and in a tree read from a format that holds no counts.
        value: In a regression tree, the number that it predicts: its rows' mean.
        spread: In a regression tree, its rows' standard deviation.
    """

    # Exporters take all that is in `__dict__`, and JSON has no type for a condition.
    if not TYPE_CHECKING:  # mypy does not see that NodeMixin has a `__dict__`.
        __slots__ = ("_condition",)

    parent: "Node | None"
    children: "tuple[Node, ...]"
    value: float | None = None
    spread: float | None = None
    rows: float = 0  # A regression tree has no counts to add up to its weight.

    def __init__(
        self,
        number: int,
        condition: Condition | None = None,
        label: str | None = None,
        counts: dict[str, float] | None = None,
        children: Iterable["Node"] = (),
    ) -> None:
        self.number = number
        self.condition = condition
        self.label = label
        self.counts = counts or {}
        for child in children:
            child.parent = self

    @property
    def condition(self) -> Condition | None:
        return self._condition

    @condition.setter
    def condition(self, condition: Condition | None) -> None:
        self._condition, self.branch = condition, condition and str(condition)

    @property
    def attribute(self) -> str | None:
        """The attribute tested here; None at a leaf."""
        branches = self.children
        return branches[0].condition.attribute if branches and branches[0].condition else None

    @property
    def weight(self) -> float:
        """How many training rows came here."""
        return sum(self.counts.values()) or self.rows

    @property
    def conditions(self) -> list[Condition]:
        """The conditions on the way from the root."""
        return [node.condition for node in self.path if node.condition]

    @property
    def prediction(self) -> str:
        """What it says as a leaf: `class=Yes`, or `value=5.06`."""
        return f"{'class' if self.value is None else 'value'}={spell_word(self.label)}"

    @property
    def name(self) -> str:
        """One line for anytree's renderers and exporters; the number keeps it unique."""
        reached = f"{self.condition}: " if self.condition else ""
        if self.is_leaf:
            return f"{self.number} {reached}{self.prediction}"
        return f"{self.number} {reached}{spell_word(self.attribute)}?"

    def __repr__(self) -> str:
        return f"<Node {self.name}>"

    def breadth_first(self) -> list["Node"]:
        """This node and all below it, level by level."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes

    def depth_first(self) -> Iterator[tuple["Node", int]]:
        """This node and all below it in reading order, each with its depth below this one."""
        waiting = [(self, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            waiting.extend((child, depth + 1) for child in reversed(node.children))

    # anytree's own versions of these four recurse, and real trees can be deeper than the stack.

    @property
    def descendants(self) -> tuple["Node", ...]:
        return tuple(node for node, depth in self.depth_first() if depth)

    @property
    def leaves(self) -> tuple["Node", ...]:
        return tuple(node for node, _ in self.depth_first() if node.is_leaf)

    @property
    def height(self) -> int:
        return max(depth for _, depth in self.depth_first())

    @property
    def size(self) -> int:
        return len(self.breadth_first())

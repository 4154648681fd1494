"""Which boxes a figure has: like leaves merged, and light subtrees folded away."""

import heapq
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import TypeAlias

from mltrees.tree.conditions import Equals
from mltrees.tree.node import Node

WIDE_SPLIT, FIRST_BRANCHES = 7, 3
"""A wide split opens with its heaviest few branches; the others earn their room one by one."""

LIGHTEST_FILLER = 1 / 3
"""Spare room is not given to a subtree lighter than this part of one that had to be folded, nor to
one that is just as heavy: a figure with some of them open and some shut would look arbitrary."""

Siblings: TypeAlias = tuple[Node, ...]


@dataclass(frozen=True)
class Box:
    """One node, or several siblings drawn as one.

    `hidden` counts the nodes that a folded box keeps from view, and `parent` is a position in
    the breadth-first list of a figure's boxes.
    """

    nodes: Siblings
    hidden: int
    parent: int = field(compare=False)

    @property
    def weight(self) -> float:
        return sum(node.weight for node in self.nodes)

    @property
    def is_rest(self) -> bool:
        """Whether it stands for all the branches of a wide split that are not shown."""
        return bool(self.hidden) and len(self.nodes) > 1

    @property
    def is_leaf(self) -> bool:
        return not self.hidden and self.nodes[0].is_leaf


class Folding:
    """Makes the boxes of one tree. Nodes whose numbers are `kept` always get a box of their own."""

    def __init__(self, root: Node, kept: Set[int] = frozenset()) -> None:
        self._root, self._kept = root, kept
        self._sizes: dict[Node, int] = {}
        self._leading_to_kept: set[Node] = set()
        for node in reversed(root.breadth_first()):
            children = node.children
            self._sizes[node] = 1 + sum(self._sizes[child] for child in children)
            if node.number in kept or not self._leading_to_kept.isdisjoint(children):
                self._leading_to_kept.add(node)

    def down_to(self, depth: int | None, merge: bool) -> list[Box]:
        """Every branch down to this depth, if one is given."""
        shown = self._kept_paths(merge)
        for node, node_depth in self._root.depth_first():
            if node.children and (depth is None or node_depth < depth):
                shown[node] = self._branches(node, merge)
        return self._boxes(shown)

    def fitting(self, fits: Callable[[list[Box]], bool], merge: bool) -> list[Box]:
        """As many branches as fit, the heaviest first."""
        shown = self._kept_paths(merge)
        if self._root.children and not shown:
            shown[self._root] = self._widened(self._root, [], merge)
        boxes = self._boxes(shown)
        if not fits(boxes):
            return boxes

        misfits: dict[Node, float] = {}
        while chances := [
            (box.weight, node)
            for box in boxes
            if box.hidden and (node := _gate(box)) not in misfits
        ]:
            weight, node = max(chances, key=lambda chance: chance[0])
            refused = misfits.values()
            if weight in refused or weight < LIGHTEST_FILLER * max(refused, default=0):
                break
            wider = shown | {node: self._widened(node, shown.get(node, []), merge)}
            if fits(trial := self._boxes(wider)):
                shown, boxes = wider, trial
            else:
                misfits[node] = weight
        return boxes

    def _kept_paths(self, merge: bool) -> dict[Node, list[Siblings]]:
        return {
            node: self._widened(node, [], merge) for node in self._leading_to_kept if node.children
        }

    def _branches(self, node: Node, merge: bool) -> list[Siblings]:
        """The node's children, in the groups that would each get a box."""
        children = node.children
        groups: dict[Node | str | None, list[Node]] = {}
        for child in children:
            joins = merge and len(children) > 2 and child.is_leaf and child.number not in self._kept
            alike = joins and isinstance(child.condition, Equals)
            groups.setdefault(child.label if alike else child, []).append(child)
        return [tuple(group) for group in groups.values()]

    def _widened(self, node: Node, shown: list[Siblings], merge: bool) -> list[Siblings]:
        """The node's branches that are shown once it is opened, or opened a step further."""
        branches = self._branches(node, merge)
        count = max(len(shown) + 1, FIRST_BRANCHES)
        # Setting a single branch aside would save no room.
        if len(branches) < WIDE_SPLIT or count >= len(branches) - 1:
            return branches
        wanted = heapq.nlargest(count, branches, key=self._importance)
        return [b for b in branches if b in wanted or b[0] in self._leading_to_kept]

    def _importance(self, siblings: Siblings) -> tuple[bool, float]:
        return siblings[0] in self._leading_to_kept, sum(node.weight for node in siblings)

    def _boxes(self, shown: dict[Node, list[Siblings]]) -> list[Box]:
        """The figure in which these nodes show these branches."""

        def box_of(siblings: Siblings, parent: int) -> Box:
            hidden = 0 if siblings[0] in shown else self._sizes[siblings[0]] - 1
            return Box(siblings, hidden, parent)

        boxes = [box_of((self._root,), 0)]
        for position, box in enumerate(boxes):
            node = box.nodes[0]
            if box.hidden or node not in shown:
                continue
            boxes += [box_of(siblings, position) for siblings in shown[node]]
            drawn = {child for siblings in shown[node] for child in siblings}
            if rest := tuple(child for child in node.children if child not in drawn):
                boxes.append(Box(rest, sum(self._sizes[child] for child in rest), position))
        return boxes


def _gate(box: Box) -> Node:
    """The node that must open, or open further, for this folded box to give way."""
    first = box.nodes[0]
    return first.parent if box.is_rest and first.parent else first

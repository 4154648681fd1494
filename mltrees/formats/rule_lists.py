"""The tree that a list of rules comes from, if it comes from one."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from mltrees.formats.lines import Line
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.node import Node

Chooser: TypeAlias = Callable[[Sequence[Condition], Sequence[Sequence[Condition]]], int]
"""From a node's path and some splits that all give the same rules, the one to take."""


class Rule(NamedTuple):
    """`conditions` are those that the tree does not yet test on the way to its `leaf`."""

    conditions: list[Condition]
    leaf: Node
    line: Line


Division: TypeAlias = list[tuple[Condition, list[Rule]]]


def tree_of(rules: list[Rule], choose: Chooser | None, is_binary: bool) -> Node:
    """Split on the attribute that the rules test first.

    A rule such as `2 < x <= 5` has merged two tests, and does not say which came first.
    """
    todo: list[tuple[list[Condition], list[Rule], int]] = [([], rules, 0)]
    nodes = []
    for path, here, _ in todo:
        if not any(rule.conditions for rule in here) and len({r.leaf.label for r in here}) == 1:
            node = here[0].leaf
        else:
            divisions = list(_divisions(here, path, is_binary))
            if not divisions:
                raise here[-1].line.error(
                    f"this rule overlaps that on line {here[0].line.number}, or the two share no "
                    "test, so the rules are no tree"
                )
            splits = [[condition for condition, _ in division] for division in divisions]
            division = divisions[choose(path, splits) if choose and len(splits) > 1 else 0]
            todo += [([*path, branch], below, len(nodes)) for branch, below in division]
            node = Node(0)
        node.number, node.condition = len(nodes) + 1, path[-1] if path else None
        nodes.append(node)
    # From the deepest up, because anytree looks through a parent's ancestors on each attachment.
    for place in sorted(range(1, len(nodes)), key=lambda place: -len(todo[place][0])):
        nodes[place].parent = nodes[todo[place][2]]
    return nodes[0]


def _divisions(rules: list[Rule], path: list[Condition], is_binary: bool) -> Iterator[Division]:
    firsts = {rule.conditions[0] if rule.conditions else None for rule in rules}
    tested = {condition.attribute for condition in path}
    for name in dict.fromkeys(condition.attribute for condition in rules[0].conditions):
        own = [[c for c in rule.conditions if c.attribute == name] for rule in rules]
        if not all(own):
            continue
        is_numeric = all(isinstance(c, AtMost | Above) for conditions in own for c in conditions)
        found = list(_by_threshold(rules, own) if is_numeric else _by_value(rules, own, is_binary))
        # Rules that list their tests as the tree makes them leave no choice.
        if as_written := [one for one in found if {branch for branch, _ in one} == firsts]:
            if name not in tested or len(firsts) > 2 or all(len(each) > 1 for each in own):
                yield as_written[0]
                return
        yield from found
        if found and name not in tested:
            return
    if len(firsts) == 1 and (only := firsts.pop()):  # A node with one branch
        yield [(only, [rule._replace(conditions=rule.conditions[1:]) for rule in rules])]


def _by_threshold(rules: list[Rule], own: list[list[Condition]]) -> Iterator[Division]:
    def end(conditions: list[Condition], side: type[AtMost | Above], default: float) -> float:
        ends = [c.threshold for c in conditions if isinstance(c, side)]
        return (min if side is AtMost else max)(ends, default=default)

    spans = [(end(each, Above, -math.inf), end(each, AtMost, math.inf)) for each in own]
    for left in dict.fromkeys(c for each in own for c in each if isinstance(c, AtMost)):
        right = Above(left.attribute, left.threshold, left.scale)
        sides: Division = [(left, []), (right, [])]
        for rule, (low, high) in zip(rules, spans, strict=True):
            if low < left.threshold < high:
                break
            branch, below = sides[high > left.threshold]
            below.append(rule._replace(conditions=[c for c in rule.conditions if c != branch]))
        else:
            if all(below for _, below in sides):
                yield sides


def _by_value(rules: list[Rule], own: list[list[Condition]], is_binary: bool) -> Iterator[Division]:
    """Rules whose values overlap go down one branch. Missing values may go with thresholds."""
    groups: list[tuple[dict[Condition | str | None, None], list[Rule]]] = []
    for rule, (first, *_) in zip(rules, own, strict=True):
        keys = dict.fromkeys(first.values if isinstance(first, Equals | OneOf) else [first])
        met = [group for group in groups if group[0].keys() & keys.keys()]
        if not met:
            groups.append(met_first := ({}, []))
            met = [met_first]
        for other in met[1:]:
            groups.remove(other)
            keys |= other[0]
            met[0][1].extend(other[1])
        met[0][0].update(keys)
        met[0][1].append(rule)
    if len(groups) < 2:
        return
    name = own[0][0].attribute
    halves = [[groups[:at], groups[at:]] for at in range(1, len(groups))]
    for parts in halves if is_binary else [[[group] for group in groups]]:
        division: Division = []
        for part in parts:
            keys = {key: None for group, _ in part for key in group}
            branch = _branch(name, list(keys))
            below = [_without(rule, branch) for _, members in part for rule in members]
            division.append((branch, below))
        yield division


def _branch(name: str, keys: list[Condition | str | None]) -> Condition:
    values = tuple(key for key in keys if isinstance(key, str | None))
    if isinstance(keys[0], AtMost | Above):
        return keys[0]
    return Equals(name, values[0]) if len(values) == 1 else OneOf(name, values)


def _without(rule: Rule, branch: Condition) -> Rule:
    def is_met(condition: Condition) -> bool:
        if isinstance(condition, Equals | OneOf) and isinstance(branch, Equals | OneOf):
            return condition.attribute == branch.attribute and {*branch.values} <= {
                *condition.values
            }
        return condition == branch

    return rule._replace(conditions=[c for c in rule.conditions if not is_met(c)])

"""The tree that a list of rules comes from, if it comes from one."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from mltrees.formats.lines import Line, UnlinkedNode, link
from mltrees.formats.vocabulary import Vocabulary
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
Group: TypeAlias = tuple[tuple[str | None, ...], list[Rule]]


def tree_of(rules: list[Rule], choose: Chooser | None, vocabulary: Vocabulary) -> Node:
    """Split on the attribute that the rules test first.

    A rule such as `2 < x <= 5` has merged two tests, and does not say which came first.
    """
    todo: list[tuple[list[Condition], list[Rule]]] = [([], rules)]
    unlinked = []
    kinds = ([(c.attribute, getattr(c, "sign", "=")[0]) for c in rule.conditions] for rule in rules)
    may_be_merged = all(len(set(each)) == len(each) for each in kinds)
    for number, (path, here) in enumerate(todo, 1):
        node, branches = here[0].leaf, []
        if any(rule.conditions or rule.leaf.label != node.label for rule in here):
            divisions = list(_divisions(here, path, vocabulary)) if may_be_merged else []
            divisions = divisions or list(_as_written(here))
            if not divisions:
                raise here[-1].line.error(
                    f"this rule overlaps that on line {here[0].line.number}, or the two share no "
                    "test, so the rules are no tree"
                )
            splits = [[condition for condition, _ in division] for division in divisions]
            division = divisions[choose(path, splits) if choose and len(splits) > 1 else 0]
            for branch, below in division:
                todo.append(([*path, branch], below))
                branches.append((branch, len(todo)))
            node = Node(number)
        node.number = number
        unlinked.append(UnlinkedNode(node, branches, f"line {here[0].line.number}"))
    return link(unlinked)


def _divisions(
    rules: list[Rule], path: list[Condition], vocabulary: Vocabulary
) -> Iterator[Division]:
    firsts = {rule.conditions[0] if rule.conditions else None for rule in rules}
    tested = {condition.attribute for condition in path}
    for name in dict.fromkeys(condition.attribute for condition in rules[0].conditions):
        own = [[c for c in rule.conditions if c.attribute == name] for rule in rules]
        if not all(own):
            continue
        is_numeric = any(isinstance(c, AtMost | Above) for conditions in own for c in conditions)
        is_binary = vocabulary.is_binary(name)
        found = list(_by_threshold(rules, own) if is_numeric else _by_value(rules, own, is_binary))
        # Rules that list their tests as the tree makes them leave no choice.
        as_written = [one for one in found if {branch for branch, _ in one} == firsts]
        if as_written and name not in tested:
            yield as_written[0]
            return
        yield from as_written + found
        if found and name not in tested:
            return


def _as_written(rules: list[Rule]) -> Iterator[Division]:
    """The split that the rules' first tests make, if they all test one attribute."""
    below: dict[Condition, list[Rule]] = {}
    for rule in filter(lambda rule: rule.conditions, rules):
        first, *rest = rule.conditions
        below.setdefault(first, []).append(rule._replace(conditions=rest))
    if sum(map(len, below.values())) == len(rules) and len({c.attribute for c in below}) == 1:
        yield list(below.items())


def _by_threshold(rules: list[Rule], own: list[list[Condition]]) -> Iterator[Division]:
    """Each threshold that no rule lies across. Missing values may have a third branch."""
    for left in dict.fromkeys(c for each in own for c in each if isinstance(c, AtMost)):
        right = Above(left.attribute, left.threshold, left.scale)
        sides: dict[Condition, list[Rule]] = {left: [], right: []}
        for rule, conditions in zip(rules, own, strict=True):
            if any(isinstance(c, AtMost) and c.threshold <= left.threshold for c in conditions):
                branch: Condition = left
            elif any(isinstance(c, Above) and c.threshold >= left.threshold for c in conditions):
                branch = right
            elif (branch := Equals(left.attribute, None)) not in conditions:
                break
            sides.setdefault(branch, []).append(_without(rule, branch))
        else:
            if all(sides.values()):
                yield list(sides.items())


def _by_value(rules: list[Rule], own: list[list[Condition]], is_binary: bool) -> Iterator[Division]:
    """Rules whose values overlap go down one branch."""
    groups: list[Group] = []
    for rule, (first, *_) in zip(rules, own, strict=True):
        values = first.values if isinstance(first, Equals | OneOf) else ()
        met = [at for at, (taken, _) in enumerate(groups) if not {*taken}.isdisjoint(values)]
        merged = _merged([*(groups[at] for at in met), (values, [rule])])
        groups = [group for at, group in enumerate(groups) if at not in met]
        groups.insert(min(met, default=len(groups)), merged)
    halves = ([_merged(groups[:at]), _merged(groups[at:])] for at in range(1, len(groups)))
    name = own[0][0].attribute
    for parts in halves if is_binary else [groups] * (len(groups) > 1):
        branches = [Equals(name, *v) if len(v) == 1 else OneOf(name, v) for v, _ in parts]
        yield [
            (branch, [_without(rule, branch) for rule in below])
            for branch, (_, below) in zip(branches, parts, strict=True)
        ]


def _merged(groups: Sequence[Group]) -> Group:
    values = dict.fromkeys(value for taken, _ in groups for value in taken)
    return tuple(values), [rule for _, rules in groups for rule in rules]


def _without(rule: Rule, branch: Condition) -> Rule:
    def is_met(condition: Condition) -> bool:
        if isinstance(condition, Equals | OneOf) and isinstance(branch, Equals | OneOf):
            return condition.attribute == branch.attribute and {*branch.values} <= {
                *condition.values
            }
        return condition == branch

    return rule._replace(conditions=[c for c in rule.conditions if not is_met(c)])

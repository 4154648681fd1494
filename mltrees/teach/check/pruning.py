"""Judging a tree that should have been pruned.

What was pruned away cannot be seen. So the tree is grown again, by the student's splits as far as
they go and by the learner's below, and the learner prunes that. The result should be the student's.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mltrees.arrays import starts_of
from mltrees.learn.collapse import collapse
from mltrees.learn.fit import Fit
from mltrees.learn.grow import Nursery, children_of
from mltrees.learn.pruning import prune
from mltrees.learn.search.level import Level
from mltrees.learn.search.scoring import NO_SPLIT
from mltrees.learn.stopping import in_rows, may_split
from mltrees.teach.check.findings import CHOICES, Finding, Findings, Kind, split_name
from mltrees.teach.check.growth import wrong_class
from mltrees.teach.check.names import word_for
from mltrees.teach.check.student_tree import GAP, StudentNode
from mltrees.teach.check.tables import Rules
from mltrees.tree.conditions import Above, AtMost, Condition, Equals, OneOf
from mltrees.tree.from_nodes import splits_from
from mltrees.tree.splits import LEAF, Splits
from mltrees.tree.to_nodes import conditions_of
from mltrees.tree.tree import Tree

FAULTS_OF_FORM = (Kind.MISSING_BRANCH, Kind.OVERLAP, Kind.REUSE, Kind.SHAPE)


def judge_pruned(rules: Rules, fit: Fit, tree: list[StudentNode], grown: Findings) -> Findings:
    """The tree's faults, given those that it would have as an unpruned tree."""
    leaves = (node for node in tree if node.counts and not node.children)
    findings = {leaf: found for leaf in leaves if (found := wrong_class(leaf, rules))}
    findings |= {node: grown[node] for node in tree if node in grown and not node.counts}
    if not _differences(tree[0], fit.tree):
        return findings

    if not rules.options.raise_:  # A raised split was chosen for other rows, so need not be best.
        findings |= {node: grown[node] for node in tree if node.children and node in grown}
    expected = fit.tree
    if not _grows_like(fit.grown, tree[0], grown, rules):
        options = replace(rules.options, alpha=fit.pruning.alpha)
        expected = prune(_regrown(rules, fit, tree[0], grown), fit.data, options, fit.valid).tree
    for node, twin in _differences(tree[0], expected).items():
        if not (node.children and node in findings):
            findings[node] = _difference(node, grown.get(node), expected, twin)
    return findings


def _ends(root: StudentNode, other: Tree) -> Iterator[tuple[StudentNode, int]]:
    """Follow two trees for as long as they divide the rows alike, and give the last pairs."""
    pairs = [(root, 0)]
    for node, twin in pairs:
        if node.children and (children := node.paired_with(other.splits, twin)):
            first = int(other.first_child[twin])
            pairs += [(child, first + branch) for branch, child in children.items()]
        else:
            yield node, twin


def _differences(root: StudentNode, other: Tree) -> dict[StudentNode, int]:
    """The highest nodes that are unlike their twins in the other tree."""
    ends = _ends(root, other)
    return {node: twin for node, twin in ends if node.children or not other.is_leaf[twin]}


def _grows_like(learners: Tree, root: StudentNode, grown: Findings, rules: Rules) -> bool:
    """Whether following the student would only grow the learner's own tree again."""
    for node, twin in _ends(root, learners):
        if (node.children or not learners.is_leaf[twin]) and _leads(node, grown, rules):
            return False
        if _label_of(node, rules) not in (None, learners.labels[twin]):
            return False
    return True


def _difference(node: StudentNode, grown: Finding | None, expected: Tree, twin: int) -> Finding:
    if grown and grown.kind in FAULTS_OF_FORM:
        return grown
    if expected.is_leaf[twin]:
        if grown and grown.kind == Kind.NEEDLESS_SPLIT:
            return grown
        return Finding(Kind.PRUNING, "Pruning makes a leaf of this node.")
    split = split_name(conditions_of(expected.schema, expected.splits, twin))
    if not node.children:
        return Finding(Kind.PRUNING, f"It is a leaf, but pruning keeps a split here, on {split}.")
    if grown and grown.best and grown.best.split == split:  # Nothing was raised here.
        return grown
    return Finding(Kind.PRUNING, f"Once pruning has raised subtrees, it splits on {split}.")


def _regrown(rules: Rules, fit: Fit, root: StudentNode, grown: Findings) -> Tree:
    """The tree before pruning, as the student might have had it."""
    level, depth, nursery = Level.root(rules.data), 0, Nursery()
    guides, labels = {0: root}, {}
    while len(level):
        places = nursery.add(level)
        for node, guide in guides.items():
            if (label := _label_of(guide, rules)) is not None:
                labels[places[node]] = label
        guides = {node: guide for node, guide in guides.items() if _leads(guide, grown, rules)}
        splits = _splits(rules, level, depth, guides)
        nursery.split(places, splits)
        first_child = starts_of(splits.branch_count)
        guides = {
            int(first_child[node]) + branch: child
            for node, guide in guides.items()
            if guide.divides
            for branch, child in (guide.paired_with(splits, node) or {}).items()
        }
        level, depth = children_of(level, splits, rules.data, rules.options), depth + 1

    tree = nursery.tree(rules.data, rules.options)
    tree.labels[list(labels)] = list(labels.values())
    tree = collapse(tree) if rules.options.collapse else tree
    return replace(tree, counts=tree.counts * in_rows(fit.data)[1])


def _label_of(guide: StudentNode, rules: Rules) -> int | None:
    """A leaf's class, if it is right. How a tie was broken matters to the validation rows."""
    if guide.children or wrong_class(guide, rules):
        return None
    return rules.schema.classes.index(str(guide.label))


def _leads(guide: StudentNode, grown: Findings, rules: Rules) -> bool:
    """Whether growth follows the student here. Without raising, it follows a poor choice too."""
    kind = grown[guide].kind if guide in grown else None
    if not guide.children:
        return kind != Kind.EARLY_STOP
    return kind is None or (guide.divides and kind in CHOICES and not rules.options.raise_)


def _splits(rules: Rules, level: Level, depth: int, guides: dict[int, StudentNode]) -> Splits:
    """Each node's test: its guide's, in the learner's own form if they agree, or the best."""
    goes_on = may_split(level.counts, depth, rules.options)
    if not goes_on.any():
        return Splits.leaves(len(level))
    searched = np.flatnonzero(goes_on)
    candidates = rules.search.candidates(level.only(goes_on))
    attributes = rules.search.choose(candidates)
    guided = {at: guides[node] for at, node in enumerate(searched.tolist()) if node in guides}
    for at, guide in guided.items():
        if not guide.divides:
            attributes[at] = LEAF
        elif candidates.gain[at, guide.attribute] > NO_SPLIT:
            attributes[at] = guide.attribute
    found = rules.search.splits(candidates, attributes)

    own = [at for at, one in guided.items() if one.divides and not one.paired_with(found, at)]
    tests = splits_from(rules.schema, [(0, _conditions(rules, guided[at])) for at in own])
    sources = np.zeros(len(level), np.intp)
    sources[searched] = 1 + np.arange(len(searched))
    sources[searched[own]] = 1 + len(searched) + np.arange(len(own))
    return Splits.joined([Splits.leaves(1), found, tests]).take(sources)


def _conditions(rules: Rules, guide: StudentNode) -> list[Condition]:
    """A student's well-formed split, with a branch for every value."""
    attribute, left = rules.schema.attributes[guide.attribute], guide.children[guide.branches[0]]
    name, gap = attribute.name, [None] if GAP in guide.values else []
    on_left = guide.branches.count(guide.branches[0])
    if attribute.values is None:
        written = left.condition
        cut = written.cut if isinstance(written, AtMost) else guide.values[on_left - 1]
        return [AtMost(name, cut), Above(name, cut), *(Equals(name, None) for _ in gap)]
    values = [*attribute.values, *gap]
    if rules.options.splits == "multiway":
        return [Equals(name, value) for value in values]
    pairs = zip(guide.values, guide.branches, strict=True)
    side = tuple(word_for(attribute, value) for value, to in pairs if to == guide.branches[0])
    return [OneOf(name, side), OneOf(name, tuple(value for value in values if value not in side))]

"""Judging a tree that should have been pruned.

What was pruned away cannot be seen. So the tree is grown again (`regrowing`), and the learner
prunes that. The result should be the student's, for some way of breaking the ties that were hidden.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from mltrees._util.messages import plural
from mltrees.learn.fit import Fit
from mltrees.learn.pruning import prune
from mltrees.teach.check.findings import Finding, Findings, Kind, split_name
from mltrees.teach.check.growth import wrong_class
from mltrees.teach.check.regrowing import Regrowth, is_followed, right_label
from mltrees.teach.check.student_tree import StudentNode
from mltrees.teach.check.tables import Rules
from mltrees.tree.splits import conditions_of
from mltrees.tree.tree import Tree

FAULTS_OF_SHAPE = (Kind.MISSING_BRANCH, Kind.OVERLAP, Kind.REUSE, Kind.SHAPE)

MAX_RETRIES = 20
CELLS_FOR_RETRIES = 200_000
"""Each retry grows and prunes a whole tree, so a large table gets few, and at least one."""

IN_DOUBT = "Ties in the pruned parts could change this, though {} of breaking them did not."


def judge_pruned(
    rules: Rules, fit: Fit, tree: list[StudentNode], grown: Findings, try_ties: bool
) -> Findings:
    """The tree's faults, given those that it would have as an unpruned tree."""
    root, leaves = tree[0], (node for node in tree if node.counts and not node.children)
    findings = {leaf: found for leaf in leaves if (found := wrong_class(leaf, rules))}
    findings |= {node: grown[node] for node in tree if node in grown and not node.counts}
    if not _differences(root, fit.tree, grown):
        return findings

    if not rules.options.raise_:  # A raised split was chosen for other rows, so need not be best.
        findings |= {node: grown[node] for node in tree if node.children and node in grown}
    expected = fit.tree
    if not _grows_like(fit.grown, root, grown, rules):
        expected = _pruned(Regrowth(rules, fit, grown, random=None), root)
    differences = _differences(root, expected, grown)
    if try_ties and differences:
        differences = _after_other_ties(Regrowth(rules, fit, grown, Random(0)), tree, expected)
    for node, difference in differences.items():
        if not (node.children and node in findings):
            findings[node] = difference
    return findings


def _after_other_ties(regrowth: Regrowth, tree: list[StudentNode], first: Tree) -> Findings:
    """The differences that are left when hidden ties have been broken in other ways too.

    A node is right if it comes out as the student's in any of the trees.
    """
    root, grown = tree[0], regrowth.grown
    differences, right = _differences(root, first, grown), set(_alike(root, first))
    retries = min(MAX_RETRIES, 1 + CELLS_FOR_RETRIES // max(regrowth.fit.data.cells.size, 1))
    for _ in range(retries):
        other = _pruned(regrowth, root)
        right.update(_alike(root, other))
        seen = _differences(root, other, grown) | differences
        differences = {node: finding for node, finding in seen.items() if node not in right}
        near = _near_ties(tree, regrowth)
        doubtful = [
            n for n in differences if n in near and differences[n].kind not in FAULTS_OF_SHAPE
        ]
        if not doubtful:
            return differences
    doubt = IN_DOUBT.format(plural(retries, "random way"))
    for node in doubtful:
        differences[node] = differences[node]._replace(reason=f"{differences[node].reason} {doubt}")
    return differences


def _near_ties(tree: list[StudentNode], regrowth: Regrowth) -> set[StudentNode]:
    """The nodes with a hidden tie under them or, since raising moves rows, above them."""
    above, below = set(regrowth.ties), set(regrowth.ties)
    for node in reversed(tree):
        if node in above and node.parent:
            above.add(node.parent)
    for node in tree:
        if node.parent in below and regrowth.options.raise_:
            below.add(node)
    return above | below


def _pruned(regrowth: Regrowth, root: StudentNode) -> Tree:
    fit = regrowth.fit
    options = replace(regrowth.options, alpha=fit.pruning.alpha)
    return prune(regrowth.tree(root), fit.data, options, fit.valid).tree


def _pairs(root: StudentNode, other: Tree) -> Iterator[tuple[StudentNode, int, bool]]:
    """Follow two trees while they divide the rows alike: each node, its twin, and if they agree."""
    pairs = [(root, 0)]
    for node, twin in pairs:
        children = node.paired_with(other.splits, twin) if node.children else None
        first = int(other.first_child[twin])
        pairs += [(child, first + branch) for branch, child in (children or {}).items()]
        yield node, twin, bool(children if node.children else other.is_leaf[twin])


def _alike(root: StudentNode, other: Tree) -> Iterator[StudentNode]:
    return (node for node, _, agree in _pairs(root, other) if agree)


def _differences(root: StudentNode, other: Tree, grown: Findings) -> Findings:
    """The highest nodes that are unlike their twins in the other tree."""
    return {
        node: _difference(node, grown.get(node), other, twin)
        for node, twin, agree in _pairs(root, other)
        if not agree
    }


def _grows_like(learners: Tree, root: StudentNode, grown: Findings, rules: Rules) -> bool:
    """Whether following the student would only grow the learner's own tree again."""
    return all(
        (agree or not is_followed(node, grown, rules.options))
        and right_label(node, rules) in (None, learners.labels[twin])
        for node, twin, agree in _pairs(root, learners)
    )


def _difference(node: StudentNode, grown: Finding | None, expected: Tree, twin: int) -> Finding:
    if grown and grown.kind in FAULTS_OF_SHAPE:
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

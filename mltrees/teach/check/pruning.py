"""Judging a tree that should have been pruned.

What was pruned away cannot be seen. So the tree is grown again, and the learner prunes that. The
result should be the student's, for some way of breaking the ties that were hidden.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

from mltrees._util.messages import plural
from mltrees.learn.fit import Fit
from mltrees.learn.grow import grow
from mltrees.learn.node import NodeRows, Split
from mltrees.learn.pruning import prune
from mltrees.learn.training import Training
from mltrees.teach.check.faults import CHOICES, Finding, Findings, Kind, split_name
from mltrees.teach.check.growth import wrong_class
from mltrees.teach.check.student_tree import StudentNode, split_of
from mltrees.tree.conditions import Above, AtMost
from mltrees.tree.splits import conditions_of
from mltrees.tree.tree import Tree

CHANCE_OF_A_RAISE = 0.25
"""With raising, a split that ties may stand where one of its rivals was grown and then removed."""

FAULTS_OF_SHAPE = (Kind.MISSING_BRANCH, Kind.OVERLAP, Kind.REUSE, Kind.SHAPE)

MAX_RETRIES = 20
CELLS_FOR_RETRIES = 200_000
"""Each retry grows and prunes a whole tree, so a large table gets few, and at least one."""

IN_DOUBT = "Ties in the pruned parts could change this, though {} of breaking them did not."


class Regrowth:
    """Grows a tree by a student's splits as far as they go, and by the learner's below them.

    The ties that the student's tree does not settle go by `random`, if it is given.

    Attributes:
        grown: The faults that the student's tree would have as an unpruned one.
        ties: The student's nodes at or just under which a tie went by `random`.
    """

    def __init__(
        self, training: Training, fit: Fit, grown: Findings, random: Random | None
    ) -> None:
        self.training, self.fit, self.grown, self.random = training, fit, grown, random
        self.ties: set[StudentNode] = set()

    def pruned(self, root: StudentNode) -> Tree:
        # For the rows at each node: the student's last node on their way, and if it is just here.
        places: dict[NodeRows, tuple[StudentNode, bool]] = {}

        def choose(rows: NodeRows) -> Split | None:
            node, is_here = places.pop(rows, (root, True))
            follows = is_here and _is_followed(node, self.grown, self.training)
            own = split_of(node, rows) if follows and node.divides else None
            split = self._tie_broken(rows, node, follows) or (own if follows else rows.best_split())
            if split is None:
                return None
            split = _as_a_test(split, node, own) if own or self.random else split
            pairing = (own and split.pairing(own)) or {}
            for branch, child in enumerate(split.children):
                twin = node.children[pairing[branch]] if branch in pairing else node
                places[child] = twin, branch in pairing
            return split

        tree = grow(self.training, choose)
        self._relabel(tree, root)
        options = replace(self.training.options, alpha=self.fit.pruning.alpha)
        return prune(tree, Training(self.fit.data, options), self.fit.valid).tree

    def _tie_broken(self, rows: NodeRows, node: StudentNode, follows: bool) -> Split | None:
        """One of the splits that tie, where the student's tree does not show which was taken."""
        if not self.random or (follows and not (self.training.options.raise_ and node.children)):
            return None
        tied = [split for attribute in rows.winners for split in rows.tied_splits(attribute)]
        if len(tied) < 2:
            return None
        self.ties.add(node)
        is_drawn = not follows or self.random.random() < CHANCE_OF_A_RAISE
        return self.random.choice(tied) if is_drawn else None

    def _relabel(self, tree: Tree, root: StudentNode) -> None:
        """Tied classes may differ from the learner's, which matters to the validation rows."""
        pairs = list(_pairs(root, tree))
        if self.random and self.fit.valid is not None and tree.schema.classes:
            nearest = {twin: node for node, twin, _ in pairs}
            counts = tree.target.for_scoring(tree.statistics.T).T
            least = counts.max(axis=1) - self.training.tolerance * self.training.unit
            for index, parent in enumerate(tree.parents.tolist()):
                node = nearest.setdefault(index, nearest[parent])
                tied = np.flatnonzero(counts[index] >= least[index]).tolist()
                if len(tied) > 1 and tree.weights[index]:
                    tree.labels[index] = self.random.choice(tied)
                    self.ties.add(node)
        for node, twin, _ in pairs:
            if (label := _right_label(node, self.training)) is not None:
                tree.labels[twin] = label
        empty = tree.weights == 0
        tree.labels[empty] = tree.labels[tree.parents[empty]]


def _as_a_test(split: Split, node: StudentNode, own: Split | None) -> Split:
    """The split with conditions on its branches: the learner's, if those divide the rows alike."""
    rows, learners = split.node, split.node.best_split(split.attribute)
    if learners and learners.pairing(split):
        return learners
    if split is own:  # Its branches may be in any order.
        _, firsts, numbers = np.unique(split.branches, return_index=True, return_inverse=True)
        conditions = replace(split, branches=firsts.argsort().argsort()[numbers]).conditions
        written = node.children[node.branches[0]].condition
        if isinstance(written, AtMost) and isinstance(conditions[0], AtMost):
            conditions[:2] = written, Above(written.attribute, written.threshold, written.scale)
        return rows.split_by(conditions)
    return rows.split_by(split.conditions)


def _is_followed(node: StudentNode, grown: Findings, training: Training) -> bool:
    """Whether growth follows the student here. Without raising, it follows a poor choice too."""
    kind = grown[node].kind if node in grown else None
    if not node.children:
        return kind != Kind.EARLY_STOP
    return kind is None or (node.divides and kind in CHOICES and not training.options.raise_)


def _right_label(node: StudentNode, training: Training) -> int | None:
    """A leaf's class, if it is right."""
    if node.children or training.schema.is_regression or wrong_class(node, training):
        return None
    return training.schema.classes.index(str(node.label))


def judge_pruned(
    all_rows: NodeRows, fit: Fit, tree: list[StudentNode], grown: Findings, try_ties: bool
) -> Findings:
    """The tree's faults, given those that it would have as an unpruned tree."""
    training = all_rows.training
    root, leaves = tree[0], (node for node in tree if node.counts and not node.children)
    findings = {leaf: found for leaf in leaves if (found := wrong_class(leaf, training))}
    findings |= {node: grown[node] for node in tree if node in grown and not node.counts}
    if not _differences(root, fit.tree, grown):
        return findings

    if (
        not training.options.raise_
    ):  # A raised split was chosen for other rows, so need not be best.
        findings |= {node: grown[node] for node in tree if node.children and node in grown}
    expected = fit.tree
    if not _grows_like(fit.grown, root, grown, training):
        expected = Regrowth(training, fit, grown, random=None).pruned(root)
    differences = _differences(root, expected, grown)
    if try_ties and differences:
        differences = _after_other_ties(Regrowth(training, fit, grown, Random(0)), tree, expected)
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
        other = regrowth.pruned(root)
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
        if node.parent in below and regrowth.fit.options.raise_:
            below.add(node)
    return above | below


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


def _grows_like(learners: Tree, root: StudentNode, grown: Findings, training: Training) -> bool:
    """Whether following the student would only grow the learner's own tree again."""
    return all(
        (agree or not _is_followed(node, grown, training))
        and _right_label(node, training) in (None, learners.labels[twin])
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
        reason = f"It is a leaf, but pruning keeps a split here, on {split}."
        sizes = expected.subtree_sums(np.ones(len(expected), int))
        return Finding(Kind.PRUNING, reason, size=int(sizes[twin]))
    if grown and grown.best and grown.best.split == split:  # Nothing was raised here.
        return grown
    return Finding(Kind.PRUNING, f"Once pruning has raised subtrees, it splits on {split}.")

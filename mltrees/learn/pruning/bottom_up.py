"""Reduced-error pruning in one pass from the leaves (Quinlan 1987)."""

from dataclasses import replace

from mltrees._util.arrays import TOLERANCE
from mltrees.data.dataset import Dataset
from mltrees.learn.options import Options
from mltrees.learn.pruning.draft import Draft
from mltrees.learn.pruning.raising import Raising
from mltrees.learn.pruning.record import Pruning, Step, leaf_steps
from mltrees.learn.pruning.sweep import sweep, weight_right
from mltrees.tree.tree import Tree


def prune_bottom_up(tree: Tree, data: Dataset, options: Options, valid: Dataset) -> Pruning:
    """Prune, children first, wherever validation accuracy does not fall.

    With `options.raise_`, each child is also tried in its parent's place.
    """
    # The sweep keeps costs low, so the cost here is minus the weight that is classified right.
    if not options.raise_:
        right = weight_right(tree, valid)
        nodes, costs = sweep(tree, -right, TOLERANCE)
        return Pruning.of_leaves(tree, leaf_steps(nodes, abs(costs), right))
    draft = Draft(tree, data, options, valid)
    pruning = Raising(draft, lambda recount: -recount.right, Draft.children, TOLERANCE).prune()
    return replace(pruning, steps=tuple(map(_in_weight_right, pruning.steps)))


def _in_weight_right(step: Step) -> Step:
    branch = None if step.as_branch is None else abs(step.as_branch)
    return Step(step.node, abs(step.as_subtree), abs(step.as_leaf), branch, step.raised)

"""Reduced-error pruning in one pass from the leaves (Quinlan 1987)."""

from mltrees.arrays import TOLERANCE
from mltrees.data.dataset import Dataset
from mltrees.learn.options import Options
from mltrees.learn.pruning.record import Pruning, leaf_steps
from mltrees.learn.pruning.sweep import sweep, weight_right
from mltrees.tree.tree import Tree


def prune_bottom_up(tree: Tree, data: Dataset, options: Options, valid: Dataset) -> Pruning:
    """Prune, children first, wherever validation accuracy does not fall."""
    right = weight_right(tree, valid)
    nodes, costs = sweep(tree, -right, TOLERANCE)
    return Pruning.of_leaves(tree, leaf_steps(nodes, 0 - costs, right))

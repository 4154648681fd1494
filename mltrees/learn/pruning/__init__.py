"""Pruning a grown tree. Start at `leaves_up.py`."""

from mltrees.data.dataset import Dataset
from mltrees.learn.pruning.chi_square import prune_chi_square
from mltrees.learn.pruning.cost_complexity import prune_cost_complexity
from mltrees.learn.pruning.pessimistic import prune_pessimistic
from mltrees.learn.pruning.reduced_error import prune_bottom_up, prune_greedy, prune_top_down
from mltrees.learn.pruning.steps import Pruning, Step
from mltrees.learn.training import Training, in_rows
from mltrees.tree.tree import Tree

__all__ = ["Pruning", "Step", "prune"]


def prune(tree: Tree, training: Training, valid: Dataset | None = None) -> Pruning:
    """Prune a tree that was grown by this training. Reduced-error pruning needs `valid`."""
    match training.options.prune:
        case "pessimistic":
            return prune_pessimistic(tree, training)
        case "cost-complexity":
            return prune_cost_complexity(tree, training)
        case "greedy" if valid is not None:
            return prune_greedy(tree, in_rows(valid)[0])
        case "bottom-up" if valid is not None:
            return prune_bottom_up(tree, training, in_rows(valid)[0])
        case "pre" if valid is not None:
            return prune_top_down(tree, in_rows(valid)[0])
        case "chi-square":
            return prune_chi_square(tree, training)
        case "none":
            return Pruning.of_leaves(tree, [])
    raise ValueError(f"{training.options.prune} pruning needs validation rows")

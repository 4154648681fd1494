"""The one way in to the pruning methods."""

from mltrees.data.dataset import Dataset
from mltrees.learn.options import Options
from mltrees.learn.pruning.bottom_up import prune_bottom_up
from mltrees.learn.pruning.cost_complexity import prune_cost_complexity
from mltrees.learn.pruning.greedy import prune_greedy
from mltrees.learn.pruning.pessimistic import prune_pessimistic
from mltrees.learn.pruning.record import Pruning
from mltrees.learn.stopping import in_rows
from mltrees.tree.tree import Tree


def prune(tree: Tree, data: Dataset, options: Options, valid: Dataset | None = None) -> Pruning:
    """Prune a tree that was grown on `data`. Greedy and bottom-up pruning need `valid`."""
    if options.prune == "none":
        return Pruning.of_leaves(tree, [])
    if options.prune == "pessimistic":
        return prune_pessimistic(tree, data, options)
    if options.prune == "cost-complexity":
        return prune_cost_complexity(tree, data, options)
    if valid is None:
        raise ValueError(f"{options.prune} pruning needs validation rows")
    valid, _ = in_rows(valid)
    if options.prune == "greedy":
        return prune_greedy(tree, valid)
    return prune_bottom_up(tree, data, options, valid)

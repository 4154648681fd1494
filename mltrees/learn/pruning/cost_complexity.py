"""Weakest-link pruning (Breiman, Friedman, Olshen and Stone 1984, chapter 3).

A tree costs its leaves' impurity, each weighted by its share of the rows, plus alpha for each
leaf. As in scikit-learn, an alpha of 0 prunes nothing. With `prune_cost="error"`, the training
error takes the impurity's place, as in the book and in rpart.
"""

import heapq
from bisect import bisect_right
from itertools import pairwise

import numpy as np

from mltrees._util.arrays import Floats, first_largest
from mltrees._util.messages import note
from mltrees._util.text import spell_number
from mltrees.data.dataset import Dataset
from mltrees.data.folds import Folds
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.grow import grow
from mltrees.learn.options import Options
from mltrees.learn.pruning.reduced_error import validation_costs
from mltrees.learn.pruning.replay import Replay, total_over_time
from mltrees.learn.pruning.steps import Pruning, Step
from mltrees.learn.training import Training
from mltrees.tree.tree import Tree

CLOSE = 1e-9
"""Alphas that differ by this part of themselves are tied."""


def prune_cost_complexity(tree: Tree, training: Training) -> Pruning:
    """Cut the weakest links up to `options.alpha`, or to an alpha chosen by cross-validation."""
    path, alpha = weakest_links(tree, training.options), training.options.alpha
    if alpha is None:
        alpha = _cross_validated_alpha(path, training) if path else 0.0
    return Pruning.of_leaves(tree, path[: steps_taken(path, alpha)], alpha)


def link_costs(tree: Tree, options: Options) -> Floats:
    """What each node would cost as a leaf."""
    scored = tree.target.for_scoring(tree.statistics.T)
    weights = tree.target.weight(scored)
    if options.prune_cost == "error":
        return tree.target.errors(tree.statistics.T) / float(weights[0])
    return CRITERIA[options.criterion].impurity(scored, weights) * weights / float(weights[0])


def weakest_links(tree: Tree, options: Options) -> list[Step]:
    """The steps that prune the tree to its root as alpha rises.

    A node goes at alpha = (impurity added) / (leaves saved), reckoned on its subtree as pruned by
    then. Links below it that would outlast it never get a step: they go with it. So each node,
    children first, absorbs the strongest links below it until those left are all weaker.
    """
    as_leaf = link_costs(tree, options)
    as_stump = tree.sums_over_children(as_leaf).tolist()
    costs, parents = as_leaf.tolist(), tree.parents.tolist()
    branch_counts = tree.splits.branch_count.tolist()

    # For each node, a heap of the links below it: (-alpha, node, impurity added, leaves saved).
    heaps: dict[int, list[tuple[float, int, float, int]]] = {}
    for node in reversed(np.flatnonzero(~tree.is_leaf).tolist()):
        links = heaps.pop(node, [])
        added, saved = costs[node] - as_stump[node], branch_counts[node] - 1
        added = added if added > 1e-12 * costs[node] else 0.0  # Less is rounding error.
        while links and -links[0][0] >= added / saved * (1 - CLOSE):
            _, _, more_added, more_saved = heapq.heappop(links)
            added, saved = added + more_added, saved + more_saved
        heapq.heappush(links, (-added / saved, node, added, saved))
        fewer, more = sorted((links, heaps.get(parents[node], [])), key=len)
        for link in fewer:
            heapq.heappush(more, link)
        heaps[parents[node]] = more

    return [
        Step(node + 1, max(costs[node] - added, 0.0), costs[node], alpha=added / saved)
        for _, node, added, saved in sorted(heaps.get(0, []), key=lambda link: (-link[0], link[1]))
    ]


def steps_taken(path: list[Step], alpha: float) -> int:
    """How far along the path this alpha prunes."""
    return (
        bisect_right(path, alpha * (1 + CLOSE), key=lambda step: step.alpha or 0.0) if alpha else 0
    )


def _cross_validated_alpha(path: list[Step], training: Training) -> float:
    """The alpha that does best on held-out rows; of those that tie, the largest."""
    alphas = typical_alphas(path)[::-1]
    data, options = training.data, training.options
    folds = Folds(data, None, options.seed)
    costs = np.zeros(len(alphas))
    for fold in folds.held_out("Choosing alpha"):
        costs += _costs_at(alphas, Training(data.take(~fold), options), held_out=data.take(fold))
    alpha = alphas[first_largest(-costs / (abs(costs).max() or 1), 1e-12)]
    how = f"{folds.count}-fold cross-validation (seed {options.seed})"
    note(f"chose --alpha {spell_number(alpha)} by {how}")
    return alpha


def _costs_at(alphas: list[float], training: Training, held_out: Dataset) -> Floats:
    """What the held-out rows cost a tree that is grown without them, when pruned at each alpha."""
    tree = grow(training)
    path = weakest_links(tree, training.options)
    replay, costs = Replay(tree, path), validation_costs(tree, held_out)
    costs = total_over_time(costs, replay.leaf_from, replay.gone_from, replay.never)
    return costs[[steps_taken(path, alpha) for alpha in alphas]]


def typical_alphas(path: list[Step]) -> list[float]:
    """An alpha for each tree on the path: the geometric middle of its range, in few digits."""
    if not path:
        return [0.0]
    ends = [step.alpha or 1e-14 * (path[-1].as_leaf or 1) for step in path]
    alphas = [0.0]
    for low, high in pairwise([*ends, 4 * ends[-1]]):
        if high > low * (1 + 4 * CLOSE):
            roundings = (float(f"{low**0.5 * high**0.5:.{digits}g}") for digits in range(2, 18))
            alphas.append(next(alpha for alpha in roundings if low < alpha < high))
    return alphas

"""How much each attribute matters to a tree."""

import numpy as np

from mltrees._util.arrays import TOLERANCE, Floats
from mltrees.learn.criteria import Impurity
from mltrees.tree.tree import Tree


def importances(tree: Tree, impurity: Impurity) -> Floats:
    """Each attribute's share of the impurity that the splits remove; zeros if they remove none."""
    mass, inner = impurity.mass(tree.counts.T), ~tree.is_leaf
    removed = mass - np.bincount(tree.parents[1:], mass[1:], len(tree))
    totals = np.zeros(len(tree.schema.attributes))
    np.add.at(totals, tree.splits.attribute[inner], np.maximum(removed[inner], 0))
    return totals / totals.sum() if totals.sum() > TOLERANCE * tree.weights[0] else totals * 0

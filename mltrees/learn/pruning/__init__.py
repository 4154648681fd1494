"""Pruning a grown tree: a file for each method."""

from mltrees.learn.pruning.methods import prune
from mltrees.learn.pruning.record import Pruning, Step

__all__ = ["Pruning", "Step", "prune"]

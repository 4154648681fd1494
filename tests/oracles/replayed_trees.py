"""The whole tree at one moment of a pruning, to check what is worked out step by step."""

import numpy as np

from mltrees.learn.pruning.draft import Draft


def tree_at(replay, time):
    """The tree after so many steps, and its nodes' origins as in `Pruning`."""
    raises = [(step.node - 1, step.raised - 1) for step in replay.steps[:time] if step.raised]
    if not raises:
        return replay.grown.pruned(replay.leaf_from <= time)
    successors = {}
    for node, child in reversed(raises):
        successors[node] = successors.get(child, child)
    draft = Draft(replay.grown, replay.data, replay.options)
    draft.make_leaves(np.flatnonzero(replay.leaf_from <= time))
    draft.replace(np.array(list(successors)), np.array(list(successors.values())))
    for recount in draft.send(np.zeros(1, np.intp), draft.all_rows()):
        draft.record(recount)
    return draft.finished()

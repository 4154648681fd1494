"""Under `--collapse`: could a leaf be a subtree that was merged because it fixed no error?"""

from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Floats, Ints
from mltrees.learn.collapse import MIN_ERRORS_SAVED
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import NO_SPLIT
from mltrees.learn.stopping import may_split
from mltrees.teach.check.comparison import Comparison
from mltrees.teach.check.possible_splits import splits_of_best_gain
from mltrees.teach.check.tables import Rules, copies
from mltrees.teach.check.walk import InnerNodes, Nodes
from mltrees.teach.search import LevelSearch

MAX_TRIES = 500
"""For each leaf. Ties multiply, and one that is still open after so many is accepted."""


class Round(NamedTuple):
    """One level of the search: the splits tried at its nodes, and those that fixed nothing."""

    may_stop: Bools  # [node]
    owners: Ints  # [try]: its node
    mends_nothing: Bools  # [try]
    parents: Ints  # [node of the next round]: its try


def could_collapse(rules: Rules, leaves: Nodes) -> Bools:
    """Whether some way of breaking ties grows a subtree that fixes no error at each leaf.

    That is so if the tree may stop there, or some right split fixes nothing and the same holds
    for all its children.
    """
    _, level, depth = leaves
    rounds: list[Round] = []
    sources, spent = np.arange(len(level)), np.zeros(len(level))
    while True:
        goes_on = may_split(level.counts, depth, rules.options) & (spent[sources] < MAX_TRIES)
        if not goes_on.any():
            break
        latest, level = _try_splits(rules, level, depth, goes_on)
        rounds.append(latest)
        sources, depth = sources[latest.owners[latest.parents]], depth + 1
        np.add.at(spent, sources, 1)

    collapses = np.ones(len(level), bool)
    for may_stop, owners, mends_nothing, parents in reversed(rounds):
        mends_nothing[parents[~collapses]] = False
        collapses = may_stop
        collapses[owners[mends_nothing]] = True
    return collapses


def _try_splits(rules: Rules, level: Level, depth: int, goes_on: Bools) -> tuple[Round, Level]:
    found = LevelSearch(rules.search, level.only(goes_on))
    may_stop = ~goes_on
    may_stop[goes_on] = found.gains_nothing
    # By gain ratio, another threshold of the same gain could make a winner of any attribute.
    rivals = found.scores > NO_SPLIT if rules.options.criterion == "gain-ratio" else found.winners
    tries = list(splits_of_best_gain(rules, found.level, rivals & ~found.gains_nothing[:, None]))
    owners = np.flatnonzero(goes_on)[[node for node, _ in tries]]
    if not tries:
        return Round(may_stop, owners, np.zeros(0, bool), owners), copies(level, owners)

    inner = InnerNodes(
        rules, Nodes([student_node for _, student_node in tries], copies(level, owners), depth)
    )
    children = inner.children().level
    parents = np.arange(len(tries)).repeat(inner.branch_counts)
    mended = _errors(inner.level) - np.bincount(parents, _errors(children))
    mends_nothing = Comparison(inner, rules).is_right & (mended <= MIN_ERRORS_SAVED)
    kept = mends_nothing[parents]
    return Round(may_stop, owners, mends_nothing, parents[kept]), children.only(kept)


def _errors(level: Level) -> Floats:
    errors: Floats = level.weights - level.counts.max(axis=0)
    return errors

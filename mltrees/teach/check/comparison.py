"""Whether students' splits are among the best, with every tie broken in the student's favour."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mltrees._util.arrays import Bools, Ints
from mltrees.learn.engine.candidates import Candidates
from mltrees.learn.engine.multiway import has_two_branches
from mltrees.learn.engine.scoring import NO_SPLIT
from mltrees.learn.engine.thresholds import tries_every_cut_freely
from mltrees.teach.check.possible_splits import possible_splits
from mltrees.teach.check.tables import Rules, SplitScores, score_splits, tabulate
from mltrees.teach.check.walk import InnerNodes
from mltrees.teach.search import LevelSearch, tie_for_best


class Comparison(LevelSearch):
    """The learner's search, compared with the students' own splits at the same nodes.

    Attributes:
        own: The place of each student's attribute in a `[node, attribute]` array.
        figures: The scores of the students' splits.
        is_allowed: Whether the limits on branches and thresholds allow each split.
        best_of_attribute: Whether it is as good as the best that was found for its attribute.
    """

    def __init__(self, inner: InnerNodes, rules: Rules) -> None:
        super().__init__(rules.search, inner.level)
        self.rules = rules
        self.inner, self.own = inner, (np.arange(len(inner.level)), inner.attributes)
        self.divides = inner.splits.tables.lengths > 1
        self.figures = score_splits(inner.splits, rules.options)
        self.is_allowed = has_two_branches(inner.splits, rules.options)
        if not tries_every_cut_freely(rules.options):
            self._apply_cut_rules(rules.is_numeric[inner.attributes])
        gain = self.candidates.gain[self.own]
        self.best_of_attribute = self.is_allowed & (
            self.figures.gain >= gain - self.options.tolerance
        )

    @cached_property
    def is_right(self) -> Bools:
        options, candidates = self.options, self._with_own_splits()
        wins = self._wins(candidates)
        if options.criterion == "gain-ratio" and (self.best_of_attribute & ~wins).any():
            self._weaken_rivals(candidates, self.best_of_attribute & ~wins)
            wins = self._wins(candidates)
        # Textbook ID3 goes on through the attributes that are left, though they divide nothing.
        may_idle = (self.candidates.gain == NO_SPLIT).all(axis=1)
        if options.min_gain is None:
            may_idle |= self.gains_nothing
        return np.where(self.divides, wins, may_idle)

    def _apply_cut_rules(self, is_threshold: Bools) -> None:
        if not is_threshold.any():
            return
        nodes, options = np.flatnonzero(is_threshold), self.options
        attributes, level = self.inner.attributes[nodes], self.level.only(is_threshold)
        tables = tabulate(self.rules, level, attributes, np.zeros(len(nodes), bool))
        allowed, charge = tables.allowed_cuts(options)

        runs, branches = self.inner.tables.tally.tables, self.inner.branches
        on_left: Ints = runs.sums(branches == runs.spread(branches[runs.starts]))[nodes]
        known = tables.tally.tables
        self.is_allowed[nodes] &= allowed[np.minimum(known.starts + on_left - 1, known.lasts)]
        gain = self.figures.gain.copy()
        gain[nodes] -= charge * self.divides[nodes]
        self.figures = SplitScores(gain, self.figures.information)

    def _with_own_splits(self) -> Candidates:
        """The candidates, with each student's split for its attribute's if it is as good."""
        gain, information = self.candidates.gain.copy(), self.candidates.split_information.copy()
        is_own = self.best_of_attribute.copy()
        if self.options.cut_penalty:  # A threshold that cannot pay its penalty is no candidate.
            is_own &= ~self.rules.is_numeric[self.inner.attributes] | (gain[self.own] > NO_SPLIT)
        places = np.flatnonzero(is_own), self.inner.attributes[is_own]
        gain[places], information[places] = (figure[is_own] for figure in self.figures)
        return replace(self.candidates, gain=gain, split_information=information)

    def _wins(self, candidates: Candidates) -> Bools:
        winners = tie_for_best(self.search.scores(candidates), self.options)
        wins: Bools = winners[self.own] & self.best_of_attribute
        return wins

    def _weaken_rivals(self, candidates: Candidates, nodes: Bools) -> None:
        """Of an attribute's thresholds or subsets that tie on gain, take the one of least gain ratio."""
        options, scores = self.options, self.search.scores(candidates)
        rivals = nodes[:, None] & (scores > scores[self.own][:, None])
        rivals &= self.rules.is_numeric | (options.splits == "binary")
        for attribute, possible in possible_splits(self.rules, self.level, rivals):
            tied = possible.of_best_gain(options)
            information = score_splits(possible.splits, options).information[tied]
            np.maximum.at(
                candidates.split_information[:, attribute], possible.nodes[tied], information
            )

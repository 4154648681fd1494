"""Whether students' splits are among the best, with every tie broken in the student's favour."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from mltrees.arrays import Bools, Floats, Ints
from mltrees.learn.search.candidates import Candidates
from mltrees.learn.search.cuts import tries_every_cut_freely
from mltrees.learn.search.level import Level
from mltrees.learn.search.scoring import NO_SPLIT
from mltrees.teach.check.tables import Figures, Rules, has_two_branches, measure, tabulate
from mltrees.teach.check.walk import Forks
from mltrees.teach.check.ways import ways_to_split


class Contest:
    """The learner's own search at some nodes. Arrays go by `[node]` or `[node, attribute]`."""

    def __init__(self, rules: Rules, level: Level) -> None:
        self.rules, self.level, self.tolerance = rules, level, rules.options.tolerance
        self.candidates = rules.search.candidates(level)
        self.scores = rules.search.scores(self.candidates)

    @cached_property
    def winners(self) -> Bools:
        return self._winners(self.scores)

    @cached_property
    def gains_nothing(self) -> Bools:
        """Where the tree may stop, since no allowed split gains anything."""
        gaining = (self.scores > NO_SPLIT) & (self.candidates.gain > self.tolerance)
        nothing: Bools = gaining.sum(axis=1) == 0
        return nothing

    def _winners(self, scores: Floats) -> Bools:
        top = scores.max(axis=1, keepdims=True)
        winners: Bools = (scores > NO_SPLIT) & (scores >= top - self.tolerance)
        return winners


class Entrants(Contest):
    """The search, with the students' own splits entered in it.

    Attributes:
        own: The place of each student's attribute in a `[node, attribute]` array.
        figures: Those of the students' splits.
        is_allowed: Whether the limits on branches and cuts allow each split.
        is_best_way: Whether it is as good as the best that was found for its attribute.
    """

    def __init__(self, forks: Forks, rules: Rules) -> None:
        super().__init__(rules, forks.level)
        self.forks, self.own = forks, (np.arange(len(forks.level)), forks.attributes)
        self.divides = forks.splits.tables.lengths > 1
        self.figures = measure(forks.splits, rules.options)
        self.is_allowed = has_two_branches(forks.splits, rules.options)
        if not tries_every_cut_freely(rules.options):
            self._apply_cut_rules(rules.is_numeric[forks.attributes])
        gain = self.candidates.gain[self.own]
        self.is_best_way = self.is_allowed & (self.figures.gain >= gain - self.tolerance)

    @cached_property
    def is_right(self) -> Bools:
        options, entered = self.rules.options, self._entered()
        wins = self._wins(entered)
        if options.criterion == "gain-ratio" and (self.is_best_way & ~wins).any():
            self._weaken_rivals(entered, self.is_best_way & ~wins)
            wins = self._wins(entered)
        # Textbook ID3 goes on through the attributes that are left, though they divide nothing.
        may_idle = (self.candidates.gain == NO_SPLIT).all(axis=1)
        if options.min_gain is None:
            may_idle |= self.gains_nothing
        return np.where(self.divides, wins, may_idle)

    def _apply_cut_rules(self, is_cut: Bools) -> None:
        if not is_cut.any():
            return
        nodes, options = np.flatnonzero(is_cut), self.rules.options
        attributes, level = self.forks.attributes[nodes], self.level.only(is_cut)
        tables = tabulate(self.rules, level, attributes, np.zeros(len(nodes), bool))
        allowed, charge = tables.allowed_cuts(options)

        runs, branches = self.forks.tables.tally.tables, self.forks.branches
        on_left: Ints = runs.sums(branches == runs.spread(branches[runs.starts]))[nodes]
        known = tables.tally.tables
        self.is_allowed[nodes] &= allowed[np.minimum(known.starts + on_left - 1, known.lasts)]
        gain = self.figures.gain.copy()
        gain[nodes] -= charge * self.divides[nodes]
        self.figures = Figures(gain, self.figures.information)

    def _entered(self) -> Candidates:
        """The candidates, with each student's split for its attribute's if it is as good."""
        gain, information = self.candidates.gain.copy(), self.candidates.split_information.copy()
        enters = self.is_best_way.copy()
        if self.rules.options.cut_penalty:  # A cut that cannot pay its penalty is no candidate.
            enters &= ~self.rules.is_numeric[self.forks.attributes] | (gain[self.own] > NO_SPLIT)
        places = np.flatnonzero(enters), self.forks.attributes[enters]
        gain[places], information[places] = (figure[enters] for figure in self.figures)
        return replace(self.candidates, gain=gain, split_information=information)

    def _wins(self, entered: Candidates) -> Bools:
        winners = self._winners(self.rules.search.scores(entered))
        wins: Bools = winners[self.own] & self.is_best_way
        return wins

    def _weaken_rivals(self, entered: Candidates, nodes: Bools) -> None:
        """Of an attribute's cuts or subsets that tie on gain, take the one of least gain ratio."""
        options, scores = self.rules.options, self.rules.search.scores(entered)
        rivals = nodes[:, None] & (scores > scores[self.own][:, None])
        rivals &= self.rules.is_numeric | (options.splits == "binary")
        for attribute, ways in ways_to_split(self.rules, self.level, rivals):
            tied = ways.of_best_gain(options)
            information = measure(ways.splits, options).information[tied]
            np.maximum.at(entered.split_information[:, attribute], ways.nodes[tied], information)

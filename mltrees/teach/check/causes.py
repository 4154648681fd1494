"""Known mistakes in choosing a split, and whether they would make the students' choices."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from mltrees._util.arrays import Bools, Floats
from mltrees.learn.criteria import CRITERIA, TINY
from mltrees.learn.engine.level import Level
from mltrees.learn.engine.scoring import NO_SPLIT
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import CriterionName, Options
from mltrees.teach.check.comparison import Comparison
from mltrees.teach.check.possible_splits import possible_splits
from mltrees.teach.check.tables import Rules, score_splits
from mltrees.teach.check.walk import InnerNodes
from mltrees.teach.search import LevelSearch
from mltrees.tree.splits import EVERY_BRANCH

CRITERION_NAMES: dict[CriterionName, str] = {
    "entropy": "information gain",
    "gini": "Gini gain",
    "gain-ratio": "gain ratio",
}

UNWEIGHTED = "averaging the branches without weighting them by their rows"
WORST = "taking the worst score for the best"
WHOLE_TABLE = "scoring on the whole table in place of the node's rows"


def other_criteria(options: Options) -> Iterator[tuple[str, Options]]:
    """The mistake of using each other criterion, and the options that make it."""
    stated = CRITERION_NAMES[options.criterion]
    for criterion, name in CRITERION_NAMES.items():
        if criterion != options.criterion:
            penalty = options.cut_penalty and criterion != "gini"
            other = replace(options, criterion=criterion, gain_guard=False, cut_penalty=penalty)
            yield f"using {name} in place of {stated}", other


class Slips:
    """Slips in the arithmetic. Each is tried in the formats that people's programs give it."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.options = rules, rules.options
        at_root = LevelSearch(rules.search, Level.root(rules.data))
        self.root_scores = at_root.scores
        self.root_split = cache(lambda a: rules.search.splits(at_root.candidates, np.array([a])))

    def reproduce(self, inner: InnerNodes) -> list[tuple[str, Bools]]:
        """Each format of each slip, and at which of the nodes it would choose the student's split."""
        comparison, options = Comparison(inner, self.rules), self.options
        formats = [(WHOLE_TABLE, choices) for choices in self._by_whole_table(comparison)]
        if options.gain_guard or options.cut_penalty or options.min_gain is not None:
            return formats  # There is no saying what a wrong score would do to these limits.
        unweighted, worst = self._best_by(comparison, self._unweighted, self._negated)
        return [
            (UNWEIGHTED, unweighted),
            (WORST, worst),
            (WORST, self._worst_attribute(comparison)),
            *formats,
        ]

    def _unweighted(self, splits: Tally) -> Floats:
        impurity, tables = CRITERIA[self.options.criterion].impurity, splits.tables
        mean = tables.sums(impurity(splits.counts.T)) / (tables.sums(splits.weights > 0) + TINY)
        known_share = splits.totals.sum(axis=0) / splits.node_weights
        gain = (impurity(splits.totals.T) - mean) * known_share
        return score_splits(splits, self.options)._replace(gain=gain).scores(self.options)

    def _negated(self, splits: Tally) -> Floats:
        return -score_splits(splits, self.options).scores(self.options)

    def _best_by(self, comparison: Comparison, *merits: Callable[[Tally], Floats]) -> Bools:
        """For each kind of merit, whether no allowed split has more of it than the student's."""
        tops = np.full((len(merits), len(comparison.level)), -np.inf)
        dividing = comparison.candidates.gain > NO_SPLIT
        for _, possible in possible_splits(self.rules, comparison.level, dividing):
            for top, merit in zip(tops, merits, strict=True):
                figures = np.where(possible.is_sample, np.inf, merit(possible.splits))
                np.maximum.at(
                    top, possible.nodes[possible.is_allowed], figures[possible.is_allowed]
                )
        own = np.array([merit(comparison.inner.splits) for merit in merits])
        is_open = comparison.is_allowed | self._passes_through(comparison)
        is_top: Bools = own >= tops - self.options.tolerance
        return is_top & is_open

    def _passes_through(self, comparison: Comparison) -> Bools:
        """Whether it is a multiway split with one occupied branch, which ID3 scores like any."""
        is_categorical: Bools = ~self.rules.is_numeric[comparison.inner.attributes]
        return ~comparison.divides & is_categorical & (self.options.splits == "multiway")

    def _worst_attribute(self, comparison: Comparison) -> Bools:
        """Each attribute's threshold or subset is found rightly, and then the worst attribute wins."""
        least = np.where(comparison.scores > NO_SPLIT, comparison.scores, np.inf).min(axis=1)
        own = comparison.figures.scores(self.options)
        is_worst: Bools = comparison.best_of_attribute & (own <= least + self.options.tolerance)
        return is_worst

    def _by_whole_table(self, comparison: Comparison) -> Iterator[Bools]:
        """The best unused attribute at the root wins: any, or any whose split divides the rows."""
        inner, scores = comparison.inner, self.root_scores
        unused = ~inner.level.used & (scores > NO_SPLIT)
        as_at_root = unused[comparison.own]
        for node in np.flatnonzero(as_at_root).tolist():
            student_node = inner.student_nodes[node]
            if self.options.splits == "binary" or self.rules.is_numeric[student_node.attribute]:
                as_at_root[node] = bool(
                    student_node.paired_with(self.root_split(student_node.attribute), 0)
                )
        for rivals in (unused, unused & self._divided_by_root_splits(inner.level)):
            top = np.where(rivals, scores, NO_SPLIT).max(axis=1)
            is_top = scores[0, inner.attributes] >= top - self.options.tolerance
            yield as_at_root & rivals[comparison.own] & is_top

    def _divided_by_root_splits(self, level: Level) -> Bools:
        """`[node, attribute]`: whether the attribute's split at the root would divide the node."""
        rows, nodes, _ = level.entries
        divided = np.zeros(level.used.shape, bool)
        for attribute in np.flatnonzero(self.root_scores[0] > NO_SPLIT).tolist():
            branches = self.root_split(attribute).branches(
                self.rules.data.cells, rows, np.zeros_like(rows)
            )
            last = np.full(len(level), EVERY_BRANCH, branches.dtype)
            np.maximum.at(last, nodes, branches)
            divided[nodes[(branches != EVERY_BRANCH) & (branches < last[nodes])], attribute] = True
        return divided

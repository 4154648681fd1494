"""Every attribute's best split at the nodes of a level, with the tables behind its score."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Bools, Floats, starts_of
from mltrees.data.dataset import Dataset
from mltrees.learn.criteria import CRITERIA
from mltrees.learn.engine.columns import Columns
from mltrees.learn.engine.scoring import NO_SPLIT, gain_ratio
from mltrees.learn.engine.tally import Tally
from mltrees.learn.engine.thresholds import cut_penalty
from mltrees.learn.grow import children_of
from mltrees.learn.options import Options
from mltrees.teach.explain.facts import Barrier, Branch, Candidate, ClassMix, Counts, Split, Trials
from mltrees.teach.explain.trials import TrialLister
from mltrees.teach.search import LevelSearch
from mltrees.tree.conditions import OneOf
from mltrees.tree.splits import EVERY_BRANCH, LEAF, Splits, conditions_of

MAX_ROWS_EXACT = 100_000
"""Up to here, a float holds a Gini index closely enough to tell which fraction it is."""


class BranchTable(NamedTuple):
    """A split's branches, its missing values, and the rows that are scored."""

    branches: tuple[Branch, ...]
    gaps: Counts
    before: ClassMix


def mixes(counts: Floats, options: Options, unit: float) -> list[ClassMix]:
    """A ClassMix for each line of `counts[line, class]`, which count rows that weigh `unit`."""
    impurities, weights = CRITERIA[options.criterion].impurity(counts), counts.sum(axis=1)
    is_whole = (counts == counts.round()).all(axis=1) & (weights <= MAX_ROWS_EXACT)
    # The Gini index of n whole rows is some number of n-squared parts.
    parts = (weights * (is_whole & (options.criterion == "gini"))).astype(np.int64) ** 2
    columns = (column.tolist() for column in (counts * unit, weights * unit, impurities, parts))
    return [
        ClassMix(tuple(line), weight, impurity, Fraction(round(impurity * n), n) if n else None)
        for line, weight, impurity, n in zip(*columns, strict=True)
    ]


class CandidateLister:
    """Lists the candidates of a search. The scores are its own; the tables are counted again."""

    def __init__(self, found: LevelSearch, data: Dataset, unit: float) -> None:
        self.search, self.level, self.options = found.search, found.level, found.options
        self.found, self.scores = found.candidates, found.scores
        self.data, self.unit = data, unit
        self.trials = TrialLister(data.schema, self.options, unit)

    def candidates(self, wanted: Bools) -> list[tuple[Candidate, ...]]:
        """For each node, its attributes in column order, where `wanted[node, attribute]`."""
        listed: list[dict[int, Candidate]] = [{} for _ in wanted]
        for block, _ in self.found.blocks:
            tally = self.search.tally(block, self.level)
            for column in np.flatnonzero(wanted[:, block.attributes].any(axis=0)).tolist():
                attribute = int(block.attributes[column])
                tables = (tally.columns == column).nonzero()[0]  # They are in order of node.
                nodes = wanted[:, attribute].nonzero()[0].tolist()
                tallies = {node: tally.take(tables[[node]]) for node in nodes}
                for node, candidate in self._of_attribute(attribute, block, tallies).items():
                    listed[node][attribute] = candidate
        return [tuple(each[attribute] for attribute in sorted(each)) for each in listed]

    def _of_attribute(
        self, attribute: int, block: Columns, tallies: Mapping[int, Tally]
    ) -> dict[int, Candidate]:
        """One attribute at each node that has a tally here."""
        used = self.level.used[:, attribute] & self.options.no_reuse
        tried = {n: t for n, t in tallies.items() if not used[n] and self._has_two_values(t)}
        has_gain = self.found.gain[:, attribute] > NO_SPLIT
        has_split = np.zeros(len(self.level), bool)
        has_split[list(tallies)] = has_gain[list(tallies)]

        trials: dict[int, Trials] = {}
        if block.is_numeric and self.options.numeric == "threshold":
            for node, tally in tried.items():
                trials[node] = self.trials.thresholds(tally, block)
                has_split[node] = (
                    trials[node].allowed > 0
                )  # Even if the penalty undoes the threshold
        tables = self._tables(attribute, has_split, tallies)
        if not block.is_numeric and self.options.splits == "binary":
            for node, tally in tried.items():
                left = tables[node].branches[0].condition if node in tables else None
                values = left.values if isinstance(left, OneOf) else None
                trials[node] = self.trials.subsets(tally, attribute, values)

        candidates = {}
        for node in tallies:
            score, split = float(self.scores[node, attribute]), None
            barred: Barrier | None = "min-leaf" if node in tried else "one-value"
            if node in tables:
                split = self._split(node, attribute, tables[node], trials.get(node))
                barred = None if score > NO_SPLIT else self._barrier(node, attribute)
            candidates[node] = Candidate(
                self.data.schema.attributes[attribute].name,
                score=None if barred else score,
                barred="no-reuse" if used[node] else barred,
                split=split,
                trials=trials.get(node),
                in_average=bool(self.search.in_average[attribute] and has_gain[node]),
            )
        return candidates

    def _has_two_values(self, tally: Tally) -> bool:
        gap_is_one = (
            self.options.missing == "value" and tally.missing is not None and tally.missing.any()
        )
        return bool(np.count_nonzero(tally.weights) + gap_is_one > 1)

    def _barrier(self, node: int, attribute: int) -> Barrier:
        """What keeps out an attribute that has a split."""
        gain, least = self.found.gain[node, attribute], self.options.min_gain
        if gain == NO_SPLIT:
            return "cut-penalty"
        too_small = least is not None and gain <= least + self.options.tolerance
        return "min-gain" if too_small else "gain-guard"

    def _tables(
        self, attribute: int, wanted: Bools, tallies: Mapping[int, Tally]
    ) -> dict[int, BranchTable]:
        """The table of the attribute's best split at each wanted node."""
        if not wanted.any():
            return {}
        splits = self.search.splits(self.found, np.where(wanted, attribute, LEAF))
        known, gaps = self._count(splits)
        arrived = known
        if gaps.any():
            arrived = children_of(self.level, splits, self.data, self.options).counts.T
        scored = known if self.options.missing == "fractional" else arrived
        branch_mixes = mixes(scored, self.options, self.unit)
        parts = [(part * self.unit).tolist() for part in (known, np.maximum(arrived - known, 0))]

        nodes, starts = wanted.nonzero()[0], starts_of(splits.branch_count)
        undivided = mixes(np.add.reduceat(scored, starts[nodes]), self.options, self.unit)
        values = (*(self.data.schema.attributes[attribute].values or ()), None)
        tables = {}
        for node, before in zip(nodes.tolist(), undivided, strict=True):
            absent: set[str | None] = set()
            if splits.is_subset[node]:
                absent = set(values) - {values[code] for code in tallies[node].values}
            conditions = conditions_of(self.data.schema, splits, node, absent)
            branches = tuple(
                Branch(condition, tuple(parts[0][at]), tuple(parts[1][at]), branch_mixes[at])
                for at, condition in enumerate(conditions, int(starts[node]))
            )
            tables[node] = BranchTable(branches, tuple((gaps[node] * self.unit).tolist()), before)
        return tables

    def _count(self, splits: Splits) -> tuple[Floats, Floats]:
        """`[branch, class]` for rows with a branch of their own; `[node, class]` for the rest."""
        entries = self.level.entries
        rows, nodes, weights = entries.take(splits.attribute[entries.nodes] != LEAF)
        branches = splits.branches(self.data.cells, rows, nodes)
        count = int(splits.branch_count.sum())
        own = starts_of(splits.branch_count)[nodes] + branches
        lines = np.where(branches == EVERY_BRANCH, count + nodes, own)
        counts = np.zeros((count + len(splits), len(self.level.counts)))
        np.add.at(counts, (lines, self.data.labels[rows]), weights)
        return counts[:count], counts[count:]

    def _split(self, node: int, attribute: int, table: BranchTable, trials: Trials | None) -> Split:
        branches, gaps, before = table
        gain, penalty = float(self.found.gain[node, attribute]), None
        if (
            self.options.cut_penalty
            and trials
            and self.data.schema.attributes[attribute].is_numeric
        ):
            penalty = float(cut_penalty(np.array(trials.allowed), self.level.weights[node]))
            gain = next(trial.gain for trial in trials.shown if trial.chosen) - penalty
        information = ratio = None
        if self.options.criterion == "gain-ratio":
            information = float(self.found.split_information[node, attribute])
            ratio = float(gain_ratio(np.array(gain), np.array(information), self.options))

        weight = self.level.weights[node] * self.unit
        discounted = self.options.missing == "fractional" and any(gaps)
        known_share = float(before.weight / weight) if discounted else 1.0
        after = sum(branch.mix.weight * branch.mix.impurity for branch in branches) / before.weight
        exact = self._exact([branch.mix for branch in branches], before, weight)
        return Split(
            branches, gaps, before, known_share, after, penalty, gain, information, ratio, *exact
        )

    def _exact(
        self, branches: Sequence[ClassMix], before: ClassMix, weight: float
    ) -> tuple[Fraction, Fraction] | tuple[None, None]:
        """The weighted Gini index and the gain as fractions, where all the rows are whole."""
        filled = [mix for mix in branches if mix.weight]
        masses = [round(m.weight / self.unit) * m.exact for m in filled if m.exact is not None]
        rows, all_rows = round(before.weight / self.unit), round(weight / self.unit, 9)
        if before.exact is None or len(masses) < len(filled) or all_rows % 1:
            return None, None
        after = Fraction(sum(masses), rows)
        return after, (before.exact - after) * Fraction(rows, int(all_rows))

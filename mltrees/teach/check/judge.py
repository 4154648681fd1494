"""From students' trees to their faults and the likely causes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from mltrees.data.dataset import Dataset
from mltrees.learn.fit import Fit, fit, training_rows
from mltrees.learn.node import NodeRows
from mltrees.learn.options import Options
from mltrees.learn.training import Training
from mltrees.teach.check.causes import SLIPS, THRESHOLD_BY, other_criteria
from mltrees.teach.check.faults import CHOICES, Findings, Kind
from mltrees.teach.check.growth import judge_growth
from mltrees.teach.check.pruning import judge_pruned
from mltrees.teach.check.student_tree import StudentNode, walk

# Another criterion moves the gains that --min-gain and --collapse stop at, so it can cause these.
OF_THE_SCORES = (*CHOICES, Kind.EARLY_STOP, Kind.NEEDLESS_SPLIT, Kind.PRUNING)


class Ruling(NamedTuple):
    """A tree's faults, with the mistakes that make all of it and those that make one choice."""

    tree: list[StudentNode]
    findings: Findings
    causes: list[str]
    causes_at: dict[StudentNode, list[str]]

    @property
    def choices(self) -> list[StudentNode]:
        """The nodes whose only fault is that another split is better."""
        return [node for node, finding in self.findings.items() if finding.kind in CHOICES]

    def has_only(self, kinds: Sequence[Kind]) -> bool:
        return bool(self.findings) and all(found.kind in kinds for found in self.findings.values())


class Judge:
    """Judges trees by one table and one set of options."""

    def __init__(self, data: Dataset, options: Options, valid: Dataset | None = None) -> None:
        self.fit: Fit | None = None if options.prune == "none" else fit(data, options, valid)
        self.data = self.fit.data if self.fit else training_rows(data, options)
        self._valid = self.fit.valid if self.fit else None
        self.options, self.all_rows = options, NodeRows.root(Training(self.data, options))

    def rulings(self, trees: Sequence[list[StudentNode]]) -> list[Ruling]:
        findings = self._findings(trees, judge_growth(self.all_rows, trees), try_ties=True)
        rulings = [
            Ruling(*pair, [], defaultdict(list)) for pair in zip(trees, findings, strict=True)
        ]
        if suspects := [one for one in rulings if one.choices or one.has_only(OF_THE_SCORES)]:
            for cause, judge in self._others:
                judge._try_as(cause, suspects)
        # A rule for thresholds that makes the whole tree is what its figures show, so no slip is.
        explained = {*THRESHOLD_BY.values()}
        if suspects := [one for one in rulings if one.choices and explained.isdisjoint(one.causes)]:
            self._try_slips(suspects)
        return rulings

    def _findings(
        self, trees: Sequence[list[StudentNode]], grown: Findings, try_ties: bool = False
    ) -> list[Findings]:
        if self.fit:
            return [judge_pruned(self.all_rows, self.fit, tree, grown, try_ties) for tree in trees]
        return [{node: grown[node] for node in tree if node in grown} for tree in trees]

    @cached_property
    def _others(self) -> list[tuple[str, "Judge"]]:
        """A judge for each other criterion, on the same rows and with the same alpha."""
        options = replace(self.options, alpha=self.fit.pruning.alpha if self.fit else None)
        return [
            (cause, Judge(self.data, other, self._valid))
            for cause, other in other_criteria(options)
        ]

    def _try_as(self, cause: str, rulings: list[Ruling]) -> None:
        """Name the cause wherever this judge, who makes that mistake, finds nothing wrong."""
        grown = judge_growth(self.all_rows, [ruling.tree for ruling in rulings])
        for ruling in rulings:
            for node in ruling.choices:
                if node not in grown:
                    ruling.causes_at[node].append(cause)
            if ruling.has_only(OF_THE_SCORES) and not self._findings([ruling.tree], grown)[0]:
                ruling.causes.append(cause)

    def _try_slips(self, rulings: list[Ruling]) -> None:
        # Pruning and collapsing hide the splits that a slip would have made below a leaf.
        is_whole = not (self.fit or self.options.collapse)
        owners = {node: at for at, ruling in enumerate(rulings) for node in ruling.tree}
        wrong = {node for ruling in rulings for node in ruling.choices}
        # For each tree, the slips that have made all its choices so far.
        left = [list(SLIPS) * (is_whole and ruling.has_only(CHOICES)) for ruling in rulings]
        for node, _, split in walk(self.all_rows, [ruling.tree for ruling in rulings]):
            owner = owners[node]
            tried = SLIPS if node in wrong else left[owner]
            if split and tried:
                made = [slip for slip in tried if slip.makes(split, self.all_rows)]
                left[owner] = [slip for slip in left[owner] if slip in made]
                if node in wrong:
                    rulings[owner].causes_at[node] += dict.fromkeys(slip.cause for slip in made)
        for ruling, slips in zip(rulings, left, strict=True):
            ruling.causes.extend(dict.fromkeys(slip.cause for slip in slips))

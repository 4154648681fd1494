"""From students' trees to their faults and the likely causes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mltrees._util.arrays import Floats
from mltrees.data.dataset import Dataset
from mltrees.learn.fit import Fit, fit, training_rows
from mltrees.learn.limits import check_table
from mltrees.learn.options import Options
from mltrees.learn.stopping import in_rows
from mltrees.teach.check.causes import Slips, other_criteria
from mltrees.teach.check.findings import CHOICES, Findings, Kind
from mltrees.teach.check.growth import judge_growth
from mltrees.teach.check.pruning import judge_pruned
from mltrees.teach.check.student_tree import StudentNode
from mltrees.teach.check.tables import Rules
from mltrees.teach.check.walk import InnerNodes, walk

# Another criterion moves the gains that --min-gain and --collapse stop at, so it can cause these.
OF_THE_SCORES = (*CHOICES, Kind.EARLY_STOP, Kind.NEEDLESS_SPLIT, Kind.PRUNING)

J48_CLOSEST = 1e-5
"""Weka's J48 never splits between numbers that are this close; the learner does."""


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
        check_table(self.data, options)
        rows, self.row_weight = in_rows(self.data)
        self.rules, self.options = Rules(rows, options), options

    def rulings(self, trees: Sequence[list[StudentNode]]) -> list[Ruling]:
        findings = self._findings(trees, judge_growth(self.rules, trees), try_ties=True)
        rulings = [
            Ruling(*pair, [], defaultdict(list)) for pair in zip(trees, findings, strict=True)
        ]
        if suspects := [one for one in rulings if one.choices or one.has_only(OF_THE_SCORES)]:
            for cause, judge in self._others:
                judge._try_as(cause, suspects)
        if suspects := [ruling for ruling in rulings if ruling.choices]:
            self._try_slips(suspects)
        return rulings

    def _findings(
        self, trees: Sequence[list[StudentNode]], grown: Findings, try_ties: bool = False
    ) -> list[Findings]:
        if self.fit:
            return [judge_pruned(self.rules, self.fit, tree, grown, try_ties) for tree in trees]
        return [{node: grown[node] for node in tree if node in grown} for tree in trees]

    @cached_property
    def as_j48(self) -> "Judge | None":
        """Under C4.5's rules, a judge who cannot tell close numbers apart, if there are any."""
        if not self.options.c45_rules:
            return None
        cells = self.data.cells.copy()
        for attribute in np.flatnonzero(self.rules.is_numeric):
            cells[attribute] = _merge_close_numbers(cells[attribute])
        if np.array_equal(cells, self.data.cells, equal_nan=True):
            return None
        return Judge(replace(self.data, cells=cells), self.options, self._valid)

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
        grown = judge_growth(self.rules, [ruling.tree for ruling in rulings])
        for ruling in rulings:
            for node in ruling.choices:
                if node not in grown:
                    ruling.causes_at[node].append(cause)
            if ruling.has_only(OF_THE_SCORES) and not self._findings([ruling.tree], grown)[0]:
                ruling.causes.append(cause)

    @cached_property
    def _slips(self) -> Slips:
        return Slips(self.rules)

    def _try_slips(self, rulings: list[Ruling]) -> None:
        # Pruning and collapsing hide the splits that a slip would have made below a leaf.
        is_whole = not (self.fit or self.options.collapse)
        owners = {node: at for at, ruling in enumerate(rulings) for node in ruling.tree}
        wrong = {node for ruling in rulings for node in ruling.choices}
        # For each tree, the formats of slip that have made all its choices so far; None at first.
        left: list[dict[int, str] | None] = [
            None if is_whole and ruling.has_only(CHOICES) else {} for ruling in rulings
        ]
        for inner in walk(self.rules, [ruling.tree[0] for ruling in rulings]):
            if not isinstance(inner, InnerNodes):
                continue
            nodes = inner.nodes.only(
                [n in wrong or left[owners[n]] != {} for n in inner.student_nodes]
            )
            if not nodes.student_nodes:
                continue
            formats = self._slips.reproduce(
                inner if nodes is inner.nodes else InnerNodes(self.rules, nodes)
            )
            for at, node in enumerate(nodes.student_nodes):
                made = {form: cause for form, (cause, makes) in enumerate(formats) if makes[at]}
                owner, earlier = owners[node], left[owners[node]]
                left[owner] = (
                    made if earlier is None else {f: made[f] for f in made if f in earlier}
                )
                if node in wrong:
                    rulings[owner].causes_at[node] += dict.fromkeys(made.values())
        for ruling, causes in zip(rulings, left, strict=True):
            ruling.causes.extend(dict.fromkeys((causes or {}).values()))


def _merge_close_numbers(column: Floats) -> Floats:
    """Each run of numbers that J48 cannot tell apart becomes its lowest. Missing values stay missing values."""
    numbers = np.unique(column)
    lowest = numbers[np.append(True, ~(numbers[:-1] + J48_CLOSEST >= numbers[1:]))]
    merged: Floats = lowest[lowest.searchsorted(column, "right") - 1]
    return merged

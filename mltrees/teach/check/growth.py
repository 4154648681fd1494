"""Judging each node by the rules of growing, on the rows that the student's own tree sends it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees._util.messages import listing
from mltrees._util.text import spell_number, spell_word
from mltrees.learn.collapse import MIN_ERRORS_SAVED
from mltrees.learn.engine.scoring import NO_SPLIT
from mltrees.learn.stopping import is_pure, is_too_deep, may_split
from mltrees.teach.check.collapsing import could_collapse
from mltrees.teach.check.comparison import Comparison
from mltrees.teach.check.findings import Choice, Finding, Findings, Kind, split_name
from mltrees.teach.check.shapes import malformed, reuse
from mltrees.teach.check.student_tree import StudentNode
from mltrees.teach.check.tables import Rules, SplitScores
from mltrees.teach.check.walk import InnerNodes, Nodes, walk
from mltrees.teach.search import LevelSearch
from mltrees.tree.conditions import Equals
from mltrees.tree.splits import LEAF, conditions_of


def judge_growth(rules: Rules, trees: Sequence[list[StudentNode]]) -> Findings:
    """The fault of each wrong node in the trees. A node has at most one."""
    findings: Findings = {}
    for nodes in walk(rules, [tree[0] for tree in trees]):
        if isinstance(nodes, InnerNodes):
            findings.update(SplitJudge(nodes, rules).findings())
        else:
            findings.update(_wrong_classes(nodes, rules))
            findings.update(_early_stops(nodes, rules))
    for tree in trees:
        for node in tree:
            if node.children and not node.counts and node.parent and node.parent.counts:
                reason = "No rows come here, so there is nothing to split."
                findings[node] = Finding(Kind.NEEDLESS_SPLIT, reason)
        if rules.options.collapse and rules.options.prune == "none":
            findings.update(_uncollapsed(tree, findings))
    return {
        node: found for node, found in findings.items() if not _repeats_a_slip(node, found, rules)
    }


def _repeats_a_slip(node: StudentNode, finding: Finding, rules: Rules) -> bool:
    """Whether it is a split under one that should have been a leaf, whatever the scores."""
    if finding.kind != Kind.NEEDLESS_SPLIT or not node.parent:
        return False
    return not may_split(np.array(node.parent.counts), len(node.parent.path), rules.options)


def wrong_class(leaf: StudentNode, rules: Rules) -> Finding | None:
    least = max(leaf.counts) - rules.options.tolerance
    right = [name for name, n in zip(rules.schema.classes, leaf.counts, strict=True) if n >= least]
    if leaf.label in right:
        return None
    says = "names no class" if leaf.label is None else f"says {spell_word(leaf.label)}"
    commonest = "commonest class is" if len(right) == 1 else "commonest classes are"
    return Finding(Kind.CLASS, f"It {says}, but the {commonest} {listing(map(spell_word, right))}.")


def _wrong_classes(leaves: Nodes, rules: Rules) -> Findings:
    return {leaf: found for leaf in leaves.student_nodes if (found := wrong_class(leaf, rules))}


def _early_stops(leaves: Nodes, rules: Rules) -> Findings:
    goes_on = may_split(leaves.level.counts, leaves.depth, rules.options)
    if not (goes_on.any() and rules.schema.attributes):
        return {}
    leaves = leaves.only(goes_on)
    found = LevelSearch(rules.search, leaves.level)
    early = ~found.gains_nothing
    if rules.options.collapse and early.any():
        early[early] = ~could_collapse(rules, leaves.only(early))
    reason = "It is a leaf, but its classes are mixed and a split gains something."
    attributes = np.where(early, rules.search.choose(found.candidates), LEAF)
    return {
        leaves.student_nodes[node]: Finding(Kind.EARLY_STOP, reason, best=best)
        for node, best in _best_choices(rules, found, attributes).items()
    }


def _uncollapsed(tree: list[StudentNode], findings: Findings) -> Findings:
    """The highest subtrees that fix no error, unless some other fault in them could be why."""
    errors = {node: sum(node.counts) - max(node.counts, default=0) for node in tree}
    below: dict[StudentNode, float] = {}
    for node in reversed(tree):
        below[node] = (
            sum(below[child] for child in node.children) if node.children else errors[node]
        )
        if node in findings and findings[node].kind != Kind.CLASS:
            below[node] = -np.inf
    useless = {
        node for node in tree if node.children and below[node] >= errors[node] - MIN_ERRORS_SAVED
    }
    reason = "Its subtree gets no more training rows right than a leaf, so --collapse merges it."
    highest = (node for node in useless if node.counts and node.parent not in useless)
    return dict.fromkeys(highest, Finding(Kind.NEEDLESS_SPLIT, reason))


class SplitJudge:
    """Judges the splits of some inner nodes."""

    def __init__(self, inner: InnerNodes, rules: Rules) -> None:
        self.inner, self.rules, self.options = inner, rules, rules.options
        self.comparison = Comparison(inner, rules)

    def findings(self) -> Iterator[tuple[StudentNode, Finding]]:
        inner, is_right = self.inner, self.comparison.is_right.tolist()
        goes_on = may_split(inner.level.counts, inner.depth, self.options).tolist()
        is_used = inner.level.used[self.comparison.own].tolist()
        for node, student_node in enumerate(inner.student_nodes):
            subject = (
                student_node,
                self.rules.schema.attributes[student_node.attribute],
                self.options,
            )
            finding: Finding | None
            if not goes_on[node]:
                finding = Finding(Kind.NEEDLESS_SPLIT, self._why_a_leaf(node))
            elif finding := (is_used[node] and reuse(*subject)) or malformed(*subject):
                finding = finding if is_right[node] else finding._replace(best=self._best.get(node))
            elif not is_right[node]:
                finding = Finding(
                    *self._why_it_lost(node), self._chosen(node), self._best.get(node)
                )
            if finding:
                yield student_node, finding

    def _why_a_leaf(self, node: int) -> str:
        counts, options = self.inner.level.counts[:, node], self.options
        if np.count_nonzero(counts) == 1:
            return "Its rows are all of one class, so it should be a leaf."
        if is_pure(counts, options):
            return "Less than one whole row lies outside its commonest class, so it is a leaf."
        if is_too_deep(self.inner.depth, options):
            return f"It is at depth {self.inner.depth}, and --max-depth is {options.max_depth}."
        return f"Under --min-split {spell_number(options.min_split)}, so few rows make a leaf."

    def _why_it_lost(self, node: int) -> tuple[Kind, str]:
        comparison, options = self.comparison, self.options
        attribute = self.inner.student_nodes[node].attribute
        is_threshold, wins = self.rules.is_numeric[attribute], comparison.winners[node, attribute]
        part = Kind.THRESHOLD if is_threshold else Kind.SUBSET
        if node not in self._best:
            return Kind.NEEDLESS_SPLIT, f"{self._why_none_wins(node)}, so it should be a leaf."
        if not comparison.divides[node]:
            return part if wins else Kind.ATTRIBUTE, "It sends all the rows down one branch."
        if (
            is_threshold
            and options.numeric == "median"
            and wins
            and not comparison.is_allowed[node]
        ):
            return (
                Kind.THRESHOLD,
                "The attribute is right, but the threshold belongs at the rows' median.",
            )
        if not comparison.is_allowed[node] and not (is_threshold and options.numeric == "median"):
            return Kind.SMALL_BRANCHES, self._least_branch(is_threshold)
        if wins and not comparison.best_of_attribute[node]:
            way = "cut" if is_threshold else "division of its values"
            return part, f"The attribute is right, but another {way} gains more."
        return (part if wins else Kind.ATTRIBUTE), self._why_outscored(node, attribute)

    def _why_none_wins(self, node: int) -> str:
        comparison, min_gain = self.comparison, self.options.min_gain
        if comparison.figures.gain[node] < 0:
            return "The threshold gains less than its penalty, and no other split is allowed"
        if min_gain is not None and comparison.candidates.gain[node].max() > NO_SPLIT:
            return f"No split that is allowed here gains more than {spell_number(min_gain)}"
        return "The limits on splits allow none here"

    def _least_branch(self, is_threshold: bool) -> str:
        least = spell_number(self.options.min_leaf)
        reason = (
            f"A split needs two branches that each hold {least} or more known rows (--min-leaf)"
        )
        more = ", and C4.5 wants a tenth of the average class on each side of a threshold, up to 25"
        return f"{reason}{more if is_threshold and self.options.c45_rules else ''}."

    def _why_outscored(self, node: int, attribute: int) -> str:
        comparison, options = self.comparison, self.options
        if options.criterion != "gain-ratio":
            return "Another attribute gains more." + self._ties(node)
        if options.gain_guard and comparison.scores[node, attribute] == NO_SPLIT:
            average = self.rules.search.average_gain(comparison.candidates)[node]
            if comparison.figures.gain[node] < average:
                return f"Only an attribute with at least the average gain, {average:.4f}, competes."
        if comparison.winners[node, attribute]:
            return "Another attribute has a higher gain ratio than this way of splitting gives."
        if not comparison.best_of_attribute[node]:
            return "Each attribute competes with its split of most gain, and another one wins."
        return "Another attribute has a higher gain ratio." + self._ties(node)

    def _ties(self, node: int) -> str:
        names = self.rules.schema.names
        tied = [spell_word(names[tied]) for tied in np.flatnonzero(self.comparison.winners[node])]
        return f" These tie for best: {listing(tied, 5)}." if len(tied) > 1 else ""

    def _chosen(self, node: int) -> Choice:
        student_node = self.inner.student_nodes[node]
        first, name = student_node.children[0], self.rules.schema.names[student_node.attribute]
        by_name = self.options.splits == "multiway" and isinstance(first.condition, Equals)
        gain, information = (figure[node] for figure in self.comparison.figures)
        split = spell_word(name) if by_name else first.written_condition
        return _choice(split, gain, information, self.rules)

    @cached_property
    def _best(self) -> dict[int, Choice]:
        """At each wrong node, the best split; on the student's attribute, if that is a winner."""
        comparison = self.comparison
        keeps = comparison.winners[comparison.own]
        best = np.where(
            keeps, self.inner.attributes, self.rules.search.choose(comparison.candidates)
        )
        return _best_choices(self.rules, comparison, np.where(comparison.is_right, LEAF, best))


def _best_choices(rules: Rules, found: LevelSearch, attributes: Ints) -> dict[int, Choice]:
    """By node, the learner's split on the attribute given for it."""
    candidates = found.candidates
    splits = rules.search.splits(candidates, attributes)
    return {
        node: _choice(
            split_name(conditions_of(rules.schema, splits, node)),
            candidates.gain[node, attributes[node]],
            candidates.split_information[node, attributes[node]],
            rules,
        )
        for node in np.flatnonzero(attributes != LEAF).tolist()
    }


def _choice(split: str, gain: Floats, information: Floats, rules: Rules) -> Choice:
    if rules.options.criterion != "gain-ratio":
        return Choice(split, float(gain))
    return Choice(split, float(gain), float(SplitScores(gain, information).scores(rules.options)))

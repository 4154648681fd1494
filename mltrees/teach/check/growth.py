"""Judging each node by the rules of growing, on the rows that the student's own tree sends it."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

import numpy as np

from mltrees._util.arrays import Floats
from mltrees._util.formulas import precise
from mltrees._util.messages import listing
from mltrees._util.text import spell_number, spell_word
from mltrees.data.numbers import number_in
from mltrees.learn.grow import MIN_ERRORS_SAVED
from mltrees.learn.node import NodeRows, Split
from mltrees.learn.training import NO_SPLIT, Training
from mltrees.teach.check.faults import Choice, Finding, Findings, Kind, malformed, reuse, split_name
from mltrees.teach.check.student_tree import StudentNode, walk
from mltrees.tree.conditions import Equals

MAX_TRIES = 500
"""Nodes searched under a leaf that may be collapsed. One that is still in doubt is accepted."""


def judge_growth(all_rows: NodeRows, trees: Sequence[list[StudentNode]]) -> Findings:
    """The fault of each wrong node in the trees. A node has at most one."""
    training = all_rows.training
    findings: Findings = {}
    stopped, offers, max_leaves = set(), {}, training.options.max_leaves
    approves = cache(is_right)  # Trees that start alike share their splits.
    for node, rows, split in walk(all_rows, trees):
        if rows.stop:
            stopped.add(node)
        if split:
            found = _judge_split(node, split, is_winner=not rows.stop and approves(split))
        else:
            found = _early_stop(rows) or wrong_class(node, training)
        if max_leaves and not rows.stop and (offered := split or rows.best_split()):
            offers[node] = _offer(offered, all_rows)
            found = found if split else wrong_class(node, training)
        if found:
            findings[node] = found
    for tree in trees:
        for node in tree:
            if node.children and not node.counts and node.parent and node.parent.counts:
                reason = "No rows come here, so there is nothing to split."
                findings[node] = Finding(Kind.NEEDLESS_SPLIT, reason)
        if max_leaves and training.options.prune == "none" and not training.options.collapse:
            findings.update(_out_of_turn(tree[0], offers, max_leaves))
        if training.options.collapse and training.options.prune == "none":
            findings.update(_uncollapsed(tree, findings, training))
    # Where a tree goes on past a node that must be a leaf, only the first split is a fault.
    return {
        node: found
        for node, found in findings.items()
        if not (found.kind == Kind.NEEDLESS_SPLIT and node.parent in stopped)
    }


# Leaves


def wrong_class(leaf: StudentNode, training: Training) -> Finding | None:
    if training.schema.is_regression:
        return _wrong_value(leaf)
    counts = training.target.for_scoring(np.array(leaf.counts)).tolist()
    least = max(counts) - training.tolerance
    right = [name for name, n in zip(training.schema.classes, counts, strict=False) if n >= least]
    if leaf.label in right:
        return None
    says = "names no class" if leaf.label is None else f"says {spell_word(leaf.label)}"
    commonest = "commonest class is" if len(right) == 1 else "commonest classes are"
    return Finding(Kind.CLASS, f"It {says}, but the {commonest} {listing(map(spell_word, right))}.")


def _wrong_value(leaf: StudentNode) -> Finding | None:
    """The mean is right to as many places as it is written."""
    written = number_in(leaf.label or "")
    if written is None:
        return Finding(
            Kind.VALUE, f"It gives no number, but the rows' mean is {precise(leaf.mean)}."
        )
    place = 10.0 ** min(int(Decimal(str(written)).normalize().as_tuple().exponent), 0)
    if abs(written - leaf.mean) <= place * 0.500001 + 1e-12 * abs(leaf.mean):
        return None
    return Finding(Kind.VALUE, f"It says {leaf.label}, but the rows' mean is {precise(leaf.mean)}.")


def _out_of_turn(
    root: StudentNode, offers: dict[StudentNode, tuple[float, int]], max_leaves: int
) -> Findings:
    """The faults under `--max-leaves`, given what each split removes and the leaves it adds."""
    findings, frontier, leaves = {}, [root], 1
    while frontier := [node for node in frontier if node in offers]:
        node = max(frontier, key=lambda each: (offers[each][0], bool(each.children)))
        frontier.remove(node)
        if leaves + offers[node][1] <= max_leaves:
            leaves, frontier = leaves + offers[node][1], frontier + node.children
            if not node.children and offers[node][0] > 0:
                reason = "Its split is the best one left, and --max-leaves has room for it."
                findings[node] = Finding(Kind.EARLY_STOP, reason)
        elif node.children:
            reason = "Better splits elsewhere leave no room for this one under --max-leaves."
            findings[node] = Finding(Kind.NEEDLESS_SPLIT, reason)
    return findings


def _offer(split: Split, all_rows: NodeRows) -> tuple[float, int]:
    costs = split.node.training.weighted_impurities
    removed = costs(split.node.statistics) - sum(
        costs(child.statistics) for child in split.children
    )
    return round(float(removed / (costs(all_rows.statistics) or 1)), 12), split.branch_count - 1


def may_be_leaf(rows: NodeRows, tries: list[NodeRows] | None = None) -> bool:
    """Whether growing may stop here or, under `--collapse`, may grow only what is then collapsed.

    That is so if some right split saves no error, and the same holds for all its children.
    """
    tries = [] if tries is None else tries
    if rows.stop or rows.gains_nothing or len(tries) >= MAX_TRIES:
        return True
    if not rows.training.options.collapse:
        return False
    errors = rows.training.target.errors
    # By gain ratio, another threshold of the same gain could make a winner of any attribute.
    by_ratio = rows.training.criterion.is_ratio
    for attribute in np.flatnonzero(rows.scores > NO_SPLIT).tolist() if by_ratio else rows.winners:
        for split in filter(is_right, rows.tied_splits(attribute)):
            saved = errors(rows.statistics) - sum(errors(c.statistics) for c in split.children)
            if saved <= MIN_ERRORS_SAVED:
                tries += split.children
                if all(may_be_leaf(child, tries) for child in split.children):
                    return True
    return False


def _early_stop(rows: NodeRows) -> Finding | None:
    if may_be_leaf(rows):
        return None
    reason = "It is a leaf, but its classes are mixed and a split gains something."
    if rows.training.schema.is_regression:
        reason = reason.replace("classes are mixed", "targets differ")
    return Finding(Kind.EARLY_STOP, reason, best=_best(rows), left_out=(rows,))


def _uncollapsed(tree: list[StudentNode], findings: Findings, training: Training) -> Findings:
    """The highest subtrees that save no error, unless some other fault in them could be why."""
    errors = {n: float(training.target.errors(np.array(n.counts))) if n.counts else 0 for n in tree}
    below: dict[StudentNode, float] = {}
    for node in reversed(tree):
        below[node] = sum(map(below.__getitem__, node.children)) if node.children else errors[node]
        if node in findings and findings[node].kind != Kind.CLASS:
            below[node] = -np.inf
    useless = {n for n in tree if n.children and below[n] >= errors[n] - MIN_ERRORS_SAVED}
    reason = "Its subtree gets no more training rows right than a leaf, so --collapse merges it."
    highest = (node for node in useless if node.counts and node.parent not in useless)
    return dict.fromkeys(highest, Finding(Kind.NEEDLESS_SPLIT, reason))


# Splits


def is_right(split: Split) -> bool:
    """Whether the learner could choose it, with every tie broken in its favour."""
    rows, own, training = split.node, split.attribute, split.node.training
    if not split.divides:
        # Textbook ID3 goes on through the attributes that are left, though they divide nothing.
        may_idle = training.options.min_gain is None and rows.gains_nothing
        return may_idle or bool((rows.gains == NO_SPLIT).all())
    if not split.is_best_of_attribute or _cannot_pay(split):
        return False
    gains, informations = rows.gains.copy(), rows.split_informations.copy()
    gains[own] = split.gain
    if training.criterion.is_ratio:
        informations[own] = split.split_information
        scores = rows.compete(gains, informations).scores
        # Of a rival's thresholds or subsets that tie on gain, take the one of least gain ratio.
        for rival in np.flatnonzero(scores > scores[own] + rows.tolerance).tolist():
            informations[rival] = max(tied.split_information for tied in rows.tied_splits(rival))
    return bool(rows.compete(gains, informations).winners[own])


def _cannot_pay(split: Split) -> bool:
    """A threshold or subset that does not gain more than its penalty is no candidate."""
    rows = split.node
    is_charged = rows.training.options.cut_penalty and rows.kind(split.attribute) == "threshold"
    return bool((is_charged or split.alone.penalty) and rows.gains[split.attribute] == NO_SPLIT)


def _judge_split(node: StudentNode, split: Split, is_winner: bool) -> Finding | None:
    rows, training = split.node, split.node.training
    if rows.stop:
        return Finding(Kind.NEEDLESS_SPLIT, _why_a_leaf(rows))
    subject = node, training.schema.attributes[node.attribute], training.options
    finding = (reuse(*subject) if node.attribute in rows.used else None) or malformed(*subject)
    if finding and finding.kind == Kind.MISSING_BRANCH:
        finding = finding._replace(left_out=tuple(split.children[len(node.children) :]))
    if is_winner:
        return finding
    best = _best(rows, node.attribute)
    if finding:
        return finding._replace(best=best)
    first, name = node.children[0], training.schema.names[node.attribute]
    by_name = training.options.splits == "multiway" and isinstance(first.condition, Equals)
    chosen = _choice(spell_word(name) if by_name else str(first.condition), split)
    return Finding(*_why_it_lost(split), chosen, best)


def _why_a_leaf(rows: NodeRows) -> str:
    options = rows.training.options
    if rows.stop == "pure" and rows.training.schema.is_regression:
        return "Its rows all have one value of the target, so it should be a leaf."
    if np.count_nonzero(rows.statistics) == 1:
        return "Its rows are all of one class, so it should be a leaf."
    if rows.stop == "pure":
        return "Less than one whole row lies outside its commonest class, so it is a leaf."
    if options.max_depth is not None and rows.depth >= options.max_depth:
        return f"It is at depth {rows.depth}, and --max-depth is {options.max_depth}."
    return f"Under --min-split {spell_number(options.min_split)}, so few rows make a leaf."


def _why_it_lost(split: Split) -> tuple[Kind, str]:
    rows, options = split.node, split.node.training.options
    is_numeric = rows.training.schema.attributes[split.attribute].is_numeric
    is_median = is_numeric and options.numeric == "median"
    wins = split.attribute in rows.winners
    kind = Kind.ATTRIBUTE if not wins else Kind.THRESHOLD if is_numeric else Kind.SUBSET
    if not rows.winners:
        return Kind.NEEDLESS_SPLIT, f"{_why_none_wins(split)}, so it should be a leaf."
    if "root" in rows.competition.barriers and not wins:
        return kind, f"--root asks for {options.root} here."
    if rows.kind(split.attribute) == "ordered" and np.count_nonzero(np.diff(split.branches)) > 1:
        return Kind.SUBSET, "The attribute's values are ordered, so a split must keep their order."
    if not split.divides:
        return kind, "It sends all the rows down one branch."
    if is_median and wins and not split.is_allowed:
        return kind, "The attribute is right, but the threshold belongs at the rows' median."
    if not (split.is_allowed or is_median):
        least = spell_number(rows.training.in_whole_rows(options.min_leaf))
        reason = (
            f"A split needs two branches that each hold {least} or more known rows (--min-leaf)"
        )
        more = (
            ", and C4.5 wants a tenth of the average class on each side of a threshold, up to "
            "25, and neighbours over 0.00001 apart"
        )
        return Kind.SMALL_BRANCHES, f"{reason}{more if is_numeric and options.c45_rules else ''}."
    if wins and is_numeric and options.threshold_by == "ratio":
        return kind, "The attribute is right, but another threshold has a higher gain ratio."
    if wins and not split.is_best_of_attribute:
        way = "threshold" if is_numeric else "division of its values"
        return kind, f"The attribute is right, but another {way} gains more."
    return kind, _why_outscored(split)


def _why_none_wins(split: Split) -> str:
    min_gain = split.node.training.options.min_gain
    if split.gain < 0:
        kind = split.node.kind(split.attribute)
        return f"The {kind} gains less than its penalty, and no other split is allowed"
    if min_gain is not None and split.node.gains.max() > NO_SPLIT:
        return f"No split that is allowed here gains more than {spell_number(min_gain)}"
    return "The limits on splits allow none here"


def _why_outscored(split: Split) -> str:
    rows, training = split.node, split.node.training
    tied = [spell_word(training.schema.names[attribute]) for attribute in rows.winners]
    ties = f" These tie for best: {listing(tied, 5)}." if len(tied) > 1 else ""
    if not training.criterion.is_ratio:
        return f"Another attribute gains more.{ties}"
    if training.options.gain_guard and rows.scores[split.attribute] == NO_SPLIT:
        average: Floats = rows.competition.average_gain
        if split.gain < average:
            return f"Only an attribute with at least the average gain, {average:.4f}, competes."
    if split.attribute in rows.winners:
        return "Another attribute has a higher gain ratio than this way of splitting gives."
    if not split.is_best_of_attribute:
        return "Each attribute competes with its split of most gain, and another one wins."
    return f"Another attribute has a higher gain ratio.{ties}"


def _best(rows: NodeRows, preferred: int | None = None) -> Choice | None:
    """The learner's split; on the preferred attribute, if that is a winner."""
    split = rows.best_split(preferred if preferred in rows.winners else None)
    return _choice(split_name(split.conditions), split) if split else None


def _choice(name: str, split: Split) -> Choice:
    return Choice(name, split.gain, split.score if split.node.training.criterion.is_ratio else None)

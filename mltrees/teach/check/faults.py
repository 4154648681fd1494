"""What can be wrong at a node; and the faults in a split's shape, whatever its score."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple, TypeAlias

from mltrees._util.messages import listing
from mltrees._util.text import spell_word
from mltrees.data.schema import Attribute
from mltrees.learn.missing import RULES
from mltrees.learn.node import MISSING_VALUE, NodeRows, words_for
from mltrees.learn.options import Options
from mltrees.teach.check.student_tree import NO_BRANCH, StudentNode
from mltrees.tree.conditions import Above, AtMost, Condition, Equals


class Kind(StrEnum):
    ATTRIBUTE = "wrong attribute"
    THRESHOLD = "wrong cut"
    SUBSET = "wrong subset"
    CLASS = "wrong class"
    VALUE = "wrong value"
    EARLY_STOP = "stops early"
    NEEDLESS_SPLIT = "needless split"
    SMALL_BRANCHES = "branches too small"
    MISSING_BRANCH = "missing branch"
    OVERLAP = "overlapping branches"
    REUSE = "reused attribute"
    SHAPE = "wrong kind of split"
    PRUNING = "wrong pruning"


CHOICES = (Kind.ATTRIBUTE, Kind.THRESHOLD, Kind.SUBSET)
"""The faults of a well-formed split that is just not the best."""


class Choice(NamedTuple):
    """A split and its scores. `gain_ratio` is None under the other criteria."""

    split: str
    gain: float
    gain_ratio: float | None = None


class Finding(NamedTuple):
    """A fault in a sentence, with the student's split and the best one where they matter.

    For the score, `left_out` are the rows of subtrees that the tree lacks, and `size` is how many
    nodes it lacks where pruning has already told.
    """

    kind: Kind
    reason: str
    chosen: Choice | None = None
    best: Choice | None = None
    left_out: tuple[NodeRows, ...] = ()
    size: int = 1


Findings: TypeAlias = dict[StudentNode, Finding]


def split_name(branches: Sequence[Condition]) -> str:
    """A multiway split goes by its attribute, and any other by its first branch."""
    first = branches[0]
    return spell_word(first.attribute) if isinstance(first, Equals) else str(first)


VALUES_SHOWN = 8


def reuse(node: StudentNode, attribute: Attribute, options: Options) -> Finding | None:
    """The fault, if any, in testing an attribute that is tested above."""
    again = f"{spell_word(attribute.name)} is tested above this node"
    if options.no_reuse:
        return Finding(Kind.REUSE, f"{again}, and --no-reuse allows one test on a path.")
    # If it still divides the rows, the slip was above: that split left some values together.
    if (
        options.splits == "multiway"
        and not (attribute.is_numeric or attribute.is_ordered)
        and len(node.values) < 2
    ):
        return Finding(Kind.REUSE, f"{again}, so it cannot divide these rows.")
    return None


def malformed(node: StudentNode, attribute: Attribute, options: Options) -> Finding | None:
    """The fault, if any, in how the branches share out the values that are present."""
    if reason := _wrong_kind(node, attribute, options):
        return Finding(Kind.SHAPE, reason)
    if NO_BRANCH in node.branches:
        pairs = zip(node.values, node.branches, strict=True)
        lost = _rows_with(attribute, (value for value, branch in pairs if branch == NO_BRANCH))
        return Finding(Kind.MISSING_BRANCH, f"No branch takes {lost}.")
    if node.doubled:
        doubled = _rows_with(attribute, sorted(set(node.doubled)))
        return Finding(Kind.OVERLAP, f"More than one branch takes {doubled}.")
    return None


def _wrong_kind(node: StudentNode, attribute: Attribute, options: Options) -> str | None:
    name, has_missing = spell_word(attribute.name), node.values[-1:] == [MISSING_VALUE]
    if has_missing and not RULES[options.missing].is_a_value:
        return (
            f"It has a branch for missing values, but under --missing {options.missing} a missing "
            "value is no category. "
            "If it should be one, check with --missing value."
        )
    if attribute.is_numeric:
        return _not_a_threshold(node, name, has_missing)
    taken = [branch for branch in node.branches if branch != NO_BRANCH]
    in_two = options.splits == "binary" or attribute.is_ordered
    if in_two and len(set(taken)) > 2:
        return (
            f"It splits {name} {len(set(taken))} ways, but a split must have two branches. "
            "If each value should have its own, check with --splits multiway."
        )
    if in_two or len(set(taken)) == len(taken):
        return None
    if isinstance(node.children[0].condition, AtMost | Above):
        return (
            f"It splits {name}, which is read as categories that each need a branch. "
            "If it should be split at a threshold, check without --preset id3 or --categorical."
        )
    return (
        f"It sends several values of {name} down one branch, but each needs its own. "
        "If splits should have two branches, check with --splits binary."
    )


def _not_a_threshold(node: StudentNode, name: str, has_missing: bool) -> str | None:
    """Branches such as `x=0` and `x=1` are a threshold, if they divide the rows like one."""
    of_numbers = node.branches[: len(node.branches) - has_missing]
    stretches = [branch for branch, _ in groupby(of_numbers) if branch != NO_BRANCH]
    if len(stretches) > 2:
        return (
            f"{name} is numeric, so it needs one threshold and two branches. If its numbers "
            "should be "
            "categories, check with --categorical or --preset id3."
        )
    if has_missing and node.branches[-1] in stretches:
        return f"The rows with a missing value in {name} need a branch of their own."
    return None


def _rows_with(attribute: Attribute, values: Iterable[float]) -> str:
    words = listing(map(spell_word, words_for(attribute, values)), VALUES_SHOWN)
    return f"the rows whose {spell_word(attribute.name)} is {words}"

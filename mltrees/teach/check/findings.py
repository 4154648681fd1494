"""What can be wrong at a node."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from mltrees._util.text import spell_word
from mltrees.teach.check.student_tree import StudentNode
from mltrees.tree.conditions import Condition, Equals


class Kind(StrEnum):
    ATTRIBUTE = "wrong attribute"
    THRESHOLD = "wrong cut"
    SUBSET = "wrong subset"
    CLASS = "wrong class"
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
    """A fault in a sentence, with the student's split and the best one where they matter."""

    kind: Kind
    reason: str
    chosen: Choice | None = None
    best: Choice | None = None


Findings: TypeAlias = dict[StudentNode, Finding]


def split_name(branches: Sequence[Condition]) -> str:
    """A multiway split goes by its attribute, and any other by its first branch."""
    first = branches[0]
    return spell_word(first.attribute) if isinstance(first, Equals) else str(first)

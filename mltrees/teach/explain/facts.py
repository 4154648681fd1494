"""What there is to say about a node, as plain values. Class counts follow the schema's order."""

from dataclasses import dataclass, fields, is_dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from mltrees.learn.competition import Barrier
from mltrees.learn.pruning.chi_square import ChiSquare
from mltrees.learn.training import Stop
from mltrees.tree.conditions import Condition, Merged

Counts: TypeAlias = tuple[float, ...]


@dataclass(frozen=True)
class ClassMix:
    """The classes of some rows. `exact` is the impurity as a fraction, where it is one.

    For regression, `counts` are the weight, and the sum and the sum of squares of the differences
    from the node's mean; and these rows have a `mean` and a `squared_error` of their own.
    """

    counts: Counts
    weight: float
    impurity: float
    exact: Fraction | None
    mean: float | None = None
    squared_error: float | None = None


@dataclass(frozen=True)
class Row:
    """A training row, numbered from 1, and how much of it is at a node."""

    number: int
    cells: tuple[str | float | None, ...]
    label: str | float
    weight: float


@dataclass(frozen=True)
class Branch:
    """One line of a branch-by-class table.

    Attributes:
        condition: What leads here. A subset lists only the values that the node's rows have.
        known: The rows that meet the condition.
        received: Its part of the rows that have a missing value.
        mix: What is scored: the known rows and, unless missing values are `fractional`, the
            received too.
    """

    condition: Condition
    known: Counts
    received: Counts
    mix: ClassMix


@dataclass(frozen=True)
class Trial:
    """A threshold or subset, with the counts on its two sides and its gain before any penalty."""

    condition: Condition
    inside: Counts
    outside: Counts
    after: float
    gain: float
    allowed: bool
    chosen: bool
    gain_ratio: float | None = None


@dataclass(frozen=True)
class Trials:
    """An attribute's thresholds or subsets: all where they are few, else the best.

    Attributes:
        shown: The trials.
        count: How many there are in all.
        allowed: How many of those leave enough rows in their branches.
        tied: How many others gain as much as the chosen one.
        ordered_by: Where subsets are too many to list, the class by whose share the values were
            put in order, or "the mean".
        is_exhaustive: Whether the search is sure to have found the best.
    """

    shown: tuple[Trial, ...]
    count: int
    allowed: int
    tied: int
    ordered_by: str | None = None
    is_exhaustive: bool = True


@dataclass(frozen=True)
class SplitFacts:
    """An attribute's best split: `gain = known_share * (before.impurity - after) - penalty`.

    Attributes:
        branches: Its branch-by-class table.
        gaps: The rows that have no branch of their own.
        before: The rows that are scored, undivided.
        known_share: Their part of the node; under 1 only where missing values are `fractional`.
        after: The weighted sum of the branches' impurities.
        penalty: The charge for the thresholds or subsets that there are to choose from.
        split_information: Given only for gain ratio.
    """

    branches: tuple[Branch, ...]
    gaps: Counts
    before: ClassMix
    known_share: float
    after: float
    penalty: float | None
    gain: float
    split_information: float | None
    gain_ratio: float | None
    exact_after: Fraction | None
    exact_gain: Fraction | None
    chi_square: ChiSquare | None = None


@dataclass(frozen=True)
class Candidate:
    """An attribute at a node. It has the `score` that it competes on, or else is `barred`.

    `in_average` is whether its gain counts in the average of C4.5's guard.
    """

    attribute: str
    score: float | None = None
    barred: Barrier | None = None
    split: SplitFacts | None = None
    trials: Trials | None = None
    in_average: bool = False


@dataclass(frozen=True)
class Working:
    """What the learner makes of some rows.

    Attributes:
        mix: Their classes.
        row_count: How many rows are here, whole or in part.
        rows: The rows themselves, where they are few.
        candidates: The attributes, in column order; none if growing stopped before a search. The
            overview of a large tree has only the best.
        average_gain: What C4.5's guard compares with.
        best: The attributes that tie for the highest score. The first of them wins.
        stop: Why there is no winner.
    """

    mix: ClassMix
    row_count: int
    rows: tuple[Row, ...]
    candidates: tuple[Candidate, ...] = ()
    average_gain: float | None = None
    best: tuple[str, ...] = ()
    stop: Stop | None = None


@dataclass(frozen=True)
class Estimate:
    """A leaf's rows, its errors on them, and the errors that pessimistic pruning expects."""

    grown_number: int
    rows: float
    errors: float
    expected: float


@dataclass(frozen=True)
class StepFacts:
    """A step of pruning. Nodes and figures are as in `mltrees.learn.pruning.Step`.

    `estimates` has the new leaf and then the leaves that it replaced, where pruning is
    pessimistic, those are few, and raising had not changed them.
    """

    step: int
    grown_number: int
    grown_path: tuple[Merged, ...]
    attribute: str
    as_subtree: float
    as_leaf: float
    as_branch: float | None
    raised: int | None
    raised_attribute: str | None
    alpha: float | None
    estimates: tuple[Estimate, ...]


@dataclass(frozen=True)
class Child:
    """Where a branch of the finished tree leads. Only a leaf has a `label`."""

    number: int
    condition: Condition
    counts: Counts
    label: str | None


@dataclass(frozen=True)
class NodeFacts:
    """A node of the finished tree.

    `working` is on the rows that the node had in the grown tree, by `grown_path`. If it was
    `moved` by raising, those need not be the rows that `counts` has now.
    """

    number: int
    parent: int | None
    depth: int
    path: tuple[Merged, ...]
    counts: Counts
    label: str
    attribute: str | None
    children: tuple[Child, ...]
    grown_number: int
    grown_path: tuple[Merged, ...]
    moved: bool
    working: Working
    collapsed: bool
    steps: tuple[StepFacts, ...]


@dataclass(frozen=True)
class PruningFacts:
    """A pruning as a whole."""

    grown_nodes: int
    nodes: int
    step_count: int
    validation_rows: int | None
    alpha: float | None


def plain(fact: Any) -> Any:
    """A fact in lists and dictionaries, for JSON. Conditions and exact fractions become text."""
    if isinstance(fact, Fraction | Merged):
        return str(fact)
    if is_dataclass(fact):
        return {field.name: plain(getattr(fact, field.name)) for field in fields(fact)}
    if isinstance(fact, ChiSquare):
        return fact._asdict()
    if isinstance(fact, tuple | list):
        return [plain(part) for part in fact]
    return fact

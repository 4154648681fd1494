"""Which attribute wins at a node, once each has found its best split."""

import math
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from mltrees._util.arrays import Bools, Floats
from mltrees.learn.training import NO_SPLIT, Training
from mltrees.tree.routing import Entries

GUARD_SLACK = 0.001
"""How far below the average gain C4.5's guard still lets an attribute compete."""

MANY_VALUES_SHARE = 0.3
"""C4.5 leaves an attribute with this many values for each row out of the average gain."""

Barrier: TypeAlias = Literal[
    "one-value", "one-class", "no-reuse", "min-leaf", "cut-penalty",
    "root", "max-features", "min-gain", "gain-guard",
]  # fmt: skip
"""Why an attribute cannot be chosen. The first line's leave it with no split to offer."""


class Competition:
    """The figures go by `[node, attribute]`, or by attribute alone at a single node.

    `entries` are the rows at the nodes, and gains within a node's `tolerance` are tied.
    """

    def __init__(
        self,
        training: Training,
        gains: Floats,
        split_informations: Floats,
        tolerance: Floats | float,
        entries: Entries,
        depth: int,
    ) -> None:
        self.training, self.gains, self.entries, self.depth = training, gains, entries, depth
        self.tolerance = np.asarray(tolerance)[..., None]
        self.scores = training.criterion.score(gains, split_informations, training.tolerance)
        for barred in self.barriers.values():
            self.scores[barred] = NO_SPLIT

    @cached_property
    def winners(self) -> Bools:
        """The attributes that tie for the highest score. The learner takes the first."""
        top = self.scores.max(axis=-1, keepdims=True)
        winners: Bools = (self.scores >= top - self.tolerance) & (top > NO_SPLIT)
        return winners

    @cached_property
    def barriers(self) -> dict[Barrier, Bools]:
        """Each rule that keeps attributes from competing, and which it keeps out."""
        options, gains = self.training.options, self.gains
        if self.training.root is not None and self.depth == 0:
            return {"root": np.indices(gains.shape)[-1] != self.training.root}
        barriers: dict[Barrier, Bools] = {}
        if options.max_features is not None:
            barriers["max-features"] = self._lots() >= self._drawn_count(options.max_features)
        if options.min_gain is not None:
            barriers["min-gain"] = gains <= options.min_gain + self.tolerance
        if options.gain_guard:
            barriers["gain-guard"] = gains < self.average_gain[..., None] - GUARD_SLACK
        return barriers

    @cached_property
    def average_gain(self) -> Floats:
        """The mean gain of the attributes that can divide a node; infinite if there are none."""
        counted = (self.gains > NO_SPLIT) & self.in_average
        total, count = self.gains.sum(axis=-1, where=counted), counted.sum(axis=-1)
        return np.where(count, total / np.maximum(count, 1), np.inf)

    @cached_property
    def in_average(self) -> Bools:
        """Which attributes count in the average gain."""
        training = self.training
        sizes = np.array([len(attribute.values or ()) for attribute in training.schema.attributes])
        is_many = (sizes > 0) & (
            sizes >= MANY_VALUES_SHARE * len(training.data) - training.tolerance
        )
        counted: Bools = ~is_many | is_many.all() | (not training.options.c45_rules)
        return counted

    def _drawn_count(self, wanted: float | str) -> int:
        count = self.gains.shape[-1]
        if isinstance(wanted, str):
            return max(1, int(math.sqrt(count) if wanted == "sqrt" else math.log2(count)))
        return max(1, int(wanted * count if wanted < 1 else wanted))

    def _lots(self) -> Floats:
        """Each attribute's place in a random order, with those that cannot split last.

        The order follows from the seed and the node's rows, so `explain` can draw it again.
        """
        keys = np.bincount(self.entries.nodes, self.entries.rows + 1).astype(np.uint64)
        random = np.random.default_rng([self.training.options.seed, self.depth])
        factors = random.integers(2**63, size=self.gains.shape[-1], dtype=np.uint64) * 2 + 1
        lots = (keys[:, None] * factors).reshape(self.gains.shape)  # The products wrap round.
        places: Floats = np.lexsort((lots, self.gains == NO_SPLIT)).argsort(axis=-1).astype(float)
        return places

"""Sizes past which the learner refuses, so that it does not run out of memory slowly."""

import numpy as np

from mltrees.data.dataset import Dataset
from mltrees.learn.options import Options
from mltrees.messages import InputError
from mltrees.tree.tree import MOST_CLASS_COUNTS

MOST_BRANCHES = 1_000
MOST_NODES = 2_000_000
MOST_SHARES = 16_000_000
"""Parts that one split may divide the rows with gaps into."""


def check_table(data: Dataset, options: Options) -> None:
    if not np.any(data.row_weights):
        raise InputError("there are no rows to grow a tree on, or all their weights are zero")
    if options.splits == "binary":
        return
    for attribute in data.schema.attributes:
        if len(attribute.values or ()) > MOST_BRANCHES:
            raise InputError(
                f"column {attribute.name!r} has {len(attribute.values or ()):,} different values, "
                f"and a multiway split takes at most {MOST_BRANCHES:,}; "
                "leave it out with --ignore, or use --splits binary"
            )


def check_node_count(nodes: int, classes: int) -> None:
    most = min(MOST_NODES, MOST_CLASS_COUNTS // classes)
    if nodes > most:
        raise InputError(
            f"the tree would have more than {most:,} nodes; "
            "make it smaller with --empty-branches drop, --max-depth or --min-leaf"
        )


def check_share_count(shares: int) -> None:
    if shares > MOST_SHARES:
        raise InputError(
            f"a split would share the rows with gaps into more than {MOST_SHARES:,} parts; "
            "use --missing mode or value, or --splits binary"
        )

"""Sizes past which the learner refuses, so that it does not run out of memory slowly."""

import numpy as np

from mltrees._util.messages import InputError
from mltrees.data.dataset import Dataset
from mltrees.learn.options import Options
from mltrees.tree.tree import MAX_CLASS_COUNTS

MAX_BRANCHES = 1_000
MAX_NODES = 2_000_000
MAX_SHARES = 16_000_000
"""Parts that one split may divide the rows with missing values into."""


def check_table(data: Dataset, options: Options) -> None:
    if not np.any(data.row_weights):
        raise InputError("there are no rows to grow a tree on, or all their weights are zero")
    if options.splits == "binary":
        return
    for attribute in data.schema.attributes:
        if len(attribute.values or ()) > MAX_BRANCHES:
            raise InputError(
                f"column {attribute.name!r} has {len(attribute.values or ()):,} different values, "
                f"and a multiway split takes at most {MAX_BRANCHES:,}; "
                "leave it out with --ignore, or use --splits binary"
            )


def check_node_count(nodes: int, classes: int) -> None:
    most = min(MAX_NODES, MAX_CLASS_COUNTS // classes)
    if nodes > most:
        raise InputError(
            f"the tree would have more than {most:,} nodes; "
            "make it smaller with --empty-branches drop, --max-depth or --min-leaf"
        )


def check_share_count(shares: int) -> None:
    if shares > MAX_SHARES:
        raise InputError(
            f"a split would share the rows with missing values into more than {MAX_SHARES:,} "
            "parts; "
            "use --missing mode or value, or --splits binary"
        )

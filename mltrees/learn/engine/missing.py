"""What each missing-value rule does to the tables before they are scored."""

from dataclasses import replace

import numpy as np

from mltrees._util.arrays import Floats, Ints
from mltrees.learn.criteria import TINY
from mltrees.learn.engine.runs import Runs
from mltrees.learn.engine.tally import Tally
from mltrees.learn.options import Options


def apply_gap_rule(tally: Tally, missing_codes: Ints, options: Options) -> Tally:
    """Take the missing values out of each table, and put them back where the rule completes the table."""
    lasts = tally.tables.lasts
    has_missing = tally.values[lasts] == missing_codes[tally.columns]
    if not has_missing.any():
        return tally
    missing = tally.counts.take(lasts, axis=1) * has_missing.astype(float)

    # A table of nothing but missing values keeps one value, with no rows, so that no run is empty.
    only_gaps = has_missing & (tally.tables.lengths == 1)
    tables = Runs.of_lengths(tally.tables.lengths - (has_missing ^ only_gaps))
    kept = np.arange(tables.size) + tables.spread(tally.tables.starts - tables.starts)
    known = tally.rearranged(kept, tables)
    known.counts[:, tables.starts[only_gaps]] = 0

    if options.missing == "mode":
        return _fill_with_mode(known, missing, options.tolerance)
    if options.missing == "by-class":
        return _share_by_class(known, missing)
    known.missing = missing
    return known


def _fill_with_mode(tally: Tally, missing: Floats, tolerance: float) -> Tally:
    counts = tally.counts.copy()
    counts[:, tally.tables.first_largest(tally.weights, tolerance)] += missing.astype(counts.dtype)
    return replace(tally, counts=counts)


def _share_by_class(tally: Tally, missing: Floats) -> Tally:
    """Share each class's missing values as its known rows are shared or, if it has none, as all rows are."""
    spread = tally.tables.spread
    guides = np.where(spread(tally.totals > 0), tally.counts, tally.weights)
    shares = guides / spread(tally.tables.sums(guides) + TINY)
    return replace(tally, counts=tally.counts + spread(missing) * shares, known=tally.weights)

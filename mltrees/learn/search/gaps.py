"""What each gap rule does to the tables before they are scored."""

from dataclasses import replace

import numpy as np

from mltrees.arrays import Floats, Ints
from mltrees.learn.criteria import TINY
from mltrees.learn.options import Options
from mltrees.learn.search.runs import Runs
from mltrees.learn.search.tally import Tally


def apply_gap_rule(tally: Tally, gap_codes: Ints, options: Options) -> Tally:
    """Take the gaps out of each table, and put them back where the rule completes the table."""
    tally, gaps = _without_gaps(tally, gap_codes)
    if options.missing == "mode":
        return _fill_with_mode(tally, gaps, options.tolerance)
    if options.missing == "by-class":
        return _share_by_class(tally, gaps)
    return replace(tally, gaps=gaps)


def _without_gaps(tally: Tally, gap_codes: Ints) -> tuple[Tally, Floats]:
    lasts = tally.tables.lasts
    has_gap = tally.values[lasts] == gap_codes
    gaps = tally.counts[:, lasts] * has_gap.astype(float)
    # A table of nothing but gaps keeps one value, with no rows, so that no run is empty.
    only_gaps = has_gap & (tally.tables.lengths == 1)
    shrinks = has_gap & ~only_gaps
    tables = Runs.of_lengths(tally.tables.lengths - shrinks)
    known = tally.reordered(np.delete(np.arange(len(tally.values)), lasts[shrinks]))
    known.counts[:, tables.starts[only_gaps]] = 0
    return replace(known, tables=tables, totals=tables.sums(known.counts).astype(float)), gaps


def _fill_with_mode(tally: Tally, gaps: Floats, tolerance: float) -> Tally:
    modes = tally.tables.first_largest(tally.known_weights, tolerance)
    counts = tally.counts.copy()
    counts[:, modes] += gaps.astype(counts.dtype)
    return replace(tally, counts=counts, totals=tally.totals + gaps)


def _share_by_class(tally: Tally, gaps: Floats) -> Tally:
    """Share each class's gaps as its known rows are shared or, if it has none, as all rows are."""
    spread, known = tally.tables.spread, tally.known_weights
    guides = np.where(spread(tally.totals > 0), tally.counts, known)
    shares = guides / spread(np.maximum(tally.tables.sums(guides), TINY))
    counts = tally.counts + spread(gaps) * shares
    return replace(tally, counts=counts, totals=tally.tables.sums(counts), known=known)

"""The fast way to grow: a whole level of nodes at a time. Private to `learn/`.

A numpy call for each node would cost more than the work in it, so each call serves thousands.
`columns` codes the table once. Then, for each `level`, `tables` counts every attribute's values
at every node, in bins or by `sorting`; `scoring`, `thresholds` and `subsets` find each table's best
split (`sweep` does without tables); `search` gathers those; and `growing` moves the rows down.
"""

"""From a user's table to a `Dataset`, in three stages that `loading.py` runs in turn.

1. `readers/` give the cells as they are written.
2. `infer/` looks at them, changes nothing, and says in plain data how they are to be read.
3. `coding.py` applies that.

A tree's schema keeps what stage 2 found, so new rows are read as the training rows were.
"""

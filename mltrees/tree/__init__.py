"""The tree itself: its conditions, its nodes, and how rows travel down it."""

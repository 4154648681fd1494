"""Finding the best split on every attribute, for a whole level of nodes at once."""

"""How well a tree predicts: confusion matrices, cross-validation and curves."""

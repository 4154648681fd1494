"""Decision trees for learning and teaching."""

"""The written formats of a tree."""

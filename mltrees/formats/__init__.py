"""The written forms of a tree."""

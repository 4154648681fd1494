"""Pictures: Graphviz figures of trees, and matplotlib plots."""

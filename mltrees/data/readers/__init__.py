"""Stage 1: a reader for each format. They give cells, and guess nothing about their meaning."""

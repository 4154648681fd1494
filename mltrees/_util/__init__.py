"""What the whole package leans on: arrays, files, messages, progress bars and text."""

"""The arithmetic behind a tree: its facts, their wording, and the formats that it is set in."""

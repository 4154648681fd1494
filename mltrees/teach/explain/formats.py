"""The names of an explanation's formats. `--help` needs them, so nothing is imported here."""

FORMATS = ("text", "markdown", "latex", "html", "json")
EXTENSIONS = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".json": "json"}

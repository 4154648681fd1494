"""The text in a student's file: plain text, a notebook's outputs, a web page or a Word file."""

import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree
from zipfile import ZipFile

from mltrees._util.messages import InputError
from mltrees.data.readers.text import decode
from mltrees.formats.tokens import unquoted

MAX_BYTES = 20_000_000
MAX_CHARACTERS = 5_000_000
"""Of a file's text. A notebook's pictures count towards its bytes alone."""

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
TWIPS_A_BLANK = 90
LIST_INDENT = 4


def text_of(content: bytes, suffix: str) -> str:
    """The text, with its indentation."""
    if suffix == ".docx":
        text = _word(content)
    elif content.startswith(b"%PDF"):
        raise InputError("it is a PDF, which a person must read")
    else:
        try:
            text = decode(content, "it")[0]
        except InputError:  # Its advice, to give --encoding, is for tables.
            raise InputError("it is not plain text; save the tree as a .txt file") from None
        if suffix == ".ipynb":
            text = _outputs(text)
        elif suffix in (".html", ".htm"):
            text = PageText().of(text)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"it is too large for a tree; the limit is {MAX_CHARACTERS:,} characters")
    return text


def _outputs(notebook: str) -> str:
    """What a notebook's cells printed, and its prose. A line between them keeps them apart."""
    parts = []
    for cell in json.loads(notebook)["cells"]:
        printed = [
            "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
            for output in cell.get("outputs", ())
        ]
        text = "".join(cell["source"] if cell["cell_type"] != "code" else printed)
        # A string that ends a cell is shown with its line breaks escaped.
        is_escaped = re.fullmatch(r"""(['"]).*\\n.*\1""", text)
        parts.append(unquoted(text) if is_escaped else text)
    return "\nCell\n".join(filter(None, parts))


class PageText(HTMLParser):
    """A page's lines. Lists and padded paragraphs are indented, and blanks are kept as typed."""

    BREAKS = frozenset(("p", "div", "br", "li", "pre", "tr", "h1", "h2", "h3", "h4", "title"))
    NESTING = ("ul", "ol", "blockquote")

    def of(self, page: str) -> str:
        self.parts: list[str] = []
        self.depth, self.is_hidden = 0, False
        self.feed(page)
        self.close()
        return "".join(self.parts).replace("\xa0", " ")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.depth += tag in self.NESTING
        self.is_hidden = tag in ("script", "style")
        if tag in self.BREAKS:
            padding = re.search(
                r"(?:padding|margin)-left:\s*(\d{1,4})", dict(attrs).get("style") or ""
            )
            blanks = LIST_INDENT * self.depth + (int(padding[1]) // 10 if padding else 0)
            self.parts.append("\n" + " " * min(blanks, 1000))

    def handle_endtag(self, tag: str) -> None:
        self.depth, self.is_hidden = max(self.depth - (tag in self.NESTING), 0), False
        self.parts += "\n" * (tag in self.BREAKS and tag != "br")

    def handle_data(self, data: str) -> None:
        self.parts += [data] * (not self.is_hidden)


def _word(content: bytes) -> str:
    with ZipFile(io.BytesIO(content)) as archive, archive.open("word/document.xml") as stream:
        markup = stream.read(MAX_BYTES)
    if b"<!DOCTYPE" in markup:  # Word writes none, and its entities could fill the memory.
        raise InputError("it is not a Word file")
    parts = []
    for paragraph in ElementTree.fromstring(markup).iter(f"{WORD}p"):
        level, indent = (paragraph.find(f"{WORD}pPr//{WORD}{tag}") for tag in ("ilvl", "ind"))
        blanks = 0 if level is None else LIST_INDENT * (1 + int(level.get(f"{WORD}val", "0")))
        if indent is not None and level is None:
            blanks = (
                int(indent.get(f"{WORD}left") or indent.get(f"{WORD}start", "0")) // TWIPS_A_BLANK
            )
        margin = "\n" + " " * min(blanks, 1000)
        parts.append(margin)
        marks = {f"{WORD}tab": "\t", f"{WORD}br": margin, f"{WORD}noBreakHyphen": "-"}
        for part in paragraph.iterfind(f".//{WORD}r/*"):
            parts.append(part.text or "" if part.tag == f"{WORD}t" else marks.get(part.tag, ""))
    return "".join(parts).replace("\xa0", " ").removeprefix("\n")

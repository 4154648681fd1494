"""The lines of a written tree, as people really type and paste them."""

import re
from typing import NamedTuple

from mltrees._util.messages import InputError

# A code fence or a comment; but `#legs <= 2` is how Weka tests an attribute called `#legs`.
IGNORED = re.compile(r"\s*(?:$|```|~~~|//|#(?!\w\S* (?:=|<=|>) ))")

LONGEST_QUOTATION = 60


class Line(NamedTuple):
    """A line, with its number in the file."""

    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


def in_file(source: str, message: str) -> str:
    """A reader's message, with its file's name before it."""
    return f"{source}{',' if message.startswith('line ') else ':'} {message}"


def lines_of(text: str) -> list[Line]:
    """The lines that say something. Only CR and LF end one: other breaks may be in a value."""
    texts = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [Line(n, text.rstrip()) for n, text in enumerate(texts, 1) if not IGNORED.match(text)]


def quotation(text: str) -> str:
    """A piece of a line for a message, cut short if it is long."""
    text = text.strip()
    return repr(text if len(text) <= LONGEST_QUOTATION else text[:LONGEST_QUOTATION] + "...")

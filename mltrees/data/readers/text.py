"""From a file's name to its bytes and its text."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np

from mltrees._util.files import PathLike
from mltrees._util.messages import InputError
from mltrees.data.limits import LIMITS, check_line_lengths, check_size

STDIN = "-"
GZIP_MARK = b"\x1f\x8b"
BLOCK = 1 << 22
LINE = re.compile(r".*\n|.+")

ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"),
    *("cp1251", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5", "cp932", "cp949"),
)
"""Unicode, and what Windows uses for each script. A short file could pass for many rarer ones."""

LARGE = 4_500_000
"""From this many characters, pandas' parser repays the time that it takes to import."""


def name_of(path: PathLike) -> str:
    """What messages call a file."""
    return "standard input" if path == STDIN else str(path)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """The text of a file, or of standard input for "-". Its lines end in a line feed."""
    return decode(read_bytes(path), name_of(path), encoding)[0]


def is_large(text: str) -> bool:
    """Whether pandas' parser is the quicker, as it soon is where pandas is already loaded."""
    return len(text) > (LARGE // 40 if "pandas" in sys.modules else LARGE)


def lines_of(text: str) -> Iterator[str]:
    """The lines with their ends, one at a time, so that a large text is not copied."""
    return (line[0] for line in LINE.finditer(text))


def read_bytes(path: PathLike) -> bytes:
    """The bytes of a file or of standard input, unpacked if they are gzipped."""
    source = name_of(path)
    if path == STDIN and sys.stdin is None:
        raise InputError("standard input is closed; pipe a file into it, or give a file's name")
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as stream:
            content = _read_all(stream, source)
        if content.startswith(GZIP_MARK):
            content = _read_all(gzip.GzipFile(fileobj=io.BytesIO(content)), source)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{source} is a damaged gzip file; fetch or pack it again") from error
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from error
    return content


def read_open_file(file: IO[Any], source: str) -> bytes:
    """What is left in a file that the caller opened. Text is given as UTF-8."""
    content: str | bytes = file.read(LIMITS["bytes"] + 1)
    check_size(source, len(content), "bytes")
    return content.encode(errors="replace") if isinstance(content, str) else content


def decode_table(content: bytes, source: str, encoding: str | None) -> tuple[str, str]:
    """The text of a table that is within the limits, and the encoding that it was in."""
    check_line_lengths(source, content)
    check_size(source, count_bytes(content, "\n") or count_bytes(content, "\r"), "lines")
    return decode(content, source, encoding)


def count_bytes(content: bytes, character: str) -> int:
    """As `bytes.count`, in a fraction of its time."""
    parts = np.array_split(np.frombuffer(content, np.uint8), len(content) // 2**16 + 1)
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)


def decode(content: bytes, source: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    if encoding is None:
        encoding = _detected(content)
    if encoding is None:
        raise InputError(f"{source} does not look like text; if it is, save it as UTF-8")
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except LookupError as error:
        raise InputError(f"there is no encoding {encoding!r}; try utf-8 or cp1252") from error
    except UnicodeError as error:
        raise InputError(f"{source} is not {encoding} text; give its --encoding") from error
    return text.removeprefix("\ufeff"), encoding.lower()


def _detected(content: bytes) -> str | None:
    import chardet

    if int(chardet.__version__.partition(".")[0]) < 7:  # Notebooks such as Colab import their own.
        raise InputError(
            f"chardet {chardet.__version__} is loaded, and mltrees needs 7.4 or later; "
            "restart Python (in Colab: Runtime, Restart session), or give --encoding utf-8"
        )
    size = len(content) or 1
    return chardet.detect(content, max_bytes=size, include_encodings=ENCODINGS)["encoding"]


def _read_all(stream: IO[bytes] | gzip.GzipFile, source: str) -> bytes:
    content = io.BytesIO()
    while block := stream.read(BLOCK):
        content.write(block)
        check_size(source, content.tell(), "bytes")
    return content.getvalue()

"""How much mltrees will read. Each limit is checked before the work that it guards."""

from mltrees._util.messages import InputError

LIMITS = {
    "bytes": 500_000_000,
    "lines": 10_000_000,
    "bytes in a line": 5_000_000,
    "columns": 50_000,
    "cells": 50_000_000,
    "bytes of unpacked workbook": 200_000_000,
    "workbook cells": 5_000_000,
}

MAX_COUNTED_CELLS = 50_000_000
MAX_CLASSES = 1000
MAX_TARGET = 1e100  # Sums of the squares of larger numbers might not be finite.


def check_size(source: str, count: int, unit: str) -> None:
    """Refuse a file that has more of this unit than its limit allows."""
    if count > LIMITS[unit]:
        raise InputError(
            f"{source} has more than {LIMITS[unit]:,} {unit}, which is the limit; "
            "use a part of it, or pass a DataFrame to mltrees.load"
        )


def check_marks(source: str, text: str, mark: str, unit: str) -> None:
    """Refuse a text with too many of the unit that each mark ends. A short one needs no count."""
    if len(text) > LIMITS[unit]:
        check_size(source, text.count(mark), unit)


def check_line_lengths(source: str, content: bytes) -> None:
    """Refuse a line so long that splitting it would exhaust memory; it is found in strides."""
    stride = LIMITS["bytes in a line"] + 1
    for end in range(stride, len(content), stride):
        if max(content.find(mark, end - stride, end) for mark in b"\n\r") < 0:
            check_size(source, stride, "bytes in a line")

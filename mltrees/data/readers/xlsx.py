"""Excel workbooks. A formula counts as the value that was last saved for it."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple

from mltrees._util.messages import InputError, listing
from mltrees._util.progress import progress
from mltrees._util.text import spell_number
from mltrees.data.dates import spell_on
from mltrees.data.grid import UNSAVED, Row, Sheet, padded, reach
from mltrees.data.keywords import Reading, skipped_lines
from mltrees.data.limits import check_size
from mltrees.data.numbers import StoredNumber
from mltrees.data.words import position_of

CELL_TAGS = (b"<c ", b"<c>", b"<c/", b"<x:c ")
# openpyxl tells of neither of these while it streams values.
MERGED = re.compile(rb'<(?:x:)?mergeCell ref="([A-Z]{1,3}\d+):([A-Z]{1,3}\d+)"')
UNSAVED_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3}\d+)"(?![^>]*t="str")[^>]*+><f(?:[^>]*/>|[^>]*+>[^<]*+</f>)'
    rb"(?:<v ?/>|<v></v>)?</c>"
)


def read_xlsx(content: bytes, source: str, reading: Reading) -> Sheet:
    """The chosen sheet, or else the visible sheet that has the most cells."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They concern styles and other things that we skip.
            sheets = _read_sheets(content, source, reading.get("sheet"))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise InputError(
            f"{source} is a zip file, but not a workbook that can be read; "
            "unpack it, or save the table again as xlsx or CSV"
        ) from error

    sizes = {name: sum(map(reach, rows)) for name, rows in sheets.items()}
    name = max(sizes, key=sizes.__getitem__, default="")
    spans = skipped_lines(reading)
    numbered = map(Row._make, enumerate(sheets.get(name, []), 1))
    rows = _without_margins([row for row in numbered if not any(row.line in s for s in spans)])
    others = [other for other, size in sizes.items() if size and other != name]
    note = f"read the sheet {name!r}; --sheet picks another: {listing(others)}"
    details = {"format": "xlsx", "sheet": name}
    return Sheet(
        source, rows.__iter__, rows.__len__, "row", details=details, notes=(note,) * bool(others)
    )


def _read_sheets(
    content: bytes, source: str, wanted: str | int | None
) -> dict[str, list[list[str]]]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    cell_count = _checked_size(archive, source)
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if wanted is not None:
        names = [sheet.title for sheet in book.worksheets]
        position = position_of(wanted, names)
        if position is None:
            raise InputError(f"--sheet: {source} has no sheet {wanted!r}; it has {listing(names)}")
        sheets = [book.worksheets[position]]
    with progress("Reading", cell_count) as advance:
        return {sheet.title: _cells(sheet, archive, source, advance) for sheet in sheets}


def _checked_size(archive: zipfile.ZipFile, source: str) -> int:
    """The number of cells, if it is within the limits. Counting tags is quicker than parsing."""
    members = archive.infolist()
    check_size(source, sum(member.file_size for member in members), "bytes of unpacked workbook")
    parts = map(archive.read, members)
    count = sum(part.count(tag) for part in parts for tag in CELL_TAGS)
    check_size(source, count, "workbook cells")
    return count


def _cells(
    sheet: Any, archive: zipfile.ZipFile, source: str, advance: Callable[[float], None]
) -> list[list[str]]:
    """A sheet's rows down to the last that has a value, all of one width."""
    sheet.reset_dimensions()  # Many programs write wrong ones.
    rows, count = [], 0
    for cells in sheet.iter_rows():
        count += len(cells) + 1
        check_size(source, count, "workbook cells")
        advance(len(cells))
        rows.append([_spelled(cell) for cell in cells])
    xml = archive.read(sheet._worksheet_path)
    for place in UNSAVED_FORMULA.findall(xml):
        row, column = coordinate_to_tuple(place.decode())
        rows[row - 1][column - 1] = UNSAVED
    while rows and not any(rows[-1]):
        rows.pop()
    width = max(map(reach, rows), default=0)
    check_size(source, width * len(rows), "workbook cells")
    rows = [padded(cells, width) for cells in rows]
    for corners in MERGED.findall(xml):
        _spread(rows, *(coordinate_to_tuple(corner.decode()) for corner in corners))
    return rows


def _spread(rows: list[list[str]], first: tuple[int, int], last: tuple[int, int]) -> None:
    """Give a merged cell's value to all that it covers, unless it is a title alone in its row."""
    covered, columns = rows[first[0] - 1 : last[0]], slice(first[1] - 1, last[1])
    if covered and (cells := covered[0][columns]) and sum(map(bool, covered[0])) > 1:
        for row in covered:
            row[columns] = cells[:1] * len(cells)


def _without_margins(rows: list[Row]) -> list[Row]:
    """The rows less the empty ones above them, and the empty columns on either side."""
    top = next((position for position, row in enumerate(rows) if any(row.cells)), len(rows))
    width = max((reach(row.cells) for row in rows), default=0)
    left = next((p for p in range(width) if any(row.cells[p] for row in rows)), 0)
    return [Row(line, cells[left:width]) for line, cells in rows[top:]]


def _spelled(cell: Any) -> str:
    """A cell's value in full, however few of its digits Excel shows."""
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if "%" in re.sub(r'".*?"|\\.', "", cell.number_format):
            return StoredNumber(f"{Decimal(repr(value)).scaleb(2):f}%")
        case int() | float():
            return StoredNumber(spell_number(value) if isinstance(value, float) else value)
        case datetime.timedelta():
            return spell_on("time", value.total_seconds())
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)

"""Excel workbooks. A formula counts as the value that was last saved for it."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import openpyxl

from mltrees._util.messages import InputError, listing
from mltrees._util.progress import progress
from mltrees._util.text import spell_number
from mltrees.data.layout import find_layout, reach
from mltrees.data.limits import check_size
from mltrees.data.naming import position_of
from mltrees.data.options import Reading
from mltrees.data.schema import Schema
from mltrees.data.table import Record, Table, table_of

CELL_TAGS = (b"<c ", b"<c>", b"<c/", b"<x:c ")


def read_xlsx(content: bytes, source: str, reading: Reading, schema: Schema | None) -> Table:
    """The table on the chosen sheet, or else on the visible sheet that has the most cells."""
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

    sizes = {name: sum(len(cells) for _, cells in rows) for name, rows in sheets.items()}
    name = max(sizes, key=sizes.__getitem__, default="")
    records = _as_grid(sheets.get(name, []), source)
    layout = find_layout(records, source, "row", reading, schema)
    table = layout.finish(table_of(source, layout.rows(records), layout.width, len(records), "row"))
    if others := [other for other, size in sizes.items() if size and other != name]:
        table.notes.insert(0, f"read the sheet {name!r}; --sheet picks another: {listing(others)}")
    table.details |= {"format": "xlsx", "sheet": name}
    return table


def _read_sheets(content: bytes, source: str, wanted: str | int | None) -> dict[str, list[Record]]:
    cell_count = _checked_size(zipfile.ZipFile(io.BytesIO(content)), source)
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if wanted is not None:
        names = [sheet.title for sheet in book.worksheets]
        position = position_of(wanted, names)
        if position is None:
            raise InputError(f"--sheet: {source} has no sheet {wanted!r}; it has {listing(names)}")
        sheets = [book.worksheets[position]]
    with progress("Reading", cell_count) as advance:
        return {sheet.title: list(_records(sheet, source, advance)) for sheet in sheets}


def _checked_size(archive: zipfile.ZipFile, source: str) -> int:
    """The number of cells, if it is within the limits. Counting tags is quicker than parsing."""
    members = archive.infolist()
    check_size(source, sum(member.file_size for member in members), "bytes of unpacked workbook")
    parts = map(archive.read, members)
    count = sum(part.count(tag) for part in parts for tag in CELL_TAGS)
    check_size(source, count, "workbook cells")
    return count


def _records(sheet: Any, source: str, advance: Callable[[float], None]) -> Iterator[Record]:
    sheet.reset_dimensions()  # Many programs write wrong ones.
    count = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        count += len(values) + 1
        check_size(source, count, "workbook cells")
        advance(len(values))
        cells = [_spelled(value) for value in values]
        if filled := reach(cells):
            yield Record(line, cells[:filled])


def _as_grid(records: list[Record], source: str) -> list[Record]:
    """The records at one width, less the empty columns to their left."""
    width = max((len(cells) for _, cells in records), default=0)
    check_size(source, width * len(records), "workbook cells")
    margin = next((p for p in range(width) if any(any(r.cells[p : p + 1]) for r in records)), 0)
    return [Record(line, cells[margin:] + [""] * (width - len(cells))) for line, cells in records]


def _spelled(value: object) -> str:
    """A cell as Excel shows it, with no formatting."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return spell_number(value)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)

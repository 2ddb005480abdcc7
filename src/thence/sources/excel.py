"""Workbooks: every sheet that has a text column."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from thence.errors import InputError
from thence.sources import tables
from thence.sources.columns import Columns
from thence.sources.packed import zip_starts
from thence.sources.records import Record

MAX_UNPACKED = 1_000_000_000
MAX_CELLS = 100_000_000
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def records(data: bytes, columns: Columns) -> Iterator[Record]:
    import fastexcel

    _check_size(data)
    textless, found = [], False
    try:
        book = fastexcel.read_excel(data)
        for sheet in book.sheet_names:
            # As strings, since a column's guessed type would lose 007 and the odd cell out.
            cells = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
            frame = cells.to_polars()
            top = list(islice(_rows(frame), tables.HEAD_ROWS))
            _, header = tables.find_header(top, columns)
            has_text = bool(columns.matches("text", header[1]))
            found = found or has_text
            try:
                if top:
                    yield from tables.records(header, _rows(frame), columns, sheet)
            except InputError as error:
                if has_text:
                    yield Record(sheet=sheet, error=str(error))
                else:
                    textless.append(Record(sheet=sheet, error=str(error)))
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        cure = "remove any password and save it again as .xlsx"
        raise InputError(f"cannot be read as a workbook ({cause}); {cure}") from error
    for record in textless:
        record.is_aside = found
        yield record


def _rows(frame: Any) -> Iterator[tables.Row]:
    for number, row in enumerate(frame.iter_rows(), 1):
        if tables.filled(cells := [cell or "" for cell in row]):
            yield number, cells


def _check_size(data: bytes) -> None:
    """A sheet is held as a full grid, so one stray cell far out could exhaust the memory."""
    for start in zip_starts(data, MAX_UNPACKED):
        if last := _LAST_CELL.search(start):
            width = sum((letter - 64) * 26**place for place, letter in enumerate(last[1][::-1]))
            if width * int(last[2]) > MAX_CELLS:
                raise InputError(
                    f"has a sheet of over {MAX_CELLS:,} cells, out to "
                    f"{(last[1] + last[2]).decode()}; delete the unused rows and columns"
                )

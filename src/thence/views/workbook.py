"""A table of events as an Excel workbook, in which text is always text."""

import math
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter

from thence.errors import InputError
from thence.views.table import Table

ROWS, COLUMNS, CHARACTERS = 1_048_576, 16_384, 32_767
"""What Excel allows a sheet and a cell."""
_WIDTHS = {"title": 40, "sentence": 80}
_CURE = "export as CSV or Parquet"


def write_workbook(table: Table, file: Path) -> None:
    """Rows that do not fit a sheet go on to the next. Its folder takes the temporary files."""
    _check_limits(table)
    book = xlsxwriter.Workbook(
        file, {"constant_memory": True, "tmpdir": file.parent, "use_zip64": True}
    )
    sheet, line = _add_sheet(book, table), 0
    for frame in table.frames():
        for row in frame.iter_rows():
            if (line := line + 1) == ROWS:
                sheet, line = _add_sheet(book, table), 1
            for column, value in enumerate(row):
                if value is not None:
                    _write_cell(sheet, line, column, value)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps


def _check_limits(table: Table) -> None:
    if len(table.columns) > COLUMNS or max(map(len, table.columns)) > CHARACTERS:
        raise InputError(f"the columns are more, or their names longer, than Excel holds; {_CURE}")
    for frame in table.frames():
        for column in frame.select(pl.col(pl.String)):
            # Excel counts in UTF-16, where an emoji is two.
            length = column.str.len_chars() + column.str.count_matches(r"[^\x00-\uffff]")
            if len(long := frame["document"].filter(length > CHARACTERS)):
                raise InputError(
                    f"{long[0] or 'an article'}: its {column.name} is longer than the "
                    f"{CHARACTERS:,} characters of an Excel cell; {_CURE}"
                )


def _add_sheet(book: Any, table: Table) -> Any:
    number = len(book.worksheets()) + 1
    sheet = book.add_worksheet("events" if number == 1 else f"events {number}")
    bold = book.add_format({"bold": True})
    for column, name in enumerate(table.columns):
        sheet.set_column(column, column, _WIDTHS.get(name, 14))
        sheet.write_string(0, column, name, bold)
    sheet.freeze_panes(1, 0)
    return sheet


def _write_cell(sheet: Any, line: int, column: int, value: str | float) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(line, column, value)
    elif not isinstance(value, str) and math.isfinite(value):
        sheet.write_number(line, column, value)
    elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter would take this for its own markup, and not escape it.
        sheet.write_rich_string(line, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(line, column, text)

"""One row an event: as a data frame, CSV, Excel or Parquet."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from thence.document import Document
from thence.errors import InputError, check_choice
from thence.pipeline import analysed
from thence.views.table import Table, event_table

FORMATS = ("csv", "xlsx", "parquet")
_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^[+-][0-9]+(?:\.[0-9]+)?$"


def to_frame(documents: Document | Iterable[Document]) -> pl.DataFrame:
    """A polars data frame with one row an event. A document without an analysis gets one."""
    given = [documents] if isinstance(documents, Document | str) else documents
    with event_table(map(_with_events, given)) as table:
        return pl.concat(table.frames())


def _with_events(item: object) -> Document:
    if not isinstance(item, Document):
        raise InputError(f"got a {type(item).__name__}; give what `thence.analyze` returns")
    return item if item.events or item.error else analysed(item)


def write_events(documents: Iterable[Document], stream: IO[bytes], format: str) -> None:
    """Nothing is written before every document is read. The stream need not seek."""
    check_choice("format", format, FORMATS)
    with event_table(documents) as table, TemporaryDirectory() as folder:
        if format == "csv":
            _write_csv(table, stream)
            return
        file = Path(folder, "events")
        if format == "xlsx":
            from thence.views.workbook import write_workbook

            write_workbook(table, file)
        else:
            _write_parquet(table, file)
        with file.open("rb") as written:
            shutil.copyfileobj(written, stream)


def _write_csv(table: Table, stream: IO[bytes]) -> None:
    text = pl.col(pl.String)
    formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    guarded = pl.when(formula).then("'" + text).otherwise(text).name.keep()
    for n, frame in enumerate(table.frames()):
        lines = frame.with_columns(guarded).write_csv(include_header=not n, line_terminator="\r\n")
        # Without the mark, Excel reads the file in the computer's own code page.
        stream.write(lines.encode("utf-8" if n else "utf-8-sig"))


def _write_parquet(table: Table, file: Path) -> None:
    """polars cannot append to a file, but it can stream several into one."""
    parts = []
    for n, frame in enumerate(table.frames()):
        parts.append(file.with_suffix(f".{n}"))
        frame.write_parquet(parts[-1], compression="lz4")
    pl.scan_parquet(parts, glob=False).sink_parquet(file, row_group_size=20_000)

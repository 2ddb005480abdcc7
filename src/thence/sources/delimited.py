"""CSV and TSV, a row at a time."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from thence.sources import jsonl, tables
from thence.sources.columns import Columns
from thence.sources.decoding import Text
from thence.sources.records import Record

# The first occurs in no text and wins ties, so that a lone column keeps its commas.
_SEPARATORS = "\x1f,\t;|，；"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def records(text: Text, columns: Columns) -> Iterator[Record]:
    # The module's own limit, which is global, is less than a long article.
    csv.field_size_limit(max(csv.field_size_limit(), jsonl.MAX_LINE))
    declared = _DECLARED.match(text.head.lstrip())

    def header(separator: str, spaced: bool = False) -> tuple[tuple[int, bool], tables.Row]:
        top = islice(_rows(io.StringIO(text.head), separator, spaced), tables.HEAD_ROWS)
        return tables.find_header([row for row in top if not isinstance(row, Record)], columns)

    def rank(separator: str) -> tuple[object, ...]:
        quality, (number, cells) = header(separator)
        return quality, -number, len(cells)

    separator = declared[1] if declared else max(_SEPARATORS, key=rank)
    # Spaces that open a cell are its own, unless the header has them too.
    spaced = any(cell.startswith(" ") for cell in header(separator)[1][1][1:])
    rows = _rows(text, separator, spaced)
    yield from tables.records(header(separator, spaced)[1], rows, columns)


def _rows(stream: TextIO, separator: str, spaced: bool) -> Iterator[tables.Row | Record]:
    """Each row that is not empty, with the number of its first line."""
    lines = jsonl.lines(stream, blank=True)
    taken: list[tuple[int, str]] = []
    put_back: deque[tuple[int, str]] = deque()

    def feed() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, None):
            taken.append(line)
            yield jsonl.within_limit(line[1]).removeprefix("\ufeff")

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                if tables.filled(cells) and not _DECLARED.fullmatch(taken[0][1].lstrip("\ufeff")):
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            # A quote left open has swallowed good rows.
            put_back.extendleft(reversed(taken[1:]))
            yield _misquoted(*taken[0], separator)
            taken.clear()


def _misquoted(number: int, line: str, separator: str) -> tables.Row | Record:
    # Many programs write TSV without quoting, where a text may open with a quotation.
    if separator in "\t\x1f" and line.count('"') % 2 == 0:
        return number, line.rstrip("\n").split(separator)
    error = 'has a quote that is not closed; close it, and write a quote inside a cell as ""'
    return Record(row=number, error=error)

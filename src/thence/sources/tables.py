"""Rows of cells, from CSV or a sheet: the header among them, and the records below it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from thence.errors import InputError
from thence.sources.columns import Columns
from thence.sources.decoding import checked
from thence.sources.records import Record

HEAD_ROWS = 50
"""The header is among this many rows that are not empty."""
Row = tuple[int, list[str]]


def filled(cells: Iterable[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_header(rows: Sequence[Row], columns: Columns) -> tuple[tuple[int, bool], Row]:
    """The row with the most known names, after its rank. Rows above it are a title or notes."""
    ranked, widest = [], 0
    for row in rows:
        known, width = sum(map(columns.knows, row[1])), filled(row[1])
        if known == 1 and 1 < width <= widest:  # a value, such as the type "article"
            known = 0
        ranked.append(((known, width > 1), row))
        widest = max(widest, width)
    return max(ranked, key=lambda pair: pair[0], default=((0, False), (0, [])))


def column_names(header: Sequence[str]) -> list[str]:
    """Distinct names; empty where the header is."""
    seen: Counter[str] = Counter()
    names = []
    for name in (cell.strip() for cell in header):
        seen[name] += 1
        names.append(f"{name} ({seen[name]})" if name and seen[name] > 1 else name)
    return names


def records(
    header: Row, rows: Iterable[Row | Record], columns: Columns, sheet: str | None = None
) -> Iterator[Record]:
    """The rows below the header. A record among them could not be split into cells."""
    names = column_names(header[1])
    columns.check_header([name for name in names if name])
    for row in dropwhile(lambda row: isinstance(row, Record) or row[0] < header[0], rows):
        if isinstance(row, Record):
            yield row
            continue
        number, cells = row
        if cells == header[1]:  # files joined end to end repeat it
            continue
        try:
            yield Record(_values(names, cells), number, sheet)
        except InputError as error:
            yield Record(row=number, sheet=sheet, error=str(error))


def _values(names: list[str], cells: list[str]) -> dict[str, str | None]:
    if filled(cells[len(names) :]):
        raise InputError(
            f"has {len(cells)} cells under a header of {len(names)}; "
            "put quotes around text that holds the separator"
        )
    values: dict[str, str | None] = dict.fromkeys(filter(None, names))
    for place, (name, cell) in enumerate(zip(names, cells, strict=False), 1):
        if cell.strip():
            values[name or f"column {place}"] = checked(cell)
    return values

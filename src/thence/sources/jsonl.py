"""JSON Lines: one record a line."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from thence.errors import InputError
from thence.sources.decoding import checked
from thence.sources.records import Record

MAX_LINE = 64_000_000
"""Characters a line: room for the longest text with all its events."""
MAX_DEPTH = 100


def records(stream: TextIO) -> Iterator[Record]:
    for number, line in lines(stream):
        try:
            yield record(parse(line), number)
        except InputError as error:
            yield Record(row=number, error=str(error))


def lines(stream: TextIO, blank: bool = False) -> Iterator[tuple[int, str]]:
    """Each line with its number, blank ones only if asked. Pass it through `within_limit`."""
    number = 0
    while line := stream.readline(MAX_LINE):
        number, rest = number + 1, line
        while len(rest) >= MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE)
        if blank or line.strip().strip("\ufeff"):
            yield number, line


def within_limit(line: str) -> str:
    if len(line) >= MAX_LINE:
        raise InputError(f"is longer than {MAX_LINE:,} characters; put one article on each line")
    return line


def parse(line: str) -> dict[str, Any]:
    row = loads(checked(within_limit(line)), "write one object on each line")
    if not isinstance(row, dict):
        raise InputError('is not a JSON object; write {"text": "..."} on each line')
    return row


def loads(text: str, cure: str) -> Any:
    try:
        # NaN is how data frames write an empty cell.
        return json.loads(text, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        place = f" at line {error.lineno}" if "\n" in text.strip() else ""
        raise InputError(f"is not JSON ({error.msg}{place}); {cure}") from None
    except (ValueError, RecursionError):
        raise InputError(f"is not JSON (too deep or too long); {cure}") from None


def record(item: object, row: int) -> Record:
    if not isinstance(item, dict):
        return Record(row=row, error='is not a JSON object; write each article as {"text": "..."}')
    # Deeper data could be parsed, but not sent to a worker or written back.
    level: list[Any] = [item]
    for _ in range(MAX_DEPTH):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        level = [part for parts in inner for part in parts if isinstance(part, dict | list)]
        if not level:
            return Record(item, row, is_json=True)
    return Record(row=row, error=f"is nested more than {MAX_DEPTH} deep; flatten the record")

"""JSON Lines: one document a line."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

from thence.document import Document, Source
from thence.errors import InputError
from thence.sources.decoding import checked

MAX_LINE = 64_000_000
"""Characters a line: room for the longest text with all its events."""
MAX_DEPTH = 100
_TEXT_KEYS = ("id", "title", "date", "lang", "url", "publisher")


def lines(stream: TextIO, head: str = "") -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number. `head` was already read from the stream."""
    number = head.count("\n")
    while line := head.rpartition("\n")[2] + stream.readline(MAX_LINE):
        head, number, rest = "", number + 1, line
        while len(rest) >= MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE)
        if line.strip().strip("\ufeff"):
            yield number, line


def parse(line: str) -> dict[str, Any]:
    if len(line) >= MAX_LINE:
        raise InputError(f"is longer than {MAX_LINE:,} characters; put one article on each line")
    try:
        # NaN is how data frames write an empty cell.
        row = json.loads(checked(line), strict=False, parse_constant=lambda _: None)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deep or too long")
        raise InputError(f"is not JSON ({cause}); write one object on each line") from None
    if not isinstance(row, dict):
        raise InputError('is not a JSON object; write {"text": "..."} on each line')
    return row


def _check_depth(row: dict[str, Any]) -> None:
    """Deeper data could be parsed, but not sent to a worker or written back."""
    level: list[Any] = [row]
    for _ in range(MAX_DEPTH):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise InputError(f"is nested more than {MAX_DEPTH} deep; flatten the record")


def to_document(row: dict[str, Any], source: Source) -> Document:
    """Keys are matched in any letter case."""
    _check_depth(row)
    for key in list(row):
        if (name := key.strip().lower()) in ("text", *_TEXT_KEYS) and name not in row:
            row[name] = row.pop(key)
    for name in _TEXT_KEYS:
        if row.get(name) is not None:
            row[name] = str(row[name]).strip() or None
    if not isinstance(row.get("text"), str):
        raise InputError(f'has no "text" string (its keys: {", ".join(row)[:80]}); add one')
    row.pop("error", None)  # an earlier run's
    try:
        document = Document.from_dict(row)
    except InputError:
        # The user's own column under one of our names, such as a list of entity strings.
        theirs = {name: row.pop(name) for name in Document.ANALYSIS if name in row}
        document = Document.from_dict(row)
        document.meta |= theirs
    document.source = document.source or source
    return document

"""Rows, JSON objects and feed entries, made into documents."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from thence.document import Document, Source
from thence.errors import InputError
from thence.sources.columns import Columns
from thence.sources.fields import cell_date, is_ambiguous, language_code, own_order

log = logging.getLogger("thence")
EMPTY = "has an empty text; there is nothing to analyse"
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n", "-", "--", "—", "无"}
"""How exports write an empty cell. Only dates and languages cannot really be these."""


@dataclass(slots=True)
class Record:
    values: dict[str, Any] = field(default_factory=dict)
    row: int | None = None
    sheet: str | None = None
    error: str | None = None
    is_aside: bool = False
    """Its error is only worth a warning: a sheet of notes beside the articles."""
    is_json: bool = False
    """It may be a document that thence wrote, with its events."""
    is_entry: bool = False
    """A feed's entry, whose keys are ours, so that the user's column names do not apply."""


@dataclass
class Builder:
    """Builds the documents of one file. `again` reads the file's records a second time."""

    file: str
    name: str
    columns: Columns
    date_order: str | None
    again: Callable[[], Iterable[object]]
    _counts: Counter[str | None] = field(default_factory=Counter)
    _unseen: set[str] | None = None

    def document(self, record: Record) -> Document:
        source = Source(self.file, record.sheet, record.row)
        # Unlike the row, the count stays the same under a title and among empty rows.
        self._counts[record.sheet] += 1
        try:
            parts, rest = self._split(record)
        except InputError as error:
            return Document("", source=source, error=str(error))
        document = _from_json(parts, rest) if record.is_json else Document(**parts, meta=rest)
        document.source = document.source or source
        place = (self.name, record.sheet, str(self._counts[record.sheet]))
        document.id = document.id or ":".join(filter(None, place))
        try:
            document.lang = language_code(document.lang)
            document.date = self._date(document.date, record.sheet) if document.date else None
            if not document.within_limit().text.strip():
                raise InputError(EMPTY)
        except InputError as error:
            document.error = str(error)
        if document.date and not document.date_from:
            document.date_from = "feed" if record.is_entry else "column"
        return document

    def warn_of_unseen_keys(self) -> None:
        """One JSON record may lack a key that the user named; a whole file suggests a slip."""
        for part in sorted(self._unseen or ()):
            log.warning("%s: no record has the key %r", self.file, self.columns.chosen[part])

    def _split(self, record: Record) -> tuple[dict[str, Any], dict[str, Any]]:
        """The parts of the article, and the other values."""
        if record.error:
            raise InputError(record.error)
        values = record.values
        flat = [name for name, value in values.items() if not isinstance(value, dict | list)]
        columns = Columns() if record.is_entry else self.columns
        found = columns.find(flat, "key" if record.is_json else "column")
        if self._unseen is None:
            self._unseen = {part for part, name in columns.chosen.items() if name}
        self._unseen -= found.keys()
        text = values[found["text"]]
        if not isinstance(text, str | None):
            raise InputError(f"has {text!r} for its text {found['text']!r}; give a string")
        parts = {part: _string(values[name]) for part, name in found.items()}
        for part in ("date", "lang"):
            if (parts.get(part) or "").lower() in _NO_VALUE:
                parts[part] = None
        rest = {name: value for name, value in values.items() if name not in found.values()}
        return parts | {"text": text or ""}, rest

    def _date(self, value: str, sheet: str | None) -> str | None:
        order = self.date_order
        if not order and is_ambiguous(value) and len(self._orders[sheet]) == 1:
            [order] = self._orders[sheet]
        return cell_date(value, order)

    @cached_property
    def _orders(self) -> dict[str | None, set[str]]:
        """The orders of day and month that each sheet proves. A second pass holds no rows."""
        orders = defaultdict(set)
        for record in self.again():
            if isinstance(record, Record):
                for name in self.columns.matches("date", record.values)[:1]:
                    if order := own_order(str(record.values[name])):
                        orders[record.sheet].add(order)
        return orders


def _string(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():  # a data frame's integers, beside a gap
        value = int(value)
    return None if value is None else str(value).strip() or None


def _from_json(parts: dict[str, Any], rest: dict[str, Any]) -> Document:
    rest.pop("error", None)  # an earlier run's
    # The user's own keys under our names, such as a list of titles or of entity strings.
    ours = ("text", "title", "date", "id", "url", "publisher", "lang")
    theirs = {name: rest.pop(name) for name in ours if name in rest}
    try:
        document = Document.from_dict(rest | parts)
    except InputError:
        theirs |= {name: rest.pop(name) for name in Document.ANALYSIS if name in rest}
        document = Document.from_dict(rest | parts)
    document.meta |= {name: value for name, value in theirs.items() if value is not None}
    return document

"""Events as the rows of a table, whose columns are known only after the last document."""

import json
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import polars as pl

from thence.document import SLOTS, Document
from thence.happenings import name_of, names, sentence_of

Row = dict[str, Any]
BATCH = 5000
ROLE, META = "role.", "meta."
_OF_DOCUMENT = ("title", "date", "url", "publisher", "lang")
_OF_SOURCE = ("file", "sheet", "row")
_OF_EVENT = ("lemma", "type", "status", "score", "salience", "sentiment", "same_as", "start", "end")
_NAMED = SLOTS[:3]
COLUMNS: dict[str, type] = {
    **dict.fromkeys(("document", *_OF_DOCUMENT, *_OF_SOURCE), str),
    **dict.fromkeys(("event", "trigger", "event_date", *_OF_EVENT, "step", "key", "intents"), str),
    **dict.fromkeys((*SLOTS, *(f"{slot}_name" for slot in _NAMED), "sentence"), str),
    **dict.fromkeys(("row", "start", "end", "step"), int),
    **dict.fromkeys(("score", "salience", "sentiment"), float),
    "key": bool,
}
_TYPES = {str: pl.String, int: pl.Int64, float: pl.Float64, bool: pl.Boolean}
_EXACT = 10**15
"""Excel and floats round longer whole numbers, which are ids as a rule, so those become text."""


class Table:
    """Rows wait in a file, so that memory holds one batch."""

    def __init__(self, documents: Iterable[Document], file: IO[bytes]) -> None:
        self._file, self._batches = file, 0
        seen: dict[str, set[type]] = defaultdict(set)
        rows = (row for document in documents for row in _rows(document))
        while batch := list(islice(rows, BATCH)):
            for row in batch:
                for name in row.keys() - COLUMNS:
                    seen[name].add(_kind(row[name]))
            pickle.dump(batch, file)
            self._batches += 1
        others = sorted(seen, key=lambda name: (name.startswith(META), name))
        self.columns = COLUMNS | {name: _common(seen[name]) for name in others}

    def frames(self) -> Iterator[pl.DataFrame]:
        """At least one, each with every column."""
        self._file.seek(0)
        for _ in range(self._batches or 1):
            rows = pickle.load(self._file) if self._batches else []
            yield pl.DataFrame([_column(name, kind, rows) for name, kind in self.columns.items()])


@contextmanager
def event_table(documents: Iterable[Document]) -> Iterator[Table]:
    with tempfile.TemporaryFile() as file:
        yield Table(documents, file)


def _rows(document: Document) -> Iterator[Row]:
    shared = {"document": document.id}
    shared |= {name: getattr(document, name) for name in _OF_DOCUMENT}
    shared |= {name: getattr(document.source, name, None) for name in _OF_SOURCE}
    shared |= {
        _text(f"{META}{key}"): value if _kind(value) is not str else _text(value)
        for key, value in document.meta.items()
        if value is not None
    }
    steps = {name: n for n, step in enumerate(document.timeline, 1) for name in step}
    known = names(document)
    for event in document.events:
        parts = defaultdict(list)
        for argument in event.arguments:
            parts[argument.slot if argument.slot in SLOTS else "other"].append(argument.text)
            if argument.role:
                parts[_text(ROLE + argument.role)].append(argument.text)
            if argument.slot in _NAMED:
                parts[f"{argument.slot}_name"].append(name_of(argument, known) or argument.text)
        yield {
            **shared,
            **{name: getattr(event, name) for name in _OF_EVENT},
            **{name: "; ".join(texts) for name, texts in parts.items()},
            "event": event.id,
            "trigger": event.text,
            "event_date": event.date,
            "step": steps.get(event.same_as or event.id or ""),
            "key": event.id in document.key_events,
            "intents": "; ".join(event.intents or ()) or None,
            "sentence": sentence_of(document, event).text,
        }


def _kind(value: object) -> type:
    if isinstance(value, bool):
        return bool
    if isinstance(value, int):
        return int if abs(value) < _EXACT else str
    return float if isinstance(value, float) else str


def _common(kinds: set[type]) -> type:
    return kinds.pop() if len(kinds) == 1 else float if kinds == {int, float} else str


def _text(value: object) -> str:
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return str(value).encode("utf-8", "backslashreplace").decode()


def _column(name: str, kind: type, rows: list[Row]) -> pl.Series:
    cast = _text if kind is str else kind
    values = [None if (value := row.get(name)) is None else cast(value) for row in rows]
    return pl.Series(name, values, _TYPES[kind])

"""The data model. A document keeps its text untouched; everything else is a span on it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

from thence.errors import InputError, TooLongError

SLOTS = ("subject", "object", "indirect", "time", "place", "other")
STATUSES = ("actual", "negated", "planned", "possible")
LANGUAGES = ("en", "zh")
MAX_CHARACTERS = 1_000_000
_NOT_IN_LINES = re.compile(r"\.(parquet|json|rss|atom|rdf|xml)(\.[gx]z)?$", re.IGNORECASE)


@dataclass(slots=True)
class Span:
    """`text` is `document.text[start:end]`, in code points."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Span:
        return Span(start, end, text[start:end])

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(slots=True)
class Entity(Span):
    """A name or, without a `type`, a description or pronoun that shares a chain."""

    type: str | None = None
    chain: int | None = None
    head: Span | None = None


@dataclass(slots=True)
class Time(Span):
    id: str | None = None
    type: str | None = None
    value: str | None = None


@dataclass(slots=True)
class Argument(Span):
    slot: str | None = None
    role: str | None = None
    head: Span | None = None
    chain: int | None = None


@dataclass(slots=True)
class Event(Span):
    """One mention of an event. The span is its trigger word."""

    id: str | None = None
    lemma: str | None = None
    type: str | None = None
    score: float | None = None
    status: str | None = None
    date: str | None = None
    time: str | None = None
    """The id of the time that gave the date."""
    same_as: str | None = None
    """The id of the mention that stands for this happening, if another does."""
    salience: float | None = None
    sentiment: float | None = field(default=None, kw_only=True)
    """How a reader takes it, from -1 for bad news to 1 for good."""
    intents: list[str] | None = field(default=None, kw_only=True)
    """Why it may have been done. Only on request."""
    arguments: list[Argument] = field(default_factory=list)


@dataclass(slots=True)
class Relation:
    source: str
    target: str
    label: str | None = None
    score: float | None = None


@dataclass(slots=True)
class Source:
    """Where a document was read from. Rows count from 1."""

    file: str
    sheet: str | None = None
    row: int | None = None

    def __str__(self) -> str:
        place = self.file if self.sheet is None else f"{self.file}, sheet {self.sheet}"
        unit = "row" if self.sheet or _NOT_IN_LINES.search(self.file) else "line"
        return place if self.row is None else f"{place}, {unit} {self.row}"


@dataclass(slots=True)
class Document:
    """An article and what is known about it. Gold labels and predictions share this type."""

    text: str
    id: str | None = None
    lang: str | None = None
    title: str | None = None
    date: str | None = None
    date_from: str | None = field(default=None, kw_only=True)
    """Where the date came from: "column", "page", "feed", "timeml" or "user"."""
    url: str | None = None
    publisher: str | None = None
    source: Source | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    sentences: list[Span] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    times: list[Time] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    timeline: list[list[str]] = field(default_factory=list)
    key_events: list[str] = field(default_factory=list)
    error: str | None = None
    """Why this document could not be read or analysed, when it is one of a batch."""

    ANALYSIS: ClassVar = (
        "sentences",
        "entities",
        "times",
        "events",
        "relations",
        "timeline",
        "key_events",
    )
    """The fields that analysis replaces."""

    def without_analysis(self) -> Document:
        empty: dict[str, Any] = {name: [] for name in self.ANALYSIS}
        return replace(self, meta=dict(self.meta), **empty)

    def within_limit(self) -> Document:
        if len(self.text) > MAX_CHARACTERS:
            raise TooLongError(
                f"the text is longer than {MAX_CHARACTERS:,} characters; split it into articles"
            )
        return self

    def to_dict(self) -> dict[str, Any]:
        """The document as JSON-ready data."""
        data = {"id": self.id, "lang": self.lang, "title": self.title, "date": self.date}
        data["date_from"] = self.date_from
        data |= {name: _plain(getattr(self, name)) for name in _FIELDS[Document]}
        # A sentence's text would only repeat the article.
        sentences = [{"start": span.start, "end": span.end} for span in self.sentences]
        return {**data, "sentences": sentences}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Document:
        """The inverse of `to_dict`. Only `text` is needed; unknown keys go to `meta`."""
        text = data.get("text") if isinstance(data, Mapping) else None
        if not isinstance(text, str):
            raise InputError('a document needs a "text" key that holds a string')
        known = {k: v for k, v in data.items() if k in _FIELDS[Document] and v is not None}
        extra = {k: v for k, v in data.items() if k not in _FIELDS[Document]}
        for key, kind in _PARTS.items():
            try:
                known[key] = [_build(kind, item, text) for item in known.get(key, ())]
            except (TypeError, KeyError, AttributeError) as error:
                raise InputError(f'"{key}" is not a list of {key} as thence writes them') from error
        steps = known.get("timeline", [])
        if not (isinstance(steps, list) and all(isinstance(step, list) for step in steps)):
            raise InputError('"timeline" is not a list of lists of event ids')
        source = known.pop("source", None)
        if isinstance(source, Mapping) and "file" in source:
            known["source"] = _build(Source, source, text)
        elif source is not None:  # many data sets keep the outlet under this name
            extra["source"] = source
        if not isinstance(known.get("meta", {}), Mapping):
            extra["meta"] = known.pop("meta")
        return cls(**{**known, "meta": {**known.get("meta", {}), **extra}})

    def _repr_html_(self) -> str:
        from thence.views.html import highlight

        return highlight(self)


_PARTS = {
    "sentences": Span,
    "entities": Entity,
    "times": Time,
    "events": Event,
    "relations": Relation,
}
_FIELDS: dict[type, tuple[str, ...]] = {
    kind: tuple(f.name for f in fields(kind))
    for kind in (Span, Entity, Time, Argument, Event, Relation, Source, Document)
}


def _plain(value: Any) -> Any:
    # dataclasses.asdict deep-copies every leaf, which is ten times slower.
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if names := _FIELDS.get(type(value)):
        return {name: _plain(getattr(value, name)) for name in names}
    return dict(value) if isinstance(value, dict) else value


def _build(kind: type, data: Mapping[str, Any], text: str) -> Any:
    values = {name: data[name] for name in _FIELDS[kind] if data.get(name) is not None}
    if issubclass(kind, Span):
        start, end = data["start"], data["end"]
        if not 0 <= start < end <= len(text):
            raise InputError(f"span {start}:{end} is empty or outside the {len(text)} characters")
        values["text"] = text[start:end]
    if "arguments" in values:
        values["arguments"] = [_build(Argument, item, text) for item in values["arguments"]]
    if "head" in values:
        values["head"] = _build(Span, values["head"], text)
    return kind(**values)

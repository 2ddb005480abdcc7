"""Articles and events by words, type, participant, role, status, dates and the user's columns."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from thence.collection import marks
from thence.collection.alike import ALIKE, Likeness
from thence.collection.facts import Fact, Facts, Part, load_facts
from thence.collection.store import Store
from thence.document import STATUSES
from thence.errors import InputError, check_choice
from thence.interpreting import worded
from thence.reading.units import fold
from thence.sources.fields import iso_date
from thence.timeline.extent import ALWAYS, Extent, day_of, extent, month_of

_PHRASE = re.compile(r'["“]([^"”]*)["”]|(\S+)')
_PERIOD = re.compile(r"(\d{4})(?:\s*[-/.年]\s*(?:(0?[1-9]|1[0-2])月?)?)?")
RANKED = 64
"""So many articles are ranked by their exact likeness at a time."""
_MOST_WORDS, _MOST_MONTHS, _MOST_YEARS = 500, 24, 300


@dataclass(slots=True)
class Query:
    words: str | None = None
    type: str | None = None
    participant: str | None = None
    role: str | None = None
    status: str | None = None
    since: Any = None
    until: Any = None
    where: Mapping[str, Any] = field(default_factory=dict)
    like: Any = None
    """An event, as a triple or in a few words."""

    def __post_init__(self) -> None:
        for name in ("type", "role", "status"):
            setattr(self, name, (getattr(self, name) or "").strip().lower() or None)
        self.like = worded(self.like) if self.like else None
        if self.status:
            check_choice("status", self.status, STATUSES)
        for text in (self.words, self.participant):
            if text and text.strip() and not 0 < len(marks.words(text)) <= _MOST_WORDS:
                raise InputError(f"cannot search for {text[:40]!r}; give 1 to {_MOST_WORDS} words")
        if self.period[0] > self.period[1]:
            raise InputError(f"{self.since} is after {self.until}; swap the two dates")

    @property
    def period(self) -> Extent:
        return _period(self.since)[0], _period(self.until)[1]

    @property
    def of_events(self) -> bool:
        return bool(self.type or self.participant or self.role or self.status or self.like)

    @property
    def phrases(self) -> list[str]:
        found = (" ".join(marks.words(a or b)) for a, b in _PHRASE.findall(self.words or ""))
        return [phrase for phrase in found if phrase]


def columns_of(pairs: Sequence[str]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"the filter {bad[0]!r} has no value; write it as COLUMN=VALUE")
    return dict(pair.split("=", 1) for pair in pairs)


def _period(value: Any) -> Extent:
    if value and (match := _PERIOD.fullmatch(str(value).strip())) and int(match[1]):
        return extent(match[1] + (f"-{int(match[2]):02}" if match[2] else ""))
    day = iso_date(value)
    return extent(day and day[:10])


@dataclass(slots=True)
class Match:
    """A happening, with its sentence."""

    id: str
    text: str
    type: str | None
    status: str
    date: str | None
    arguments: list[dict[str, str | None]]
    sentence: str
    sentiment: float

    @classmethod
    def of(cls, fact: Fact, facts: Facts) -> "Match":
        arguments, sentence = [part._asdict() for part in fact.parts], facts.sentence(fact)
        head = fact.id, fact.text, fact.type, fact.status, fact.date
        return cls(*head, arguments, sentence, fact.sentiment)


class Headline(NamedTuple):
    title: str
    date: str | None


@dataclass(slots=True)
class Hit:
    id: str
    title: str
    date: str | None
    sentence: str
    """Where the article first answers the search."""
    events: list[Match]
    likeness: float | None = None
    """With `like`, the cosine of the first event."""


@dataclass(slots=True)
class Found:
    number: int
    id: str
    title: str
    date: str | None
    facts: Facts
    matching: list[Fact]
    likeness: float | None = None


def find(
    store: Store,
    query: Query,
    of_events: bool,
    story: int | None = None,
    oldest_first: bool = False,
    by_event_dates: bool = True,
) -> Iterator[Found]:
    """Best first where there are words or `like`, and otherwise newest first.

    A search `of_events` needs one to match. Its period applies to the event, or to an undated
    one's article, unless `by_event_dates` is off.
    """
    by_event_dates &= of_events
    period = query.period if by_event_dates else ALWAYS
    db, conditions, values = store.db, ["1"], []
    if match := _expression(query, by_event_dates):
        conditions.append("words MATCH ?")
        values.append(match)
    if story is not None:
        conditions.append(f"a.number IN (SELECT number FROM members WHERE story = {story:d})")
    first, last = query.period
    for limit, test in ((first, ">="), (last, "<=")):
        if not by_event_dates and limit not in ALWAYS:
            conditions.append(f"substr(a.date, 1, 10) {test} ?")
            values.append(day_of(limit).isoformat())
    tables = "words JOIN articles a ON a.number = words.rowid" if match else "articles a"
    order = "bm25(words, 3, 1, 0)" if query.phrases else "a.date DESC"
    order = "a.date" if oldest_first else order
    sql = f"SELECT a.number FROM {tables} WHERE {' AND '.join(conditions)}"
    if query.like:
        among = [number for (number,) in db.execute(sql, values)] if len(conditions) > 1 else None
        alike = _alike(store, query, period, among)
        yield from sorted(alike, key=lambda one: one.date or "") if oldest_first else alike
        return
    for (number,) in db.execute(f"{sql} ORDER BY {order}, a.number", values):
        found = _found(db, number, query, period, None if of_events else ())
        if found.matching or not of_events:
            yield found


def _found(
    db: sqlite3.Connection, number: int, query: Query, period: Extent, places: Iterable[int] | None
) -> Found:
    """Tries the facts at `places`, or all."""
    name, title, date = db.execute(
        "SELECT id, title, date FROM articles WHERE number = ?", (number,)
    ).fetchone()
    facts, matching = load_facts(db, number), []
    (first, last), wanted = period, _spaced(query.participant or "")
    for fact in facts.each(places):
        when = extent(fact.date or (date and date[:10]))
        if first <= when[0] and when[1] <= last and _fits(fact, query, wanted):
            matching.append(fact)
    return Found(number, name, title, date, facts, matching)


def _alike(store: Store, query: Query, period: Extent, among: list[int] | None) -> Iterator[Found]:
    db, likeness = store.db, Likeness(query.like)
    shortlist = likeness.shortlist(store, among)
    while part := [_found(db, n, query, period, places) for n, places in islice(shortlist, RANKED)]:
        cosines = iter(likeness.cosines([fact for found in part for fact in found.matching]))
        for found in part:
            scored = sorted(((next(cosines), f) for f in found.matching), key=lambda x: -x[0])
            found.matching = [fact for cosine, fact in scored if cosine >= ALIKE]
            found.likeness = round(scored[0][0], 3) if scored else None
        yield from sorted((f for f in part if f.matching), key=lambda f: -(f.likeness or 0))


def _spaced(text: str) -> str:
    return f" {' '.join(marks.words(text))} "


def _fits(fact: Fact, query: Query, participant: str) -> bool:
    def plays(part: Part) -> bool:
        if query.role and query.role not in (part.slot, (part.role or "").lower()):
            return False
        return not query.participant or participant in _spaced(part.text) + _spaced(part.name or "")

    return (
        (not query.type or query.type in (fact.lemma, *marks.kinds(fact)))
        and (not query.status or fact.status == query.status)
        and (not (query.role or query.participant) or any(map(plays, fact.parts)))
    )


def _expression(query: Query, by_event_dates: bool) -> str:
    """For FTS5. The user's text enters it only as quoted letters and digits, or as a hash."""
    clauses = [f'{{title text}}: "{phrase}"' for phrase in query.phrases]
    keys: list[list[tuple[object, ...]]] = [
        [("column", *map(marks.column_value, column))] for column in query.where.items()
    ]
    kind = query.type if query.type and "." in query.type else ""
    if query.type:
        keys.append([("kind", query.type)])
    keys += (
        [(kind, name, value)] for name in ("role", "status") if (value := getattr(query, name))
    )
    keys += ([(kind, "word", word)] for word in marks.words(query.participant or ""))
    first, last = map(month_of, query.period)
    if by_event_dates and first and last:
        if last - first < _MOST_MONTHS:
            keys.append([(kind, "month", month) for month in range(first, last + 1)])
        elif last - first < 12 * _MOST_YEARS:
            keys.append([(kind, "year", year) for year in range(first // 12, last // 12 + 1)])
    clauses += (f"marks: ({' OR '.join(marks.mark(*key) for key in either)})" for either in keys)
    return " AND ".join(clauses)


def hit(found: Found, query: Query) -> Hit:
    events = [Match.of(fact, found.facts) for fact in found.matching]
    sentence = events[0].sentence if events else _passage(found.facts.text, query.phrases)
    return Hit(found.id, found.title, found.date, sentence, events, found.likeness)


def _passage(text: str, phrases: list[str]) -> str:
    """The words around the first phrase that is there in nearly that form, or else the opening."""
    stems = (
        r"\W*".join(word[: max(4, len(word) - 3)] for word in phrase.split()) for phrase in phrases
    )
    matches = (re.search(stem, fold(text), re.IGNORECASE) for stem in stems)
    at = next((match.start() for match in matches if match), 0)
    reach = 100 if text[at : at + 1].isascii() else 40
    start = max(
        at - reach,
        *(text.rfind(stop, 0, at) + len(stop) for stop in ("\n", ". ", "。") if stop in text[:at]),
        0,
    )
    end = re.search(r"[\n。]|(?<=[a-z]{2})\. |$", text[at : at + 2 * reach])
    return text[start : at + (end.end() if end else 0)].strip()

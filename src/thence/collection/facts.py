"""The small form of an article that searches and timelines read, in place of the whole document."""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from thence.document import Document
from thence.happenings import happenings, name_of, names, sentence_of
from thence.meaning.triples import Triple, triple_of
from thence.relatedness.evidence import Outline


class Part(NamedTuple):
    """An argument, and the name that its wording stands for."""

    slot: str
    role: str | None
    text: str
    name: str | None


class Fact(NamedTuple):
    """A happening."""

    id: str
    text: str
    lemma: str
    type: str | None
    status: str
    date: str | None
    step: int | None
    salience: float
    sentiment: float
    heads: tuple[str, str]
    """Of its subject and object."""
    sentence: tuple[int, int]
    parts: list[Part]

    @property
    def triple(self) -> Triple:
        return Triple(self.heads[0], self.lemma, self.heads[1], self.status == "negated")


@dataclass(slots=True)
class Facts:
    text: str
    outline: Outline
    rows: list[list[Any]]

    @classmethod
    def of(cls, document: Document, outline: Outline) -> Facts:
        known, rows = names(document), []
        for one in happenings(document):
            e, sentence = one.event, sentence_of(document, one.event)
            parts = [[a.slot, a.role, a.text, name_of(a, known)] for a in one.arguments]
            head = [e.id, e.text, e.lemma, e.type, e.status, e.date, one.step, e.salience]
            rows.append(
                [*head, e.sentiment, triple_of(one)[0:3:2], (sentence.start, sentence.end), parts]
            )
        return cls(document.text, outline, rows)

    def each(self, places: Iterable[int] | None = None) -> list[Fact]:
        rows = self.rows if places is None else [self.rows[n] for n in places]
        return [Fact._make([*row[:-1], list(map(Part._make, row[-1]))]) for row in rows]

    def sentence(self, fact: Fact) -> str:
        return self.text[fact.sentence[0] : fact.sentence[1]]


def load_facts(db: sqlite3.Connection, number: int) -> Facts:
    [data] = db.execute("SELECT data FROM facts WHERE number = ?", (number,)).fetchone()
    return Facts(*unpacked(data))


def packed(data: Any) -> bytes:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)
    return zlib.compress(text.encode("utf-8", "surrogatepass"), 3)


def unpacked(data: bytes) -> Any:
    return json.loads(zlib.decompress(data).decode("utf-8", "surrogatepass"))

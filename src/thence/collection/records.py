"""One article as its rows: worked out in a worker, written and removed by the collection."""

from __future__ import annotations

import json
import sqlite3
from dataclasses import dataclass, field
from functools import cache

from thence.collection import edges, marks
from thence.collection.alike import search_vectors, signs
from thence.collection.facts import Facts, packed, unpacked
from thence.collection.store import storable
from thence.comparing import description
from thence.document import Document
from thence.meaning.events import VECTORS, add_sentiment
from thence.models.folder import Folder
from thence.pipeline import Model, analyst, analyze_or_fail
from thence.relatedness.description import DENSE
from thence.relatedness.evidence import outline
from thence.relatedness.profile import Profile
from thence.relatedness.scorer import SCORER, shipped_scorer
from thence.relatedness.stories import key_terms

TITLE_CHARACTERS = 120
INDEX = 2
"""Raise it when code changes the facts, marks or edges of a document."""


@dataclass(slots=True)
class Job:
    document: Document
    schema: str
    digest: str = ""
    file: str | None = None
    read_by: str | None = None
    """The model that analysed the document, if it needs only to be indexed."""
    number: int | None = None
    """The stored article that it replaces."""
    announced: bool = False
    """Whether that may surprise the user: the text is new, or it comes from another file."""


@dataclass(slots=True)
class Record:
    job: Job
    """With the document's text and analysis dropped, since `document` holds them."""
    title: str = ""
    document: bytes = b""
    facts: bytes = b""
    profile: bytes = b""
    words: tuple[str, str, str] = ("", "", "")
    meanings: bytes = b""
    edges: list[edges.Row] = field(default_factory=list)


@cache
def index_version() -> str:
    """Changes with whatever is worked out from a document."""
    versions = (Folder(path, "reinstall thence").version for path in (SCORER, VECTORS))
    return " ".join([*versions, str(INDEX)])


def prepare(job: Job, model: Model) -> Record:
    document = job.document if job.read_by else analyze_or_fail(job.document, job.schema, model)
    job.document = Document(
        "", document.id, date=document.date, source=document.source, error=document.error
    )
    if document.error:
        return Record(job)
    if job.read_by:
        add_sentiment(document)
    job.read_by = job.read_by or analyst(model).reader.model.version
    described = description(document, model)
    facts = Facts.of(document, outline(described))
    each = facts.each()
    title = document.title or next((sentence.text for sentence in document.sentences), "")
    title = (
        title
        if len(title) <= TITLE_CHARACTERS or document.title
        else title[:TITLE_CHARACTERS] + "…"
    )
    spaced = [
        storable(" ".join(marks.words(text))) for text in (document.title or "", document.text)
    ]
    return Record(
        job,
        storable(title),
        packed(document.to_dict()),
        packed([facts.text, facts.outline, facts.rows]),
        shipped_scorer().profile(described).to_bytes(),
        (spaced[0], spaced[1], marks.marks(document, each)),
        signs(search_vectors([fact.triple for fact in each])).tobytes(),
        [(storable(a), storable(b), *events) for a, b, *events in edges.rows_of(document)],  # type: ignore[misc]
    )


def load(db: sqlite3.Connection, number: int) -> Document:
    query = "SELECT id, data FROM articles JOIN documents USING (number) WHERE number = ?"
    name, data = db.execute(query, (number,)).fetchone()
    return Document.from_dict({**unpacked(data), "id": name})


def write(db: sqlite3.Connection, number: int, record: Record) -> None:
    """The rest of an article whose row in `articles` is there."""
    clear(db, number)
    job, profile = record.job, Profile.from_bytes(record.profile)
    db.execute(
        "UPDATE articles SET model = ?, schema = ?, scorer = ?, title = ?, date = ? "
        "WHERE number = ?",
        (
            job.read_by,
            job.schema,
            index_version(),
            record.title,
            job.document.date,
            number,
        ),
    )
    db.execute("INSERT INTO documents VALUES (?, ?)", (number, record.document))
    db.execute("INSERT INTO facts VALUES (?, ?)", (number, record.facts))
    postings = [(term, round(1000 * weight), number) for term, weight in key_terms(profile)]
    db.execute(
        "INSERT INTO profiles VALUES (?, ?, ?)", (number, record.profile, json.dumps(postings))
    )
    gist = profile.dense[DENSE.index("gist")].tobytes()
    db.execute("INSERT INTO gists VALUES (?, ?, ?)", (number, profile.chinese, gist))
    db.execute(
        "INSERT INTO words (rowid, title, text, marks) VALUES (?, ?, ?, ?)", (number, *record.words)
    )
    db.executemany("INSERT INTO postings VALUES (?, ?, ?)", postings)
    db.execute("INSERT INTO meanings VALUES (?, ?)", (number, record.meanings))
    rows = ((*row[:2], number, *row[2:]) for row in record.edges)
    db.executemany("INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?)", rows)


def clear(db: sqlite3.Connection, number: int) -> None:
    db.execute("UPDATE counters SET changes = changes + 1")
    for (postings,) in db.execute(
        "SELECT postings FROM profiles WHERE number = ?", (number,)
    ).fetchall():
        query = "DELETE FROM postings WHERE term = ? AND weight = ? AND number = ?"
        db.executemany(query, json.loads(postings))
        db.execute("DELETE FROM edges WHERE number = ?", (number,))
        for table in ("documents", "facts", "profiles", "gists", "words", "meanings"):
            db.execute(f"DELETE FROM {table} WHERE rowid = ?", (number,))

"""One article as its rows: worked out in a worker, written and removed by the collection."""

from __future__ import annotations

import json
import sqlite3
from dataclasses import dataclass

from thence.collection import marks
from thence.collection.facts import Facts, packed, unpacked
from thence.collection.store import storable
from thence.comparing import description
from thence.document import Document
from thence.pipeline import Model, analyst, analyze_or_fail
from thence.relatedness.description import DENSE
from thence.relatedness.evidence import outline
from thence.relatedness.profile import Profile
from thence.relatedness.scorer import shipped_scorer
from thence.relatedness.stories import key_terms

TITLE_CHARACTERS = 120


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


def prepare(job: Job, model: Model) -> Record:
    document = job.document if job.read_by else analyze_or_fail(job.document, job.schema, model)
    job.document = Document(
        "", document.id, date=document.date, source=document.source, error=document.error
    )
    if document.error:
        return Record(job)
    job.read_by = job.read_by or analyst(model).reader.model.version
    described = description(document, model)
    facts = Facts.of(document, outline(described))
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
        (spaced[0], spaced[1], marks.marks(document, facts.each())),
    )


def load(db: sqlite3.Connection, number: int) -> Document:
    query = "SELECT id, data FROM articles JOIN documents USING (number) WHERE number = ?"
    name, data = db.execute(query, (number,)).fetchone()
    return Document.from_dict({**unpacked(data), "id": name})


def load_facts(db: sqlite3.Connection, number: int) -> Facts:
    return Facts(
        *unpacked(db.execute("SELECT data FROM facts WHERE number = ?", (number,)).fetchone()[0])
    )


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
            shipped_scorer().version,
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


def clear(db: sqlite3.Connection, number: int) -> None:
    db.execute("UPDATE counters SET changes = changes + 1")
    for (postings,) in db.execute(
        "SELECT postings FROM profiles WHERE number = ?", (number,)
    ).fetchall():
        query = "DELETE FROM postings WHERE term = ? AND weight = ? AND number = ?"
        db.executemany(query, json.loads(postings))
        for table in ("documents", "facts", "profiles", "gists", "words"):
            db.execute(f"DELETE FROM {table} WHERE rowid = ?", (number,))

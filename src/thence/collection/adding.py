"""Adding articles: which are new, changed or known, and writing them a few at a time."""

import hashlib
import json
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from thence.collection import records
from thence.collection.records import Job, Record
from thence.collection.store import Store, storable
from thence.document import Document
from thence.meaning.terms import terms
from thence.pipeline import Model, report
from thence.reading.units import fold
from thence.sources.packed import STDIN
from thence.sources.records import EMPTY
from thence.workers import Workers, in_workers

log = logging.getLogger("thence")
COMMIT_SECONDS, COMMIT_ARTICLES = 1.0, 200
SAME_ARTICLE = 0.6
"""The share of the shorter text's pairs of terms that an edited article keeps."""
Progress = Callable[[Iterable[Record]], Iterable[Record]]


@dataclass(slots=True)
class Added:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    failed: int = 0


def _digest(document: Document) -> str:
    given = [document.text, document.title, document.date, document.url, document.publisher]
    meta = sorted((str(key), value) for key, value in document.meta.items())
    return hashlib.sha256(json.dumps([given, meta], default=str).encode()).hexdigest()[:32]


def _is_edit(new: Document, old: Document) -> bool:
    if new.url and old.url:
        return new.url == old.url
    ids = ([term for _, term in terms(fold(document.text))] for document in (new, old))
    one, other = (set(pairwise(row)) for row in ids)
    return new.text == old.text or len(one & other) >= SAME_ARTICLE * max(
        1, min(len(one), len(other))
    )


class Adder:
    """One run. A stored article answers for at most one article of the run."""

    def __init__(self, store: Store) -> None:
        self._store, self.counts = store, Added()
        self._claimed: set[int] = set()
        self._queued: set[int] = set()

    def jobs(self, documents: Iterable[Document], schema: str) -> Iterator[Job]:
        for document in documents:
            if document.error or not document.text.strip():
                error = document.error or EMPTY
                yield Job(replace(document, text="", error=error), schema)
                continue
            digest, source = _digest(document), document.source
            document = replace(
                document.without_analysis(), id=storable(str(document.id or digest[:12]))
            )
            file = storable(str(Path(source.file).resolve())) if source else None
            job = Job(document, schema, digest, file)
            with self._store.reading():
                known = hash((document.id, digest)) in self._queued or self._is_stored(job)
                if not known:
                    self._find_earlier(job)
            self._queued.add(hash((document.id, digest)))
            if known:
                self.counts.unchanged += 1
            else:
                yield job

    def _is_stored(self, job: Job) -> bool:
        query = "SELECT number, given_id, file FROM articles WHERE digest = ?"
        rows = self._store.db.execute(query, (job.digest,)).fetchall()
        for number, name, file in sorted(rows, key=lambda row: row[1] != job.document.id):
            moved = file == job.file and _named_by_place(job.document)
            if number not in self._claimed and (name == job.document.id or moved):
                self._claimed.add(number)
                return True
        return False

    def _find_earlier(self, job: Job) -> None:
        """An id is an article's own if the text is an edit, or if its file gave that id before."""
        db, new = self._store.db, job.document
        by_place = _named_by_place(new)
        by_row = by_place and new.source and (new.source.row or new.source.file == STDIN)
        query = """SELECT number, file, corrected_date FROM articles WHERE given_id = ?
            ORDER BY file IS NOT ?, number DESC LIMIT 50"""
        for number, file, date in db.execute(query, (new.id, job.file)).fetchall():
            same_file = file == job.file
            if number in self._claimed or (by_place and not same_file):
                continue
            edit = _is_edit(new, records.load(db, number))
            if edit or (same_file and not by_row):
                self._claimed.add(number)
                job.number, job.announced = number, not (edit and same_file)
                if date:
                    job.document = replace(new, date=date, date_from="user")
                return

    def run(self, jobs: Iterable[Job], workers: Workers, model: Model, progress: Progress) -> Added:
        work = partial(records.prepare, model=model)
        waiting: list[Record] = []
        due = time.monotonic() + COMMIT_SECONDS
        try:
            for record in progress(
                in_workers(work, jobs, lambda job: len(job.document.text), workers)
            ):
                waiting.append(record)
                if len(waiting) >= COMMIT_ARTICLES or time.monotonic() >= due:
                    self._commit(waiting)
                    due = time.monotonic() + COMMIT_SECONDS
        finally:
            self._commit(waiting)
        return self.counts

    def _commit(self, waiting: list[Record]) -> None:
        batch, waiting[:] = list(waiting), []
        if batch:
            with self._store.writing():
                for record in batch:
                    self._write(record)

    def _write(self, record: Record) -> None:
        db, job, name = self._store.db, record.job, record.job.document.id
        if job.document.error:
            self.counts.failed += 1
            report(job.document, "an article")
            return
        number = job.number and self._store.value(
            "SELECT number FROM articles WHERE number = ?", job.number
        )
        if number:
            self.counts.replaced += 1
            if job.digest:
                query = "UPDATE articles SET digest = ?, file = ? WHERE number = ?"
                db.execute(query, (job.digest, job.file, number))
                query = "SELECT id, data FROM articles JOIN documents USING (number)"
                db.execute(f"INSERT INTO superseded {query} WHERE number = ?", (number,))
            if job.announced:
                log.warning(
                    "%s: replaced the article with this id; `export --superseded` has the old", name
                )
        elif not job.digest or self._store.value(  # another process removed it, or added it
            "SELECT number FROM articles WHERE digest = ? AND given_id = ?", job.digest, name
        ):
            self.counts.unchanged += 1
            return
        else:
            number = self._insert(job)
        records.write(db, number, record)

    def _insert(self, job: Job) -> int:
        name = given = job.document.id or ""
        while self._store.value("SELECT number FROM articles WHERE id = ?", name):
            name = f"{name}~{job.digest[:8]}"
        if name != given and not _named_by_place(job.document):
            log.warning("%s: another article has this id, so this one is stored as %s", given, name)
        query = "INSERT INTO articles VALUES (NULL, ?, ?, ?, ?, '', '', '', '', NULL, NULL)"
        number = self._store.db.execute(query, (name, given, job.digest, job.file)).lastrowid or 0
        self._claimed.add(number)
        self.counts.added += 1
        return number


def _named_by_place(document: Document) -> bool:
    """Whether the id was made from the file's name, and so says nothing of the article."""
    if not document.source:
        return False
    return f"/{storable(Path(document.source.file).name)}:" in f"/{document.id}:"

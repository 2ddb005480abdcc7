"""`Collection`: what can be done with a file of articles."""

from __future__ import annotations

import datetime as dt
import logging
import os
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from thence.collection import records, stories
from thence.collection.adding import Added, Adder, Progress
from thence.collection.facts import unpacked
from thence.collection.merging import Entry, merged_timeline
from thence.collection.records import Job
from thence.collection.related import Finder, Related
from thence.collection.search import Hit, Query, find, hit
from thence.collection.store import Store, storable
from thence.comparing import description
from thence.document import Document
from thence.errors import CollectionError, InputError
from thence.meaning.domain import Domain, Verb, neighbours
from thence.meaning.words import shipped_words
from thence.models.folder import ModelFolder
from thence.pipeline import Model, checked_model, with_defaults
from thence.relatedness.evidence import outline
from thence.relatedness.profile import Profile
from thence.relatedness.scorer import shipped_scorer
from thence.sources.fields import iso_date

log = logging.getLogger("thence")
DOMAIN_ARTICLES = 5000
"""A larger collection's verbs are learnt from this many, evenly spread."""


class Collection:
    """Analysed articles in one SQLite file. Others may read it while one adds."""

    def __init__(
        self, path: str | os.PathLike[str], model: Model = None, create: bool = True
    ) -> None:
        self._store, self._model = Store(path, create), model
        self._finder = Finder(self._store)

    def __enter__(self) -> Collection:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.db.close()

    def __len__(self) -> int:
        with self._store.reading():
            return self._store.value("SELECT count(*) FROM articles")

    def __contains__(self, name: object) -> bool:
        with self._store.reading():
            return bool(
                self._store.value("SELECT number FROM articles WHERE id = ?", storable(str(name)))
            )

    def __getitem__(self, name: str) -> Document:
        with self._store.reading() as db:
            return records.load(db, self._store.number(name))

    def __iter__(self) -> Iterator[Document]:
        """In the order of adding."""
        return (document for _, document, *_ in self._stored("1"))

    def _stored(self, condition: str, *values: object) -> Iterator[tuple[int, Document, str, str]]:
        """Number, document, model and schema. No snapshot is held between two of them."""
        number = 0
        query = f"SELECT number, model, schema FROM articles WHERE number > ? AND ({condition})"
        while True:
            with self._store.reading() as db:
                row = db.execute(f"{query} ORDER BY number LIMIT 1", (number, *values)).fetchone()
                if not row:
                    return
                number, document = row[0], records.load(db, row[0])
            yield number, document, row[1], row[2]

    def superseded(self) -> Iterator[Document]:
        """The earlier versions of articles that were replaced."""
        with self._store.errors():
            for name, data in self._store.db.execute("SELECT id, data FROM superseded"):
                yield Document.from_dict({**unpacked(data), "id": name})

    def add(
        self,
        documents: Iterable[str | Document],
        workers: int | None = None,
        date: str | dt.date | None = None,
        lang: str | None = None,
        schema: str = "news",
        progress: Progress = iter,
    ) -> Added:
        """Analyse and store what is new or changed. An article that fails is logged and counted."""
        model, adder = checked_model(self._model, schema), Adder(self._store)
        return adder.run(
            adder.jobs(with_defaults(documents, date, lang), schema), workers, model, progress
        )

    def refresh(
        self, workers: int | None = None, schema: str | None = None, progress: Progress = iter
    ) -> Added:
        """Reread the articles that another model, or another schema than this one, has read."""
        model = checked_model(self._model, schema or "news")
        stale = self._stored(
            "model != ? OR schema != coalesce(?, schema)", ModelFolder(model).version, schema
        )
        jobs = (Job(d.without_analysis(), schema or own, number=n) for n, d, _, own in stale)
        return Adder(self._store).run(jobs, workers, model, progress)

    def correct_date(self, name: str, date: str | dt.date) -> None:
        """Reread an article with this date, which it keeps through refreshes and changes."""
        if not (day := iso_date(date)):
            raise InputError("the date is empty; write it as YYYY-MM-DD")
        with self._store.reading():
            [(number, old, _, schema)] = self._stored("number = ?", self._store.number(name))
        document = replace(old.without_analysis(), date=day, date_from="user")
        record = records.prepare(Job(document, schema), self._model)
        if record.job.document.error:
            raise InputError(f"{name}: {record.job.document.error}")
        with self._store.writing() as db:
            db.execute(
                "UPDATE articles SET corrected_date = ? WHERE number = ?",
                (day, self._store.number(name)),
            )
            records.write(db, number, record)

    def remove(self, *names: str) -> None:
        """With their earlier versions. If an id is unknown, nothing is removed."""
        with self._store.writing() as db:
            for name in dict.fromkeys(names):
                number = self._store.number(name)
                records.clear(db, number)
                db.execute("DELETE FROM superseded WHERE id = ?", (storable(name),))
                for table in ("articles", "members"):
                    db.execute(f"DELETE FROM {table} WHERE number = ?", (number,))

    def _reindex(self) -> None:
        """Profiles fit one scorer, so those of another release are worked out again."""
        version, condition = shipped_scorer().version, "scorer < ? OR scorer > ?"
        with self._store.reading():
            count = self._store.value(
                f"SELECT count(*) FROM articles WHERE {condition}", version, version
            )
        if count:
            log.info("indexing %d articles for this version of thence", count)
            stale = self._stored(condition, version, version)
            jobs = (Job(d, schema, read_by=model, number=n) for n, d, model, schema in stale)
            Adder(self._store).run(jobs, None, None, iter)

    def related(self, article: str | Document, top: int = 10, exact: bool = False) -> list[Related]:
        """For a stored article's id, or any document. `exact` scores every article."""
        _check_top(top)
        self._reindex()
        with self._store.reading() as db:
            if isinstance(article, Document):
                described = description(article, self._model)
                profile, known = shipped_scorer().profile(described), outline(described)
                stored = (
                    article.id is not None
                    and article.id in self
                    and self[article.id].text == article.text
                )
                own = self._store.number(article.id or "") if stored else 0
            else:
                own = self._store.number(str(article))
                [data] = db.execute("SELECT data FROM profiles WHERE number = ?", (own,)).fetchone()
                profile, known = Profile.from_bytes(data), records.load_facts(db, own).outline
            return self._finder.related(profile, known, own, top, exact) if len(self) else []

    def stories(self) -> list[stories.Story]:
        """Every article is in one. The largest come first."""
        self._reindex()
        return stories.stories(self._store)

    def search(self, words: str | None = None, top: int | None = 20, **filters: Any) -> list[Hit]:
        """The filters are `type`, `participant`, `role`, `status`, `since`, `until` and `where`."""
        return list(self.hits(Query(words, **filters), top))

    def hits(self, query: Query, top: int | None) -> Generator[Hit, None, None]:
        _check_top(top)
        with self._store.reading() as db:
            yield from (
                hit(found, query) for found in islice(find(db, query, query.of_events), top)
            )

    def timeline(
        self, words: str | None = None, story: str | None = None, **filters: Any
    ) -> list[Entry]:
        """Happenings merged across a story, the articles that a search finds, or all of them."""
        query = Query(words, **filters)
        asked, query.status = query.of_events, query.status or "actual"
        self._reindex()
        stories.regroup(self._store)
        with self._store.reading() as db:
            story_of = dict(db.execute("SELECT number, story FROM members"))
            number = (
                None
                if story is None
                else next((n for n in story_of.values() if f"s{n}" == story), None)
            )
            if story is not None and number is None:
                raise CollectionError(
                    f"{self._store.path}: no story is {story!r}; `thence stories` lists them"
                )
            return merged_timeline(
                find(db, query, True, number, oldest_first=True), story_of, asked
            )

    def verbs(self, word: str, top: int = 10) -> list[Verb]:
        """A verb and its neighbours among this collection's verbs."""
        _check_top(top)
        with self._store.reading() as db:
            numbers = [
                number for (number,) in db.execute("SELECT number FROM articles ORDER BY number")
            ]
            sample = numbers[:: 1 + len(numbers) // DOMAIN_ARTICLES]
            domain = Domain(
                [fact.lemma for fact in records.load_facts(db, n).each()] for n in sample
            )
        return neighbours(word, shipped_words(), domain, top)


def _check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise InputError(f"top is {top}; give 1 or more")

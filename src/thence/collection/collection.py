"""`Collection`: what can be done with a file of articles."""

from __future__ import annotations

import datetime as dt
import logging
import os
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from thence.collection import edges, records, stories
from thence.collection.adding import Added, Adder, Progress
from thence.collection.facts import load_facts, unpacked
from thence.collection.merging import Entry, merged_timeline
from thence.collection.records import Job
from thence.collection.related import Finder, Related
from thence.collection.search import Headline, Hit, Query, find, hit
from thence.collection.store import Store, storable
from thence.collection.stories import Story
from thence.collection.tone import Tone, tone_over_time
from thence.comparing import description, relatedness_of
from thence.document import Document
from thence.errors import InputError, check_top
from thence.meaning.domain import Domain, Verb, neighbours
from thence.meaning.words import shipped_words
from thence.models.folder import ModelFolder
from thence.pipeline import Model, checked_model, with_defaults
from thence.prediction.chains import STORY, Narrative, Step, joined, narrative, typed_step
from thence.prediction.edges import Edge
from thence.relatedness.evidence import Outline, Relatedness, outline
from thence.relatedness.profile import Profile
from thence.relatedness.scorer import shipped_scorer
from thence.sources.fields import iso_date
from thence.workers import Workers

if TYPE_CHECKING:  # these load scipy
    from thence.predicting import Context
    from thence.prediction.forecast import Prediction
    from thence.prediction.graph import EventGraph

log = logging.getLogger("thence")
_STORY_OF = "SELECT story FROM members WHERE number = ?"
DOMAIN_ARTICLES = 5000
"""A larger collection's verbs are learnt from this many, evenly spread."""


class Collection:
    """Analysed articles in one SQLite file. Others may read it while one adds."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        model: Model = None,
        create: bool = True,
        regroup: bool = True,
    ) -> None:
        """Without `regroup`, questions never wait for new articles to be grouped; `update` does."""
        self._regroup = regroup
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
        workers: Workers = None,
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
        self, workers: Workers = None, schema: str | None = None, progress: Progress = iter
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
        """An index fits one set of models, so that of another release is worked out again."""
        version, condition = records.index_version(), "scorer < ? OR scorer > ?"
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
        check_top(top)
        self._reindex()
        with self._store.reading():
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
                profile, known = self._indexed(own)
            return self._finder.related(profile, known, own, top, exact) if len(self) else []

    def relatedness(self, first: str, second: str) -> Relatedness:
        """Of two stored articles."""
        self._reindex()
        with self._store.reading():
            (one, own), (other, its) = (
                self._indexed(self._store.number(n)) for n in (first, second)
            )
        return relatedness_of(one, own, other, its)

    def _indexed(self, number: int) -> tuple[Profile, Outline]:
        db = self._store.db
        [data] = db.execute("SELECT data FROM profiles WHERE number = ?", (number,)).fetchone()
        return Profile.from_bytes(data), load_facts(db, number).outline

    def stories(self, top: int | None = None, skip: int = 0) -> list[Story]:
        """Every article is in one. The largest come first."""
        check_top(top)
        with self._grouped() as db:
            return stories.load(db, stories.largest(db, top, skip))

    def story(self, name: str) -> Story:
        with self._grouped() as db:
            return stories.load(db, [stories.number(self._store, name) or 0])[0]

    def story_of(self, article: str) -> Story | None:
        """None only without `regroup`, for an article that is not yet grouped."""
        with self._grouped() as db:
            story = self._store.value(_STORY_OF, self._store.number(article))
            return next(iter(stories.load(db, [story])), None)

    def headlines(self, names: Iterable[str]) -> dict[str, Headline]:
        """Of those that are stored."""
        query = "SELECT title, date FROM articles WHERE id = ?"
        with self._store.reading() as db:
            return {n: Headline(*row) for n in names for row in db.execute(query, (storable(n),))}

    def search(self, words: str | None = None, top: int | None = 20, **filters: Any) -> list[Hit]:
        """The filters are the fields of `Query`."""
        return list(self.hits(Query(words, **filters), top))

    def hits(self, query: Query, top: int | None) -> Generator[Hit, None, None]:
        check_top(top)
        self._reindex()
        with self._store.reading():
            yield from (
                hit(found, query)
                for found in islice(find(self._store, query, query.of_events), top)
            )

    def documents(
        self, story: str | None = None, only_matching: bool = False, **filters: Any
    ) -> Generator[Document, None, None]:
        """Those of a story, a search or both. They may keep only the events that match."""
        query = Query(**filters)
        if story is None and not any(filters.values()):
            yield from self
            return
        self._reindex()
        with self._store.reading() if story is None else self._grouped() as db:
            for found in find(
                self._store, query, query.of_events, stories.number(self._store, story)
            ):
                document, ids = records.load(db, found.number), {f.id for f in found.matching}
                if only_matching and query.of_events:
                    document.events = [event for event in document.events if event.id in ids]
                yield document

    def timeline(
        self, words: str | None = None, story: str | None = None, **filters: Any
    ) -> list[Entry]:
        """Happenings merged across a story, the articles that a search finds, or all of them."""
        query = Query(words, **filters)
        asked, query.status = query.of_events, query.status or "actual"
        with self._grouped():
            found = find(
                self._store, query, True, stories.number(self._store, story), oldest_first=True
            )
            return merged_timeline(found, partial(self._store.value, _STORY_OF), asked)

    def _grouped(self) -> AbstractContextManager[sqlite3.Connection]:
        """A snapshot that knows the stories and wire copies."""
        self._reindex()
        if self._regroup:
            stories.regroup(self._store)
        return self._store.reading()

    def update(self) -> None:
        """Bring the index and the stories up to date now, and not at the next question."""
        self._reindex()
        stories.regroup(self._store)

    @property
    def is_current(self) -> bool:
        """Whether the stories know every change."""
        with self._store.reading():
            return stories.is_current(self._store)

    def tone(
        self,
        words: str | None = None,
        story: str | None = None,
        by: str | None = None,
        **filters: Any,
    ) -> list[Tone]:
        """The mean sentiment of the matching events, by the day, week, month or year of reports."""
        query = Query(words, **filters)
        query.status = query.status or "actual"
        with self._grouped():
            copy_of = "SELECT copy_of FROM members WHERE number = ?"
            found = find(
                self._store, query, True, stories.number(self._store, story), by_event_dates=False
            )
            return tone_over_time(
                (f for f in found if not self._store.value(copy_of, f.number)), by
            )

    def predict(
        self,
        doc: Context,
        top: int = 10,
        protagonist: str | int | None = None,
        candidates: Iterable[object] | None = None,
        predictor: Model = None,
    ) -> list[Prediction]:
        """As `thence.predict`, also for a stored id, and with this collection's own edges."""
        from thence.predicting import narrative_of, predictions

        told = narrative_of(self[doc] if isinstance(doc, str) and doc in self else doc, self._model)
        with self._grouped() as db:
            followers = lambda step: edges.leaving(db, storable(step.node))  # noqa: E731
            found = predictions(told, top, protagonist, candidates, predictor, followers)
            for one in found:
                for cue in one.evidence:
                    ends = (cue.predicate, cue.slot), (one.predicate, cue.slot and one.slot)
                    first, then = (storable(Step(name, slot or STORY).node) for name, slot in ends)
                    cue.sources = edges.tellings(db, first, then, top=1)
        return found

    def narrative(self, story: str) -> Narrative:
        """A story's chains across its articles, for `predict`."""
        query = """SELECT number FROM members JOIN articles USING (number)
            WHERE story = ? AND copy_of IS NULL ORDER BY date IS NULL, date, number"""
        with self._grouped() as db:
            numbers = db.execute(query, (stories.number(self._store, story),)).fetchall()
            documents = (records.load(db, number) for (number,) in numbers)
            return joined([(document.id or "", narrative(document)) for document in documents])

    def around(self, event: object, top: int = 10) -> tuple[list[Edge], list[Edge]]:
        """The commonest edges into an event and out of it, each with some of its sentences."""
        check_top(top)
        step = typed_step(event)
        with self._grouped() as db:
            return edges.around(db, step._replace(predicate=storable(step.predicate)), top)

    def tellings(self, source: str, target: str, top: int = 20) -> list[edges.Telling]:
        """The sentences behind an edge, those of the latest added first."""
        check_top(top)
        with self._grouped() as db:
            nodes = (storable(typed_step(event).node) for event in (source, target))
            return edges.tellings(db, next(nodes), next(nodes), top)

    def graph(self) -> EventGraph:
        """The whole event graph. Its `follows` is a sparse matrix of counts between its `nodes`."""
        from thence.prediction.graph import EventGraph

        with self._grouped() as db:
            return EventGraph.of_counts(edges.counts(db))

    def verbs(self, word: str, top: int = 10) -> list[Verb]:
        """A verb and its neighbours among this collection's verbs."""
        check_top(top)
        self._reindex()
        with self._store.reading() as db:
            numbers = [
                number for (number,) in db.execute("SELECT number FROM articles ORDER BY number")
            ]
            sample = numbers[:: 1 + len(numbers) // DOMAIN_ARTICLES]
            domain = Domain([fact.lemma for fact in load_facts(db, n).each()] for n in sample)
        return neighbours(word, shipped_words(), domain, top)

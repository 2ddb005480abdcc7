"""`analyze` and `analyze_many`: what they accept, and the models they load."""

from __future__ import annotations

import datetime as dt
import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from thence.document import Document
from thence.errors import InputError, check_choice
from thence.models.folder import ModelFolder, loaded
from thence.sources.fields import iso_date, language_code
from thence.workers import Workers, in_workers

if TYPE_CHECKING:
    from thence.stages import Analyst

log = logging.getLogger("thence")
Model = str | os.PathLike[str] | None


def analyze(
    text: str | Document,
    title: str | None = None,
    date: str | dt.date | None = None,
    lang: str | None = None,
    schema: str = "news",
    model: Model = None,
    intents: bool = False,
) -> Document:
    """Read one article. Given a document, the other arguments override its fields in a copy."""
    document = _as_document(text)
    if document.error:
        raise InputError(document.error)
    document = replace(
        document.within_limit(),
        title=title or document.title,
        date=iso_date(date or document.date),
        date_from="user" if date else document.date_from,
        lang=language_code(lang or document.lang),
    )
    return analyst(model).analyze(document, schema, intents)


def analysed(article: str | Document, model: Model = None) -> Document:
    """A document that has an analysis keeps it."""
    if isinstance(article, Document) and article.sentences:
        return article
    return analyze(article, model=model)


def analyze_many(
    documents: Iterable[str | Document],
    workers: Workers = None,
    date: str | dt.date | None = None,
    lang: str | None = None,
    schema: str = "news",
    model: Model = None,
    intents: bool = False,
) -> Iterator[Document]:
    """Read articles lazily and in input order, on every core unless `workers` says otherwise.

    `date` and `lang` serve for documents that have none. An article that cannot be read is
    logged and comes back without events and with its `error` set; the rest go on.
    """
    given = with_defaults(documents, date, lang)
    work = partial(
        analyze_or_fail, schema=schema, model=checked_model(model, schema), intents=intents
    )
    return _reported(in_workers(work, given, lambda document: len(document.text), workers))


def analyst(model: Model = None) -> Analyst:
    """The networks of a model folder."""
    return _shipped() if model is None else loaded(_load, model)


def _load(folder: Path | None) -> Analyst:
    from thence.stages import Analyst

    model = ModelFolder(folder)
    return Analyst(model, None if model.links or folder is None else analyst())


@cache
def _shipped() -> Analyst:
    return _load(None)


def _as_document(item: object) -> Document:
    if isinstance(item, str):
        return Document(item)
    if isinstance(item, Document):
        return item
    raise InputError(f"got a {type(item).__name__}; give a string or a Document")


def with_defaults(
    items: Iterable[object], date: str | dt.date | None, lang: str | None
) -> Iterator[Document]:
    """Each item as a document, with the date and language that it lacks or with an `error`."""
    if isinstance(items, str | bytes | os.PathLike | Document):
        raise InputError("give a list of texts or thence.read(path); use analyze for one")
    day, code = iso_date(date), language_code(lang)

    def prepared(item: object) -> Document:
        try:
            document = _as_document(item)
        except InputError as error:
            document = Document("", error=str(error))
        if day and not document.date:
            document = replace(document, date=day, date_from="user")
        return replace(document, lang=document.lang or code)

    return map(prepared, items)


def checked_model(model: Model, schema: str) -> Path | None:
    """The folder as workers can find it."""
    check_choice("schema", schema, ModelFolder(model).labels.schemas)
    return None if model is None else Path(model).resolve()


def analyze_or_fail(
    document: Document, schema: str, model: Model, intents: bool = False
) -> Document:
    try:
        return analyze(document, schema=schema, model=model, intents=intents)
    except InputError as error:
        return replace(document.without_analysis(), error=str(error))


def report(document: Document, fallback: str) -> None:
    log.warning("%s: %s", document.source or document.id or fallback, document.error)


def _reported(documents: Iterable[Document]) -> Iterator[Document]:
    for number, document in enumerate(documents, 1):
        if document.error:
            report(document, f"item {number}")
        yield document

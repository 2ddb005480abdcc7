"""`analyze` and `analyze_many`: the stages in a row, and the workers."""

from __future__ import annotations

import datetime as dt
import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thence.document import Document
from thence.errors import InputError, check_choice
from thence.models.folder import MANIFEST, ModelFolder
from thence.sources.fields import iso_date, language_code
from thence.timeline.dates import add_dates

if TYPE_CHECKING:
    from thence.reading.reader import Reader

log = logging.getLogger("thence")
Model = str | os.PathLike[str] | None
_TASK_CHARACTERS, _TASK_DOCUMENTS = 2_000, 32
"""Short texts travel to a worker together, up to this much."""
_TASKS_WORTH_WORKERS = 6
"""Less work than this is done before workers could start."""


def analyze(
    text: str | Document,
    title: str | None = None,
    date: str | dt.date | None = None,
    lang: str | None = None,
    schema: str = "news",
    model: Model = None,
) -> Document:
    """Read one article. Given a document, the other arguments override its fields in a copy."""
    document = _as_document(text)
    if document.error:
        raise InputError(document.error)
    document = replace(
        document.within_limit(),
        title=title or document.title,
        date=iso_date(date or document.date),
        lang=language_code(lang or document.lang),
    )
    result = reader(model).read(document, schema)
    add_dates(result)
    return result


def analyze_many(
    documents: Iterable[str | Document],
    workers: int | None = None,
    date: str | dt.date | None = None,
    lang: str | None = None,
    schema: str = "news",
    model: Model = None,
) -> Iterator[Document]:
    """Read articles lazily and in input order, on every core unless `workers` says otherwise.

    `date` and `lang` serve for documents that have none. An article that cannot be read is
    logged and comes back without events and with its `error` set; the rest go on.
    """
    if isinstance(documents, str | bytes | os.PathLike | Document):
        raise InputError(
            "analyze_many takes a list of texts or thence.read(path); use analyze for one"
        )
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}; give 1 or more")
    check_choice("schema", schema, ModelFolder(model).labels.schemas)
    folder = None if model is None else Path(model).resolve()
    tasks = _tasks(documents, iso_date(date), language_code(lang), alone=workers == 1)
    return _reported(chain.from_iterable(_run(tasks, workers, schema, folder)))


def reader(model: Model = None) -> Reader:
    """The reader of a model folder, loaded once a process, and again if it is retrained."""
    if model is None:
        return _load(None, 0)
    manifest = Path(model).resolve() / MANIFEST
    return _load(manifest.parent, manifest.stat().st_mtime_ns if manifest.exists() else 0)


@lru_cache(maxsize=2)
def _load(folder: Path | None, _version: int) -> Reader:
    from thence.reading.reader import Reader

    return Reader(ModelFolder(folder))


def _as_document(item: object) -> Document:
    if isinstance(item, str):
        return Document(item)
    if isinstance(item, Document):
        return item
    raise InputError(f"got a {type(item).__name__}; give a string or a Document")


def _tasks(
    items: Iterable[object], date: str | None, lang: str | None, alone: bool
) -> Iterator[list[Document]]:
    task: list[Document] = []
    size = 0
    for item in items:
        try:
            document = _as_document(item)
        except InputError as error:
            document = Document("", error=str(error))
        task.append(replace(document, date=document.date or date, lang=document.lang or lang))
        size += len(document.text)
        if alone or size >= _TASK_CHARACTERS or len(task) == _TASK_DOCUMENTS:
            yield task
            task, size = [], 0
    if task:
        yield task


def _work(task: list[Document], schema: str, model: Model) -> list[Document]:
    results = []
    for document in task:
        try:
            results.append(analyze(document, schema=schema, model=model))
        except InputError as error:
            results.append(replace(document.without_analysis(), error=str(error)))
    return results


def _run(
    tasks: Iterator[list[Document]], workers: int | None, schema: str, model: Model
) -> Iterator[list[Document]]:
    first = [] if workers == 1 else list(islice(tasks, _TASKS_WORTH_WORKERS))
    if len(first) == _TASKS_WORTH_WORKERS:
        # Unlike multiprocessing's, these workers do not rerun the user's script on starting.
        import loky

        workers = workers or loky.cpu_count()
    else:
        workers = 1
    if workers == 1:
        yield from (_work(task, schema, model) for task in chain(first, tasks))
        return
    pool = loky.ProcessPoolExecutor(workers, env={"OPENBLAS_NUM_THREADS": "1"})
    pending: deque[Any] = deque()
    try:
        for task in chain(first, tasks):
            pending.append(pool.submit(_work, task, schema, model))
            # Enough queued that one long article does not idle the other workers.
            if len(pending) >= 6 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        pool.shutdown()


def _reported(documents: Iterable[Document]) -> Iterator[Document]:
    for number, document in enumerate(documents, 1):
        if document.error:
            log.warning(
                "%s: %s", document.source or document.id or f"item {number}", document.error
            )
        yield document

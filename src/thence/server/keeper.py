"""The one thread that writes: it adds files, and keeps the stories up to date."""

import logging
import queue
import secrets
import threading
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from thence.collection.collection import Collection
from thence.collection.records import Record
from thence.errors import ThenceError
from thence.server.lanes import busy
from thence.server.uploads import Uploads

log = logging.getLogger("thence")
WAITING, REMEMBERED, MOST_PROBLEMS, IDLE_SECONDS = 8, 100, 50, 2


@dataclass(slots=True)
class Job:
    id: str
    files: list[str]
    state: Literal["waiting", "reading", "grouping", "done", "failed"] = "waiting"
    read: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """The first of them; `counts` has how many articles failed."""


class Keeper(logging.Handler):
    def __init__(self, db: Path, model: Path | None, workers: int) -> None:
        super().__init__(logging.WARNING)
        self.jobs: dict[str, Job] = {}
        self._db, self._model, self._workers = db, model, workers
        self._queue = queue.Queue[tuple[Job, Uploads]](WAITING)
        self._job: Job | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        log.addHandler(self)

    def submit(self, names: list[str], uploads: Uploads) -> Job:
        job = Job(secrets.token_urlsafe(9), names)
        try:
            self._queue.put_nowait((job, uploads))
        except queue.Full as error:
            raise busy() from error
        self.jobs = dict([*self.jobs.items(), (job.id, job)][-REMEMBERED:])
        return job

    def stop(self) -> None:
        log.removeHandler(self)
        self._stopped.set()

    def emit(self, record: logging.LogRecord) -> None:
        if (job := self._job) and record.thread == self._thread.ident:
            job.problems += [record.getMessage()] * (len(job.problems) < MOST_PROBLEMS)

    def _run(self) -> None:
        with Collection(self._db, self._model) as collection:
            while not self._stopped.is_set():
                try:
                    self._next(collection)
                except Exception as error:  # this thread must outlive any one job
                    log.error("%s", error, exc_info=not isinstance(error, ThenceError))
                    if self._job:
                        self._job.state = "failed"
                self._job = None

    def _next(self, collection: Collection) -> None:
        try:
            job, uploads = self._queue.get(timeout=IDLE_SECONDS)
        except queue.Empty:  # another program may have added articles
            return None if self._stopped.is_set() else collection.update()

        def progress(records: Iterable[Record]) -> Iterator[Record]:
            for record in records:
                job.read += 1
                yield record

        self._job, job.state = job, "reading"
        job.counts = asdict(collection.add(uploads.documents(), self._workers, progress=progress))
        job.state = "grouping"
        collection.update()
        job.state = "done"

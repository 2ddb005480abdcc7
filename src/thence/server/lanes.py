"""Where requests do their work: bounded queues before processes that read and threads that ask."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from thence.collection.collection import Collection
from thence.document import Document
from thence.pipeline import analyze
from thence.views.jsonl import json_line
from thence.workers import process_pool

Result = TypeVar("Result")
LONG = 30_000
"""An article of more characters has a process to itself, so that it holds up no short one."""
WAITING, LONG_WAITING, THREADS = 64, 4, 3


def busy() -> HTTPException:
    return HTTPException(503, "the server is busy; try again shortly", {"Retry-After": "2"})


class Lane:
    """Used from the event loop alone, so its count needs no lock."""

    def __init__(self, start: Callable[[], Executor], places: int) -> None:
        self._start, self._free = start, places
        self._executor: Executor | None = None

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        if not self._free:
            raise busy()
        executor = self._executor = self._executor or self._start()
        self._free -= 1
        try:
            return await asyncio.wrap_future(executor.submit(work, *arguments))
        except BrokenExecutor as error:  # a worker was killed; the next request starts new ones
            self._executor = None if self._executor is executor else self._executor
            raise busy() from error
        finally:
            self._free += 1

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False)


def _analyzed(document: Document, options: dict[str, Any]) -> bytes:
    return json_line(analyze(document, **options).to_dict())


class Readers:
    def __init__(self, workers: int, model: Path | None) -> None:
        self.workers, self._model = workers, model
        self._short = Lane(lambda: process_pool(workers), WAITING)
        self._long = Lane(lambda: process_pool(1), LONG_WAITING)

    async def read(self, document: Document, **options: Any) -> bytes:
        """The analysed document, as JSON."""
        lane = self._long if len(document.within_limit().text) > LONG else self._short
        return await lane.run(_analyzed, document, options | {"model": self._model})

    def close(self) -> None:
        self._short.close()
        self._long.close()


class Desk(Lane):
    """Each thread has its own connection to the collection."""

    def __init__(self, db: Path | None, model: Path | None, threads: int = THREADS) -> None:
        super().__init__(lambda: ThreadPoolExecutor(threads), WAITING)
        self.db, self._model, self._own = db, model, threading.local()

    async def ask(self, question: Callable[[Collection], Result]) -> Result:
        return await self.run(lambda: question(self.collection()))

    def collection(self) -> Collection:
        if self.db is None:
            raise HTTPException(404, "there is no collection; start with `thence serve --db FILE`")
        if not hasattr(self._own, "collection"):
            self._own.collection = Collection(self.db, self._model, regroup=False)
        return self._own.collection

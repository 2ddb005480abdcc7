"""What the pages and the API share."""

import asyncio
import json
import secrets
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query, Request
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from thence import predicting
from thence.collection.edges import Telling
from thence.collection.search import Hit, columns_of
from thence.collection.stories import Story
from thence.document import Document
from thence.errors import InputError
from thence.prediction.edges import Edge
from thence.prediction.forecast import Prediction
from thence.server.keeper import Job, Keeper
from thence.server.lanes import Desk, Readers
from thence.server.uploads import Uploads
from thence.views.jsonl import json_line

Item = TypeVar("Item")
MOST_READ, KEPT_BYTES, MOST_PAGES = 50, 100_000_000, 500


@dataclass
class Page(Generic[Item]):
    items: list[Item]
    page: int
    more: bool
    """Whether there is a next page."""


@dataclass
class Paging:
    page: Annotated[int, Query(ge=1, le=MOST_PAGES)] = 1
    size: Annotated[int, Query(ge=1, le=100)] = 20

    @property
    def skip(self) -> int:
        return (self.page - 1) * self.size

    @property
    def reach(self) -> int:
        return self.skip + self.size + 1

    def of(self, items: Sequence[Item]) -> Page[Item]:
        """`items` start at this page, and go on past it if there is more."""
        return Page(list(items[: self.size]), self.page, len(items) > self.size)


@dataclass
class Filters:
    words: str | None = None
    like: str | None = None
    type: str | None = None
    participant: str | None = None
    role: str | None = None
    status: str | None = None
    since: str | None = None
    until: str | None = None
    where: Annotated[list[str] | None, Query(description="COLUMN=VALUE")] = None

    def given(self) -> dict[str, Any]:
        found = {
            name: value.strip() for name, value in vars(self).items() if isinstance(value, str)
        }
        where = columns_of([pair for pair in self.where or () if pair.strip()])
        return {name: value for name, value in (found | {"where": where}).items() if value}


class Service:
    def __init__(self, db: Path | None, model: Path | None, workers: int) -> None:
        self.readers, self.desk = Readers(workers, model), Desk(db, model)
        self.slow_desk = Desk(db, model, 1)
        """For what may read the whole collection, so that pages never wait for it."""
        self._keeper = Keeper(db, model, workers) if db else None
        self._kept = OrderedDict[str, list[bytes]]()

    def close(self) -> None:
        self.readers.close()
        self.desk.close()
        self.slow_desk.close()
        if self._keeper:
            self._keeper.stop()

    def desk_for(self, story: str | None) -> Desk:
        return self.slow_desk if story is None else self.desk

    async def warm(self) -> None:
        """So that no first request waits for a model."""
        texts = ["Police arrested Lee.", "警方逮捕了李某。"] * self.readers.workers
        found = await asyncio.gather(*(self.readers.read(Document(text)) for text in texts))
        for data in found[:2]:
            await self.predict(Document.from_dict(json.loads(data)))

    async def predict(self, context: Any, *options: Any) -> list[Prediction]:
        if self.desk.db:
            return await self.desk.ask(lambda news: news.predict(context, *options))
        return await self.desk.run(predicting.predict, context, *options)

    async def around(self, event: str, top: int, shipped: bool) -> tuple[list[Edge], list[Edge]]:
        if self.desk.db and not shipped:
            return await self.desk.ask(lambda news: news.around(event, top))
        return await self.desk.run(predicting.around, event, top)

    async def search(self, filters: Filters, paging: Paging) -> Page[Hit]:
        found = await self.desk.ask(lambda news: news.search(top=paging.reach, **filters.given()))
        return paging.of(found[paging.skip :])

    async def stories(self, paging: Paging) -> Page[Story]:
        return paging.of(
            await self.desk.ask(lambda news: news.stories(paging.size + 1, paging.skip))
        )

    async def tellings(self, source: str, target: str, paging: Paging) -> Page[Telling]:
        found = await self.desk.ask(lambda news: news.tellings(source, target, paging.reach))
        return paging.of(found[paging.skip :])

    async def read_files(self, files: Sequence[UploadFile]) -> list[bytes]:
        """An article that fails has its `error` set."""
        given = await self.desk.run(lambda: list(islice(Uploads(files).documents(), MOST_READ + 1)))
        if len(given) > MOST_READ:
            raise HTTPException(413, f"that is over {MOST_READ} articles; add them to a collection")
        found = []
        for document in given:
            try:
                found.append(await self.readers.read(document))
            except InputError as error:
                document.error = str(error)
                found.append(json_line(document.to_dict()))
        return found

    def keep(self, documents: list[bytes]) -> str:
        """In memory alone, until newer ones need the room."""
        self._kept[key := secrets.token_urlsafe(12)] = documents
        total = sum(len(data) for kept in self._kept.values() for data in kept)
        while len(self._kept) > 1 and (total > KEPT_BYTES or len(self._kept) > 1000):
            total -= sum(map(len, self._kept.popitem(last=False)[1]))
        return key

    def kept(self, key: str) -> list[bytes]:
        if key not in self._kept:
            raise HTTPException(404, "this reading is no longer kept; paste or drop it again")
        return self._kept[key]

    async def add(self, files: Sequence[UploadFile]) -> Job:
        uploads = await self.desk.ask(lambda _: Uploads(files))
        assert self._keeper  # the desk has refused if there is no collection
        return self._keeper.submit([file.filename or "" for file in files], uploads)

    @property
    def jobs(self) -> dict[str, Job]:
        return self._keeper.jobs if self._keeper else {}

    def job(self, key: str) -> Job:
        if key not in self.jobs:
            raise HTTPException(404, "no such upload is known; add the files again")
        return self.jobs[key]


async def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]
Paged = Annotated[Paging, Depends()]
Filtered = Annotated[Filters, Depends()]
Top = Annotated[int, Query(ge=1, le=100)]

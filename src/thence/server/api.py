"""The JSON API."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass, field, is_dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask

from thence import interpreting
from thence.collection.collection import Collection
from thence.collection.edges import Telling
from thence.collection.merging import Entry
from thence.collection.related import Related
from thence.collection.search import Hit
from thence.collection.stories import Story
from thence.collection.tone import Tone
from thence.document import Document
from thence.errors import InputError
from thence.prediction.edges import Edge
from thence.prediction.forecast import Prediction
from thence.server.keeper import Job
from thence.server.service import Filtered, Page, Paged, Served, Top
from thence.views.diagram import Diagram, diagram
from thence.views.events import write_events
from thence.views.jsonl import json_line


@dataclass
class Problem:
    detail: str


@dataclass
class Offsets:
    start: int
    end: int


@dataclass
class Analysis(Document):
    sentences: list[Offsets] = field(default_factory=list)  # type: ignore[assignment]


@dataclass
class Around:
    before: list[Edge]
    after: list[Edge]


class Article(BaseModel):
    text: Annotated[str, Field(examples=["Police arrested Lee on Sunday."])]
    title: str | None = None
    date: str | None = None
    lang: Literal["en", "zh"] | None = None
    types: Annotated[str, Field(alias="schema")] = "news"
    intents: bool = False


class Asking(BaseModel):
    """Give one of `text`, `chain`, `id` and `story`. An event is `lemma:slot`, or such a pair."""

    text: str | None = None
    chain: Annotated[list[str | tuple[str, str]] | None, Field(max_length=1000)] = None
    id: str | None = None
    story: str | None = None
    top: Annotated[int, Field(ge=1, le=100)] = 10
    protagonist: str | None = None
    candidates: Annotated[list[str | tuple[str, str]] | None, Field(max_length=1000)] = None


class Worded(BaseModel):
    event: str | tuple[str, str, str]


_PROBLEMS: dict[int | str, Any] = {
    n: {"model": Problem} for n in (400, 401, 403, 404, 413, 422, 503)
}
router = APIRouter(prefix="/api", responses=_PROBLEMS)
JSON = "application/json"


def _json(value: Any, status: int = 200) -> Response:
    """Written as the command writes it, which any text survives."""
    data: Any = asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
    plain: Any = [asdict(item) for item in data] if isinstance(data, list) else data
    return Response(json_line(plain), status, media_type=JSON)


@router.post("/analyze", response_model=Analysis)
async def analyze(article: Article, service: Served) -> Response:
    """Read one article. Nothing is stored."""
    options = article.model_dump(exclude={"text"}, by_alias=True)
    return Response(await service.readers.read(Document(article.text), **options), media_type=JSON)


@router.post("/analyze/files", response_model=list[Analysis])
async def analyze_files(files: list[UploadFile], service: Served) -> Response:
    """Read the articles of some files. Nothing is stored."""
    return Response(b"[%b]" % b",".join(await service.read_files(files)), media_type=JSON)


@router.post("/predict", response_model=list[Prediction])
async def predict(asked: Asking, service: Served) -> Response:
    """What may happen next."""
    if sum(part is not None for part in (asked.text, asked.chain, asked.id, asked.story)) != 1:
        raise InputError("give one of text, chain, id and story")
    context: Any = asked.chain
    if asked.text is not None:
        context = Document.from_dict(json.loads(await service.readers.read(Document(asked.text))))
    elif asked.id is not None:
        context = await service.desk.ask(lambda news: news[asked.id or ""])
    elif asked.story is not None:
        context = await service.desk.ask(lambda news: news.narrative(asked.story or ""))
    return _json(await service.predict(context, asked.top, asked.protagonist, asked.candidates))


@router.post("/interpret", response_model=interpreting.Interpretation)
async def interpret(given: Worded, service: Served) -> Response:
    """The likely intents and the tone of an event."""
    return _json(await service.desk.run(interpreting.interpret, given.event))


@router.get("/graph", response_model=Around)
async def graph(event: str, service: Served, top: Top = 10, shipped: bool = False) -> Response:
    """What comes before and after an event, in the collection or else in the shipped graph."""
    return _json(Around(*await service.around(event, top, shipped)))


@router.get("/edge", response_model=Page[Telling])
async def edge(source: str, target: str, service: Served, paging: Paged) -> Response:
    """The sentences behind an edge of the collection's graph."""
    return _json(await service.tellings(source, target, paging))


@router.get("/search", response_model=Page[Hit])
async def search(service: Served, filters: Filtered, paging: Paged) -> Response:
    """Articles by their words, their events, their meaning or your own columns."""
    return _json(await service.search(filters, paging))


@router.get("/article", response_model=Analysis)
async def article(id: str, service: Served) -> Response:
    """A stored article."""
    return _json(await service.desk.ask(lambda news: news[id].to_dict()))


@router.get("/article/graph", response_model=Diagram)
async def article_graph(id: str, service: Served) -> Response:
    """A stored article's weightiest events, with the participants that join them."""
    return _json(await service.desk.ask(lambda news: diagram(news[id])))


@router.get("/related", response_model=list[Related])
async def related(id: str, service: Served, top: Top = 10) -> Response:
    """The articles that most likely tell the same story, and why."""
    return _json(await service.desk.ask(lambda news: news.related(id, top)))


@router.get("/stories", response_model=Page[Story])
async def stories(service: Served, paging: Paged) -> Response:
    """The largest first."""
    return _json(await service.stories(paging))


@router.get("/stories/{story}", response_model=Story)
async def story(story: str, service: Served) -> Response:
    return _json(await service.desk.ask(lambda news: news.story(story)))


@router.get("/timeline", response_model=Page[Entry])
async def timeline(
    service: Served, filters: Filtered, paging: Paged, story: str | None = None
) -> Response:
    """Happenings merged across a story or a search."""
    found = await service.desk_for(story).ask(
        lambda news: news.timeline(story=story, **filters.given())
    )
    return _json(paging.of(found[paging.skip :]))


@router.get("/tone", response_model=list[Tone])
async def tone(
    service: Served,
    filters: Filtered,
    story: str | None = None,
    by: Literal["day", "week", "month", "year"] | None = None,
) -> Response:
    """The mean sentiment of a story or a search, over time."""
    return _json(
        await service.desk_for(story).ask(
            lambda news: news.tone(story=story, by=by, **filters.given())
        )
    )


@router.get("/export", response_class=FileResponse)
async def export(
    service: Served,
    filters: Filtered,
    story: str | None = None,
    format: Literal["csv", "xlsx", "parquet"] = "csv",
) -> Response:
    """The events of a story, a search or the whole collection, one a row."""
    folder = TemporaryDirectory(prefix="thence-")
    file = Path(folder.name, f"events.{format}")

    def write(news: Collection) -> None:
        with (
            file.open("wb") as stream,
            closing(news.documents(story, True, **filters.given())) as found,
        ):
            write_events(found, stream, format)

    await service.slow_desk.ask(write)
    return FileResponse(file, filename=file.name, background=BackgroundTask(folder.cleanup))


@router.post("/files", response_model=Job, status_code=202)
async def add(files: list[UploadFile], service: Served) -> Response:
    """Add the articles of some files to the collection, in the background."""
    return _json(await service.add(files), 202)


@router.get("/jobs/{job}", response_model=Job)
async def job(job: str, service: Served) -> Response:
    """The progress of adding."""
    return _json(service.job(job))

"""The explorer's pages."""

import json
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException

from thence.collection.collection import Collection
from thence.document import STATUSES, Document
from thence.errors import InputError
from thence.happenings import sentence_of
from thence.models.schema import news_schema
from thence.relatedness.evidence import Shared
from thence.server.guard import MOST_JSON
from thence.server.rendering import Words, render, url
from thence.server.service import Filtered, Page, Paged, Paging, Served, Service
from thence.views.diagram import diagram
from thence.views.html import article_part, style

router = APIRouter(include_in_schema=False)
PREDICTIONS, RELATED, EDGES, TIMELINE = 8, 6, 12, 40
SAMPLES = {
    "en": "An explosion at a chemical plant in Tarnwick killed three workers on Monday. "
    "Firefighters evacuated 400 residents.\nPolice arrested the plant's manager, Dana Okoro, on "
    "Tuesday. She denied ignoring a warning that inspectors sent in May. Halden Chemicals said it "
    "may close the site.",
    "zh": "3月5日晚，临川港一座仓库发生火灾，造成4名工人受伤。消防员连夜疏散了附近300名居民。\n"
    "警方6日逮捕了仓库负责人周明远。他否认曾收到整改通知。海岳物流表示将赔偿伤者。",
}


def _files(form: FormData) -> list[UploadFile]:
    return [f for f in form.getlist("files") if isinstance(f, UploadFile) and f.filename]


@router.get("/article.css")
async def article_style() -> Response:
    return Response(style(), media_type="text/css")


@router.get("/")
async def home(request: Request, service: Served) -> Response:
    return RedirectResponse(
        url("/stories" if service.desk.db else "/read", **request.query_params), 303
    )


@router.get("/read")
async def paste(request: Request, sample: bool = False) -> Response:
    return render(request, "paste", text=SAMPLES[Words(request).lang] * sample)


@router.post("/read")
async def read(request: Request, service: Served) -> Response:
    async with request.form(max_part_size=MOST_JSON) as form:
        text, title, date = (str(form.get(name, "")) for name in ("text", "title", "date"))
        try:
            found = await service.read_files(files) if (files := _files(form)) else []
            if text.strip():
                document = Document(text.replace("\r\n", "\n"), title=title or None)
                found.insert(0, await service.readers.read(document, date=date or None))
            if not found:
                raise InputError("Paste an article or choose a file.")
        except (InputError, HTTPException) as error:  # the form comes back with the text in it
            status, problem = (
                getattr(error, "status_code", 400),
                getattr(error, "detail", str(error)),
            )
            return render(
                request, "paste", status, text=text, title=title, date=date, problem=problem
            )
    return RedirectResponse(f"/read/{service.keep(found)}", 303)


async def _article(
    request: Request, service: Service, document: Document, everything: bool, **more: Any
) -> Response:
    def drawn() -> dict[str, Any]:
        body = article_part(document, "a", everything, Words(request), header=False)
        return {"body": body, "diagram": diagram(document)}

    if not document.error:
        more |= await service.desk.run(drawn)
        more["predictions"] = await service.predict(document, PREDICTIONS)
    return render(request, "article", document=document, everything=everything, **more)


@router.get("/read/{key}")
async def reading(
    request: Request,
    key: str,
    service: Served,
    n: Annotated[int, Query(ge=1)] = 1,
    all: bool = False,
) -> Response:
    kept = service.kept(key)
    n = min(n, len(kept))
    document = Document.from_dict(json.loads(kept[n - 1]))
    return await _article(request, service, document, all, place=n, count=len(kept))


@router.get("/article")
async def article(request: Request, id: str, service: Served, all: bool = False) -> Response:
    document, story, related = await service.desk.ask(
        lambda news: (news[id], news.story_of(id), news.related(id, RELATED))
    )
    return await _article(
        request, service, document, all, story=story, related=related, stored=True
    )


@router.get("/compare")
async def compare(request: Request, a: str, b: str, service: Served) -> Response:
    def sides(news: Collection) -> dict[str, Any]:
        documents, found = (news[a], news[b]), news.relatedness(a, b)
        rows = [(shared, _sentences(documents, shared)) for shared in found.evidence]
        return {"documents": documents, "score": found.score, "rows": rows}

    return render(request, "compare", **await service.desk.ask(sides))


def _sentences(documents: tuple[Document, Document], shared: Shared) -> list[tuple[str, str, str]]:
    """For each side, the sentence before, at and after the shared thing."""
    found = []
    for n, (document, name) in enumerate(
        zip(documents, (shared.first, shared.second), strict=True)
    ):
        events = (e for e in document.events if shared.events and e.id == shared.events[n])
        if span := next(events, None) or next(
            (e for e in document.entities if e.text == name), None
        ):
            sentence, text = sentence_of(document, span), document.text
            found.append(
                (text[sentence.start : span.start], span.text, text[span.end : sentence.end])
            )
        else:
            found.append(("", name, ""))
    return found


@router.get("/search")
async def search(request: Request, service: Served, filters: Filtered, paging: Paged) -> Response:
    choices: dict[str, Any] = {"types": news_schema().types, "statuses": STATUSES}
    try:
        hits = await service.search(filters, paging)
    except InputError as error:
        return render(
            request, "search", 400, hits=Page([], 1, False), problem=str(error), **choices
        )
    return render(request, "search", hits=hits, filtered=bool(filters.given()), **choices)


@router.get("/stories")
async def stories(request: Request, service: Served, paging: Paged) -> Response:
    count, current = await service.desk.ask(lambda news: (len(news), news.is_current))
    return render(
        request, "stories", stories=await service.stories(paging), count=count, current=current
    )


@router.get("/stories/{name}")
async def story(
    request: Request, name: str, service: Served, page: Annotated[int, Query(ge=1)] = 1
) -> Response:
    def told(news: Collection) -> dict[str, Any]:
        story, paging = news.story(name), Paging(page, TIMELINE)
        return {
            "story": story,
            "articles": news.headlines(story.documents),
            "entries": paging.of(news.timeline(story=name)[paging.skip :]),
            "tones": news.tone(story=name),
            "predictions": news.predict(news.narrative(name), 5),
        }

    return render(request, "story", **await service.desk.ask(told))


@router.get("/graph")
async def graph(
    request: Request, service: Served, event: str = "", shipped: bool = False
) -> Response:
    before, after = await service.around(event, EDGES, shipped) if event.strip() else ([], [])
    own = bool(service.desk.db) and not shipped
    return render(request, "graph", event=event.strip(), before=before, after=after, own=own)


@router.get("/edge")
async def edge(
    request: Request, source: str, target: str, service: Served, paging: Paged
) -> Response:
    found = await service.tellings(source, target, paging)
    titles = await service.desk.ask(lambda news: news.headlines([t.document for t in found.items]))
    return render(request, "edge", source=source, target=target, tellings=found, articles=titles)


@router.get("/add")
async def adding(request: Request, service: Served) -> Response:
    await service.desk.ask(len)
    return render(request, "add", jobs=list(service.jobs.values())[::-1][:10])


@router.post("/add")
async def add(request: Request, service: Served) -> Response:
    async with request.form() as form:
        if not (files := _files(form)):
            return render(request, "add", 400, jobs=[], problem="Choose at least one file.")
        return RedirectResponse(f"/add/{(await service.add(files)).id}", 303)


@router.get("/add/{key}")
async def job(request: Request, key: str, service: Served) -> Response:
    return render(request, "job", job=asdict(service.job(key)))

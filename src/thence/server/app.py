"""The application: its routes, its guard, and errors as answers."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import thence
from thence.errors import InputError, NotFoundError, ThenceError, TooLongError
from thence.server import api, pages
from thence.server.guard import Guard
from thence.server.rendering import render
from thence.server.service import Service
from thence.views.jsonl import json_line

_STATUSES = {TooLongError: 413, InputError: 400, NotFoundError: 404, ThenceError: 503}


def create_app(
    db: Path | None = None,
    model: Path | None = None,
    workers: int = 1,
    token: str | None = None,
    names: Iterable[str] = (),
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.service = service = Service(db, model, workers)
        try:
            await service.warm()
            yield
        finally:
            service.close()

    app = FastAPI(
        title="thence",
        version=thence.__version__,
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,  # both viewers load their scripts from the network
        redoc_url=None,
    )
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (HTTPException, RequestValidationError, ThenceError):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(Guard, token=token, names=frozenset(name.lower() for name in names))
    return app


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        status, detail = 422, "; ".join(problems)
    else:
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        # Where the collection lies is not every client's business.
        detail = str(error).removeprefix(f"{request.app.state.service.desk.db}: ")
    if request.scope["path"].startswith("/api/"):
        response = Response(json_line({"detail": detail}), status, media_type="application/json")
    else:
        response = render(request, "error", status, problem=detail, code=status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response

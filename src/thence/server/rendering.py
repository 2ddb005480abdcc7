"""Templates, in the reader's language."""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from jinja2 import Environment, PackageLoader

from thence.document import LANGUAGES

COOKIE = "thence-lang"
_TEMPLATES = Environment(
    loader=PackageLoader("thence.server"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def url(path: str, **query: Any) -> str:
    kept = {name: value for name, value in query.items() if value not in (None, "")}
    return path + "?" * bool(kept) + urlencode(kept, True, errors="backslashreplace")


def fitted(text: str, columns: int) -> str:
    """For a label that cannot wrap. A Chinese character takes two columns."""
    for n, character in enumerate(text):
        columns -= 1 + (unicodedata.east_asian_width(character) in "WF")
        if columns < 0:
            return text[: n - 1] + "…"
    return text


_TEMPLATES.globals["url"] = url
_TEMPLATES.filters["fitted"] = fitted


@cache
def _chinese() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "chinese.toml").read_text("utf-8"))


class Words:
    """Called with English, and with what fills its braces."""

    def __init__(self, request: Request) -> None:
        wishes = request.query_params.get("lang"), request.cookies.get(COOKIE)
        browser = request.headers.get("accept-language", "")[:2].lower()
        self.lang = next(wish for wish in (*wishes, browser, "en") if wish in LANGUAGES)

    def __call__(self, text: str, *values: object) -> str:
        text = _chinese().get(text, text) if self.lang == "zh" else text
        return text.format(*values) if values else text


def render(request: Request, name: str, status: int = 200, **values: Any) -> Response:
    words, given = Words(request), request.query_params

    def here(**changes: Any) -> str:
        path = request.scope["path"] if request.method == "GET" and status == 200 else "/"
        return url(path, **{key: given.getlist(key) for key in given if key != "path"} | changes)

    page = _TEMPLATES.get_template(f"{name}.html").render(
        values, _=words, here=here, given=given, db=request.app.state.service.desk.db, view=name
    )
    response = Response(page.encode(errors="replace"), status, media_type="text/html")
    if "lang" in given:
        response.set_cookie(COOKIE, words.lang, max_age=365 * 86400)
    return response

"""What every request must pass: its Host, its Origin, the token, and a limit on size."""

import ipaddress
from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_JSON, MOST_FILES = 13_000_000, 200_000_000
"""Bytes. The first holds the longest article with every character escaped."""
COOKIE = "thence-token"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self' 'unsafe-inline'; "
    "script-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


@dataclass
class Guard:
    app: ASGIApp
    token: str | None
    names: frozenset[str]
    """Other names by which the server is reached."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, received = Request(scope), 0
        files = request.headers.get("content-type", "").startswith("multipart/form-data")
        limit = MOST_FILES if files and not scope["path"].endswith(_JSON_ONLY) else MOST_JSON
        too_large = f"the request is larger than {limit // 1_000_000} MB; send less at a time"

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = self._turned_away(request)
        if not answer and int(request.headers.get("content-length", 0)) > limit:
            answer = _refusal(413, too_large)
        await (answer or self.app)(scope, counted, with_headers)

    def _turned_away(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        # A foreign name may have been pointed at this machine by a hostile page.
        if not (is_loopback(name) or name in self.names or (self.token and _address(name))):
            return _refusal(403, "this host name is not served; start with --allow-host NAME")
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return _refusal(403, "requests from other sites are refused")
        if not self.token:
            return None
        if request.method == "GET" and self._is_token(request.query_params.get("token")):
            response = RedirectResponse("/", 303)
            response.set_cookie(COOKIE, self.token, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").partition(" ")[2]
        if self._is_token(bearer) or self._is_token(request.cookies.get(COOKIE)):
            return None
        advice = "open the address that `thence serve` printed, or send Authorization: Bearer TOKEN"
        return _refusal(401, f"the token is missing or wrong; {advice}")

    def _is_token(self, given: str | None) -> bool:
        return compare_digest((given or "").encode(errors="replace"), (self.token or "").encode())


_JSON_ONLY = ("/api/analyze", "/api/predict", "/api/interpret")


def _refusal(status: int, detail: str) -> Response:
    return JSONResponse(
        {"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None
    )

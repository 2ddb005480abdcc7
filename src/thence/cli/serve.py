"""`thence serve` and `thence demo`."""

import logging
import re
import secrets
import socket
import threading
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

import thence
from thence.cli import output
from thence.errors import InputError

log = logging.getLogger("thence")
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]
PORT = 8000


def serve(
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A collection; it is made if it is missing.")
    ] = None,
    port: Port = PORT,
    host: Annotated[str, typer.Option(help="Any but loopback needs the token.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="THENCE_TOKEN", help="[default: none on loopback, else a new one]"),
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--allow-host", metavar="NAME", help="A name to answer to.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="[default: one a core, up to 4]")
    ] = None,
    model: output.ModelOption = None,
) -> None:
    """Open the explorer and the JSON API."""
    _run(db, port, host, token, names or (), workers, model, False)


def demo(
    port: Port = PORT,
    browser: Annotated[bool, typer.Option(help="Open it in your browser.")] = True,
) -> None:
    """Open the explorer on a small collection of invented articles. Nothing is kept."""
    with TemporaryDirectory(prefix="thence-", ignore_cleanup_errors=True) as folder:
        log.info("reading the demo's articles")
        articles = thence.read(Path(thence.__file__).parent / "server" / "demo.jsonl")
        with thence.Collection(db := Path(folder, "demo.db")) as collection:
            collection.add(articles)
        _run(db, port, "127.0.0.1", None, (), 1, None, browser)


def _run(
    db: Path | None,
    port: int,
    host: str,
    token: str | None,
    names: Sequence[str],
    workers: int | None,
    model: Path | None,
    browser: bool,
) -> None:
    import webbrowser

    import loky
    import uvicorn

    from thence.pipeline import checked_model
    from thence.server.app import create_app
    from thence.server.guard import is_loopback

    if token and not re.fullmatch(r"[\w.~-]+", token, re.ASCII):
        raise InputError("the token must fit in a URL; use letters, digits and . _ ~ -")
    # A name of its own means a proxy, and so other people.
    token = token or (secrets.token_urlsafe(24) if names or not is_loopback(host) else None)
    model = checked_model(model, "news")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"{host}:{port}: {error.strerror}; give another --port or --host"
        ) from error
    with listener:
        # Its connections inherit this, without which a small answer can wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if db:
            with thence.Collection(db, model, regroup=False) as collection:
                collection.search(top=1)  # renews an old index before any page needs it
        shown = {"0.0.0.0": socket.gethostname(), "::": socket.gethostname()}.get(host, host)
        address = f"http://{f'[{shown}]' if ':' in shown else shown}:{listener.getsockname()[1]}/"
        log.info("serving on %s; Ctrl+C stops it", address + (f"?token={token}" if token else ""))
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        app = create_app(db, model, workers or min(4, loky.cpu_count()), token, [*names, shown])
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5)
        uvicorn.Server(config).run([listener])

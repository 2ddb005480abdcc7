"""The entry point."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

from thence import __version__
from thence.cli import add, analyze, ask, evaluate, export, output, predict, serve, train
from thence.errors import ThenceError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(analyze.analyze)
for command in (
    add.add,
    add.remove,
    add.correct,
    ask.search,
    ask.related,
    ask.stories,
    ask.timeline,
    ask.tone,
    predict.predict,
    predict.graph,
    predict.interpret,
    ask.verbs,
    export.export,
    serve.serve,
    serve.demo,
):
    app.command()(command)
app.command()(analyze.schemas)
app.command()(evaluate.evaluate)
app.add_typer(train.app, name="train")


@app.callback(invoke_without_command=True)
def _main(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Events in English and Chinese news, offline."""
    if version:
        print(f"thence {__version__}")
        raise typer.Exit


def run() -> None:
    # numpy does no large products here, and its idle threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("thence")
    log.handlers, log.propagate = [output.OneLine()], False
    log.setLevel(logging.INFO)
    try:
        app(prog_name="thence")
    except ThenceError as error:
        log.error("%s", error)
        sys.exit(1)
    except OSError as error:
        log.error("%s: %s; check the path and the disk", error.filename or "output", error.strerror)
        sys.exit(1)

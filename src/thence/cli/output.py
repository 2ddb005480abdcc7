"""Results to standard output; progress and errors to standard error."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from thence.views.jsonl import json_line
from thence.views.text import printable

Item = TypeVar("Item")


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"


FORMAT_HELP = "[default: table on a terminal, jsonl when piped]"
FormatOption = Annotated[Format | None, typer.Option("--format", help=FORMAT_HELP)]
ModelOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A model folder to use instead of the shipped one."),
]
SchemaOption = Annotated[str, typer.Option(help="Event types to use; `thence schemas` lists them.")]
WorkersOption = Annotated[int | None, typer.Option(help="Processes.  [default: one a core]")]
DateOption = Annotated[str | None, typer.Option(help="The date of articles that have none.")]
LangOption = Annotated[str | None, typer.Option(help="en or zh.  [default: detected]")]
DbOption = Annotated[Path, typer.Option(metavar="FILE", help="The collection.")]
TopOption = Annotated[int, typer.Option(min=1, help="How many.")]
PredictorOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder made by `thence train predictor`.")
]
VectorsOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder made by `thence train vectors`.")
]
DataOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder of public sets and corpora.")
]


def wants_table(choice: Format | None) -> bool:
    return choice == Format.table if choice else sys.stdout.isatty()


def write_line(data: Mapping[str, Any]) -> None:
    sys.stdout.buffer.write(json_line(data))
    sys.stdout.buffer.flush()


def write_text(parts: Iterable[str]) -> None:
    for part in parts:
        sys.stdout.buffer.write(part.encode("utf-8", "replace"))
        sys.stdout.buffer.flush()


def write_rows(rows: Sequence[Mapping[str, Any]], choice: Format | None) -> None:
    if wants_table(choice):
        from rich.console import Console

        from thence.views.terminal import rows_table

        Console().print(rows_table(rows))
    else:
        for row in rows:
            write_line(row)


def show(rows: Iterable[Mapping[str, Any]], choice: Format | None, table: str, *of: Any) -> None:
    """`table` names a function of `views.lists`, which only a terminal needs loaded."""
    if wants_table(choice):
        from rich.console import Console

        from thence.views import lists

        Console().print(getattr(lists, table)(*of))
    else:
        for row in rows:
            write_line(row)


def _clear_line() -> str:
    return "\r" + " " * 50 + "\r" if sys.stderr.isatty() else ""


def with_progress(items: Iterable[Item]) -> Iterator[Item]:
    """Count articles once a run proves long: in place on a terminal, a line at a time in a log."""
    live, shown = sys.stderr.isatty(), False
    start = time.monotonic()
    due = start + (1 if live else 5)
    for count, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) >= due:
            note = f"Articles read: {count:,} ({count / (now - start):.1f} a second)"
            print(_clear_line() + note, end="" if live else "\n", file=sys.stderr, flush=True)
            due, shown = now + (0.2 if live else 30), True
    if shown:
        seconds = time.monotonic() - start
        print(f"{_clear_line()}Articles read: {count:,} in {seconds:.0f} s", file=sys.stderr)


class OneLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(
            f"{_clear_line()}thence: {printable(record.getMessage())}", file=sys.stderr, flush=True
        )

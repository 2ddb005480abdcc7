"""`thence analyze` and `thence schemas`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

import typer

from thence.cli import inputs, output
from thence.cluster import Cluster
from thence.document import Document
from thence.errors import check_choice
from thence.models.folder import ModelFolder
from thence.pipeline import analyze_many

RayOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Read on this Ray cluster: HOST:PORT or auto.")
]


class Shape(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"
    timeml = "timeml"


@inputs.with_reader
def analyze(
    paths: inputs.InputsArgument,
    date: output.DateOption = None,
    lang: output.LangOption = None,
    schema: output.SchemaOption = "news",
    everything: Annotated[
        bool, typer.Option("--all", help="Also show minor events in a table or page.")
    ] = False,
    intents: Annotated[
        bool, typer.Option("--intents", help="Add each event's likely intents.")
    ] = False,
    *,
    read: inputs.Reader,
    workers: output.WorkersOption = None,
    ray: RayOption = None,
    model: output.ModelOption = None,
    shape: Annotated[Shape | None, typer.Option("--format", help=output.FORMAT_HELP)] = None,
) -> None:
    """Find the events in articles, and put them on a timeline."""
    given, readers = read(paths), workers if ray is None else Cluster(ray, workers)
    documents = analyze_many(given, readers, date, lang, schema, model, intents)
    shape = shape or (Shape.table if output.wants_table(None) else Shape.jsonl)
    failed = False

    def results() -> Iterator[Document]:
        nonlocal failed
        # Tables arriving on the terminal are their own sign of progress.
        live = shape == Shape.table and sys.stdout.isatty()
        for document in documents if live else output.with_progress(documents):
            failed = failed or bool(document.error)
            # A record that parsed keeps its line, error and all, so that output joins with input.
            record = document.id and document.source and document.source.row
            if not document.error or (record and shape == Shape.jsonl):
                yield document

    _write(results(), shape, everything)
    raise typer.Exit(int(failed))


def _write(documents: Iterator[Document], shape: Shape, everything: bool) -> None:
    if shape == Shape.table:
        from rich.console import Console

        from thence.views.terminal import timeline_table

        console = Console()
        for document in documents:
            console.print(timeline_table(document, everything))
    elif shape == Shape.csv:
        from thence.views.events import write_events

        write_events(documents, sys.stdout.buffer, shape)
        sys.stdout.buffer.flush()
    elif shape == Shape.html:
        from thence.views.html import page

        output.write_text(page(documents, everything))
    elif shape == Shape.timeml:
        from thence.views.timeml import timeml_file

        output.write_text(timeml_file(documents))
    else:
        for document in documents:
            output.write_line(document.to_dict())


def schemas(
    name: Annotated[str | None, typer.Argument(help="List this schema's types and roles.")] = None,
    model: output.ModelOption = None,
    shape: output.FormatOption = None,
) -> None:
    """List the schemas, or the event types of one."""
    known = ModelFolder(model).labels.schemas
    rows: list[dict[str, Any]]
    if name is None:
        rows = [
            {"name": s.name, "languages": s.languages, "types": len(s.types), "about": s.about}
            for s in known.values()
        ]
    else:
        check_choice("schema", name, known)
        rows = [
            {"type": k, "roles": t.roles, "about": t.about} for k, t in known[name].types.items()
        ]
    output.write_rows(rows, shape)

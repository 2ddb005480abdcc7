"""`thence analyze` and `thence schemas`."""

from typing import Annotated, Any

import typer

from thence.cli import output
from thence.errors import check_choice
from thence.models.folder import ModelFolder
from thence.pipeline import analyze_many
from thence.sources.files import read


def analyze(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="Text or JSON Lines files, folders, or - for stdin."
        ),
    ],
    date: Annotated[str | None, typer.Option(help="The date of articles that have none.")] = None,
    lang: Annotated[str | None, typer.Option(help="en or zh.  [default: detected]")] = None,
    schema: output.SchemaOption = "news",
    every_event: Annotated[
        bool, typer.Option("--all", help="Also list events without a type in the table.")
    ] = False,
    workers: output.WorkersOption = None,
    model: output.ModelOption = None,
    shape: output.FormatOption = None,
) -> None:
    """Find the events in articles: who did what to whom, where and when."""
    documents = analyze_many(read(*inputs), workers, date, lang, schema, model)
    table, failed = output.wants_table(shape), False
    if table:
        from rich.console import Console

        from thence.views.terminal import events_table

        console = Console()
    # Tables arriving on the terminal are their own sign of progress.
    for document in documents if table and console.is_terminal else output.with_progress(documents):
        failed = failed or bool(document.error)
        if table and not document.error:
            console.print(events_table(document, every_event))
        # A record that parsed keeps its line, error and all, so that output joins with input.
        elif not table and (
            not document.error or (document.id and document.source and document.source.row)
        ):
            output.write_line(document.to_dict())
    raise typer.Exit(int(failed))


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

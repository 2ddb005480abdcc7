"""`thence add`, `remove` and `correct`: the commands that change a collection."""

import logging
from dataclasses import asdict
from typing import Annotated

import typer

import thence
from thence.cli import inputs, output
from thence.cli.analyze import RayOption
from thence.errors import InputError

log = logging.getLogger("thence")


@inputs.with_reader
def add(
    db: output.DbOption,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="INPUT...", help="Files, folders, or - for stdin.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Also reread what another model or schema has read.")
    ] = False,
    date: output.DateOption = None,
    lang: output.LangOption = None,
    schema: Annotated[str | None, typer.Option(help="Event types to use.  [default: news]")] = None,
    *,
    read: inputs.Reader,
    workers: output.WorkersOption = None,
    ray: RayOption = None,
    model: output.ModelOption = None,
) -> None:
    """Analyse articles and store them. Running it again goes on where it stopped."""
    if not paths and not refresh:
        raise InputError("nothing to add; name files or folders, or give --refresh")
    documents = read(paths or ())
    readers = workers if ray is None else thence.Cluster(ray, workers)
    with thence.Collection(db, model, create=bool(paths)) as collection:
        runs = [collection.refresh(readers, schema, output.with_progress)] if refresh else []
        runs.append(
            collection.add(documents, readers, date, lang, schema or "news", output.with_progress)
        )
        counts = {name: sum(asdict(run)[name] for run in runs) for name in asdict(runs[0])}
        said = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
        log.info("%s; %s holds %s", said or "nothing changed", db, f"{len(collection):,}")
    raise typer.Exit(int(bool(counts["failed"])))


def remove(ids: Annotated[list[str], typer.Argument(metavar="ID...")], db: output.DbOption) -> None:
    """Remove articles."""
    with thence.Collection(db, create=False) as collection:
        collection.remove(*ids)


def correct(
    name: Annotated[str, typer.Argument(metavar="ID")],
    date: Annotated[str, typer.Option(help="The article's true date.")],
    db: output.DbOption,
    model: output.ModelOption = None,
) -> None:
    """Correct an article's date. The correction survives later adds and refreshes."""
    with thence.Collection(db, model, create=False) as collection:
        collection.correct_date(name, date)

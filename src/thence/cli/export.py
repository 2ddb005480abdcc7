"""`thence export`."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

import thence
from thence.cli import output
from thence.cli.filters import StoryOption, with_filters
from thence.document import Document
from thence.errors import InputError
from thence.views.jsonl import json_line

if TYPE_CHECKING:
    from thence.collection.collection import Collection
    from thence.prediction.graph import EventGraph


class Shape(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    xlsx = "xlsx"
    parquet = "parquet"
    graphml = "graphml"
    brat = "brat"


_TABLES = (Shape.csv, Shape.xlsx, Shape.parquet)


@with_filters
def export(
    db: output.DbOption,
    shape: Annotated[
        Shape | None, typer.Option("--format", help="[default: as --out ends, else jsonl]")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A file, or a new folder for brat.  [default: stdout]"),
    ] = None,
    *,
    filters: dict[str, Any],
    story: StoryOption = None,
    article: Annotated[
        str | None, typer.Option(metavar="ID", help="One article; as graphml, its own graph.")
    ] = None,
    superseded: Annotated[
        bool, typer.Option("--superseded", help="The earlier versions of replaced articles.")
    ] = False,
) -> None:
    """Write the documents, a table of their events, the event graph, or brat's files."""
    out = None if out is None or str(out) == "-" else out.expanduser()
    shape = shape or _shape_of(out)
    searched = any(filters.values()) or story is not None
    if searched + (article is not None) + superseded > 1:
        raise InputError("give only one of --article, --superseded, and filters or --story")
    if superseded and shape == Shape.graphml:
        raise InputError("replaced articles have no graph; choose another --format")
    _check_target(out, shape, db.expanduser())
    with (
        thence.Collection(db, create=False) as collection,
        closing(collection.documents(story, shape in _TABLES, **filters)) as found,
    ):
        documents: Iterable[Document] = collection.superseded() if superseded else found
        if article is not None:
            documents = [collection[article]]
        if out and shape == Shape.brat:
            from thence.views.brat import write_brat

            with _replacing(out) as folder:
                write_brat(documents, folder)
            return
        with _stream(out) as stream:
            if shape == Shape.jsonl:
                stream.writelines(json_line(document.to_dict()) for document in documents)
            elif shape in _TABLES:
                from thence.views.events import write_events

                write_events(documents, stream, shape)
            else:
                from thence.views.graphs import write_graphml

                if article is not None:
                    write_graphml(collection[article], stream)
                else:
                    graph = _graph_of(found, collection) if searched else collection.graph()
                    write_graphml(graph, stream)


def _shape_of(out: Path | None) -> Shape:
    try:
        return Shape(out.suffix[1:].lower()) if out else Shape.jsonl
    except ValueError:
        raise InputError(
            f"{out}: its name tells no format; add --format {'|'.join(Shape)}"
        ) from None


def _graph_of(documents: Iterable[Document], collection: "Collection") -> "EventGraph":
    """As in the whole collection's graph, wire copies count once."""
    from thence.collection.edges import rows_of
    from thence.prediction.graph import EventGraph

    originals = {a: b for story in collection.stories() for a, b in story.copies.items()}
    told = {
        (source, target, originals.get(document.id or "", document.id or ""))
        for document in documents
        for source, target, *_ in rows_of(document)
    }
    return EventGraph.of_counts((source, target, 1) for source, target, _ in sorted(told))


def _check_target(out: Path | None, shape: Shape, db: Path) -> None:
    if out is None:
        if shape == Shape.brat or (shape in (Shape.xlsx, Shape.parquet) and sys.stdout.isatty()):
            raise InputError(f"{shape} cannot be printed; give --out PATH")
        return
    own = [Path(f"{db.resolve()}{end}") for end in ("", "-wal", "-shm", "-journal")]
    if out.resolve() in own or _is_database(out):
        raise InputError(f"{out} is a collection or part of one; give another --out")
    if not out.resolve().parent.is_dir():
        raise InputError(f"{out.parent}: no such folder; make it, or give another --out")
    if shape != Shape.brat and out.is_dir():
        raise InputError(f"{out} is a folder; give --out a file's name")
    if shape == Shape.brat and out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is in use; give --out a new or empty folder")


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


@contextmanager
def _stream(out: Path | None) -> Iterator[IO[bytes]]:
    if out is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif out.exists() and not out.is_file():  # a pipe or a device
        with out.open("wb") as stream:
            yield stream
    else:
        with _replacing(out) as file, file.open("wb") as stream:
            yield stream


@contextmanager
def _replacing(out: Path) -> Iterator[Path]:
    """A path to write, which takes the place of `out` if all goes well."""
    target = out.resolve()
    with TemporaryDirectory(prefix=".thence-", dir=target.parent) as folder:
        partial = Path(folder, target.name)
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        if target.is_dir():  # Windows does not replace even an empty one
            target.rmdir()
        partial.replace(target)

"""The commands that ask a collection."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

import thence
from thence.cli import output
from thence.errors import InputError

Words = Annotated[list[str] | None, typer.Argument(help="All must occur. Quote a phrase.")]
Type = Annotated[str | None, typer.Option("--type", help="An event type, its family, or a verb.")]
Participant = Annotated[str | None, typer.Option(help="Words of an argument, or its name.")]
Role = Annotated[str | None, typer.Option(help="The participant's role or slot.")]
Status = Annotated[str | None, typer.Option(help="actual, negated, planned or possible.")]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="A day, month or year.")]
Where = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="One of your own columns.")
]
Top = Annotated[int, typer.Option(min=1, help="How many.")]
SEARCH_ROWS, STORY_ROWS = 20, 30


def _phrases(words: list[str] | None) -> str:
    """The shell has taken the quotes off a phrase, and left its spaces."""
    if words and len(words) == 1:
        return words[0]
    return " ".join(
        f'"{word}"' if " " in word and '"' not in word else word for word in words or ()
    )


def _columns(pairs: list[str] | None) -> dict[str, str]:
    if bad := [pair for pair in pairs or () if "=" not in pair]:
        raise InputError(f"--where {bad[0]!r} has no value; write it as COLUMN=VALUE")
    return dict(pair.split("=", 1) for pair in pairs or ())


def _show(results: Iterable[Any], table: Callable[[Any], Any], shape: output.Format | None) -> None:
    """`table` is given the module of tables, which only a terminal needs."""
    if output.wants_table(shape):
        from rich.console import Console

        from thence.views import lists

        Console().print(table(lists))
    else:
        for result in results:
            output.write_line(asdict(result))


def search(
    db: output.DbOption,
    words: Words = None,
    kind: Type = None,
    participant: Participant = None,
    role: Role = None,
    status: Status = None,
    since: Since = None,
    until: Since = None,
    where: Where = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="[default: 20 in a table, else all]")
    ] = None,
    shape: output.FormatOption = None,
) -> None:
    """Find articles by their words, their events or your own columns."""
    from thence.collection.search import Query

    query = Query(_phrases(words), kind, participant, role, status, since, until, _columns(where))
    rows = top or SEARCH_ROWS
    with thence.Collection(db, create=False) as collection:
        hits = collection.hits(query, rows + 1 if output.wants_table(shape) else top)
        with closing(hits):  # before the file, if a pipe ends the listing early
            _show(hits, lambda lists: lists.hits_table(list(hits), rows), shape)


def related(
    article: Annotated[
        str, typer.Argument(help="A stored article's id, or a file of one article.")
    ],
    db: output.DbOption,
    top: Top = 10,
    exact: Annotated[bool, typer.Option("--exact", help="Score every article.")] = False,
    model: output.ModelOption = None,
    shape: output.FormatOption = None,
) -> None:
    """List the articles that most likely tell the same story, and why."""
    with thence.Collection(db, model, create=False) as collection:
        given: str | thence.Document = article
        if article not in collection and (article == "-" or Path(article).is_file()):
            given, *more = islice(thence.read(article), 2)
            if given.error or more:
                raise InputError(f"{article}: {given.error or 'holds several articles; give one'}")
        found = collection.related(given, top, exact)
    _show(found, lambda lists: lists.related_table(found), shape)


def stories(
    db: output.DbOption,
    top: Annotated[
        int | None, typer.Option(min=1, help="[default: 30 in a table, else all]")
    ] = None,
    shape: output.FormatOption = None,
) -> None:
    """Group the articles by the happening that they cover, largest first."""
    with thence.Collection(db, create=False) as collection:
        found = collection.stories()
    _show(found[:top], lambda lists: lists.stories_table(found, top or STORY_ROWS), shape)


def timeline(
    db: output.DbOption,
    words: Words = None,
    story: Annotated[str | None, typer.Option(help="An id from `thence stories`.")] = None,
    kind: Type = None,
    participant: Participant = None,
    role: Role = None,
    status: Status = None,
    since: Since = None,
    until: Since = None,
    where: Where = None,
    shape: output.FormatOption = None,
) -> None:
    """Merge the events of a story, a search or the whole collection, each with its sources."""
    with thence.Collection(db, create=False) as collection:
        found = collection.timeline(
            _phrases(words),
            story,
            type=kind,
            participant=participant,
            role=role,
            status=status,
            since=since,
            until=until,
            where=_columns(where),
        )
    _show(found, lambda lists: lists.timeline_table(found), shape)


def verbs(
    word: Annotated[str, typer.Argument(help="A verb in its dictionary form.")],
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from this collection.")
    ] = None,
    top: Top = 10,
    shape: output.FormatOption = None,
) -> None:
    """Show a verb's VerbNet classes and its neighbours."""
    if db:
        with thence.Collection(db, create=False) as collection:
            found = collection.verbs(word, top)
    else:
        from thence.meaning.domain import neighbours
        from thence.meaning.words import shipped_words

        found = neighbours(word, shipped_words(), None, top)
    output.write_rows(list(map(asdict, found)), shape)


def export(
    db: output.DbOption,
    superseded: Annotated[
        bool, typer.Option("--superseded", help="The earlier versions of replaced articles.")
    ] = False,
) -> None:
    """Write every document as JSON Lines."""
    with thence.Collection(db, create=False) as collection:
        for document in collection.superseded() if superseded else collection:
            output.write_line(document.to_dict())

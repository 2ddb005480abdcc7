"""The commands that ask a collection."""

from contextlib import closing
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

import thence
from thence.cli import output
from thence.cli.filters import StoryOption, with_filters
from thence.errors import InputError

SEARCH_ROWS, STORY_ROWS = 20, 30


@with_filters
def search(
    db: output.DbOption,
    filters: dict[str, Any],
    top: Annotated[
        int | None, typer.Option(min=1, help="[default: 20 in a table, else all]")
    ] = None,
    shape: output.FormatOption = None,
) -> None:
    """Find articles by their words, their events, their meaning or your own columns."""
    from thence.collection.search import Query

    query, rows = Query(**filters), top or SEARCH_ROWS
    with thence.Collection(db, create=False) as collection:
        hits = collection.hits(query, rows + 1 if output.wants_table(shape) else top)
        with closing(hits):  # before the file, if a pipe ends the listing early
            output.show(map(asdict, hits), shape, "hits_table", hits, rows)


def related(
    article: Annotated[
        str, typer.Argument(help="A stored article's id, or a file of one article.")
    ],
    db: output.DbOption,
    top: output.TopOption = 10,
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
    output.show(map(asdict, found), shape, "related_table", found)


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
    output.show(map(asdict, found[:top]), shape, "stories_table", found, top or STORY_ROWS)


@with_filters
def timeline(
    db: output.DbOption,
    filters: dict[str, Any],
    story: StoryOption = None,
    shape: output.FormatOption = None,
) -> None:
    """Merge the events of a story, a search or the whole collection, each with its sources."""
    with thence.Collection(db, create=False) as collection:
        found = collection.timeline(story=story, **filters)
    output.show(map(asdict, found), shape, "timeline_table", found)


@with_filters
def tone(
    db: output.DbOption,
    filters: dict[str, Any],
    story: StoryOption = None,
    by: Annotated[
        str | None, typer.Option(help="day, week, month or year.  [default: as the dates span]")
    ] = None,
    shape: output.FormatOption = None,
) -> None:
    """Show how good or bad the news of a story, a participant or a search was, over time."""
    with thence.Collection(db, create=False) as collection:
        found = collection.tone(story=story, by=by, **filters)
    output.show(map(asdict, found), shape, "tone_table", found)


def verbs(
    word: Annotated[str, typer.Argument(help="A verb in its dictionary form.")],
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from this collection.")
    ] = None,
    top: output.TopOption = 10,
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

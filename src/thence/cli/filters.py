"""The words and filters of every command that searches a collection."""

from typing import Annotated, Any

import typer

from thence.cli.shared import taking

Since = Annotated[str | None, typer.Option(metavar="DATE", help="A day, month or year.")]
StoryOption = Annotated[str | None, typer.Option(help="An id from `thence stories`.")]


def _filters(
    words: Annotated[
        list[str] | None, typer.Argument(help="All must occur. Quote a phrase.")
    ] = None,
    like: Annotated[
        str | None, typer.Option(metavar="EVENT", help='By meaning: "police arrest protester".')
    ] = None,
    kind: Annotated[
        str | None, typer.Option("--type", help="An event type, its family, or a verb.")
    ] = None,
    participant: Annotated[
        str | None, typer.Option(help="Words of an argument, or its name.")
    ] = None,
    role: Annotated[str | None, typer.Option(help="The participant's role or slot.")] = None,
    status: Annotated[
        str | None, typer.Option(help="actual, negated, planned or possible.")
    ] = None,
    since: Since = None,
    until: Since = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="One of your own columns.")
    ] = None,
) -> dict[str, Any]:
    from thence.collection.search import columns_of

    return {
        "words": _phrases(words),
        "like": like,
        "type": kind,
        "participant": participant,
        "role": role,
        "status": status,
        "since": since,
        "until": until,
        "where": columns_of(where or ()),
    }


def _phrases(words: list[str] | None) -> str:
    """The shell has taken the quotes off a phrase, and left its spaces."""
    if words and len(words) == 1:
        return words[0]
    return " ".join(
        f'"{word}"' if " " in word and '"' not in word else word for word in words or ()
    )


with_filters = taking("filters", _filters)

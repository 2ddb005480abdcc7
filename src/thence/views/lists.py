"""A collection's answers as tables for a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Column
from rich.text import Text

from thence.collection.merging import Entry
from thence.collection.related import Related
from thence.collection.search import Hit
from thence.collection.stories import Story
from thence.views.terminal import add_argument, plain_table, when
from thence.views.text import printable

SOURCES = 3


def _listed(
    columns: Sequence[Column], rows: Iterable[Sequence[Text]], empty: str, note: str = ""
) -> RenderableType:
    table = plain_table(*columns)
    for row in rows:
        table.add_row(*row, end_section=True)
    return Group(table, Text(note, "dim")) if table.row_count else Text(empty, "dim")


def _article(name: str, title: str, date: str | None) -> Text:
    about = " · ".join(filter(None, (name, date and date[:10])))
    return Text.assemble((printable(title), "bold"), "\n", (printable(about), "dim"))


def _event(
    text: str, kind: str | None, notes: str, arguments: Iterable[Mapping[str, str | None]]
) -> Text:
    shown = Text.assemble(
        (printable(text), "bold"), (printable(f"  {kind or ''}"), "cyan"), (notes, "dim")
    )
    for a in arguments:
        add_argument(shown, a["role"] or a["slot"] or "", a["text"] or "", a["name"])
    return shown


def hits_table(hits: Sequence[Hit], top: int) -> RenderableType:
    def found(hit: Hit) -> Text:
        events = [
            _event(
                e.text, e.type, f"  {e.date or ''} {e.status * (e.status != 'actual')}", e.arguments
            )
            for e in hit.events
        ]
        return Text("\n").join(events or [Text(printable(hit.sentence))])

    rows = ((_article(hit.id, hit.title, hit.date), found(hit)) for hit in hits[:top])
    note = "There are more; raise --top." * (len(hits) > top)
    return _listed(
        [Column("Article", ratio=2), Column("Found", ratio=3)], rows, "Nothing matches.", note
    )


def related_table(related: Sequence[Related]) -> RenderableType:
    rows = (
        (
            Text(f"{one.score:.2f}"),
            _article(one.id, one.title, one.date),
            Text("\n").join(
                Text(printable(str(s)), "cyan" * (s.kind == "event")) for s in one.evidence
            ),
        )
        for one in related
    )
    columns = [Column("Score", width=5), Column("Article", ratio=1), Column("Shared", ratio=1)]
    return _listed(columns, rows, "The collection has no other article.")


def stories_table(stories: Sequence[Story], top: int) -> RenderableType:
    rows = (
        (
            Text(story.id),
            Text(f"{len(story.documents)}" + f" ({len(story.copies)} copied)" * bool(story.copies)),
            when("/".join(dict.fromkeys(filter(None, (story.first, story.last))))),
            Text(printable(story.title)),
        )
        for story in stories[:top]
    )
    columns = [
        Column("Story"),
        Column("Articles"),
        Column("Dates", width=13),
        Column("Title", ratio=1),
    ]
    note = f"{len(stories) - top:,} more; raise --top. " * (len(stories) > top)
    note += "`thence timeline --story ID` shows how one unfolded."
    return _listed(columns, rows, "The collection is empty; fill it with `thence add`.", note)


def timeline_table(entries: Sequence[Entry]) -> RenderableType:
    def sources(entry: Entry) -> Text:
        names = [source.document for source in entry.sources]
        more = f" and {len(names) - SOURCES} more" * (len(names) > SOURCES)
        listed = printable(", ".join(names[:SOURCES]) + more)
        return Text.assemble(printable(entry.sources[0].sentence), "\n", (listed, "dim"))

    rows = (
        (
            when(e.date) if e.date or not e.reported else Text(f"told on\n{e.reported}", "dim"),
            _event(e.text, e.type, f"  ×{len(e.sources)}" * (len(e.sources) > 1), e.arguments),
            sources(e),
        )
        for e in entries
    )
    columns = [Column("When", width=10), Column("What", ratio=1), Column("Sources", ratio=1)]
    return _listed(columns, rows, "No events match.")

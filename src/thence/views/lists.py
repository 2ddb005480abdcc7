"""Lists of answers as tables for a terminal."""

from collections.abc import Iterable, Mapping, Sequence

from rich.console import Group, RenderableType
from rich.table import Column
from rich.text import Text

from thence.collection.edges import Telling
from thence.collection.merging import Entry
from thence.collection.related import Related
from thence.collection.search import Hit
from thence.collection.stories import Story
from thence.collection.tone import Tone
from thence.prediction.edges import Edge
from thence.prediction.forecast import Cue, Prediction
from thence.views.terminal import add_argument, plain_table, when
from thence.views.text import printable

SOURCES, BAR = 3, 8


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


def hits_table(every: Iterable[Hit], top: int) -> RenderableType:
    hits = list(every)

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


def tone_table(tones: Sequence[Tone]) -> RenderableType:
    def bar(sentiment: float) -> Text:
        blocks = "█" * round(BAR * abs(sentiment))
        bad, good = (blocks, "") if sentiment < 0 else ("", blocks)
        parts = (bad.rjust(BAR), "red"), ("│", "dim"), (good.ljust(BAR), "green")
        return Text.assemble(*parts, f" {sentiment:+.2f}")

    rows = (
        (
            Text(one.period or "undated"),
            bar(one.sentiment),
            Text(f"{one.events} in {one.articles}"),
            Text.assemble(
                printable(one.source.sentence), "\n", (printable(one.source.document), "dim")
            ),
        )
        for one in tones
    )
    columns = [Column("Reported", width=10), Column("Tone", width=2 * BAR + 7), Column("Events")]
    return _listed([*columns, Column("Most telling", ratio=1)], rows, "No events match.")


def _tellings(text: Text, sources: Sequence[Telling]) -> Text:
    for one in sources[:1]:
        sentences = " → ".join(dict.fromkeys((one.first, one.then)))
        text.append("\n" * bool(text) + printable(f"{sentences} ({one.document})"), "dim")
    return text


def predictions_table(name: str | None, found: Sequence[Prediction]) -> RenderableType:
    def why(evidence: Sequence[Cue]) -> Text:
        cues = (cue.predicate + f" ×{cue.count}" * bool(cue.count) for cue in evidence)
        sources = [source for cue in evidence for source in cue.sources]
        return _tellings(Text(printable(", ".join(cues))), sources)

    rows = (
        (Text(f"{p.score:.1%}"), Text(printable(p.phrase), "bold"), why(p.evidence)) for p in found
    )
    columns = [Column("Chance", justify="right"), Column("Next", ratio=2), Column("After", ratio=3)]
    note = "× counts the chains of the training news in which it soon followed.\n"
    table = _listed(columns, rows, "No event to go on.", note)
    return Group(Text(printable(name), "bold"), table) if name else table


def edges_table(before: Sequence[Edge], after: Sequence[Edge]) -> RenderableType:
    rows = (
        (
            Text(side),
            Text(printable(f"{edge.source.rstrip(':')} → {edge.target.rstrip(':')}")),
            Text(f"{edge.count:,}"),
            _tellings(Text(f"{edge.probability:.1%}"), edge.sources),
        )
        for side, edges in (("before", before), ("after", after))
        for edge in edges
    )
    columns = [Column(""), Column("Edge", ratio=2), Column("Count", justify="right")]
    note = "A slot follows one participant; without one, the edge is the story's."
    empty = "The graph has no such event; give its dictionary form."
    return _listed([*columns, Column("Share of the first's", ratio=2)], rows, empty, note)

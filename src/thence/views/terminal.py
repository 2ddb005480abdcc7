"""Tables for a terminal. Rich measures cells in columns, so Chinese lines up."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from thence.document import Document, Event, Span
from thence.views.text import by_sentence, printable

_STATUS_STYLES = {"negated": "red", "planned": "blue", "possible": "yellow"}


def events_table(document: Document, every_event: bool = False) -> RenderableType:
    """Typed events beside their sentences; untyped ones on request, or when there are no others."""
    typed = [event for event in document.events if event.type]
    shown = document.events if every_event or not typed else typed
    facts = [document.title or document.id, document.lang, document.date]
    heading = Text(printable(" · ".join(fact for fact in facts if fact)), "bold")
    if not shown:
        return Group(heading, Text("No events.\n", "dim"))
    table = Table(
        Column("Event", overflow="fold", min_width=12),
        Column("Arguments", overflow="fold", ratio=1),
        Column("Evidence", overflow="fold", ratio=1),
        box=box.HORIZONTALS,
        expand=True,
        pad_edge=False,
    )
    for sentence, events in by_sentence(document, shown):
        for event in events:
            # Later events of a sentence would only repeat it.
            evidence = _evidence(sentence, events) if event is events[0] else Text("(same)", "dim")
            table.add_row(_event(event), _arguments(event), evidence, end_section=True)
    hidden = len(document.events) - len(shown)
    note = f"{hidden} more without a type; --all lists them.\n" if hidden else ""
    return Group(heading, table, Text(note, "dim"))


def _event(event: Event) -> Text:
    lines = [Text(printable(event.text), "bold")]
    if event.type:
        lines.append(Text(printable(event.type), "cyan"))
    if event.date:
        lines.append(Text(printable(event.date), "green"))
    if event.status in _STATUS_STYLES:
        lines.append(Text(event.status, _STATUS_STYLES[event.status]))
    return Text("\n").join(lines)


def _arguments(event: Event) -> Text:
    return Text("\n").join(
        Text.assemble((printable(f"{a.role or a.slot}: "), "dim"), printable(a.text))
        for a in event.arguments
    )


def _evidence(sentence: Span, events: list[Event]) -> Text:
    text = Text(printable(sentence.text))
    for event in events:
        text.stylize("bold underline", event.start - sentence.start, event.end - sentence.start)
    return text


def rows_table(rows: Sequence[Mapping[str, Any]]) -> Table:
    """Any list of records with the same keys."""
    names = rows[0] if rows else ()
    table = Table(*(Column(name, overflow="fold") for name in names), box=box.SIMPLE_HEAD)
    for row in rows:
        cells = (
            ", ".join(v) if isinstance(v, list) else "" if v is None else v for v in row.values()
        )
        table.add_row(*(Text(printable(str(cell))) for cell in cells))
    return table

"""Tables for a terminal. Rich measures cells in columns, so Chinese lines up."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from thence.document import Document
from thence.views.outline import HEADINGS, Entry, outline
from thence.views.text import printable

CLEAR_TONE = 0.4
_STYLES = {"actual": "green", "negated": "red", "planned": "blue", "possible": "yellow"}


def timeline_table(document: Document, everything: bool = False) -> RenderableType:
    """The facts in their order, then plans, possibilities and denials, each beside its sentence."""
    facts = [document.title or document.id, document.lang, document.date]
    heading = Text(printable(" · ".join(fact for fact in facts if fact)), "bold")
    sections, hidden = outline(document, everything)
    notes = ["★ marks key events."] * bool(document.key_events)
    notes += [f"{hidden} minor not shown; --all lists them."] * bool(hidden)
    note = Text(" ".join(notes) + "\n", "dim")
    if not sections:
        return Group(heading, note if hidden else Text("No events.\n", "dim"))
    table = plain_table(
        Column("When", width=10), Column("What", ratio=1), Column("Evidence", ratio=1)
    )
    for key, entries in sections.items():
        style, step, last = _STYLES.get(key, "dim"), 0, None
        if key != "actual":
            table.add_row("", Text(HEADINGS[key].upper(), f"bold {style}"), end_section=True)
        for entry in entries:
            step += not entry.with_previous
            evidence = Text("(same)", "dim") if entry.sentence is last else _evidence(entry)
            what = _what(entry, f"{step}. " if key == "actual" else "")
            table.add_row(when(entry.happening.event.date, style), what, evidence, end_section=True)
            last = entry.sentence
    return Group(heading, table, note)


def _what(entry: Entry, number: str) -> Text:
    event, told = entry.happening.event, entry.tellings
    text = Text.assemble((number, "dim"), (printable(event.text), "bold"))
    text.append(" ★" if entry.key else "", "yellow")
    text.append(printable(f"  {event.type}" if event.type else ""), "cyan")
    text.append(f"  ×{told}" if told > 1 else "", "dim")
    add_tone(text, event.sentiment)
    for argument in entry.arguments:
        add_argument(text, *argument)
    if event.intents:
        add_argument(text, "intent", event.intents[0], None)
    return text


def add_tone(text: Text, sentiment: float | None, least: float = CLEAR_TONE) -> Text:
    if sentiment is not None and abs(sentiment) >= least:
        text.append(f"  {sentiment:+.1f}", "red" if sentiment < 0 else "green")
    return text


def add_argument(text: Text, role: str, words: str, name: str | None) -> None:
    text.append(f"\n{printable(role)}: ", "dim").append(printable(words))
    text.append(printable(f" [{name}]" if name else ""), "magenta")


def when(date: str | None, style: str = "green") -> Text:
    return Text(printable(date or "").replace("T", "\n").replace("/", " to "), style)


def plain_table(*columns: Column) -> Table:
    for column in columns:
        column.overflow = "fold"
    return Table(*columns, box=box.HORIZONTALS, expand=True, pad_edge=False)


def _evidence(entry: Entry) -> Text:
    event, start = entry.happening.event, entry.sentence.start
    text = Text(printable(entry.sentence.text))
    text.stylize("bold underline", event.start - start, event.end - start)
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

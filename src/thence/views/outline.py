"""What the timeline views show of a document, and under which heading."""

from dataclasses import dataclass

from thence.document import Document, Span
from thence.happenings import SALIENT, Happening, happenings, name_of, names, sentence_of
from thence.reading.reporting import is_reporting
from thence.timeline.extent import extent

HEADINGS = {
    "actual": "Timeline",
    "planned": "Planned",
    "possible": "Possible or alleged",
    "negated": "Did not happen",
    "unplaced": "Not placed in time",
}
FEWEST = 6
"""Shown without a type: what is salient, and the best of the rest on a short timeline."""


@dataclass(slots=True)
class Entry:
    happening: Happening
    sentence: Span
    arguments: list[tuple[str, str, str | None]]
    """Role or slot, wording, and the name that the wording stands for."""
    with_previous: bool
    key: bool
    tellings: int
    """How many sentences mention it."""


def outline(document: Document, everything: bool = False) -> tuple[dict[str, list[Entry]], int]:
    """The entries under each key of `HEADINGS` that has any, and the count of those left out."""
    every = happenings(document)
    shown = every if everything else _notable(document, every)
    known, sections = names(document), {}
    for key in HEADINGS:
        members = [happening for happening in shown if _section(happening) == key]
        if key == "planned":
            members.sort(key=lambda one: (not one.event.date, extent(one.event.date)))
        entries = [
            Entry(
                one,
                sentence_of(document, one.event),
                [(a.role or a.slot or "", a.text, name_of(a, known)) for a in one.arguments],
                one.step is not None and n > 0 and members[n - 1].step == one.step,
                one.event.id in document.key_events,
                len({sentence_of(document, event).start for event in one.mentions}),
            )
            for n, one in enumerate(members)
        ]
        if entries:
            sections[key] = entries
    return sections, len(every) - len(shown)


def _section(happening: Happening) -> str:
    status = happening.event.status or "actual"
    return "unplaced" if status == "actual" and happening.step is None else status


def _notable(document: Document, every: list[Happening]) -> list[Happening]:
    def salience(happening: Happening) -> float:
        return happening.event.salience or 0.0

    told = [one for one in every if not is_reporting(one.event)]
    chosen = [one for one in told if one.event.type or salience(one) >= SALIENT]
    chosen += sorted((one for one in told if one.step is not None), key=salience)[-FEWEST:]
    if len(told) <= FEWEST:
        chosen = told
    # A saying is shown only where it is the news, and nothing that it reports is shown.
    covered = {sentence_of(document, e).start for one in chosen for e in one.mentions}
    chosen += (
        one
        for one in every
        if is_reporting(one.event)
        and (salience(one) >= SALIENT or not told)
        and sentence_of(document, one.event).start not in covered
    )
    chosen += (one for one in every if one.event.id in document.key_events)
    kept = set(map(id, chosen))
    return [one for one in every if id(one) in kept]

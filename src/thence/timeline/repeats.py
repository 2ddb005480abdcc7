"""Mentions of one happening, such as a headline's and the lead's, tied to one of them."""

from collections import defaultdict
from dataclasses import dataclass

from thence.document import Document, Event
from thence.happenings import sentence_of
from thence.reading.coreference import groups
from thence.reading.linker import Choices
from thence.timeline.extent import Extent, extent, length, meet


@dataclass(slots=True)
class _Known:
    when: Extent
    named: dict[tuple[str, str], set[int | str | None]]
    """For a lemma and a slot, the names in it, or the wording of a time that has no value."""
    triggers: set[int | tuple[int, str | None]]
    """Offsets, and each lemma with its sentence, where a second use is a second happening."""


def add_repeats(document: Document, choices: Choices, floor: float) -> None:
    events = document.events
    names = {entity.chain for entity in document.entities if entity.type}
    known = [_known(event, sentence_of(document, event).start, names) for event in events]

    def may_join(item: int, first: int) -> bool:
        """A wrong merge hides a fact, so any plain disagreement keeps two mentions apart."""
        new, old = known[item], known[first]
        when = meet(new.when, old.when)
        if (
            when is None
            or events[item].status != events[first].status
            or new.triggers & old.triggers
            or any(chains.isdisjoint(old.named.get(k, chains)) for k, chains in new.named.items())
        ):
            return False
        old.when, old.named = when, new.named | old.named
        old.triggers |= new.triggers
        return True

    members = defaultdict(list)
    for event, first in zip(events, groups(choices, [floor] * len(events), may_join), strict=True):
        members[first].append(event)
    for mentions in members.values():
        if len(mentions) > 1:
            _tie(mentions)


def _known(event: Event, sentence: int, names: set[int | None]) -> _Known:
    named: dict[tuple[str, str], set[int | str | None]] = defaultdict(set)
    for argument in event.arguments:
        if argument.slot in ("subject", "object", "place") and argument.chain in names:
            named[event.lemma or "", argument.slot].add(argument.chain)
        elif argument.slot == "time" and not event.date:
            named[event.lemma or "", argument.slot].add(argument.text.lower())
    return _Known(extent(event.date), dict(named), {event.start, (sentence, event.lemma)})


def _tie(mentions: list[Event]) -> None:
    """The fullest telling stands for the rest, and all share the most exact date."""
    main = max(
        mentions, key=lambda event: (bool(event.type), bool(event.date), len(event.arguments))
    )
    dated = min(mentions, key=lambda event: length(extent(event.date)))
    for event in mentions:
        event.date, event.time = dated.date, dated.time
        event.same_as = None if event is main else main.id

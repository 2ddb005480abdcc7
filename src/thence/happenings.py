"""An analysed document as people read it: each happening once, and who the pronouns are."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from thence.document import Argument, Document, Event, Span

_WORD = re.compile(r"[a-z]+|\w")
SALIENT = 0.35
"""From this salience on, a happening is one of an article's main ones."""


@dataclass(slots=True)
class Happening:
    event: Event
    """The mention that stands for it."""
    mentions: list[Event]
    arguments: list[Argument]
    """Those of `event`, then what the other mentions add."""
    step: int | None
    """Its index in the document's timeline, if it is there."""


def happenings(document: Document) -> list[Happening]:
    """Those on the timeline in its order, then the others in the text's."""
    steps = {name: n for n, step in enumerate(document.timeline) for name in step}
    repeats = defaultdict(list)
    for event in document.events:
        if event.same_as:
            repeats[event.same_as].append(event)
    found = []
    for event in document.events:
        if not event.same_as:
            mentions = [event, *repeats[event.id or ""]]
            in_order = sorted(mentions, key=lambda mention: mention.start)
            found.append(Happening(event, in_order, _pooled(mentions), steps.get(event.id or "")))
    return sorted(found, key=lambda one: len(steps) if one.step is None else one.step)


def _pooled(mentions: list[Event]) -> list[Argument]:
    """Each role or slot is taken from the first mention that fills it."""
    main, pooled = mentions[0], list(mentions[0].arguments)
    for event in mentions[1:]:
        roles, slots = {a.role for a in pooled}, {a.slot for a in pooled}
        chains = {a.chain for a in pooled} - {None}
        for argument in event.arguments:
            named = argument.role and event.type == main.type
            new = argument.role not in roles if named else argument.slot not in slots
            # In "held talks", the object is the happening itself.
            itself = any((argument.head or argument).overlaps(other) for other in mentions)
            if new and not itself and argument.chain not in chains:
                pooled.append(argument)
    return pooled


def names(document: Document) -> dict[int, str]:
    """For each chain, its longest name or, if it has none, its first description of some words."""
    found: dict[int, str] = {}
    named = sorted((e for e in document.entities if e.type), key=lambda e: -len(e.text))
    described = (e for e in document.entities if e.head and e.head.text != e.text)
    for entity in (*named, *described):
        if entity.chain is not None:
            found.setdefault(entity.chain, entity.text)
    return found


def name_of(argument: Argument, known: dict[int, str]) -> str | None:
    """The name that an argument stands for, unless it says so itself."""
    name = None if argument.chain is None else known.get(argument.chain)
    if name is None:
        return None
    said, named = (set(_WORD.findall(text.casefold())) for text in (argument.text, name))
    return None if named <= said else name


def sentence_of(document: Document, span: Span) -> Span:
    n = bisect_right(document.sentences, span.start, key=lambda sentence: sentence.start)
    return document.sentences[n - 1] if n else Span.of(document.text, 0, len(document.text))

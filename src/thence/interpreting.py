"""`embed_events` and `interpret`: from triples, analysed events or a few words to their meaning."""

from collections.abc import Iterable
from dataclasses import dataclass

from thence.document import Document
from thence.errors import InputError
from thence.meaning.events import vectors_in
from thence.meaning.triples import MOST_CHARACTERS, Given, Triple, triple_of
from thence.pipeline import Model, analyze
from thence.reading.arrays import Floats
from thence.reading.reporting import is_reporting
from thence.reading.units import HAN

INTENTS = 10


@dataclass(slots=True)
class Interpretation:
    intents: list[str]
    """Why it may have been done, the likeliest first."""
    sentiment: float
    """From -1 for bad news to 1 for good."""


def embed_events(events: Iterable[Given] | Document, vectors: Model = None) -> Floats:
    """One row of length 1 for each (subject, predicate, object), `Event` or `Happening`."""
    given = events.events if isinstance(events, Document) else events
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError("give a list of (subject, predicate, object), or a document's events")
    return vectors_in(vectors).embed(list(map(triple_of, given)))


def interpret(event: Given | str, vectors: Model = None) -> Interpretation:
    """The likely intents and tone of one event, which may also be a short sentence."""
    model, triples = vectors_in(vectors), [worded(event)]
    [intents], [tone] = model.intents(triples, INTENTS), model.tones(triples)
    return Interpretation(intents, tone)


def worded(event: Given | str) -> Triple:
    """Of a sentence, its fullest event. Words without one are taken as a predicate."""
    if not isinstance(event, str):
        return triple_of(event)
    if len(event) > MOST_CHARACTERS:
        raise InputError(f"the event is longer than {MOST_CHARACTERS:,} characters; shorten it")
    found = analyze(event, lang="zh" if HAN.search(event) else "en").events
    if not found:
        return triple_of(("", event, ""))
    return triple_of(
        max(found, key=lambda e: (not is_reporting(e), bool(e.type), len(e.arguments), e.salience))
    )

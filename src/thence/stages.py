"""The stages of analysis, in a row."""

from __future__ import annotations

from collections.abc import Iterable

from thence.document import Document
from thence.meaning.events import add_intents, add_sentiment
from thence.meaning.words import shipped_words
from thence.models.folder import ModelFolder
from thence.reading.antecedents import event_item, mention_item
from thence.reading.coreference import add_chains
from thence.reading.linker import Linker, Notes
from thence.reading.passage import Encoded, split
from thence.reading.reader import Reader
from thence.relatedness.graph import event_graph
from thence.timeline.build import add_timeline
from thence.timeline.dates import add_dates
from thence.timeline.repeats import add_repeats


class Analyst:
    def __init__(self, model: ModelFolder, lender: Analyst | None = None) -> None:
        """A linker fits one encoder. A model without one borrows both, and reads twice."""
        self.reader = Reader(model)
        self.linker: Linker = lender.linker if lender else Linker(model)
        self._encoder = lender.reader if lender else self.reader

    def analyze(self, document: Document, schema: str, intents: bool = False) -> Document:
        if self._encoder is self.reader:
            result = split(document)
            notes = self.notes(result, self.reader.fill(result, schema))
        else:
            result = self.reader.read(document, schema)
            notes = self.notes(result)
        self.link(result, notes)
        add_sentiment(result)
        if intents:
            add_intents(result)
        return result

    def notes(self, document: Document, encoded: Iterable[Encoded] | None = None) -> Notes:
        return self.linker.notes(document, encoded or self._encoder.encode(document))

    def link(self, result: Document, notes: Notes) -> None:
        """Add dates, chains, the timeline and key events to a document that has been read."""
        if not notes.arrays:
            return
        linker = self.linker
        add_dates(result, notes.trait("future").tolist())
        items = [mention_item(mention, notes.folded) for mention in notes.mentions]
        add_chains(result, notes, linker.antecedents(notes, items, False), linker.settings)
        items = [event_item(event, notes.folded) for event in result.events]
        add_repeats(result, linker.antecedents(notes, items, True), linker.settings.happening)
        add_timeline(result, notes, linker)
        result.key_events = event_graph(result, shipped_words()).key_events()

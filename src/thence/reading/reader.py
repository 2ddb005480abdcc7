"""One pass of the network over an article."""

import io
import json
from collections.abc import Callable, Iterator

import numpy as np
from tokenizers import Tokenizer

from thence.document import STATUSES, Argument, Document, Entity, Event, Span, Time
from thence.errors import check_choice
from thence.models.folder import OPEN, ModelFolder
from thence.reading import english
from thence.reading.arguments import ArgumentDecoder
from thence.reading.arrays import Floats
from thence.reading.graphs import session
from thence.reading.passage import Encoded, passages, split
from thence.reading.tags import tagged_spans, word_around
from thence.reading.triggers import Mention, TriggerDecoder
from thence.reading.windows import Cutter, Ints, Window, by_length, stack


class Reader:
    def __init__(self, model: ModelFolder) -> None:
        self.model, self._labels = model, model.labels
        tokenizer = Tokenizer.from_buffer(model.read("tokenizer.json"))
        self._cutter = Cutter(tokenizer, model.manifest["opening"], model.manifest["closing"])
        self.encoder = session(model.read("encoder.onnx"))
        self.pairs = session(model.read("pairs.onnx"))
        self._lemmas = json.loads(model.read("lemmas.json"))
        with np.load(io.BytesIO(model.read("memories.npz"))) as tables:
            self._memories = {name: table.astype(np.float32) for name, table in tables.items()}

    def read(self, document: Document, schema_name: str) -> Document:
        """A copy of the document with its sentences, entities, times and events."""
        result = split(document)
        for _ in self.fill(result, schema_name):
            pass
        return result

    def fill(self, result: Document, schema_name: str) -> Iterator[Encoded]:
        """Add to a split document what each passage holds, then yield that passage."""
        check_choice("schema", schema_name, self._labels.schemas)
        schema = self._labels.schemas[schema_name]
        settings = self.model.settings[schema_name], self.model.settings[OPEN]
        triggers = TriggerDecoder(self._labels, schema, *settings, self._memories["trigger"])
        arguments = ArgumentDecoder(self.pairs, self._labels, schema, *settings, self._memories)
        found = Document(result.text, lang=result.lang)

        def decode(batch: list[Window], counts: Ints, states: Floats, tags: Floats) -> None:
            mentions = triggers(batch, tags)
            arguments(mentions, states, counts, result.lang or "")
            self._write(found, batch, tags, mentions)

        for encoded in self.encode(result, schema.pack, decode):
            for name, prefix in (("entities", ""), ("times", "t"), ("events", "e")):
                items, new = getattr(result, name), getattr(found, name)
                for item in sorted(new, key=lambda item: item.start):
                    if prefix:
                        item.id = f"{prefix}{len(items)}"
                    items.append(item)
                new.clear()
            yield encoded

    def encode(
        self, document: Document, pack: int = 0, decode: Callable[..., None] | None = None
    ) -> Iterator[Encoded]:
        """Each passage of a split document, with a vector for each of its units."""
        for passage in passages(document, self._cutter, pack):
            rows = {}
            # Int8 scales depend on the batch, so a batch holds windows of this article alone.
            for batch in by_length(passage.windows):
                inputs = stack(batch)
                states, tags = self.encoder.run(None, inputs)
                if decode:
                    decode(batch, inputs["unit_counts"], states, tags)
                for window, row in zip(batch, states, strict=True):
                    rows[id(window)] = row[window.owned.start : window.owned.stop]
            yield passage, np.concatenate([rows[id(window)] for window in passage.windows])

    def _write(
        self, result: Document, batch: list[Window], tags: Floats, mentions: list[Mention]
    ) -> None:
        text, heads = result.text, self._labels.heads
        best = {
            head: tags[..., self._labels.columns[head]].argmax(-1).tolist()
            for head in ("word", "entity", "time", "status")
        }
        for row, window in enumerate(batch):
            # The two heads learn from different sets; where both claim a unit, the time is right.
            names = [
                0 if t else n for n, t in zip(best["entity"][row], best["time"][row], strict=True)
            ]
            for start, end, kind in tagged_spans(window, names, heads["entity"]):
                result.entities.append(Entity(start, end, text[start:end], kind))
            for start, end, kind in tagged_spans(window, best["time"][row], heads["time"]):
                result.times.append(Time(start, end, text[start:end], type=kind))
        for mention in mentions:
            window, words = batch[mention.row], best["word"][mention.row]
            start, end = window.starts[mention.first], window.ends[mention.last]
            units = window.words[mention.first : mention.last + 1]
            if result.lang == "en":
                word_class = heads["word"][words[mention.first]]
                units[0] = english.lemma(units[0], word_class, self._lemmas)
            event = Event(
                start,
                end,
                text[start:end],
                lemma=(" " if result.lang == "en" else "").join(units).lower().replace(" - ", "-"),
                type=mention.type,
                score=round(mention.score, 3),
                status=STATUSES[best["status"][mention.row][mention.first]],
            )
            for phrase in mention.phrases:
                start, end = window.starts[phrase.first], window.ends[phrase.last]
                first, last = word_around(phrase.head, words, phrase.first, phrase.last)
                head = Span.of(text, window.starts[first], window.ends[last])
                event.arguments.append(
                    Argument(start, end, text[start:end], phrase.slot, phrase.role, head)
                )
            result.events.append(event)

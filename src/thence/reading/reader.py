"""One pass of the network over an article."""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from thence.document import STATUSES, Argument, Document, Entity, Event, Span, Time
from thence.errors import check_choice
from thence.models.folder import OPEN, ModelFolder
from thence.reading import english
from thence.reading.arguments import ArgumentDecoder
from thence.reading.arrays import Floats
from thence.reading.language import detect
from thence.reading.sentences import sentences
from thence.reading.tags import tagged_spans, word_around
from thence.reading.triggers import Mention, TriggerDecoder
from thence.reading.units import fold
from thence.reading.windows import Cutter, Window, stack

BATCH_PIECES = 320
SPARE_PIECES = 20
"""Padding that costs about as much as one more run of the network."""


class Reader:
    def __init__(self, model: ModelFolder) -> None:
        self.model, self._labels = model, model.labels
        tokenizer = Tokenizer.from_buffer(model.read("tokenizer.json"))
        self._cutter = Cutter(tokenizer, model.manifest["opening"], model.manifest["closing"])
        self.encoder = _session(model.read("encoder.onnx"))
        self.pairs = _session(model.read("pairs.onnx"))
        self._lemmas = json.loads(model.read("lemmas.json"))
        with np.load(io.BytesIO(model.read("memories.npz"))) as tables:
            self._memories = {name: table.astype(np.float32) for name, table in tables.items()}

    def read(self, document: Document, schema_name: str) -> Document:
        """A copy of the document with its sentences, entities, times and events."""
        check_choice("schema", schema_name, self._labels.schemas)
        schema, text = self._labels.schemas[schema_name], document.text
        settings = self.model.settings[schema_name], self.model.settings[OPEN]
        triggers = TriggerDecoder(self._labels, schema, *settings, self._memories["trigger"])
        arguments = ArgumentDecoder(self.pairs, self._labels, schema, *settings, self._memories)
        folded = fold(text)
        lang = document.lang or detect(folded)
        spans = sentences(text, folded, lang)
        result = document.without_analysis()
        result.lang, result.sentences = lang, [Span.of(text, *span) for span in spans]
        # Int8 scales depend on the batch, so a batch holds windows of this article alone.
        for batch in _batches(list(self._cutter.windows(folded, spans, lang, schema.pack))):
            inputs = stack(batch)
            states, tags = self.encoder.run(None, inputs)
            mentions = triggers(batch, tags)
            arguments(mentions, states, inputs["unit_counts"], lang)
            self._write(result, batch, tags, mentions)
        for items in (result.entities, result.times, result.events):
            items.sort(key=lambda item: item.start)
        for n, time in enumerate(result.times):
            time.id = f"t{n}"
        for n, event in enumerate(result.events):
            event.id = f"e{n}"
        return result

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


def _session(graph: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # articles spread over cores better than matrices do
    options.enable_mem_pattern = False  # it would keep a plan for every input shape
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _batches(windows: list[Window]) -> Iterator[list[Window]]:
    """Windows of about one length."""
    batch: list[Window] = []
    padding = 0
    for window in sorted(windows, key=lambda window: -len(window.pieces)):
        if batch:
            longest = len(batch[0].pieces)
            padding += longest - len(window.pieces)
            if padding > SPARE_PIECES or (len(batch) + 1) * longest > BATCH_PIECES:
                yield batch
                batch, padding = [], 0
        batch.append(window)
    if batch:
        yield batch

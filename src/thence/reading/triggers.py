"""Which units are triggers, and of what type: the first half of JRNN's left-to-right pass."""

from dataclasses import dataclass, field

import numpy as np

from thence.models.folder import Settings
from thence.models.schema import Labels, Schema
from thence.reading.arrays import Floats, softmax
from thence.reading.windows import Window

CANDIDATE = 0.04
SECOND_TYPE = 0.4
"""A trigger such as 伤亡 yields a second event where another type is this likely."""


@dataclass(slots=True)
class Phrase:
    first: int
    last: int
    head: int
    slot: str
    role: str | None


@dataclass(slots=True)
class Mention:
    """An event in the units of one window of a batch."""

    row: int
    first: int
    last: int
    score: float
    type: str | None = None
    phrases: list[Phrase] = field(default_factory=list)


class TriggerDecoder:
    def __init__(
        self, labels: Labels, schema: Schema, typed: Settings, untyped: Settings, memory: Floats
    ) -> None:
        self._typed, self._untyped, self._types = typed, untyped, list(schema.types)
        self._columns, self._own_spans = labels.columns, schema.own_spans
        self._type_columns = labels.columns[f"type:{schema.name}"]
        self._length_columns = labels.columns[
            f"length:{schema.name}" if schema.own_spans else "length"
        ]
        ids = labels.type_ids(schema.name)
        self._memory = memory[ids][:, [0, *ids]] if "trigger" in typed.memories else None

    def __call__(self, windows: list[Window], tags: Floats) -> list[Mention]:
        logits = tags[..., self._type_columns]
        typed = 1 - softmax(logits)[..., 0]
        event = softmax(tags[..., self._columns["event"]])[..., 1]
        mentions: list[Mention] = []
        for row, window in enumerate(windows):
            count = len(window.units)
            lengths = tags[row, :, self._length_columns]
            spans = _best_spans(row, typed[row, :count], lengths, CANDIDATE, set())
            found = self._classify(spans, logits[row])
            taken = {unit for mention in found for unit in range(mention.first, mention.last + 1)}
            lengths = tags[row, :, self._columns["length"]]
            found += _best_spans(row, event[row, :count], lengths, self._untyped.trigger, taken)
            found.sort(key=lambda mention: mention.first)
            mentions += (mention for mention in found if mention.first in window.owned)
        return mentions

    def _classify(self, spans: list[Mention], logits: Floats) -> list[Mention]:
        found = []
        seen: list[int] = []
        for span in sorted(spans, key=lambda mention: mention.first):
            scores = logits[span.first]
            if self._memory is not None and seen:
                scores = scores + self._memory[sorted(set(seen))].sum(0)
            chances = softmax(scores)[1:]
            for rank, kind in enumerate(np.argsort(-chances)[:2].tolist()):
                if chances[kind] < (SECOND_TYPE if rank else self._typed.trigger):
                    break
                seen.append(kind)
                score = float(chances[kind])
                found.append(Mention(span.row, span.first, span.last, score, self._types[kind]))
        return found


def _best_spans(
    row: int, chances: Floats, lengths: Floats, floor: float, taken: set[int]
) -> list[Mention]:
    """Spans that start on a likely unit. Where two overlap, the likelier stays."""
    starts = np.flatnonzero(chances >= floor)
    sizes = lengths[starts].argmax(-1).tolist()
    spans = []
    for score, first, size in sorted(
        zip(chances[starts].tolist(), starts.tolist(), sizes, strict=True), reverse=True
    ):
        units = range(first, min(first + size + 1, len(chances)))
        if taken.isdisjoint(units):
            taken.update(units)
            spans.append(Mention(row, first, units[-1], score))
    return spans

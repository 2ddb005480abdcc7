"""The heads that read a whole article: how its events lie in time, and what repeats what."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from thence.document import Document, Event
from thence.models.folder import LinkSettings, ModelFolder
from thence.models.schema import ORDER_LABELS, TRAITS
from thence.reading.antecedents import Item, candidates
from thence.reading.arrays import Floats, softmax
from thence.reading.graphs import session
from thence.reading.mentions import Mention, find_mentions
from thence.reading.pairs import blocks
from thence.reading.passage import Encoded, Passage
from thence.reading.windows import Ints

LIKELIEST = 3
Choices = list[list[tuple[int, float]]]
"""For each item, the earlier ones that it most likely repeats, with their chances."""


@dataclass
class Notes:
    """What is kept of an article once its unit vectors are gone."""

    folded: str = ""
    mentions: list[Mention] = field(default_factory=list)
    arrays: dict[str, Floats] = field(default_factory=dict)
    event_units: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    event_sentences: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    mention_sentences: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    def trait(self, name: str) -> Floats:
        return 1 / (1 + np.exp(-self.arrays["traits"][:, TRAITS.index(name)]))

    @property
    def positions(self) -> Floats:
        """Where each event lies in time by itself, on the scale of log odds."""
        return self.arrays["traits"][:, -1]


def span_inputs(passage: Passage, events: list[Event], mentions: list[Mention]) -> dict[str, Ints]:
    """Units of each event and mention, with a spare row so that neither is ever empty."""
    heads = passage.units([mention.head for mention in mentions])
    triggers = passage.units(events)
    tables = {
        "events": np.hstack([triggers, (triggers[:, :1] - 1).clip(0)]),
        "mentions": np.hstack([heads, passage.units(mentions)[:, :1]]),
    }
    spare = np.full((1, 3), len(passage.starts) - 1)
    return {"marks": passage.marks} | {k: np.vstack([v, spare]) for k, v in tables.items()}


class Linker:
    def __init__(self, model: ModelFolder) -> None:
        self.settings = model.links or LinkSettings()
        self._spans, self._order, self._antecedents = (
            session(model.read(f"{name}.onnx")) for name in ("spans", "order", "antecedents")
        )

    def notes(self, document: Document, encoded: Iterable[Encoded]) -> Notes:
        """Read the passages as they come. The document's spans must be sorted."""
        notes, parts, before = Notes(), [], 0
        names = [output.name for output in self._spans.get_outputs()]
        for passage, states in encoded:
            mentions = find_mentions(document, passage)
            inputs = span_inputs(passage, passage.holds(document.events), mentions)
            outputs = self._spans.run(None, {"states": states, **inputs})
            events, heads = inputs["events"][:, 0], inputs["mentions"][:, 0]
            places = before + events, passage.sentences[events], passage.sentences[heads]
            parts.append([array[:-1] for array in (*places, *outputs)])
            notes.folded, before = passage.folded, before + len(states)
            notes.mentions += mentions
        if parts:
            whole = [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]
            notes.event_units, notes.event_sentences, notes.mention_sentences = whole[:3]
            notes.arrays = dict(zip(names, whole[3:], strict=True))
        return notes

    def order(
        self, notes: Notes, pairs: Ints, members: int, scheme: str, attention: bool = True
    ) -> Floats:
        """For each pair, the chances of the scheme's labels. The `members` near pairs lead."""
        logits = np.zeros((len(pairs), len(ORDER_LABELS[scheme])), np.float32)
        start = sum(map(len, list(ORDER_LABELS.values())[: list(ORDER_LABELS).index(scheme)]))
        for block in blocks(pairs, members, notes.event_units, notes.event_sentences):
            inputs = {
                "events": notes.arrays["event_vectors"][block.events],
                "pairs": block.pairs,
                "members": np.array(block.members),
            }
            outputs = self._order.run(None, inputs)[not attention]
            logits[block.rows] = outputs[:, start : start + logits.shape[1]]
        return softmax(logits)

    def antecedents(self, notes: Notes, items: list[Item], events: bool) -> Choices:
        vectors = notes.arrays["happenings" if events else "referents"]
        sentences = notes.event_sentences if events else notes.mention_sentences
        choices: Choices = []
        for part in candidates(items, sentences, events):
            inputs = {"rows": part.rows, "earlier": part.earlier, "features": part.features}
            [logits] = self._antecedents.run(None, {"vectors": vectors, **inputs})
            chances = softmax(logits)[:, 1:]
            best = np.argsort(-chances, 1)[:, :LIKELIEST]
            columns = (np.take_along_axis(a, best, 1).tolist() for a in (part.earlier, chances))
            choices += (
                [choice for choice in zip(*row, strict=True) if choice[1] > 0.03]
                for row in zip(*columns, strict=True)
            )
        return choices

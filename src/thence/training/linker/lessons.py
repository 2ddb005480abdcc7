"""Labelled articles as the linker trains on them: encoded once, since the encoder stays fixed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import Tensor

from thence.document import Document, Span
from thence.models.schema import TRAITS
from thence.reading.antecedents import Item, candidates, event_item, mention_item
from thence.reading.linker import span_inputs
from thence.reading.mentions import Mention, find_mentions
from thence.reading.pairs import near_pairs
from thence.reading.passage import Passage, split
from thence.reading.reader import Reader
from thence.reading.windows import Ints
from thence.training.linker.targets import Labelled, OrderTargets


@dataclass
class Links:
    """Rows of candidates, and which of "none" and those candidates would be right."""

    inputs: tuple[Tensor, Tensor, Tensor]
    right: Tensor
    weight: float = 1.0


@dataclass
class Lesson:
    states: Tensor
    inputs: dict[str, Tensor]
    order: OrderTargets | None = None
    traits: Tensor | None = None
    steps: Tensor | None = None
    """Each event's step of the timeline, or -1."""
    links: dict[str, Links] = field(default_factory=dict)


@dataclass
class Read:
    """An article of one passage, with the events and mentions that its lesson is about."""

    document: Document
    passage: Passage
    mentions: list[Mention]
    lesson: Lesson

    @classmethod
    def of(cls, reader: Reader, gold: Document, given_events: bool = False) -> Read | None:
        document = split(gold)
        if given_events:
            document.events = sorted(gold.events, key=lambda event: event.start)
        encoded = list(reader.encode(document) if given_events else reader.fill(document, "news"))
        if len(encoded) != 1:
            return None
        [(passage, states)] = encoded
        mentions = find_mentions(document, passage)
        inputs = span_inputs(passage, document.events, mentions)
        tensors = {name: torch.from_numpy(array) for name, array in inputs.items()}
        return cls(document, passage, mentions, Lesson(torch.from_numpy(states).half(), tensors))

    def order(self, labels: Mapping[str, Labelled]) -> OrderTargets:
        return OrderTargets(self.passage, self.passage.units(self.document.events), labels)

    def with_order(self, labels: Mapping[str, Labelled]) -> Lesson:
        targets = self.order(labels)
        return replace(self.lesson, order=targets if targets.labels else None)

    def links(self, events: bool, right: Callable[[Ints, Ints], Ints]) -> Links | None:
        """`right` maps rows and their candidates to a 0/1 table. A row of zeros is unknown."""
        items: list[Item]
        if events:
            items = [event_item(event, self.passage.folded) for event in self.document.events]
        else:
            items = [mention_item(mention, self.passage.folded) for mention in self.mentions]
        units = self.lesson.inputs["events" if events else "mentions"][:-1, 0].numpy()
        parts = list(candidates(items, self.passage.sentences[units], events))
        if not parts:
            return None
        rows, earlier = (
            np.concatenate([getattr(p, k) for p in parts]) for k in ("rows", "earlier")
        )
        features, table = np.concatenate([p.features for p in parts], 1), right(rows, earlier)
        known = table.any(1)
        arrays = rows[known], earlier[known], features[:, known]
        first, second, third = (torch.from_numpy(array.astype(np.int16)) for array in arrays)
        return Links((first, second, third), torch.from_numpy(table[known]).bool())


def _matching(spans: Sequence[Span], gold: Sequence[Span], values: Sequence[int]) -> Ints:
    """For each span, the value of the gold span that it overlaps, or -1."""
    at = {n: value for s, value in zip(gold, values, strict=True) for n in range(s.start, s.end)}
    found = (next((at[n] for n in range(s.start, s.end) if n in at), -1) for s in spans)
    return np.fromiter(found, np.int64)


def _in_groups(groups: Ints) -> Callable[[Ints, Ints], Ints]:
    def right(rows: Ints, earlier: Ints) -> Ints:
        own = groups[rows, None]
        same = (own >= 0) & (earlier >= 0) & (groups[earlier] == own)
        return np.hstack([~same.any(1, keepdims=True), same])

    return right


def timeline_lesson(read: Read, gold: Document) -> Lesson:
    """From a timeline, its traits and chains, as `docs/labelling.md` describes them."""
    entries = [(name, step) for step, names in enumerate(gold.timeline) for name in names]
    numbers = {name: n for n, (name, _) in enumerate(entries)}
    values = [numbers.get(event.same_as or event.id or "", -1) for event in gold.events]
    happenings = _matching(read.document.events, gold.events, values)
    table = [
        [step, 1, *(name in gold.meta.get(trait, ()) for trait in TRAITS[1:])]
        for name, step in entries
    ]
    facts = np.array([*table, [-1] + [0] * len(TRAITS)])[happenings]
    steps = facts[:, 0]
    pairs = near_pairs(read.passage.sentences[read.passage.units(read.document.events)[:, 0]])
    pairs = pairs[(steps[pairs] >= 0).all(1)]
    first, second = steps[pairs].T
    order = torch.tensor(np.stack([first < second, first > second, first == second], 1)).float()
    lesson = read.with_order({"timeline": Labelled(pairs, order)})
    lesson.traits, lesson.steps = torch.from_numpy(facts[:, 1:]).float(), torch.from_numpy(steps)
    chains = [-1 if entity.chain is None else entity.chain for entity in gold.entities]
    groups = _matching([mention.head for mention in read.mentions], gold.entities, chains)
    found = {"events": (True, happenings), "mentions": (False, groups)}
    lesson.links = {
        name: links
        for name, (events, group) in found.items()
        if (links := read.links(events, _in_groups(group)))
    }
    return lesson


def pronoun_lesson(read: Read, gold: Document) -> Lesson | None:
    """From one pronoun and two names, as GAP gives them."""
    heads = [mention.head for mention in read.mentions]
    pronoun = _matching(heads, [Span(**gold.meta["pronoun"], text="")], [1]) == 1
    names = [Span.of(gold.text, c["start"], c["end"]) for c in gold.meta["candidates"]]
    verdicts = _matching(heads, names, [int(c["coref"]) for c in gold.meta["candidates"]])
    said = {heads[n].text: verdicts[n] for n in np.flatnonzero(verdicts >= 0)}
    verdicts = np.array([said.get(head.text, -1) for head in heads])
    named = any(candidate["coref"] for candidate in gold.meta["candidates"])

    def right(rows: Ints, earlier: Ints) -> Ints:
        fits = (verdicts[earlier] == 1 if named else verdicts[earlier] != 0) & (earlier >= 0)
        return np.hstack([np.full((len(rows), 1), not named), fits]) & pronoun[rows, None]

    links = read.links(False, right)
    if not links or not len(links.right):
        return None
    return replace(read.lesson, links={"mentions": replace(links, weight=4.0)})

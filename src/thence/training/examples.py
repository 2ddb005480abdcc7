"""Labelled documents turned into windows with a target for each unit."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from thence.document import Argument, Document, Entity, Event, Span, Time
from thence.errors import check_choice
from thence.models.schema import MAX_TRIGGER_UNITS, NONE, SLOT_LABELS, WORD_CLASSES, Labels
from thence.reading import english
from thence.reading.language import script
from thence.reading.sentences import sentences
from thence.reading.units import fold
from thence.reading.windows import Cutter, Ints, Window
from thence.training.sets.base import LabelledSet, Word
from thence.training.sets.held_out import HeldOut

UNKNOWN = -1


class Choices:
    """Numbers the targets of one head: a label, "a|b" for either, or "a&b" for both."""

    def __init__(self, head: str, labels: Sequence[str]) -> None:
        self.head, self.labels = head, labels
        self.targets = {label: n for n, label in enumerate(labels)}

    def __getitem__(self, target: str) -> int:
        if target not in self.targets:
            for label in self.parts(target):
                check_choice(self.head, label, self.labels)
            self.targets[target] = len(self.targets)
        return self.targets[target]

    @staticmethod
    def parts(target: str) -> list[str]:
        return target.split("&" if "&" in target else "|")


@dataclass(slots=True)
class Trigger:
    first: int
    last: int
    slots: Ints | None = None
    roles: list[tuple[int, Ints]] = field(default_factory=list)
    """For each of its types: the type's id, and each unit's place among that type's roles."""
    extents: list[tuple[int, int, int]] = field(default_factory=list)
    """Anchor, pointer, and the unit that it points at."""


@dataclass(slots=True)
class Example:
    window: Window
    lang: str
    tags: dict[str, Ints] = field(default_factory=dict)
    triggers: dict[tuple[int, int], Trigger] = field(default_factory=dict)

    def blank(self, value: int = UNKNOWN) -> Ints:
        return np.full(len(self.window.units), value, np.int64)

    def units(self, start: int, end: int) -> range:
        """The units of a span, or none unless it lies inside the window."""
        window = self.window
        if start < window.starts[0] - 1 or end > window.ends[-1] + 1:
            return range(0)
        return range(bisect_right(window.ends, start), bisect_left(window.starts, end))

    def anchor(self, argument: Argument) -> int | None:
        """The unit that stands for an argument.

        In English it is the head. Most Chinese sets mark no heads, but Chinese phrases end on
        theirs, so there it is the last character.
        """
        units = self.units(argument.start, argument.end)
        if not units:
            return None
        words = self.window.words
        if self.lang == "zh":
            return max((n for n in units if words[n][0].isalnum()), default=units[-1])
        if argument.head and (head := self.units(argument.head.start, argument.head.end)):
            return head[-1]
        return units[english.guess_head(words[units.start : units.stop])]


class ExampleMaker:
    def __init__(self, cutter: Cutter, labels: Labels, held_out: HeldOut) -> None:
        self._cutter, self._labels, self._held_out = cutter, labels, held_out
        heads = {**labels.heads, "slot": SLOT_LABELS}
        self.choices = {head: Choices(head, names) for head, names in heads.items()}

    def examples(self, source: LabelledSet) -> Iterator[Example]:
        pack = self._labels.schemas[source.schema].pack if source.schema else 0
        for n, document in enumerate(source.documents):
            folded = fold(document.text)
            lang = document.lang or script(folded)
            spans = sentences(document.text, folded, lang)
            barred = [(a, b) for a, b in spans if folded[a:b] in self._held_out]
            for window in self._cutter.windows(folded, spans, lang, pack):
                if not any(a < window.ends[-1] and window.starts[0] < b for a, b in barred):
                    example = Example(window, lang)
                    self._fill(example, source, document, source.words[n] if source.words else [])
                    if example.tags:
                        yield example

    def _fill(
        self, example: Example, source: LabelledSet, document: Document, words: list[Word]
    ) -> None:
        if words:
            tags = example.tags["word"] = example.blank(0)
            for start, end, word_class in words:
                if units := example.units(start, end):
                    tags[units[0]] = self.choices["word"][word_class]
        if source.entities:
            self._spans(example, "entity", document.entities)
        if source.times:
            self._spans(example, "time", document.times)
        events = [(e, units) for e in document.events if (units := example.units(e.start, e.end))]
        events.sort(key=lambda pair: pair[1][0])
        if source.events != "none":
            self._open_events(example, source, events)
        if source.events == "all" and not words:
            self._word_edges(example, document.events)
        if source.schema:
            self._typed_events(example, source.schema, events)
        for event, units in events:
            if mapping := source.news_map.get(event.type or ""):
                self._mapped_event(example, event, units, source.news_map.get("*", {}) | mapping)

    def _tag(self, example: Example, head: str, unit: int, target: str) -> None:
        example.tags.setdefault(head, example.blank())[unit] = self.choices[head][target]

    def _spans(self, example: Example, head: str, spans: Sequence[Entity | Time]) -> None:
        example.tags[head] = example.blank(0)
        for span in spans:
            units = example.units(span.start, span.end)
            for unit in units if span.type else ():
                edge = "B" if unit == units[0] else "I"
                kinds = Choices.parts(span.type or "")
                self._tag(example, head, unit, "|".join(k and f"{edge}-{k}" for k in kinds))

    def _word_edges(self, example: Example, events: list[Event]) -> None:
        """Phrases begin and end with a word, and a Chinese trigger or head is one word."""
        phrases = [argument for event in events for argument in event.arguments]
        words = [*events, *(phrase.head for phrase in phrases if phrase.head)]
        for word in words if example.lang == "zh" else ():
            for unit in example.units(word.start, word.end)[1:]:
                self._tag(example, "word", unit, "I")
        for span in [*words, *phrases]:
            if units := example.units(span.start, span.end):
                for unit in {units.start, units.stop} - {len(example.window.units)}:
                    self._tag(example, "word", unit, "|".join(WORD_CLASSES))

    def _open_events(
        self, example: Example, source: LabelledSet, events: list[tuple[Event, range]]
    ) -> None:
        if source.events == "some" and not events:
            return
        tags = example.tags["event"] = example.blank(UNKNOWN if source.events == "some" else 0)
        if source.events == "verbs":
            tags[example.tags["word"] == self.choices["word"]["NOUN"]] = UNKNOWN
        for event, units in events:
            tags[units[0]] = 1
            self._length(example, "length", units)
            if event.status:
                self._tag(example, "status", units[0], event.status)
            trigger = _trigger(example, units)
            if trigger.slots is None:
                unmarked = set(source.missing) - {argument.slot for argument in event.arguments}
                trigger.slots = example.blank(
                    self.choices["slot"]["|".join([NONE, *sorted(unmarked)])]
                )
            for argument in event.arguments:
                if argument.slot and (anchor := example.anchor(argument)) is not None:
                    trigger.slots[anchor] = self.choices["slot"][argument.slot]
                    if source.extents:
                        _point(example, trigger, anchor, 0, argument)
                    if head := argument.head and example.units(
                        argument.head.start, argument.head.end
                    ):
                        trigger.extents.append((anchor, 2, head[-1]))
        # What is no event at all is no news event either.
        example.tags["type:news"] = np.where(tags == 0, 0, UNKNOWN)

    def _typed_events(self, example: Example, name: str, events: list[tuple[Event, range]]) -> None:
        schema = self._labels.schemas[name]
        example.tags[f"type:{name}"] = example.blank(0)
        kinds = defaultdict(set)
        for event, units in events:
            if not event.type:
                continue
            kinds[units[0]].add(event.type)
            self._tag(example, f"type:{name}", units[0], "&".join(sorted(kinds[units[0]])))
            if schema.own_spans:
                self._length(example, f"length:{name}", units)
            if schema.types[event.type].roles:
                roles = [(argument, argument.role or NONE) for argument in event.arguments]
                self._roles(example, units, name, event.type, roles)

    def _mapped_event(
        self, example: Example, event: Event, units: range, mapping: dict[str, str]
    ) -> None:
        self._tag(example, "type:news", units[0], mapping["type"])
        roles = [(a, mapping[a.role]) for a in event.arguments if a.role and a.role in mapping]
        if roles and (kind := Choices.parts(mapping["type"])[0]):
            self._roles(example, units, "news", kind, roles)

    def _roles(
        self,
        example: Example,
        units: range,
        name: str,
        kind: str,
        roles: list[tuple[Argument, str]],
    ) -> None:
        """A schema with its own spans judges every unit; the others only label open arguments."""
        schema, trigger = self._labels.schemas[name], _trigger(example, units)
        type_id, names = self._labels.types[name, kind], [NONE, *schema.types[kind].roles]
        targets = next((known for other, known in trigger.roles if other == type_id), None)
        if targets is None:
            targets = example.blank(0 if schema.own_spans else UNKNOWN)
            trigger.roles.append((type_id, targets))
        for argument, role in roles:
            check_choice(f"role of {kind}", role, names)
            if (anchor := example.anchor(argument)) is not None:
                targets[anchor] = names.index(role)
                if schema.own_spans:
                    _point(example, trigger, anchor, 3, argument)

    def _length(self, example: Example, head: str, units: range) -> None:
        self._tag(example, head, units[0], str(min(len(units), MAX_TRIGGER_UNITS)))


def _trigger(example: Example, units: range) -> Trigger:
    return example.triggers.setdefault((units[0], units[-1]), Trigger(units[0], units[-1]))


def _point(example: Example, trigger: Trigger, anchor: int, pointer: int, span: Span) -> None:
    units = example.units(span.start, span.end)
    trigger.extents += [(anchor, pointer, units[0]), (anchor, pointer + 1, units[-1])]

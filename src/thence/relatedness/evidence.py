"""Why two articles are related: the events and participants that they share."""

from dataclasses import dataclass

import numpy as np

from thence.meaning.words import WordVectors
from thence.reading.antecedents import words_of
from thence.reading.units import fold
from thence.relatedness.description import Description

KEPT, SHOWN = 12, 5
SAME_NAME, SAME_VERB = 0.75, 0.7
"""The cosines at which names in two languages, and two verbs, are taken for one."""
Outline = dict[str, list[list[str]]]
"""An article's weightiest `names`, and its `events` as id, trigger, lemma, type and arguments."""


@dataclass(slots=True)
class Shared:
    kind: str
    """`event` or `participant`."""
    first: str
    second: str
    events: tuple[str, str] | None = None
    """The ids of the event in each article."""

    def __str__(self) -> str:
        return self.first if self.first == self.second else f"{self.first} = {self.second}"


@dataclass(slots=True)
class Relatedness:
    score: float
    evidence: list[Shared]


def outline(description: Description) -> Outline:
    graph, ranks = description.graph, description.ranks
    events = [
        [e.id or "", e.text, e.lemma or "", e.type or ""]
        + [graph.labels[node] for slot, node in graph.arguments[n] if slot != "time"]
        for n in np.argsort(-ranks[: len(graph.happenings)], kind="stable")[:KEPT]
        for e in [graph.happenings[n].event]
    ]
    names = [graph.labels[n] for n in sorted(graph.named, key=lambda node: -ranks[node])]
    names += (entity.text for entity in description.document.entities if entity.type)
    return {"names": [[name] for name in dict.fromkeys(names)][:KEPT], "events": events}


def same_name(one: str, other: str, words: WordVectors) -> bool:
    """One holds the other's words in a row or, across scripts, their vectors agree."""
    if one.isascii() != other.isascii() and words.cosine(one, other) >= SAME_NAME:
        return True
    short, long = sorted((f" {' '.join(words_of(fold(name)))} " for name in (one, other)), key=len)
    return short == long or (len(short) > 3 and short in long)


def shared(first: Outline, second: Outline, words: WordVectors) -> list[Shared]:
    events = []
    left = list(second["events"])
    for name, text, lemma, kind, *arguments in first["events"]:
        for other in left:
            if kind or other[3]:
                alike = kind == other[3]
            else:
                alike = words.cosine(lemma, other[2], True) >= SAME_VERB
            both = [
                (a, b) for a in arguments for b in other[4:] if alike and same_name(a, b, words)
            ]
            if both:
                wordings = (
                    f"{verb} ({who})" for verb, who in zip((text, other[1]), both[0], strict=True)
                )
                events.append(Shared("event", next(wordings), next(wordings), (name, other[0])))
                left.remove(other)
                break
    people: list[Shared] = []
    for [name] in first["names"]:
        free = (b for [b] in second["names"] if all(b != known.second for known in people))
        if match := next((b for b in free if same_name(name, b, words)), None):
            people.append(Shared("participant", name, match))
    return events[:SHOWN] + people[:SHOWN]

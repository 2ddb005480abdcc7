"""Questions about the next event, and batches of them as arrays."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from thence.meaning.events import EventVectors
from thence.meaning.triples import Triple, features
from thence.prediction.chains import PLAYED, STORY, Chain, Link, Step
from thence.prediction.graph import UNKNOWN, EventGraph
from thence.reading.arrays import Floats
from thence.reading.windows import Ints

CONTEXT = 8
"""So many of a chain's last events are read, and as many of the story's."""
SLOT_NUMBERS = {slot: n for n, slot in enumerate(("padding", STORY, *PLAYED))}
NODE, THEME, SLOT, PREDICATE = range(4)
"""The first columns of a step's row. Its three arguments follow."""
SAME = slice(0, 2)
"""An edge says whether node and predicate are the same, then what the graph knows."""
EDGE_FEATURES = 9


@dataclass(slots=True)
class Question:
    context: Sequence[Step]
    """The story's steps, then the protagonist's, each earliest first."""
    candidates: Sequence[Step] = ()
    answer: int = 0
    told: Collection[str] = field(default_factory=set)
    """The nodes and themes of everything in the text so far."""


def context_of(story: Chain, chain: Chain | None) -> tuple[list[Link], set[str]]:
    """The links that a question reads, and what has been told."""
    own = (chain.facts() or chain.links)[-CONTEXT:] if chain else []
    shown = {link.event for link in own}
    others = [link for link in story.facts() or story.links if link.event not in shown]
    chosen = sorted(range(len(others)), key=lambda n: others[n].notable)[-CONTEXT:]
    links = story.links + (chain.links if chain else [])
    told = {f"{word}:{x.step.slot}" for x in links for word in (x.lemma, x.step.predicate)}
    return [others[n] for n in sorted(chosen)] + own, told


class Batch(NamedTuple):
    """Contexts are padded on the left, and the candidates come after them."""

    steps: Any
    """[question, event, column]."""
    words: Any
    """The vectors that the predicates' and arguments' columns index."""
    edges: Any
    """[question, context event, any event, feature]."""
    told: Any
    """[question, candidate, whether its node and its theme have been told]."""
    meanings: Any = None
    """[question, event, commonsense vector]."""


@lru_cache(maxsize=50_000)
def word_vector(word: str, verb: bool) -> Floats:
    return features(word, verb)[0]


class Table:
    """Numbers steps and their words, so that each is looked up once."""

    def __init__(self, graph: EventGraph) -> None:
        self._nodes = graph.numbers
        self._words = {("", False): 0}
        self._numbers: dict[Step, int] = {Step("", "padding"): 0}
        self._rows = [[UNKNOWN, UNKNOWN, 0, 0, 0, 0, 0]]

    def _number(self, step: Step) -> int:
        if (number := self._numbers.get(step)) is None:
            number, words = len(self._rows), self._words
            self._numbers[step] = number
            self._rows.append(
                [
                    self._nodes.get(step.node, UNKNOWN),
                    self._nodes.get(step.theme, UNKNOWN),
                    SLOT_NUMBERS.get(step.slot, SLOT_NUMBERS["indirect"]),
                    words.setdefault((step.predicate, True), len(words)),
                    *(words.setdefault((word, False), len(words)) for word in step[2:]),
                ]
            )
        return number

    def number(self, questions: Sequence[Question]) -> tuple[Ints, Floats]:
        """Each question's steps, and its `told`. All have equally many candidates."""
        longest = max(1, *(len(question.context) for question in questions))
        steps = [
            [*[0] * (longest - len(q.context)), *map(self._number, (*q.context, *q.candidates))]
            for q in questions
        ]
        told = np.zeros((len(questions), len(questions[0].candidates), 2), np.float32)
        for row, q in zip(told, questions, strict=True):
            if q.told:
                row[:] = [(step.node in q.told, step.theme in q.told) for step in q.candidates]
        return np.array(steps, np.int32), told

    def rows(self) -> Ints:
        return np.array(self._rows, np.int32)

    def words(self) -> Floats:
        return np.array([word_vector(*word) for word in self._words])

    def meanings(self, vectors: EventVectors) -> Floats:
        """A bare candidate has someone in its slot, so that the vector shows who does what."""

        def triple(step: Step) -> Triple:
            subject = step.subject or "someone" * (step.slot == "subject")
            thing = step.object or "someone" * (step.slot in PLAYED[1:])
            return Triple(subject, step.predicate, thing)

        return vectors.embed(list(map(triple, self._numbers)))


def edges_of(steps: Ints, candidates: int, graph: EventGraph) -> Floats:
    sources, targets = steps[:, :-candidates, None], steps[:, None]
    edges = np.empty((*sources.shape[:2], steps.shape[1], EDGE_FEATURES), np.float32)
    edges[..., 1] = sources[..., PREDICATE] == targets[..., PREDICATE]
    edges[..., 0] = edges[..., 1] * (sources[..., SLOT] == targets[..., SLOT])
    nodes = sources[..., NODE], targets[..., NODE]
    kin = (sources[..., SLOT] > 1) == (targets[..., SLOT] > 1)
    edges[..., 2] = 3 * np.sqrt(graph.transitions(*nodes))
    edges[..., 3:6] = graph.lifts(*nodes) * kin[..., None]
    edges[..., 6:9] = graph.lifts(sources[..., THEME], targets[..., THEME])
    return edges


def batch_of(
    questions: Sequence[Question], graph: EventGraph, vectors: EventVectors | None
) -> Batch:
    table = Table(graph)
    numbers, told = table.number(questions)
    steps = table.rows()[numbers]
    meanings = table.meanings(vectors)[numbers] if vectors else None
    return Batch(steps, table.words(), edges_of(steps, told.shape[1], graph), told, meanings)

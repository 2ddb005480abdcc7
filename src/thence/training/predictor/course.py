"""One language's graph and questions, ready for any model."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from thence.errors import InputError
from thence.prediction.chains import Step
from thence.prediction.cloze import Source, cloze, text_cuts, timeline_cuts, with_distractors
from thence.prediction.graph import EventGraph
from thence.prediction.predictor import alike
from thence.prediction.questions import PREDICATE, Batch, Question, Table, edges_of
from thence.reading.arrays import Floats
from thence.reading.windows import Ints
from thence.training.predictor.lexicon import lexicon

FOLDS, BATCH, DISTRACTORS = 8, 256, 5
LEAST_SOURCES, LEAST_NEAR, LEAST_QUESTIONS, MOST_DEV = 3, 2, 50, 12_000
ALONE, OF_STORY, OF_TEXT = 0.45, 0.4, 0.35
"""The share of a participant's questions that hide the story; and of the other two kinds, kept."""


@dataclass(slots=True)
class Lesson:
    """A batch, stored small."""

    steps: Ints
    edges: Floats
    told: Floats
    answers: Ints


def _chains(source: Source) -> Iterator[list[Step]]:
    for chain in source.narrative.chains() if source.narrative else ():
        yield [link.step for link in chain.facts()]
    for question in source.questions:
        yield [*question.context, question.candidates[question.answer]]


def _nodes(sources: Sequence[Source]) -> list[str]:
    """Those in several sources, which also keeps a single article's words out of the model."""
    counts = Counter[str]()
    for source in sources:
        chains = source.narrative.chains() if source.narrative else ()
        links = (link for chain in chains for link in chain.links)
        nodes = [step.node for chain in _chains(source) for step in chain]
        counts.update({*nodes, *(f"{link.lemma}:{link.step.slot}" for link in links)})
    kept = (node for node, n in counts.items() if n >= LEAST_SOURCES and "\n" not in node)
    return ["", *sorted(kept, key=lambda node: (-counts[node], node))]


def _questions(sources: Sequence[Source], seed: int) -> list[tuple[Question, Source]]:
    """As the product is asked: of any length, with and without the story, and from cut texts."""
    chance = random.Random(seed)
    kinds: list[list[tuple[Question, Source]]] = [[], [], []]
    for source in sources:
        for cut in timeline_cuts(source.narrative) if source.narrative else ():
            if cut.chain or chance.random() < OF_STORY:
                alone = bool(cut.chain) and chance.random() < ALONE
                kinds[not cut.chain].append((cut.question(alone), source))
        cuts = (
            text_cuts(source.narrative) if source.narrative and source.narrative.story.links else ()
        )
        kinds[2] += ((cut.question(), source) for cut in cuts if chance.random() < OF_TEXT)
    found = [(question, source) for source in sources for question in source.questions]
    for kind in kinds:
        made = with_distractors([question for question, _ in kind], DISTRACTORS, seed)
        found += zip(made, (source for _, source in kind), strict=False)
    return found


class Course:
    def __init__(self, train: Sequence[Source], dev: Sequence[Source], seed: int) -> None:
        nodes = _nodes(train)
        numbers = {node: n for n, node in enumerate(nodes)}
        chains = [(_fold(s), chain) for s in train for chain in _chains(s) if len(chain) > 1]
        self.chains = [[numbers.get(step.node, 0) for step in chain] for _, chain in chains]
        sizes = [len(chain) for chain in self.chains]
        events = np.array([n for chain in self.chains for n in chain], np.int64)
        owners = np.repeat(np.arange(len(chains)), sizes)
        whole = EventGraph.of_chains(nodes, events, owners)
        self.graph = whole.without(None, LEAST_NEAR)
        cuts = (cut for s in train if s.narrative for cut in timeline_cuts(s.narrative))
        answers = [cut.answer for cut in cuts]
        answers += (q.candidates[q.answer] for source in train for q in source.questions)
        self.counts = np.bincount([0, *(numbers.get(s.node, 0) for s in answers)], None, len(nodes))
        self.counts[0] = 0

        self._table, self.train = Table(self.graph), list[Lesson]()
        questions, mixed = _questions(train, seed), [q for q, _ in _questions(dev, seed)]
        if len(questions) < LEAST_QUESTIONS or 2 * len(mixed) < LEAST_QUESTIONS:
            raise InputError(
                f"the {train[0].lang if train else ''} chains give {len(questions)} questions to "
                f"learn from and {len(mixed)} to choose on; give some hundreds of articles or more"
            )
        self.lexicon = lexicon(train, nodes)
        folds = np.array([fold for fold, _ in chains], np.int32)[owners]
        for fold in range(FOLDS):
            # A test question's chain is not in the graph, so a training question's must not be.
            own = EventGraph.of_chains(nodes, events[folds == fold], owners[folds == fold])
            asked = [question for question, source in questions if _fold(source) == fold]
            self.train += self._lessons(asked, whole.without(own, LEAST_NEAR))
        mixed = random.Random(seed).sample(mixed, min(MOST_DEV, len(mixed)))
        self.mixed = self._lessons(mixed, self.graph)
        self.cloze = self._lessons(cloze(dev)[0][:MOST_DEV], self.graph) or self.mixed
        self.rows, self.words = self._table.rows(), self._table.words()
        self.meanings = self._table.meanings

    def _lessons(self, questions: Sequence[Question], graph: EventGraph) -> list[Lesson]:
        batches = [[questions[n] for n in numbers] for numbers in alike(questions, BATCH)]
        numbered = list(map(self._table.number, batches))
        rows = self._table.rows()
        return [
            Lesson(
                steps,
                edges_of(rows[steps], told.shape[1], graph).astype(np.float16),
                told,
                np.array([question.answer for question in batch]),
            )
            for batch, (steps, told) in zip(batches, numbered, strict=True)
        ]

    def batch(self, lesson: Lesson, meanings: Floats | None = None) -> Batch:
        steps = self.rows[lesson.steps].astype(np.int64)
        used, places = np.unique(steps[..., PREDICATE:], return_inverse=True)
        steps[..., PREDICATE:] = places
        own = None if meanings is None else meanings[lesson.steps]
        return Batch(steps, self.words[used], lesson.edges.astype(np.float32), lesson.told, own)


def _fold(source: Source) -> int:
    return crc32(source.story.encode(errors="replace")) // 10 % FOLDS

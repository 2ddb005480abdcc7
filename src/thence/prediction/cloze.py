"""Chains cut into questions, each with the event that really came next."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from thence.prediction.chains import STORY, Chain, Narrative, Step
from thence.prediction.questions import CONTEXT, Question, context_of

MOST_CUTS = 60
"""Of one chain, so that a book costs no more than its length."""
SPLITS = ("train", "dev", "test")


@dataclass(slots=True)
class Source:
    """An article's chains, or one chain or fixed question of a file."""

    lang: str
    story: str
    split: str | None = None
    narrative: Narrative | None = None
    questions: list[Question] = field(default_factory=list)


@dataclass(slots=True)
class Cut:
    """What came before an event. Without a chain, the event is the story's."""

    story: Chain
    chain: Chain | None
    answer: Step

    def question(self, alone: bool = False) -> Question:
        """`alone` hides the story, as the paper's questions and typed chains do."""
        links, told = context_of(Chain(None) if alone else self.story, self.chain)
        context = [link.step for link in links]
        told = {step.node for step in context} if alone else told
        return Question(context, [Step(*self.answer[:2])], 0, told)


def _spread(places: Sequence[int]) -> Sequence[int]:
    return places[:: 1 + len(places) // MOST_CUTS]


def timeline_cuts(narrative: Narrative, least: int = 1) -> Iterator[Cut]:
    """Before each fact that has `least` before it. The story is asked only for notable ones."""
    story = narrative.story.facts()
    for chain in narrative.chains():
        facts, whole = chain.facts(), chain is narrative.story
        for n in _spread([n for n in range(least, len(facts)) if facts[n].notable or not whole]):
            now = facts[n].order or 0
            before = narrative.story.only(x for x in story if (x.order or 0) < now)
            if before.links or not whole:
                yield Cut(before, None if whole else chain.only(facts[:n]), facts[n].step)


def text_cuts(narrative: Narrative) -> Iterator[Cut]:
    """Before each sentence in which a participant comes back, in an event of any kind."""
    for chain in narrative.participants:
        firsts = [next(run) for _, run in groupby(chain.links, lambda link: link.sentence)]
        for n in _spread(range(1, len(firsts))):
            story, own = (
                part.only(x for x in part.links if x.sentence < firsts[n].sentence)
                for part in (narrative.story, chain)
            )
            yield Cut(story, own, Step(firsts[n].lemma, firsts[n].step.slot))


def with_distractors(questions: Sequence[Question], count: int, seed: int) -> list[Question]:
    """They are other questions' answers, so nothing about a candidate alone tells it apart."""
    chance, pools = random.Random(seed), defaultdict(list)
    for question in questions:
        pools[question.candidates[0].slot == STORY].append(question.candidates[0])
    if any(len(set(pool)) <= count for pool in pools.values()):
        return []
    found = []
    for question in questions:
        [answer] = question.candidates
        pool, drawn = pools[answer.slot == STORY], {answer: None}
        while len(drawn) <= count:
            drawn[chance.choice(pool)] = None
        candidates = chance.sample(list(drawn), count + 1)
        found.append(replace(question, candidates=candidates, answer=candidates.index(answer)))
    return found


def cloze(sources: Sequence[Source], seed: int = 0) -> tuple[list[Question], list[str]]:
    """The paper's task, with each question's story: eight events, and five candidates."""
    fixed = [(question, source.story) for source in sources for question in source.questions]
    cut = [
        (one.question(alone=True), source.story)
        for source in sources
        if source.narrative
        for one in timeline_cuts(source.narrative, CONTEXT)
        if one.chain
    ]
    made = with_distractors([question for question, _ in cut], 4, seed)
    return [q for q, _ in fixed] + made, [story for _, story in fixed + cut[: len(made)]]

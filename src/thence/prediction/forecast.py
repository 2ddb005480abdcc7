"""What may happen next to an article's participants, ranked and with its evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from thence.errors import InputError, check_top
from thence.prediction.chains import RULES, STORY, Chain, Link, Narrative, Step, typed_step
from thence.prediction.edges import Edge
from thence.prediction.phrases import Wording
from thence.prediction.predictor import Predictor, softmax
from thence.prediction.questions import Question, context_of, word_vector
from thence.reading.arrays import Floats
from thence.reading.units import fold

PARTICIPANTS, CUES, MOST_CANDIDATES = 3, 3, 10_000
RECURRING, SYNONYM = 4, 0.55
TRUST = 60
"""A collection's own edges from an event outweigh the model once there are so many."""
Followers = Callable[[Step], list[Edge]]


@dataclass(slots=True)
class Cue:
    """An event of the context that speaks for a prediction."""

    event: str
    predicate: str
    slot: str | None
    count: int
    """How often the prediction came soon after it in the model's chains."""
    sources: list[Any] = field(default_factory=list)
    """Where a collection's articles tell the one and then the other."""


@dataclass(slots=True)
class Prediction:
    protagonist: str | None
    """None for the story as a whole."""
    predicate: str
    slot: str | None
    score: float
    evidence: list[Cue]
    phrase: str


@dataclass(slots=True)
class Scored:
    """One chain's candidates."""

    chain: Chain
    context: list[Link]
    steps: list[Step]
    contributions: Floats
    chances: Floats


def forecast(
    narrative: Narrative,
    predictor: Predictor,
    top: int,
    protagonist: str | int | None,
    followers: Followers | None = None,
) -> list[Prediction]:
    check_top(top)
    actors = (chain for chain in narrative.participants if predictor.is_actor(chain.head))
    main = list(islice(actors, PARTICIPANTS))
    chains = [c for c in main if 2 * len(c.facts()) >= len(main[0].facts())] + [narrative.story]
    chains = chains if protagonist is None else [_named(narrative, protagonist)]
    found: list[tuple[float, int, Scored]] = []
    for chain in (chain for chain in chains if chain.links):
        scored = _proposed(narrative, chain, predictor, followers)
        found += ((chance, n, scored) for n, chance in enumerate(scored.chances.tolist()))
    found.sort(key=lambda item: -item[0])
    # The story does not repeat an event that a participant's list has.
    own = {one.steps[n].predicate for _, n, one in found[: 2 * top] if one.steps[n].slot}
    kept: dict[tuple[int, str], tuple[Scored, int]] = {}
    for _, n, one in found:
        if len(kept) < top and (one.steps[n].slot or one.steps[n].predicate not in own):
            kept.setdefault((id(one), one.steps[n].predicate), (one, n))  # in its likeliest slot
    return [_prediction(one, n, narrative.lang, predictor) for one, n in kept.values()]


def proposal(
    story: Chain, chain: Chain | None, predictor: Predictor, more: Sequence[Step] = ()
) -> tuple[list[Link], list[Step], Floats, Floats]:
    """The context, the candidates, their contributions, and what calibration needs of them."""
    links, told = context_of(story, chain)
    context, graph = [link.step for link in links], predictor.graph
    steps = [Step.of_node(graph.nodes[n]) for n in predictor.propose(context, chain is None)]
    # What follows itself is a retelling, as is any repeat or synonym in a short chain.
    facts = [link.step for link in (chain or story).facts()]
    stale = {step.predicate for step in (context if len(facts) < RECURRING else facts[-1:])}
    stale |= set() if story.repeats else {step.predicate for step in facts}
    steps = [step for step in dict.fromkeys([*steps, *more]) if step.predicate not in stale]
    if 0 < len(facts) < RECURRING:
        last = word_vector(facts[-1].predicate, True)
        steps = [step for step in steps if word_vector(step.predicate, True) @ last < SYNONYM]
    if not steps:
        return links, [], np.zeros((len(links), 0), np.float32), np.zeros((0, 3), np.float32)
    [contributions] = predictor.contributions([Question(context, steps, told=told)])
    nodes = [graph.numbers.get(step.node, 0) for step in steps]
    repeated = np.array([step.node in told for step in steps], np.float32)
    features = predictor.odds_features(contributions.sum(0), nodes, repeated)
    return links, steps, contributions, features


def _proposed(
    narrative: Narrative, chain: Chain, predictor: Predictor, followers: Followers | None
) -> Scored:
    last = (chain.facts() or chain.links)[-1].step
    seen = {edge.target: edge.count for edge in followers(last)} if followers else {}
    more = list(map(Step.of_node, sorted(seen, key=lambda node: -seen[node])[:50]))
    own = None if chain is narrative.story else chain
    links, steps, contributions, features = proposal(narrative.story, own, predictor, more)
    chances = predictor.probabilities(features) if steps else features[:, 0]
    # One article's edge is an anecdote, so a little is taken off every count.
    counts = np.array([max(0, seen.get(step.node, 0) - 0.75) for step in steps], np.float32)
    total = sum(seen.values())
    blended = (counts + (TRUST + 0.75 * len(seen)) * chances) / (TRUST + total)
    return Scored(chain, links, steps, contributions, blended.astype(np.float32))


def rank(
    narrative: Narrative,
    predictor: Predictor,
    protagonist: str | int | None,
    candidates: Sequence[object],
) -> list[Prediction]:
    """A score is the chance of being the one that comes next, if the others are drawn from news."""
    if isinstance(candidates, str) or len(candidates) > MOST_CANDIDATES:
        raise InputError(f"give candidates as a list of up to {MOST_CANDIDATES:,} (lemma, slot)")
    if not (steps := list(map(typed_step, candidates))):
        return []
    chain = next(narrative.chains()) if protagonist is None else _named(narrative, protagonist)
    links, told = context_of(narrative.story, None if chain is narrative.story else chain)
    question = Question([link.step for link in links], steps, told=told)
    [contributions] = predictor.contributions([question])
    scored = Scored(chain, links, steps, contributions, softmax(contributions.sum(0)))
    found = []
    for n in np.argsort(-scored.chances, kind="stable").tolist():
        found.append(_prediction(scored, n, narrative.lang, predictor))
        if isinstance(given := candidates[n], tuple | list):
            found[-1].predicate = given[0]
    return found


def _named(narrative: Narrative, wanted: str | int) -> Chain:
    """By its chain's number, by one of its wordings, or else by a part of one."""
    chains, key = narrative.participants, fold(str(wanted)).casefold().strip()
    if len(chains) == 1 and not chains[0].wordings:  # a typed chain takes any name
        return Chain(str(wanted), chains[0].links)
    if isinstance(wanted, int):
        fitting = [chain for chain in chains if chain.number == wanted]
    else:
        spelt = [(chain, fold(text).casefold()) for chain in chains for text in chain.wordings]
        fitting = [c for c, text in spelt if key == text or key in text.split()]
        fitting += (c for c, text in spelt if key in text and (" " in key or not key.isascii()))
    if not fitting:
        known = ", ".join(str(chain.protagonist) for chain in chains[:8]) or "nobody"
        raise InputError(f"{wanted!r} takes part in no event here; those who do are {known}")
    return fitting[0]


def _prediction(scored: Scored, n: int, lang: str, predictor: Predictor) -> Prediction:
    step, graph = scored.steps[n], predictor.graph
    links = scored.context
    sources = np.array([graph.numbers.get(link.step.node, 0) for link in links], np.int64)
    ends = [step.theme if link.step.slot == STORY else step.node for link in links]
    targets = np.array([graph.numbers.get(end, 0) for end in ends], np.int64)
    evidence: dict[str, Cue] = {}
    if links:
        counts, lifts = (
            graph.near_counts(sources, targets)[0][0],
            graph.lifts(sources, targets)[:, 0],
        )
        support = lifts + 0.1 * np.arange(len(links)) / len(links)
        for m in np.argsort(-support, kind="stable").tolist():
            link = links[m]
            if not evidence or (lifts[m] > 0.3 and len(evidence) < CUES):
                cue = Cue(link.event, link.step.predicate, link.step.slot or None, int(counts[m]))
                evidence.setdefault(cue.predicate, cue)
    chain, lexicon = scored.chain, predictor.lexicon
    who = chain.protagonist if step.slot else None
    again = any(link.step[:2] == step[:2] for link in chain.facts())
    forms = lexicon["forms"].get(step.predicate.partition(" ")[0])
    befalls = lexicon["usual"].get(step.predicate, ("subject", True))
    phrase = RULES[lang].phrase(Wording(who, chain.head, *step[:2], again, forms, befalls))
    score = float(f"{scored.chances[n]:.4g}")
    return Prediction(
        who, step.predicate, step.slot or None, score, list(evidence.values()), phrase
    )

"""Chains against gold chains, matched by head word, and pronouns as GAP scores them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from thence.document import Document, Entity, Span
from thence.evaluation.scores import Pairs, Score, Scores
from thence.reading import chinese, english

Chains = list[set[Hashable]]
_PERSONAL = ("he", "him", "his", "she", "her", "i", "me", "my", "他", "她", "我")


def score_pronouns(pairs: Pairs) -> Scores:
    """A candidate is chosen if the pronoun's chain has a name there, or the same name elsewhere."""
    score = Score()
    for gold, predicted in pairs:
        pronoun = gold.meta["pronoun"]["start"]
        chain = next((e.chain for e in predicted.entities if _head(e).start == pronoun), None)
        heads = [_head(e) for e in predicted.entities if chain is not None and e.chain == chain]
        for candidate in gold.meta["candidates"]:
            name = Span.of(gold.text, candidate["start"], candidate["end"])
            chosen = any(head.overlaps(name) or head.text == name.text for head in heads)
            score.add(chosen and candidate["coref"], chosen, candidate["coref"])
    return {"pronouns": score}


def score_chains(pairs: Pairs) -> Scores:
    """MUC, B-cubed, CEAF-e and their mean, without singletons; then the mean of a baseline."""
    ours, baseline = np.zeros((2, 3, 4))
    for gold, predicted in pairs:
        wanted = _chains(gold.entities, range(len(gold.entities)))
        for totals, found in ((ours, predicted.entities), (baseline, _nearest(predicted))):
            totals += _counts(wanted, _chains(found, _aligned(found, gold.entities)))
    scores: Scores = {
        name: Rates(row)
        for name, row in zip(("MUC", "B-cubed", "CEAF-e"), ours[:, None], strict=True)
    }
    return scores | {"CoNLL": Rates(ours), "CoNLL, nearest matching mention": Rates(baseline)}


class Rates(Score):
    """The mean of measures whose precision and recall have numerators of their own."""

    def __init__(self, counts: np.ndarray) -> None:
        self._recall, self._precision = 100 * (counts[:, ::2] / counts[:, 1::2].clip(1)).T

    @property
    def f1(self) -> float:
        total = (self._precision + self._recall).clip(1e-9)
        return float(np.mean(2 * self._precision * self._recall / total))

    def summary(self) -> dict[str, float | None]:
        values = {"precision": self._precision.mean(), "recall": self._recall.mean(), "f1": self.f1}
        return {**{name: round(float(value), 1) for name, value in values.items()}, "gold": None}


def _head(entity: Entity) -> Span:
    return entity.head or entity


def _aligned(found: Sequence[Entity], gold: Sequence[Entity]) -> list[Hashable]:
    """For each mention, the index of the closest gold one whose head it shares, or else its own."""
    left, keys = dict(enumerate(gold)), []
    for number, entity in enumerate(found):
        gaps = {
            n: abs(other.start - entity.start) + abs(other.end - entity.end)
            for n, other in left.items()
            if _head(other).overlaps(_head(entity))
        }
        keys.append(min(gaps, key=gaps.__getitem__, default=-1 - number))
        left.pop(keys[-1], None)
    return list(keys)


def _chains(entities: Sequence[Entity], keys: Sequence[Hashable]) -> Chains:
    chains = defaultdict(set)
    for entity, key in zip(entities, keys, strict=True):
        if entity.chain is not None:
            chains[entity.chain].add(key)
    return [chain for chain in chains.values() if len(chain) > 1]


def _counts(gold: Chains, found: Chains) -> np.ndarray:
    """For each measure: recall's numerator and denominator, then precision's."""
    from scipy.optimize import linear_sum_assignment

    shared = np.array([[len(a & b) for b in found] for a in gold]).reshape(len(gold), len(found))
    sizes = [np.array([len(chain) for chain in side]) for side in (gold, found)]
    likeness = 2 * shared / (sizes[0][:, None] + sizes[1])
    best = likeness[linear_sum_assignment(likeness, maximize=True)].sum()
    sides = [
        [
            [(table - 1).clip(0).sum(), (size - 1).sum()],
            [((table**2).sum(1) / size).sum(), size.sum()],
            [best, len(size)],
        ]
        for table, size in zip((shared, shared.T), sizes, strict=True)
    ]
    return np.hstack(sides)


def _nearest(document: Document) -> list[Entity]:
    """The same mentions, each tied to the nearest earlier one with its head word.

    A name also matches one that holds it, and a pronoun takes the nearest name of a fitting type.
    """
    mentions = {_head(entity).end: entity for entity in document.entities}
    listed = {None, *(entity.chain for entity in document.entities)}
    for argument in (a for event in document.events for a in event.arguments):
        if argument.chain not in listed and argument.head:
            entity = Entity(argument.start, argument.end, argument.text, head=argument.head)
            mentions.setdefault(argument.head.end, entity)
    pronoun = (chinese if document.lang == "zh" else english).PRONOUN
    linked: list[Entity] = []
    for number, (_, entity) in enumerate(sorted(mentions.items())):
        word = _head(entity).text.lower()
        if pronoun.fullmatch(word):
            fits = (
                e for e in reversed(linked) if e.type and (e.type == "PER") == (word in _PERSONAL)
            )
        else:
            fits = (e for e in reversed(linked) if _matches(entity, e))
        linked.append(replace(entity, chain=next((e.chain for e in fits), number)))
    return linked


def _matches(one: Entity, other: Entity) -> bool:
    short, long = sorted((_head(one).text.lower(), _head(other).text.lower()), key=len)
    return short == long or bool(one.type and one.type == other.type and short in long)

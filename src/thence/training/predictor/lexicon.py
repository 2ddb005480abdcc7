"""What a predictor knows of words, so as to choose whom to predict for and how to say it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from thence.prediction.chains import RULES
from thence.prediction.cloze import Source
from thence.reading.reporting import REPORTING
from thence.training.lemmas import verb_forms

LEAST_SPEAKERS, SPEAKING = 2, 0.04
"""A head word is an actor's if so many of its chains, and this share, report something."""


def lexicon(sources: Sequence[Source], nodes: Sequence[str]) -> dict[str, Any]:
    chains = [chain for s in sources if s.narrative for chain in s.narrative.participants]
    every = Counter(chain.head for chain in chains)
    speakers = Counter(
        chain.head
        for chain in chains
        if any(link.lemma in REPORTING and link.step.slot == "subject" for link in chain.links)
    )
    actors = {h for h, n in speakers.items() if n >= max(LEAST_SPEAKERS, SPEAKING * every[h])}
    actors |= set(RULES[sources[0].lang].KINDS.values()) if actors else set()
    seen: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for chain in chains:
        for link in chain.links:
            if link.step.slot != "indirect":
                seen[link.step.predicate][link.step.slot, chain.head in actors] += 1
    themes = (node[:-1] for node in nodes if node.endswith(":") and node[:-1] in seen)
    return {
        "forms": verb_forms(dict.fromkeys(re.split("[ :]", node)[0] for node in nodes)),
        "actors": sorted(actors),
        "usual": {predicate: _usual(seen[predicate]) for predicate in themes},
    }


def _usual(counts: Counter[tuple[str, bool]]) -> tuple[str, bool]:
    """Whom it befalls (the object, if it takes one), and whether that is an actor."""
    objects = counts["object", True] + counts["object", False]
    slot = "object" if 3 * objects > counts.total() else "subject"
    return slot, 2 * counts[slot, True] > counts[slot, False]

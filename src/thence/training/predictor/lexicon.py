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
    kinds = RULES[sources[0].lang].KINDS
    actors |= set(kinds.values()) if actors else set()
    seen: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for chain in chains:
        for link in chain.links:
            # A place is no "someone", and a bare number may count people or things.
            if link.step.slot != "indirect" and chain.head != kinds["LOC"] and chain.head.isalpha():
                seen[link.step.predicate][link.step.slot, chain.head in actors] += 1
    stories = (s.narrative.story for s in sources if s.narrative)
    told = Counter(link.step.predicate for story in stories for link in story.links)
    themes = (node[:-1] for node in nodes if node.endswith(":") and node[:-1] in seen)
    return {
        "forms": verb_forms(dict.fromkeys(re.split("[ :]", node)[0] for node in nodes)),
        "actors": sorted(actors),
        "usual": {predicate: _usual(seen[predicate], told[predicate]) for predicate in themes},
    }


def _usual(counts: Counter[tuple[str, bool]], told: int) -> tuple[str, bool]:
    """Whom it befalls (the object, if it takes one), and whether that is an actor."""
    if 3 * counts.total() < told:  # it mostly stands alone, as a noun
        return "", False
    objects = counts["object", True] + counts["object", False]
    slot = "object" if 3 * objects > counts.total() else "subject"
    return slot, 3 * counts[slot, True] > counts[slot, False]

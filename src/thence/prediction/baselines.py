"""The paper's comparisons that need no network: PMI, Bigram, Word2vec and DeepWalk."""

from dataclasses import dataclass

import numpy as np

from thence.meaning.words import unit
from thence.prediction.graph import EventGraph
from thence.prediction.questions import NODE, SLOT, THEME, Batch
from thence.reading.arrays import Floats


@dataclass(frozen=True)
class Rule:
    """Every setting is chosen on dev."""

    method: str
    decay: float = 1.0
    """What an event counts for, against the one after it."""
    strength: float = 1.0
    """PMI's smoothing, the power of the prior that divides Bigram, or that of a cosine."""


def contributions(batch: Batch, rule: Rule, graph: EventGraph, vectors: Floats | None) -> Floats:
    """[question, context event, candidate], as the networks give."""
    context = batch.edges.shape[1]
    sources, targets = batch.steps[:, :context, None], batch.steps[:, None, context:]
    # A story's event has edges only to the story's, so it meets a candidate's theme.
    ends = np.where(sources[..., SLOT] == 1, targets[..., THEME], targets[..., NODE])
    if vectors is not None:
        cosines = (unit(vectors[sources[..., NODE]]) * unit(vectors[ends])).sum(-1)
        pairs = np.sign(cosines) * np.abs(cosines) ** rule.strength
    elif rule.method == "pmi":
        seen, expected = (a + b for a, b in graph.near_counts(sources[..., NODE], ends))
        pairs = np.log((seen + rule.strength) / (expected + rule.strength))
    else:
        seen = graph.near_counts(sources[..., NODE], ends)[0][0]
        totals = graph.near_totals
        pairs = seen / totals[sources[..., NODE]] * (totals.mean() / totals[ends]) ** rule.strength
    weights = rule.decay ** np.arange(context)[::-1, None] * (sources[..., SLOT] > 0)
    return (pairs * weights / weights.sum(1, keepdims=True).clip(1e-9)).astype(np.float32)

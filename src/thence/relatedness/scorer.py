"""The default score: learnt term weights, then a small network over two articles' likenesses."""

import io
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from thence.meaning.words import unit
from thence.models.folder import SHIPPED, Folder
from thence.reading.arrays import Floats
from thence.relatedness.description import Description
from thence.relatedness.profile import SKETCH, Profile, Profiles

SCORER = SHIPPED.parent / "relatedness"
KEPT_TERMS = 250
DAYS = 3.0
"""The odds fall with log(1 + gap / DAYS). At about five days they are as if undated."""


def term_weights(features: Any, weights: Mapping[str, Any], xp: Any = np) -> Any:
    """TF-IDF, scaled by what the article says about the term. Training passes torch as `xp`."""
    hidden = xp.tanh(features @ weights["term_in"] + weights["term_bias"])
    return features[:, :1] * (1 + features[:, 1:2]) * xp.exp(hidden @ weights["term_out"])


def logits(
    likenesses: Any,
    first: tuple[Any, Any],
    second: tuple[Any, Any],
    weights: Mapping[str, Any],
    xp: Any = np,
) -> Any:
    """Each side is whether its articles are Chinese, and the logarithm of their term counts."""
    across, chinese = (first[0] != second[0]) * 1.0, (first[0] & second[0]) * 1.0
    sizes = xp.minimum(first[1], second[1]) / 2 - 2, xp.maximum(first[1], second[1]) / 2 - 2
    sparse = xp.sqrt(likenesses[..., :SKETCH] + 1e-4)
    inputs = xp.concatenate([sparse, likenesses[..., SKETCH:]], -1)
    sides = xp.stack([across, chinese, *sizes], -1)
    hidden = xp.tanh(
        inputs @ weights["pair_in"] + sides @ weights["side_in"] + weights["pair_bias"]
    )
    linear = inputs @ weights["linear"] + weights["linear_bias"]
    return (
        linear[..., 0]
        + across * linear[..., 1]
        + chinese * linear[..., 2]
        + hidden @ weights["pair_out"]
    )


class Scorer:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self.weights = weights

    def profile(self, description: Description) -> Profile:
        values = unit(term_weights(description.term_features, self.weights).T)
        kept = np.sort(np.argsort(-values.sum(0), kind="stable")[:KEPT_TERMS])
        words = [(description.term_ids[kept], row[kept]) for row in values]
        bags = [*words, *description.bags, description.sketch]
        document = description.document
        return Profile.of(document.lang, document.date, values.shape[1], bags, description.dense)

    def against(self, many: Profiles, one: Profile) -> Floats:
        return self._scores(many.against(one)[:, None], many, Profiles([one]))[:, 0]

    def among(self, many: Profiles) -> Floats:
        return self._scores(many.among(), many, many)

    def _scores(self, likenesses: Floats, rows: Profiles, columns: Profiles) -> Floats:
        scores = np.empty(likenesses.shape[:2], np.float32)
        other = columns.chinese[None], np.log1p(columns.terms[None], dtype=np.float32)
        for start in range(0, len(scores), 256):
            part = slice(start, start + 256)
            own = rows.chinese[part, None], np.log1p(rows.terms[part, None], dtype=np.float32)
            days = rows.days[part, None]
            apart = np.log1p(np.abs(days - columns.days) / DAYS) - 1
            odds = logits(likenesses[part], own, other, self.weights)
            odds -= self.weights["days"] * apart * (days > 0) * (columns.days > 0)
            scores[part] = (1 + np.tanh(odds / 2)) / 2
        return scores * (rows.terms[:, None] > 0) * (columns.terms > 0)


@cache
def shipped_scorer() -> Scorer:
    data = Folder(SCORER, "reinstall thence").read("weights.npz")
    with np.load(io.BytesIO(data)) as arrays:
        return Scorer(dict(arrays))

"""A pair's score, looked at again in the company of the other articles.

Whether two articles tell one story depends on what else there is: a name that is rare in general
may be everywhere in this pile, and two reports years apart may be joined by those between.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from thence.meaning.words import shipped_words
from thence.reading.arrays import Floats
from thence.reading.windows import Ints
from thence.relatedness.description import DENSE
from thence.relatedness.profile import Profiles

HOPELESS = -7.0
"""A pair with lower log odds is left apart."""
FEATURES, LARGEST = 28, 800
_NEVER = -16.0


def _own_cosines(many: Profiles) -> Floats:
    """Of the articles' terms, with rarity counted among these articles and not in general news."""
    from scipy.sparse import csr_array

    size, (rows, ids, weights) = len(many.each), many.bags(0)
    distinct, columns, spread = np.unique(ids, return_inverse=True, return_counts=True)
    values = weights / shipped_words().rarity(ids).clip(1) * np.log((size + 6) / spread[columns])
    values /= np.sqrt(np.bincount(rows, values**2, size)).clip(1e-9)[rows]
    matrix = csr_array((values.astype(np.float32), (rows, columns)), (size, len(distinct) + 1))
    return (matrix @ matrix.T).toarray()


def _as_cosines(products: Floats) -> Floats:
    lengths = np.sqrt(np.diag(products)).clip(1e-9)
    return products / lengths / lengths[:, None]


def pair_features(many: Profiles, scores: Floats) -> tuple[Ints, Ints, Floats]:
    """The two articles of each pair that has a chance, and a row of features for it."""
    size = len(scores)
    itself = np.eye(size, dtype=bool)
    odds, cosines = np.log(scores.clip(1e-7) / (1 - scores).clip(1e-6)), _own_cosines(many)
    # Tiny values would only slow the products.
    ties = np.where(itself, 1, scores * (scores > 1e-5))
    likeness = np.where(itself, 0.1, cosines**2)
    first, second = np.nonzero(np.triu(odds > HOPELESS, 1))
    blended = [_as_cosines(weights @ cosines @ weights) for weights in (ties, likeness)]
    columns = [odds[first, second] / 4]
    for scale, matrix in zip(
        (4, 2, 3, 3), (cosines, _as_cosines(ties @ ties), *blended), strict=True
    ):
        columns.append(scale * np.sqrt(matrix[first, second]))
    # These tell two happenings of one kind, alike in all but their names, from one long story.
    for name in ("gist", "names", "entities", "triggers"):
        vectors = many.dense(DENSE.index(name))
        columns.append(3 * (vectors @ vectors.T)[first, second])
    best = np.sort(np.where(itself, _NEVER, odds), 1)[:, ::-1] / 4
    nearest = 4 * np.sqrt(np.sort(cosines * ~itself, 1)[:, ::-1])
    for trait in (
        best[:, 0],
        best[:, :5].mean(1),
        np.median(odds, 1) / 4,
        np.log(ties.sum(1)),
        nearest[:, 0],
        nearest[:, :5].mean(1),
        nearest[:, size // 4],
        np.log1p(many.terms) / 2 - 2,
    ):
        columns += (pick(trait[first], trait[second]) for pick in (np.minimum, np.maximum))
    one, other = many.chinese[first], many.chinese[second]
    columns += [one & other, one != other, np.full(len(first), np.log(min(size, LARGEST)) / 2 - 2)]
    return first, second, np.stack(columns, 1, dtype=np.float32)


def logits(features: Any, weights: Mapping[str, Any], xp: Any = np) -> Any:
    hidden = xp.tanh(features @ weights["company_in"] + weights["company_bias"])
    return hidden @ weights["company_out"] + features @ weights["company_linear"]


def in_company(many: Profiles, scores: Floats, weights: Mapping[str, Floats]) -> Floats:
    first, second, features = pair_features(many, scores)
    chances = np.zeros_like(scores)
    chances[first, second] = (1 + np.tanh(logits(features, weights) / 2)) / 2
    # Two languages share no terms, so the company has little to add there.
    return np.where(many.chinese[:, None] == many.chinese, chances + chances.T, scores)

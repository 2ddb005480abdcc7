"""What a collection teaches about its verbs: which matter there, and which go together."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from thence.errors import InputError
from thence.meaning.pagerank import pagerank
from thence.meaning.words import WordVectors, spelt, unit
from thence.reading.units import HAN

VERBS, RANK, LINKS = 4000, 50, 20
"""The commonest verbs are kept, in so many dimensions, each with so many edges."""


class Domain:
    def __init__(self, articles: Iterable[Sequence[str]]) -> None:
        """From the lemmas of each article's events."""
        from scipy.sparse import csr_array

        counts = [Counter(lemmas) for lemmas in articles]
        spread = Counter(lemma for count in counts for lemma in count)
        self.rows = {verb: n for n, (verb, _) in enumerate(spread.most_common(VERBS))}
        cells = [
            (self.rows[verb], n, times)
            for n, count in enumerate(counts)
            for verb, times in count.items()
            if verb in self.rows
        ]
        rows, columns, times = np.array(cells, np.int64).reshape(-1, 3).T
        expected = np.bincount(rows, times)[rows] * np.bincount(columns, times)[columns]
        pmi = np.log1p(times * times.sum() / expected).astype(np.float32)
        matrix = csr_array((pmi, (rows, columns)), (len(self.rows), len(counts)))
        places = _singular(matrix)
        self.places = unit(places)
        self.weights = np.ones(len(places))
        if len(places) > 1:
            products = places @ places.T
            np.fill_diagonal(products, 0)
            nearest = np.argsort(-products, 1)[:, :LINKS]
            edges = np.stack([np.indices(nearest.shape)[0].ravel(), nearest.ravel()], 1)
            strengths = products[tuple(edges.T)].clip(1e-6).astype(np.float64)
            self.weights = pagerank(edges, strengths, self.weights) * len(places)

    def weight(self, verb: str) -> float:
        """1 on average; a verb that the collection lacks gets the least."""
        row = self.rows.get(verb)
        return float(self.weights.min(initial=1) if row is None else self.weights[row])


def _singular(matrix: Any) -> np.ndarray:
    """Left singular vectors, scaled by their values."""
    from scipy.sparse.linalg import svds

    if min(matrix.shape) > 2 * RANK:
        left, values, _ = svds(matrix, RANK, v0=np.ones(min(matrix.shape), np.float32))
        return left * values
    return matrix.toarray()


@dataclass(slots=True)
class Verb:
    verb: str
    classes: list[str]
    similarity: float
    weight: float | None
    """Its PageRank in the collection, where 1 is the mean."""


def neighbours(word: str, words: WordVectors, domain: Domain | None, top: int) -> list[Verb]:
    """The verb itself, then the nearest of its language: the collection's, if there is one.

    There, verbs that share its articles or weigh more move up.
    """
    word = spelt(word).strip().lower()
    if not words.vector(word, True).any():
        raise InputError(f"{word!r} is no word; give a verb in its dictionary form")
    known = domain.rows if domain else words.classes
    others = [v for v in known if v != word and bool(HAN.match(v)) == bool(HAN.match(word))]
    similar = words.vectors(others, verbs=True) @ words.vector(word, True)
    ranked = similar
    if domain:
        rows = [domain.rows[verb] for verb in others]
        if word in domain.rows:
            ranked = ranked * (1 + domain.places[rows] @ domain.places[domain.rows[word]])
        ranked = ranked * domain.weights[rows] ** 0.1
    found = [(word, 1.0), *((others[n], similar[n]) for n in np.argsort(-ranked)[:top])]
    return [
        Verb(
            verb,
            words.classes.get(verb, [])[:3],
            round(float(similarity), 3),
            round(domain.weight(verb), 2) if domain else None,
        )
        for verb, similarity in found
    ]

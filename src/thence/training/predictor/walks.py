"""Vectors of the graph's nodes: skip-gram on the chains, and on random walks (DeepWalk)."""

from collections.abc import Iterable

import numpy as np
from gensim.models import Word2Vec

from thence.prediction.graph import EventGraph
from thence.reading.arrays import Floats

SIZE, WINDOW, PASSES = 64, 5, 10
WALKS, WALK_LENGTH = 10, 20


def skip_gram(
    sequences: Iterable[Iterable[int]], nodes: int, seed: int, passes: int = PASSES
) -> Floats:
    """Centred, and zero for a node that is in no sequence."""
    sentences = [[str(n) for n in sequence if n] for sequence in sequences]
    model = Word2Vec(
        sentences, vector_size=SIZE, window=WINDOW, min_count=1, sg=1, epochs=passes, seed=seed,
        workers=1,
    )  # fmt: skip
    vectors = np.zeros((nodes, SIZE), np.float32)
    vectors[list(map(int, model.wv.index_to_key))] = model.wv.vectors - model.wv.vectors.mean(0)
    return vectors


def deepwalk(graph: EventGraph, seed: int) -> Floats:
    """A step follows an edge either way, by its count. Near events count too, as few follow."""
    counts = (graph.near + graph.near.T).tocsr()
    chance, totals = np.random.default_rng(seed), np.append(0, counts.data.cumsum())
    walks = [np.tile(np.flatnonzero(np.diff(counts.indptr)), WALKS)]
    for _ in range(WALK_LENGTH - 1):
        drawn = chance.integers(*(totals[counts.indptr[walks[-1] + n]] for n in (0, 1)))
        walks.append(counts.indices[np.searchsorted(totals, drawn, "right") - 1])
    if not len(walks[0]):
        return np.zeros((len(graph.nodes), SIZE), np.float32)
    return skip_gram(np.array(walks).T.tolist(), len(graph.nodes), seed, 2)

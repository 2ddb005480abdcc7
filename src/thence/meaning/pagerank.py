"""PageRank on a weighted, undirected graph."""

import numpy as np
from numpy.typing import NDArray

from thence.reading.windows import Ints

DAMPING, ROUNDS = 0.85, 25
Reals = NDArray[np.float64]


def pagerank(edges: Ints, weights: Reals, restart: Reals) -> Reals:
    """The walk restarts at each node in proportion to `restart`."""
    sources, targets = np.concatenate([edges, edges[:, ::-1]]).T
    weights, size = np.concatenate([weights, weights]), len(restart)
    shares = DAMPING * weights / np.bincount(sources, weights, size)[sources]
    ranks = restart = restart / restart.sum()
    for _ in range(ROUNDS):
        ranks = np.bincount(targets, ranks[sources] * shares, size)
        ranks = ranks + (1 - ranks.sum()) * restart
    return ranks

"""One order from pair scores and dates.

Every entry gets a position on a line, so no cycle can arise. The positions are fitted to the pair
scores, the dated entries are put in an order that their dates allow, and the rest follow them.
"""

import heapq
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from thence.reading.arrays import Floats
from thence.reading.windows import Ints
from thence.timeline.extent import ALWAYS, Extent, meet

ROUNDS = 25
PRIOR = 0.05
"""The pull of an entry's own position, against 0.25 or less for each of its pairs."""
Line = NDArray[np.float64]


def solve(
    guesses: Floats, pairs: Ints, chances: Floats, dates: Sequence[Extent]
) -> list[list[int]]:
    """Steps of entries, earliest first.

    `guesses` are positions, and a row of `chances` is before, after and at once for that pair.
    """
    if not len(guesses):
        return []
    prior = guesses.astype(np.float64)
    before = (chances[:, 0] + chances[:, 2] / 2).astype(np.float64)
    line = _fit(prior, prior, pairs, before, np.ones(len(prior), bool))
    dated = [n for n in np.argsort(line, kind="stable").tolist() if dates[n] != ALWAYS]
    allowed = _allowed_order(dated, dates)
    rank = np.zeros(len(line), np.int64)
    rank[allowed] = np.arange(len(allowed))
    if allowed != dated:
        line[allowed] = line[dated]
        free = np.ones(len(line), bool)
        free[dated] = False
        line = _fit(line, prior, pairs, before, free)
    together = {frozenset(pair) for pair in pairs[chances.argmax(1) == 2].tolist()}
    steps: list[list[int]] = []
    shared: Extent | None = ALWAYS
    for n in np.lexsort([rank, line]).tolist():
        shared = shared and meet(shared, dates[n])
        if steps and shared and frozenset((steps[-1][-1], n)) in together:
            steps[-1].append(n)
        else:
            steps.append([n])
            shared = dates[n]
    return [sorted(step) for step in steps]


def _fit(line: Line, prior: Line, pairs: Ints, before: Line, free: NDArray[np.bool_]) -> Line:
    """Bradley-Terry: the gap between two positions is the log odds of their order."""
    first, second, size = pairs[:, 0], pairs[:, 1], len(line)
    pace = free / (np.bincount(pairs.ravel(), minlength=size) / 4 + PRIOR)
    for _ in range(ROUNDS):
        pull = before - 0.5 - np.tanh((line[second] - line[first]) / 2) / 2
        total = np.bincount(second, pull, size) - np.bincount(first, pull, size)
        line = line + pace * (total + PRIOR * (prior - line))
    return line


def _allowed_order(guessed: list[int], dates: Sequence[Extent]) -> list[int]:
    """Each time, the earliest guess among entries that no remaining one wholly precedes."""
    waiting = sorted(range(len(guessed)), key=lambda n: -dates[guessed[n]][0])
    endings = sorted(range(len(guessed)), key=lambda n: -dates[guessed[n]][1])
    ready: list[int] = []
    done: dict[int, int] = {}
    while len(done) < len(guessed):
        while endings[-1] in done:
            endings.pop()
        while waiting and dates[guessed[waiting[-1]]][0] <= dates[guessed[endings[-1]]][1]:
            heapq.heappush(ready, waiting.pop())
        best = heapq.heappop(ready)
        done[best] = guessed[best]
    return list(done.values())

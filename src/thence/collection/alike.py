"""Events by their meaning: the signs of their vectors shortlist, and the vectors rank."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from thence.collection.facts import Fact
from thence.collection.store import Store
from thence.meaning.events import shipped_vectors
from thence.meaning.triples import Triple
from thence.meaning.words import unit
from thence.reading.arrays import Floats
from thence.reading.windows import Ints

ALIKE = 0.6
"""The least cosine of a match."""
SLACK = 0.15
"""How far the signs may fall short of it."""
PREDICATE = 0.7
AT_ONCE = 1000


def search_vectors(triples: Sequence[Triple]) -> Floats:
    """Leaning to the predicate, so that the arrest of a protester is like that of Lee."""
    bare = [triple._replace(subject="", object="") for triple in triples]
    return unit(shipped_vectors().composed(triples) + PREDICATE * shipped_vectors().composed(bare))


def signs(vectors: Floats) -> Ints:
    return np.packbits(vectors > 0, axis=-1).view(np.uint64)


def _stored_signs(db: sqlite3.Connection) -> list[tuple[Ints, Ints, bytes]]:
    """In parts: articles' numbers, the byte at which each starts, and the signs."""
    rows, parts = db.execute("SELECT * FROM meanings"), []
    while part := rows.fetchmany(AT_ONCE):
        numbers, blobs = zip(*part, strict=True)
        parts.append((np.array(numbers), np.cumsum([0, *map(len, blobs)]), b"".join(blobs)))
    return parts


class Likeness:
    def __init__(self, triple: Triple) -> None:
        [self._vector] = search_vectors([triple])
        self._signs = signs(self._vector)
        self._most_apart = len(self._vector) * np.arccos(ALIKE - SLACK) / np.pi

    def shortlist(self, store: Store, among: list[int] | None) -> Iterator[tuple[int, list[int]]]:
        """Articles, the nearest first, with the places of their near facts."""
        found = [np.zeros((0, 3), np.int64)]
        for numbers, edges, data in store.cached(_stored_signs):
            rows = np.frombuffer(data, np.uint64).reshape(-1, len(self._signs))
            apart: Any = sum(np.bitwise_count(rows[:, n] ^ w) for n, w in enumerate(self._signs))
            near, firsts = np.flatnonzero(apart <= self._most_apart), edges // self._signs.nbytes
            owners = np.searchsorted(firsts, near, "right") - 1
            found.append(np.stack([numbers[owners], near - firsts[owners], apart[near]], 1))
        every = np.vstack(found)
        every = every if among is None else every[np.isin(every[:, 0], among)]
        owners, places, apart = every.T
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        stops = np.append(starts[1:], len(owners))
        for n in np.argsort(np.minimum.reduceat(apart, starts), kind="stable"):
            yield int(owners[starts[n]]), places[starts[n] : stops[n]].tolist()

    def cosines(self, facts: Sequence[Fact]) -> list[float]:
        return (search_vectors([fact.triple for fact in facts]) @ self._vector).tolist()

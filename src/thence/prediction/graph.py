"""The narrative event graph: how often one event follows another, as sparse matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_array, csr_array

from thence.prediction.chains import Step
from thence.prediction.edges import Edge, commonest
from thence.reading.arrays import Floats
from thence.reading.windows import Ints

WINDOW = 12
"""Two events of a chain are near if the second comes within so many steps."""
SMOOTHING = 2.0
Ways = tuple[Floats, Floats]
"""Forwards and backwards."""
UNKNOWN = 0
"""The number of every event that is no node. It has no edges."""


def count_pairs(nodes: Ints, chains: Ints, size: int, window: int) -> Any:
    """`nodes` holds all chains end to end, and `chains` says which each belongs to."""
    total = csr_array((size, size), dtype=np.int32)
    for gap in range(1, window + 1):
        first, second = nodes[:-gap], nodes[gap:]
        kept = (chains[:-gap] == chains[gap:]) & (first != UNKNOWN) & (second != UNKNOWN)
        ones = np.ones(kept.sum(), np.int32)
        total += coo_array((ones, (first[kept], second[kept])), (size, size)).tocsr()
    return total


def _pruned(counts: Any, least: int) -> Any:
    kept = counts.multiply(counts >= least).tocsr()
    kept.eliminate_zeros()
    return kept


class _Entries:
    """A sparse matrix's entries at indices that broadcast. scipy would scan a row for each."""

    def __init__(self, matrix: Any) -> None:
        entries, self._size = matrix.sorted_indices().tocoo(), np.int64(matrix.shape[1])
        self._keys = np.append(entries.row * self._size + entries.col, np.iinfo(np.int64).max)
        self._values = np.append(entries.data, np.zeros(1, entries.dtype))

    def __call__(self, rows: Ints, columns: Ints) -> Any:
        wanted = rows * self._size + columns
        places = np.searchsorted(self._keys, wanted)
        return self._values[places] * (self._keys[places] == wanted)


class EventGraph:
    """A node is `predicate:slot`. `follows` counts the next event, and `near` the next few."""

    def __init__(self, nodes: Sequence[str], follows: Any, near: Any = None) -> None:
        self.nodes, self.follows = nodes, follows
        self.near = follows if near is None else near
        self.numbers = {node: n for n, node in enumerate(nodes)}
        self.leaving = np.asarray(follows.sum(1), np.float32).clip(1)

    @classmethod
    def of_chains(
        cls, nodes: Sequence[str], events: Ints, chains: Ints, window: int = WINDOW
    ) -> EventGraph:
        follows = count_pairs(events, chains, len(nodes), 1)
        near = count_pairs(events, chains, len(nodes), window) if window > 1 else None
        return cls(nodes, follows, near)

    @classmethod
    def of_counts(cls, counts: Iterable[tuple[str, str, int]]) -> EventGraph:
        numbers = {"": UNKNOWN}
        rows = [
            (numbers.setdefault(a, len(numbers)), numbers.setdefault(b, len(numbers)), count)
            for a, b, count in counts
        ]
        sources, targets, values = np.array(rows, np.int32).reshape(-1, 3).T
        return cls(list(numbers), csr_array((values, (sources, targets)), (len(numbers),) * 2))

    def without(self, part: EventGraph | None, least: int) -> EventGraph:
        """Less the chains of `part`, and less the near pairs seen fewer than `least` times."""
        follows = self.follows - part.follows if part else self.follows
        near = _pruned(self.near - part.near if part else self.near, least)
        return EventGraph(self.nodes, _pruned(follows.multiply(near > 0), 1), near)

    def arrays(self) -> dict[str, Any]:
        matrices = {"follows": self.follows, "near": self.near}
        parts = ("data", "indices", "indptr")
        return {f"{k} {part}": getattr(m, part) for k, m in matrices.items() for part in parts}

    @classmethod
    def from_arrays(cls, nodes: Sequence[str], arrays: Mapping[str, Any]) -> EventGraph:
        parts, shape = ("data", "indices", "indptr"), (len(nodes),) * 2
        follows, near = (
            csr_array(tuple(arrays[f"{name} {part}"] for part in parts), shape)
            for name in ("follows", "near")
        )
        return cls(nodes, follows, near)

    @cached_property
    def near_totals(self) -> Floats:
        return np.asarray(self.near.sum(1), np.float32).clip(1)

    @cached_property
    def _both_ways(self) -> tuple[Any, Floats, Floats]:
        """One lookup finds both directions, as the two parts of a complex number."""
        near = self.near.astype(np.complex64)
        both = _Entries((near + np.complex64(1j) * near.T).tocsr())
        out, into = (np.asarray(self.near.sum(axis), np.float32) for axis in (1, 0))
        # Stories and participants are two graphs in one, each with its own total.
        story = np.array([node.endswith(":") for node in self.nodes])
        return both, out / np.where(story, out[story].sum(), out[~story].sum()).clip(1), into

    def near_counts(self, sources: Ints, targets: Ints) -> tuple[Ways, Ways]:
        """Seen, and expected by chance."""
        both, out, into = self._both_ways
        seen = both(sources, targets)
        return (seen.real, seen.imag), (out[sources] * into[targets], into[sources] * out[targets])

    def lifts(self, sources: Ints, targets: Ints) -> Floats:
        """Logarithms of how much more often than by chance two events are near.

        The last axis holds forwards, backwards, and either way with more trust in a few sightings.
        """
        seen, expected = self.near_counts(sources, targets)
        ratios: list[Any] = [
            (one + SMOOTHING) / (other + SMOOTHING)
            for one, other in zip(seen, expected, strict=True)
        ]
        ratios.append((sum(seen) + SMOOTHING / 5) / (sum(expected) + SMOOTHING / 5))
        return np.log(np.stack(ratios, -1))

    @cached_property
    def _follows(self) -> _Entries:
        return _Entries(self.follows.astype(np.float32))

    def transitions(self, sources: Ints, targets: Ints) -> Floats:
        return self._follows(sources, targets) / self.leaving[sources]

    def edges(self, among: Any = None) -> Iterator[Edge]:
        """All of them, or those where the mask `among` has an entry."""
        entries = (self.follows if among is None else self.follows.multiply(among)).tocoo()
        for a, b, count in zip(entries.row, entries.col, entries.data.tolist(), strict=True):
            if count:
                chance = round(count / float(self.leaving[a]), 4)
                yield Edge(self.nodes[a], self.nodes[b], int(count), chance)

    def around(self, step: Step, top: int) -> tuple[list[Edge], list[Edge]]:
        """The commonest edges into an event, and out of it."""
        wanted = np.isin(self.nodes, step.nodes)
        into, out = (self.edges(mask) for mask in (wanted[None], wanted[:, None]))
        return commonest(into, top), commonest(out, top)

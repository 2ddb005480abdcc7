"""Profiles: articles as vectors, so that every likeness of two is a dot product."""

from __future__ import annotations

import datetime as dt
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from thence.reading.arrays import Floats
from thence.reading.windows import Ints
from thence.relatedness.description import BAGS, DENSE, Bag

SPARSE = ("words", "key words", *BAGS)
LIKENESSES = (*SPARSE, *DENSE)
SKETCH = len(SPARSE)
"""The place of the sketch among a profile's bags. It finds copies, and is no part of the score."""
_HEAD = struct.Struct(f"<3i{SKETCH + 1}i")
_SCALE = 400
"""Dense vectors are stored as this many times their value, in int8."""


@dataclass(slots=True)
class Profile:
    chinese: bool
    day: int
    """The article's date as an ordinal, or 0."""
    terms: int
    bags: list[Bag]
    dense: Ints

    @classmethod
    def of(
        cls, lang: str | None, date: str | None, terms: int, bags: list[Bag], dense: Floats
    ) -> Profile:
        """Rounded as it is stored, so that a score is the same in and out of a collection."""
        day = dt.date.fromisoformat(date[:10]).toordinal() if date else 0
        small = [(ids.astype("<i4"), weights.astype("<f2")) for ids, weights in bags]
        rounded = np.rint(dense * _SCALE).clip(-127, 127).astype(np.int8)
        return cls(lang == "zh", day, terms, small, rounded)  # type: ignore[arg-type]

    def to_bytes(self) -> bytes:
        head = _HEAD.pack(self.chinese, self.day, self.terms, *(len(ids) for ids, _ in self.bags))
        arrays = [array for bag in self.bags for array in bag]
        return b"".join([head, *(array.tobytes() for array in (*arrays, self.dense))])

    @classmethod
    def from_bytes(cls, data: bytes) -> Profile:
        chinese, day, terms, *sizes = _HEAD.unpack_from(data)
        bags: list[Any] = []
        at = _HEAD.size
        for size in sizes:
            bags.append(
                (
                    np.frombuffer(data, "<i4", size, at),
                    np.frombuffer(data, "<f2", size, at + 4 * size),
                )
            )
            at += 6 * size
        dense: Any = np.frombuffer(data, np.int8, offset=at).reshape(len(DENSE), -1)
        return cls(bool(chinese), day, terms, bags, dense)


class Profiles:
    """Several, as matrices."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.each = profiles
        self.chinese = np.array([profile.chinese for profile in profiles])
        self.days = np.array([profile.day for profile in profiles])
        self.terms = np.array([profile.terms for profile in profiles])

    def dense(self, n: int) -> Floats:
        return np.array([profile.dense[n] for profile in self.each]) / np.float32(_SCALE)

    def bags(self, n: int) -> tuple[Ints, Ints, Floats]:
        """Row, id and weight of every entry."""
        ids, weights = zip(*(profile.bags[n] for profile in self.each), strict=True)
        rows = np.repeat(np.arange(len(ids)), list(map(len, ids)))
        return rows, np.concatenate(ids), np.concatenate(weights).astype(np.float32)

    def sparse(self, n: int) -> Any:
        from scipy.sparse import csr_array

        rows, ids, weights = self.bags(n)
        distinct, columns = np.unique(ids, return_inverse=True)
        return csr_array((weights, (rows, columns)), (len(self.each), len(distinct) + 1))

    def against(self, one: Profile) -> Floats:
        """Each likeness of each to `one`."""
        found = []
        for n, (own_ids, own_weights) in enumerate(one.bags[:SKETCH]):
            rows, ids, weights = self.bags(n)
            places = np.searchsorted(own_ids, ids)
            shared = np.append(own_ids, -1)[places] == ids
            products = weights[shared] * own_weights[places[shared]]
            found.append(np.bincount(rows[shared], products, len(self.each)))
        found += (self.dense(n) @ vector / _SCALE for n, vector in enumerate(one.dense))
        return np.stack(found, -1).astype(np.float32)

    def among(self) -> Floats:
        """Each likeness of each to each."""
        found = np.empty((len(self.each), len(self.each), len(LIKENESSES)), np.float32)
        for n in range(len(LIKENESSES)):
            matrix: Any = self.sparse(n) if n < SKETCH else self.dense(n - SKETCH)
            found[..., n] = (matrix @ matrix.T).toarray() if n < SKETCH else matrix @ matrix.T
        return found

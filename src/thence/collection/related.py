"""The articles most like one article: an index shortlists, and the full score ranks."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from thence.collection.facts import load_facts
from thence.collection.store import Store
from thence.meaning.words import shipped_words
from thence.relatedness.description import DENSE
from thence.relatedness.evidence import Outline, Shared, shared
from thence.relatedness.profile import Profile, Profiles
from thence.relatedness.scorer import shipped_scorer
from thence.relatedness.stories import best_of, key_terms

QUERY_TERMS, POSTINGS = 50, 1000
"""So many of the article's terms are looked up, each among the articles that weigh it most."""
BY_TERMS, BY_GIST = 200, 60
AT_ONCE = 2000


@dataclass(slots=True)
class Related:
    id: str
    title: str
    date: str | None
    score: float
    evidence: list[Shared]


def _gists(db: sqlite3.Connection) -> tuple[np.ndarray, ...]:
    numbers, chinese, data = zip(*db.execute("SELECT * FROM gists"), (0, 0, b""), strict=True)
    return (
        np.array(numbers[:-1]),
        np.array(chinese[:-1], bool),
        np.frombuffer(b"".join(data), np.int8),
    )


class Finder:
    def __init__(self, store: Store) -> None:
        self._store = store

    def related(
        self, profile: Profile, outline: Outline, own: int, top: int, exact: bool
    ) -> list[Related]:
        db = self._store.db
        if exact or self._store.value("SELECT max(number) FROM articles") <= 2 * BY_TERMS:
            rows = db.execute("SELECT number, data FROM profiles")
        else:
            numbers = {*self._by_terms(profile, top), *self._by_gist(profile, top)}
            query = (
                "SELECT number, data FROM profiles WHERE number IN (SELECT value FROM json_each(?))"
            )
            rows = db.execute(query, (json.dumps(sorted(numbers)),))
        best: list[tuple[float, int]] = []
        while part := list(islice(rows, AT_ONCE)):
            scores = shipped_scorer().against(
                Profiles([Profile.from_bytes(data) for _, data in part]), profile
            )
            found = (
                (-score, n) for score, (n, _) in zip(scores.tolist(), part, strict=True) if n != own
            )
            best = sorted([*best, *found])[:top]
        query = "SELECT id, title, date FROM articles WHERE number = ?"
        return [
            Related(
                name,
                title,
                date,
                round(-score, 4),
                shared(outline, load_facts(db, n).outline, shipped_words()),
            )
            for score, n in best
            for name, title, date in db.execute(query, (n,))
        ]

    def _by_terms(self, profile: Profile, top: int) -> Iterable[int]:
        query = """SELECT group_concat(number || ' ' || weight, ' ')
            FROM (SELECT * FROM postings WHERE term = ? ORDER BY weight DESC LIMIT ?)"""
        lists = [np.zeros((0, 2))]
        for term, own in key_terms(profile, QUERY_TERMS):
            # One string crosses into Python several times as fast as a thousand rows.
            [text] = self._store.db.execute(query, (term, POSTINGS + top)).fetchone()
            lists.append(np.fromstring(text or "", np.int64, sep=" ").reshape(-1, 2) * [1, own])
        numbers, products = np.vstack(lists).T
        distinct, places = np.unique(numbers.astype(np.int64), return_inverse=True)
        totals = np.bincount(places, products).astype(np.float32)
        return distinct[best_of(totals, BY_TERMS + 2 * top)].tolist()

    def _by_gist(self, profile: Profile, top: int) -> Iterable[int]:
        """The nearest of each language, since no term joins the two."""
        numbers, chinese, data = self._store.cached(_gists)
        gists = data.reshape(-1, profile.dense.shape[1])
        gist = profile.dense[DENSE.index("gist")].astype(np.float32)
        parts = np.array_split(gists, 1 + len(gists) // AT_ONCE)
        cosines = np.concatenate([part.astype(np.float32) @ gist for part in parts])
        for rows in (chinese, ~chinese):
            yield from numbers[rows][best_of(cosines[rows], BY_GIST + top)].tolist()

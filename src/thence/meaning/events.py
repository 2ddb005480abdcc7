"""Event vectors, and the tone and intents that they carry."""

import json
import os
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from thence.document import Document
from thence.meaning.compositions import encode, part_vectors, tone_logits
from thence.meaning.triples import Triple, features, triple_of
from thence.meaning.words import unit
from thence.models.arrays import unpack_arrays
from thence.models.folder import SHIPPED, Folder, loaded
from thence.reading.arrays import Floats

VECTORS = SHIPPED.parent / "vectors"
AT_ONCE = 512
PART_WEIGHTS = 0.45, 0.5, 1.0
ANYONE = {"en": "person", "zh": "他"}
NEGATED_TONE = -0.5
"""No rescue is bad news and no death is good, but less so than the thing itself."""


class EventVectors:
    def __init__(self, path: Path = VECTORS) -> None:
        cure = "reinstall thence" if path == VECTORS else "train or copy the vectors again"
        self.folder = Folder(path, cure)
        self._weights = unpack_arrays(self.folder.read("weights.npz"))
        keys = self.folder.read("keys.txt").decode().split("\n")
        self._rows = {key: row for row, key in enumerate(keys)}
        self.size = len(self._weights["tone_in"])
        self._part = lru_cache(maxsize=30_000)(self._worked_out)

    def _worked_out(self, text: str, verb: bool) -> Floats:
        base, keys = features(text, verb)
        table = self._weights["corrections"]
        correction = np.zeros(table.shape[1], np.float32)
        for key, weight in keys.items():
            if (row := self._rows.get(key)) is not None:
                correction += weight * table[row]
        return np.concatenate([base, correction])

    def embed(self, triples: Sequence[Triple]) -> Floats:
        """One row of length 1 an event: the network's vector, then a little of its words'.

        The network alone says little about how far apart two unlike events are.
        """
        vectors = self.composed(triples)
        if not (share := self.folder.manifest.get("word_share")):
            return vectors
        words = np.zeros((len(triples), len(self._weights["noun"])), np.float32)
        for n, weight in enumerate(PART_WEIGHTS if triples else ()):
            words += (
                weight * np.array([self._part(t[n], n == 1) for t in triples])[:, : words.shape[1]]
            )
        return unit(np.hstack([(1 - share) ** 0.5 * vectors, share**0.5 * unit(words)]))

    def composed(self, triples: Sequence[Triple]) -> Floats:
        """The network's vectors, of length 1."""
        rows = np.empty((len(triples), self.size), np.float32)
        for start in range(0, len(triples), AT_ONCE):
            rows[start : start + AT_ONCE] = self._with_parts(triples[start : start + AT_ONCE])[0]
        return rows

    def _with_parts(self, triples: Sequence[Triple]) -> tuple[Floats, ...]:
        *texts, negated = zip(*triples, strict=True)
        s, p, o = (self._parts(part, n == 1) for n, part in enumerate(texts))
        column, composition = (
            np.array(negated, np.float32)[:, None],
            self.folder.manifest["composition"],
        )
        return unit(encode(s, p, o, column, composition, self._weights, np)), s, p, o

    def _parts(self, texts: Sequence[str], verb: bool) -> Floats:
        rows = np.array([self._part(text, verb) for text in texts])
        split = len(self._weights["noun"])
        return part_vectors(rows[:, :split], rows[:, split:], verb, self._weights)

    def tones(self, triples: Sequence[Triple]) -> list[float]:
        """From -1 to 1."""
        vectors = self.composed([triple._replace(negated=False) for triple in triples])
        signs = np.array([NEGATED_TONE if triple.negated else 1 for triple in triples])
        tones = signs * np.tanh(tone_logits(vectors, self._weights, np) / 2)
        return (tones.round(2) + 0.0).tolist()  # adding turns -0.0 into 0.0

    def intents(self, triples: Sequence[Triple], top: int) -> list[list[str]]:
        """In each event's language, the likeliest first."""
        texts, arrays = self._intents
        found = []
        for start in range(0, len(triples), AT_ONCE):
            some = triples[start : start + AT_ONCE]
            views = np.hstack(self._with_parts(some)) @ arrays["view"]
            for triple, view in zip(some, views, strict=True):
                lang = "zh" if triple.chinese else "en"
                scores = arrays[lang] @ view + arrays[f"{lang}+"]
                found.append([texts[lang][n] for n in np.argsort(-scores)[:top]])
        return found

    @cached_property
    def _intents(self) -> tuple[dict[str, list[str]], dict[str, Floats]]:
        read = self.folder.read
        return json.loads(read("intents.json")), unpack_arrays(read("intents.npz"))


@cache
def shipped_vectors() -> EventVectors:
    return EventVectors()


def vectors_in(folder: str | os.PathLike[str] | None) -> EventVectors:
    return shipped_vectors() if folder is None else loaded(EventVectors, folder)


def add_sentiment(document: Document) -> None:
    """A person's name says nothing of the tone, and its letters would only add noise."""
    people = [entity.text for entity in document.entities if entity.type == "PER"]
    anyone = dict.fromkeys([*people, *" ".join(people).split()], ANYONE[document.lang or "en"])
    triples = (triple_of(event) for event in document.events)
    tones = shipped_vectors().tones(
        [Triple(anyone.get(s, s), p, anyone.get(o, o), negated) for s, p, o, negated in triples]
    )
    for event, tone in zip(document.events, tones, strict=True):
        event.sentiment = tone


def add_intents(document: Document, top: int = 3) -> None:
    found = shipped_vectors().intents(list(map(triple_of, document.events)), top)
    for event, intents in zip(document.events, found, strict=True):
        event.intents = intents

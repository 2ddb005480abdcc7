"""The static bilingual table of word vectors. Unknown words are composed from their pieces."""

import io
import json
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from thence.models.folder import SHIPPED, Folder
from thence.reading.arrays import Floats
from thence.reading.units import HAN, IGNORED, fold
from thence.reading.windows import Ints

WORDS = SHIPPED.parent / "words"
VERB = "\t"
"""Marks the rows of specialised verbs in the list of words."""
RARITY_STEP = 1 / 16


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def mean(vectors: Floats) -> Floats:
    """Zero where there are none."""
    return vectors.sum(0) / max(1, len(vectors))


def spelt(text: str) -> str:
    """As the table and its tokenizer know words: folded, with a space before a Latin one."""
    text = " ".join(fold(text).replace(IGNORED, "").split())
    return text if HAN.match(text) else " " + text


class WordVectors:
    def __init__(self, path: Path = WORDS) -> None:
        self.folder = Folder(path, "reinstall thence")
        self._table: Ints = np.load(io.BytesIO(self.folder.read("vectors.npy")))
        self._weights: Floats = np.load(io.BytesIO(self.folder.read("weights.npy")))
        self._tokenizer = Tokenizer.from_buffer(self.folder.read("tokenizer.json"))
        words = self.folder.read("words.txt").decode().split("\n")
        self._rows = dict(
            zip(words, range(len(self._table) - len(words), len(self._table)), strict=True)
        )
        self.size = self._table.shape[1]
        self.vector = lru_cache(maxsize=20_000)(self._vector)

    def _vector(self, phrase: str, verb: bool = False) -> Floats:
        """Of length 1, or 0 where there is no word. A `verb` gets its specialised vector."""
        word = spelt(phrase).strip()
        row = self._rows.get(VERB + word.lower()) if verb else None
        row = row or self._rows.get(word)
        return unit(self._table[row].astype(np.float32)) if row else self.gist(phrase)

    def knows(self, word: str) -> bool:
        """Whether the word has a vector of its own, and is not composed."""
        return len(self._pieces(word)) == 1 or word in self._rows or VERB + word in self._rows

    def _pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(spelt(text), add_special_tokens=False).ids

    def vectors(self, phrases: Sequence[str], verbs: bool = False) -> Floats:
        rows = [self.vector(phrase, verbs) for phrase in phrases]
        return np.array(rows, np.float32).reshape(-1, self.size)

    def cosine(self, one: str, other: str, verbs: bool = False) -> float:
        return float(self.vector(one, verbs) @ self.vector(other, verbs))

    def gist(self, text: str) -> Floats:
        """The mean of a text's pieces, in which common ones count for little."""
        ids = self._pieces(text)
        return unit(self._weights[ids] @ self._table[ids].astype(np.float32))

    def rarity(self, term_ids: Ints) -> Floats:
        """Inverse document frequency in general news."""
        return self._rarities[term_ids % len(self._rarities)] * np.float32(RARITY_STEP)

    @cached_property
    def _rarities(self) -> Ints:
        with np.load(io.BytesIO(self.folder.read("rarity.npz"))) as arrays:
            return arrays["rarity"]

    @cached_property
    def classes(self) -> dict[str, list[str]]:
        """The VerbNet classes of each specialised verb."""
        return json.loads(self.folder.read("classes.json"))


@cache
def shipped_words() -> WordVectors:
    return WordVectors()

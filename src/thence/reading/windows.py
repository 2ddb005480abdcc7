"""Windows: the stretches of text that the network reads in one go."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thence.reading.units import HAN, IGNORED, UNIT

MAX_PIECES = 128
"""Training has few longer sentences, and the network misses events in them."""
PART_PIECES, OVERLAP = 96, 40
BATCH_PIECES = 320
SPARE_PIECES = 20
"""Padding that costs about as much as one more run of the network."""
LOWER, TITLE, UPPER, NUMBER, MARK, HAN_ALONE, HAN_FIRST, HAN_INSIDE, HAN_LAST = range(9)
SHAPES = 9
Ints = NDArray[np.int64]


@dataclass(slots=True)
class Window:
    words: list[str]
    starts: list[int]
    ends: list[int]
    pieces: list[int]
    units: list[tuple[int, int, int, int]]
    """For each unit: its first and last piece, the id of its own character or word, its shape."""
    owned: range
    """The units that this window answers for; the rest are a neighbour's."""


class Cutter:
    """Cuts text into windows of word pieces.

    Chinese is encoded in the multi-character pieces of pre-training, a third fewer than its
    characters, while spans still start and end at any character.
    """

    def __init__(self, tokenizer: Any, opening: int, closing: int) -> None:
        self._tokenizer, self._opening, self._closing = tokenizer, opening, closing
        self._word = lru_cache(maxsize=50_000)(self._encode_word)

    def windows(
        self, folded: str, sentences: Sequence[tuple[int, int]], lang: str, pack: int = 0
    ) -> Iterator[Window]:
        """A window a sentence, or several sentences up to `pack` pieces. Long ones overlap."""
        held: Window | None = None
        for start, end in sentences:
            matches = list(UNIT.finditer(folded, start, end))
            if not matches:
                continue
            words = [match[0].replace(IGNORED, "") for match in matches]
            if lang == "en" and folded[start:end].isupper():  # capitals carry no information here
                words = [word.lower() for word in words]
            window = self.encode(words, [m.start() for m in matches], [m.end() for m in matches])
            if held and len(held.pieces) + len(window.pieces) <= pack:
                held = self.encode(
                    held.words + words, held.starts + window.starts, held.ends + window.ends
                )
                continue
            if held:
                yield from self._split(held, pack)
            held = window
        if held:
            yield from self._split(held, pack)

    def encode(self, words: list[str], starts: list[int], ends: list[int]) -> Window:
        pieces = [self._opening]
        units: list[tuple[int, int, int, int]] = []
        coded = [self._word(word) for word in words]
        n = 0
        while n < len(words):
            ids, shape = coded[n]
            if shape != HAN_ALONE:
                units.append((len(pieces), len(pieces) + len(ids) - 1, ids[0], shape))
                pieces += ids
                n += 1
                continue
            stop = n + 1
            while (
                stop < len(words) and coded[stop][1] == HAN_ALONE and starts[stop] == ends[stop - 1]
            ):
                stop += 1
            # Headlines part their clauses with a space.
            gap = " " if n and coded[n - 1][1] == HAN_ALONE else ""
            run = self._tokenizer.encode(gap + "".join(words[n:stop]), add_special_tokens=False)
            place = {}
            for piece, (left, right) in enumerate(run.offsets, len(pieces)):
                left = max(left, len(gap))
                for at in range(left, right):
                    first, last = at == left, at == right - 1
                    edge = (HAN_INSIDE, HAN_LAST, HAN_FIRST, HAN_ALONE)[2 * first + last]
                    place[at - len(gap)] = piece, edge
            for at in range(stop - n):
                piece, edge = place[at]
                units.append((piece, piece, coded[n + at][0][-1], edge))
            pieces += run.ids
            n = stop
        return Window(words, starts, ends, [*pieces, self._closing], units, range(len(words)))

    def _encode_word(self, word: str) -> tuple[list[int], int]:
        if HAN.match(word):
            shape = HAN_ALONE
        elif word[0].isdigit():
            shape, word = NUMBER, " " + word
        elif word[0].isalpha():
            shape = LOWER if not word[0].isupper() else UPPER if word[1:].isupper() else TITLE
            word = " " + word
        else:
            shape, word = MARK, '"' if word in ("``", "''") else word
        return self._tokenizer.encode(word, add_special_tokens=False).ids or [self._closing], shape

    def _split(self, window: Window, pack: int) -> Iterator[Window]:
        if len(window.pieces) <= max(MAX_PIECES, pack):
            yield window
            return
        firsts = [unit[0] for unit in window.units]
        lasts = [unit[1] for unit in window.units]
        start = owned = 0
        while owned < len(firsts):
            stop = end = max(owned + 1, bisect_right(lasts, firsts[start] + PART_PIECES))
            if stop < len(firsts):
                end = max(owned + 1, bisect_left(firsts, firsts[stop] - OVERLAP // 2))
            part = self.encode(
                window.words[start:stop], window.starts[start:stop], window.ends[start:stop]
            )
            part.owned = range(owned - start, end - start)
            yield part
            owned = end
            if stop < len(firsts):
                start = bisect_left(firsts, firsts[stop] - OVERLAP)


def stack(windows: Sequence[Window]) -> dict[str, Ints]:
    """The encoder's inputs, padded on the right."""
    pieces = np.zeros((len(windows), max(len(w.pieces) for w in windows)), np.int64)
    units = np.zeros((len(windows), max(len(w.units) for w in windows), 4), np.int64)
    for row, window in enumerate(windows):
        pieces[row, : len(window.pieces)] = window.pieces
        units[row, : len(window.units)] = window.units
    return {
        "pieces": pieces,
        "piece_counts": np.array([len(w.pieces) for w in windows], np.int64),
        "units": units,
        "unit_counts": np.array([len(w.units) for w in windows], np.int64),
    }


def by_length(windows: Sequence[Window], pieces: int = BATCH_PIECES) -> Iterator[list[Window]]:
    """Batches of windows of about one length."""
    batch: list[Window] = []
    padding = 0
    for window in sorted(windows, key=lambda window: -len(window.pieces)):
        if batch:
            longest = len(batch[0].pieces)
            padding += longest - len(window.pieces)
            if padding > SPARE_PIECES or (len(batch) + 1) * longest > pieces:
                yield batch
                batch, padding = [], 0
        batch.append(window)
    if batch:
        yield batch

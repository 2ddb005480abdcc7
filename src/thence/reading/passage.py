"""A passage: a run of sentences as one row of units, which is how order and coreference read."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from thence.document import Document, Span
from thence.reading.arrays import Floats
from thence.reading.language import detect
from thence.reading.sentences import sentences
from thence.reading.units import fold
from thence.reading.windows import Cutter, Ints, Window

PASSAGE_UNITS = 3000
"""A longer article is read in parts, which bounds the memory that its unit vectors take."""
INSIDE, OPENS_SENTENCE, OPENS_LINE = range(3)
Spanned = TypeVar("Spanned", bound=Span)


@dataclass(slots=True)
class Passage:
    folded: str
    """The whole article, as the network sees it."""
    windows: list[Window]
    starts: Ints
    ends: Ints
    marks: Ints
    """For each unit: its own id, its last piece, and what it opens."""
    sentences: Ints
    """For each unit, the number of its sentence in the article."""

    @classmethod
    def of(cls, windows: list[Window], sentence_starts: Ints, folded: str) -> Passage:
        table = np.array(
            [
                (w.starts[n], w.ends[n], w.units[n][2], w.pieces[w.units[n][1]], INSIDE)
                for w in windows
                for n in w.owned
            ]
        )
        starts, ends, marks = table[:, 0], table[:, 1], np.ascontiguousarray(table[:, 2:])
        numbers = np.searchsorted(sentence_starts, starts, "right") - 1
        for n in np.flatnonzero(np.diff(numbers, prepend=-1)).tolist():
            new_line = not n or "\n" in folded[ends[n - 1] : starts[n]]
            marks[n, 2] = OPENS_LINE if new_line else OPENS_SENTENCE
        return cls(folded, windows, starts, ends, marks, numbers)

    def holds(self, spans: list[Spanned]) -> list[Spanned]:
        """Those of a sorted list that start here."""
        first, stop = (
            bisect_left(spans, edge, key=lambda span: span.start)
            for edge in (self.starts[0], self.ends[-1])
        )
        return spans[first:stop]

    def units(self, spans: Sequence[Span]) -> Ints:
        """The first and last unit of each span."""
        first = np.searchsorted(self.ends, [span.start for span in spans], "right")
        last = np.searchsorted(self.starts, [span.end for span in spans]) - 1
        first = first.clip(max=len(self.ends) - 1)
        return np.stack([first, np.maximum(first, last)], 1)


Encoded = tuple[Passage, Floats]


def split(document: Document) -> Document:
    """A copy with its language and sentences, and no other analysis."""
    result, folded = document.without_analysis(), fold(document.text)
    result.lang = document.lang or detect(folded)
    spans = sentences(document.text, folded, result.lang)
    result.sentences = [Span.of(document.text, *span) for span in spans]
    return result


def passages(
    document: Document, cutter: Cutter, pack: int = 0, size: int = PASSAGE_UNITS
) -> Iterator[Passage]:
    """The passages of a split document."""
    folded, spans = fold(document.text), [(span.start, span.end) for span in document.sentences]
    starts = np.array([start for start, _ in spans])
    held: list[Window] = []
    units = 0
    for window in cutter.windows(folded, spans, document.lang or "", pack):
        if units >= size:
            yield Passage.of(held, starts, folded)
            held, units = [], 0
        held.append(window)
        units += len(window.owned)
    if held:
        yield Passage.of(held, starts, folded)

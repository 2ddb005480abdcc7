"""The pairs of events that CE-TRE reads together, in blocks whose cost is bounded."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from thence.reading.windows import Ints

FEWEST, MOST = 6, 20
"""An event meets those back to the start of the previous sentence, within these bounds."""
LEAD = 4
"""Every event also meets the article's first ones, to which news keeps returning."""
BLOCK = 256
"""About this many pairs attend to each other."""
_EVENT_GAPS = np.array([1, 2, 3, 4, 6, 9, 14, 24])
_SENTENCE_GAPS = np.array([1, 2, 3, 6])
_UNIT_GAPS = np.array([2, 3, 5, 8, 12, 18, 28])
FEATURES = len(_EVENT_GAPS) + len(_SENTENCE_GAPS) + len(_UNIT_GAPS) + 3


@dataclass(slots=True)
class Block:
    rows: Ints
    """Which pairs of the whole list are here."""
    events: Ints
    pairs: Ints
    """For each pair: its two places in `events`, and its features."""
    members: int
    """Attention sees this many pairs, the first; the rest were asked for and only look on."""


def near_pairs(sentences: Ints) -> Ints:
    """(earlier, later) in the text, sorted by the later, given each event's sentence."""
    later = np.arange(len(sentences))
    adjacent = later - np.searchsorted(sentences, sentences - 1)
    back = np.minimum(adjacent.clip(FEWEST, MOST), later)
    counts = back + np.minimum(later - back, LEAD)
    second = np.repeat(later, counts)
    nth = np.arange(len(second)) - np.repeat(counts.cumsum() - counts, counts)
    return np.stack([np.where(nth < back[second], second - 1 - nth, nth - back[second]), second], 1)


def blocks(pairs: Ints, members: int, units: Ints, sentences: Ints) -> Iterator[Block]:
    """Split `pairs`, of which the first `members` are `near_pairs`. Those alone set the blocks."""
    first, second = pairs.T
    gaps = [(_EVENT_GAPS, np.arange(len(units))), (_SENTENCE_GAPS, sentences), (_UNIT_GAPS, units)]
    features, offset = [], 0
    for edges, places in gaps:
        features.append(offset + np.searchsorted(edges, places[second] - places[first], "right"))
        offset += len(edges) + 1
    table = np.stack([first, second, *features], 1)
    count = -(-members // BLOCK)
    cuts = np.unique(second[np.arange(1, count) * members // max(count, 1)])
    block_of = np.searchsorted(cuts, second, "right")
    order = np.argsort(block_of, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(block_of[order])) + 1):
        if len(rows):
            part = table[rows]
            events, places = np.unique(part[:, :2], return_inverse=True)
            part[:, :2] = places.reshape(-1, 2)
            yield Block(rows, events, part, int((rows < members).sum()))


def with_asked(near: Ints, asked: Ints) -> tuple[Ints, Ints]:
    """`near` followed by the asked pairs that it lacks, and the row of each asked pair."""
    rows = {(a, b): n for n, (a, b) in enumerate(near.tolist())}
    found = [rows.setdefault((a, b), len(rows)) for a, b in asked.tolist()]
    return np.array(list(rows), np.int64).reshape(-1, 2), np.array(found, np.int64)

"""Batches drawn from a mixture of sets."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from thence.reading.windows import Cutter
from thence.training.examples import Example

BATCH_PIECES = 900
_POOL = 3000
"""Examples sorted by length together, so that batches need next to no padding."""


def batches(
    sets: Sequence[tuple[list[Example], float]], cutter: Cutter, chance: random.Random
) -> Iterator[list[Example]]:
    """Endless batches from (examples, passes) pairs."""
    streams = [_cycle(examples, chance) for examples, _ in sets]
    weights = [len(examples) * passes for examples, passes in sets]
    size = min(_POOL, sum(len(examples) for examples, _ in sets))
    while True:
        drawn = chance.choices(streams, weights, k=size)
        pool = [_recase(next(stream), cutter, chance) for stream in drawn]
        pool.sort(key=lambda example: len(example.window.pieces))
        cut: list[list[Example]] = [[]]
        for example in pool:
            if cut[-1] and (len(cut[-1]) + 1) * len(example.window.pieces) > BATCH_PIECES:
                cut.append([])
            cut[-1].append(example)
        chance.shuffle(cut)
        yield from cut


def _cycle(examples: list[Example], chance: random.Random) -> Iterator[Example]:
    while True:
        yield from chance.sample(examples, len(examples))


def _recase(example: Example, cutter: Cutter, chance: random.Random) -> Example:
    """Now and then, English as headlines and hurried writers spell it."""
    draw, window = chance.random(), example.window
    if example.lang != "en" or draw > 0.1 or len(window.pieces) > 60:
        return example
    words = [word.lower() if draw < 0.07 else word[0].upper() + word[1:] for word in window.words]
    return replace(example, window=cutter.encode(words, window.starts, window.ends))

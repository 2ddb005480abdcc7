"""Words, entities and times, from the labels of a window's units."""

from collections.abc import Iterator, Sequence

from thence.reading.windows import Window


def tagged_spans(
    window: Window, ids: Sequence[int], labels: Sequence[str]
) -> Iterator[tuple[int, int, str]]:
    """Character offsets and type of each B-I run that starts in the window's own part."""
    first = None
    for unit, label in enumerate([*ids[: len(window.units)], 0]):
        inside = label and label % 2 == 0  # the labels go none, B-x, I-x, B-y, I-y
        if first is not None and not inside:
            if first in window.owned:
                yield window.starts[first], window.ends[unit - 1], labels[ids[first]][2:]
            first = None
        if label and first is None:
            first = unit


def word_around(unit: int, word_ids: Sequence[int], first: int, last: int) -> tuple[int, int]:
    """The first and last unit of the word that holds `unit`, kept between `first` and `last`."""
    start = end = unit
    while start > first and word_ids[start] == 0:
        start -= 1
    while end < last and word_ids[end + 1] == 0:
        end += 1
    return start, end

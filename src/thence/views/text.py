"""What the terminal and HTML views share."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from thence.document import Document, Event, Span

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text at the same offsets, without the codes that would steer a terminal."""
    return _CONTROL.sub(" ", text)


def by_sentence(document: Document, events: Iterable[Event]) -> list[tuple[Span, list[Event]]]:
    sentences = document.sentences or [Span.of(document.text, 0, len(document.text))]
    starts = [sentence.start for sentence in sentences]
    groups: dict[int, list[Event]] = {}
    for event in events:
        groups.setdefault(max(0, bisect_right(starts, event.start) - 1), []).append(event)
    return [(sentences[n], group) for n, group in sorted(groups.items())]

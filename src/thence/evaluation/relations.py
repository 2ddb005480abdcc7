"""Order labels: how the sets' own names read in ours, and from the other event's side."""

from thence.document import Document
from thence.errors import InputError

OVERLAPPING = ("SIMULTANEOUS", "INCLUDES", "IS_INCLUDED")
MEANINGS = {
    "OVERLAP": OVERLAPPING,
    "BEFORE_OR_OVERLAP": ("BEFORE", *OVERLAPPING),
    "OVERLAP_OR_AFTER": ("AFTER", *OVERLAPPING),
    "EQUAL": ("SIMULTANEOUS",),
}
_INVERSES = {
    "BEFORE": "AFTER",
    "INCLUDES": "IS_INCLUDED",
    "BEFORE_OR_OVERLAP": "OVERLAP_OR_AFTER",
}
_INVERSES |= {after: before for before, after in _INVERSES.items()}


def inverse(label: str) -> str:
    return _INVERSES.get(label, label)


def in_text_order(document: Document) -> tuple[list[int], list[tuple[int, int, bool]]]:
    """The events' indexes by offset, and each relation's places in that list, lower first.

    The flag says whether the relation was turned round.
    """
    order = sorted(range(len(document.events)), key=lambda n: document.events[n].start)
    places = {document.events[n].id: place for place, n in enumerate(order)}
    pairs = []
    for relation in document.relations:
        for name in (relation.source, relation.target):
            if name not in places:
                raise InputError(
                    f"{document.id}: a relation names {name!r}, which is no event's id"
                )
        a, b = places[relation.source], places[relation.target]
        pairs.append((min(a, b), max(a, b), a > b))
    return order, pairs

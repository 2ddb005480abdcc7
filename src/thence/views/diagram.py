"""The heart of an article's event graph: few enough nodes to draw."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from thence.document import Document
from thence.meaning.words import shipped_words
from thence.relatedness.graph import event_graph

EVENTS, SIDE = 9, 8


@dataclass(slots=True)
class Node:
    label: str
    column: int
    """Doers are in 0, events in 1, and the other participants in 2."""
    row: float
    """From 0 at the top to 1."""
    event: str | None = None
    key: bool = False


@dataclass(slots=True)
class Diagram:
    nodes: list[Node]
    links: list[tuple[int, int, str]]
    """The places of an event and a participant in `nodes`, and the slot."""


def diagram(document: Document) -> Diagram:
    """Events go down in timeline order, and each participant lies near its events."""
    graph = event_graph(document, shipped_words())
    ranks, count = graph.ranks(salient=True), len(graph.happenings)
    keys = [one.event.id in document.key_events for one in graph.happenings]
    events = sorted(sorted(range(count), key=lambda n: (not keys[n], -ranks[n]))[:EVENTS])
    nodes = [
        Node(event.text, 1, (row + 0.5) / len(events), event.id, keys[n])
        for row, n in enumerate(events)
        for event in [graph.happenings[n].event]
    ]
    arcs = [
        (place, node, slot)
        for place, n in enumerate(events)
        for slot, node in graph.arguments[n]
        if node >= count and slot != "time"
    ]
    doing = Counter[int]()
    for _, node, slot in arcs:
        doing[node] += 1 if slot == "subject" else -1
    places = {}
    for column in (0, 2):
        side = [node for node in doing if (doing[node] >= 0) == (column == 0)]
        side = sorted(side, key=lambda node: -ranks[node])[:SIDE]
        side.sort(key=lambda node: float(np.mean([at for at, other, _ in arcs if other == node])))
        for row, node in enumerate(side):
            places[node] = len(nodes)
            nodes.append(Node(graph.labels[node], column, (row + 0.5) / len(side)))
    return Diagram(nodes, [(at, places[node], slot) for at, node, slot in arcs if node in places])

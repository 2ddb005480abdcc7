"""An article's event graph: a polygon for each event, joined by shared and similar nodes."""

from dataclasses import dataclass

import numpy as np

from thence.document import Document
from thence.happenings import Happening, happenings, names
from thence.meaning.pagerank import Reals, pagerank
from thence.meaning.words import WordVectors
from thence.reading.arrays import Floats
from thence.reading.reporting import is_reporting
from thence.reading.windows import Ints

SIMILAR, SIMILAR_WEIGHT = 0.7, 0.3
COMPARED = 500
"""Only this many of the busiest nodes are compared, which keeps long articles linear."""
KEY_EVENTS = 5


@dataclass(slots=True)
class Graph:
    """The first nodes are the triggers of `happenings`; the rest are arguments."""

    happenings: list[Happening]
    arguments: list[list[tuple[str, int]]]
    """For each happening, the slot and node of its arguments."""
    labels: list[str]
    named: list[int]
    vectors: Floats
    edges: Ints
    weights: Reals

    def ranks(self, salient: bool) -> Reals:
        """PageRank. The paper's walk restarts anywhere; ours at the events that are the news."""
        restart = np.ones(len(self.labels))
        if salient and self.happenings:
            restart[:] = 0
            restart[: len(self.happenings)] = [
                0.01 + (one.event.salience or 0) ** 2 for one in self.happenings
            ]
        return pagerank(self.edges, self.weights, restart) if self.labels else restart

    def key_events(self) -> list[str]:
        ranks = self.ranks(salient=True)[: len(self.happenings)]
        events = [one.event for one in self.happenings]
        # Rank alone would favour any event with many arguments.
        weights = ranks * [event.salience or 0 for event in events]
        best = np.argsort(-weights, kind="stable")[:KEY_EVENTS]
        return [events[n].id or "" for n in best if weights[n] >= weights[best[0]] / 10]


def event_graph(document: Document, words: WordVectors) -> Graph:
    # "Said" would join every speaker to every other.
    told = [one for one in happenings(document) if not is_reporting(one.event)]
    labels = [one.event.lemma or one.event.text for one in told]
    triggers = {event.end: n for n, one in enumerate(told) for event in one.mentions}
    known = names(document)
    nodes: dict[int | str, int] = {}
    arguments, edges = [], []
    for trigger, one in enumerate(told):
        ring = []
        for argument in sorted(one.arguments, key=lambda argument: argument.start):
            head = argument.head or argument
            node = triggers.get(head.end)
            if node is None:
                key = argument.chain if argument.chain in known else head.text.lower()
                node = nodes.setdefault(key, len(labels))
                if node == len(labels):
                    labels.append(known[key] if isinstance(key, int) else head.text)
            ring.append((argument.slot or "", node))
        corners = [node for _, node in ring]
        edges += [(trigger, node) for node in corners]
        edges += zip(corners, corners[1:] + corners[: len(corners) > 2], strict=False)
        arguments.append(ring)
    proper = {entity.chain for entity in document.entities if entity.type}
    named = [node for key, node in nodes.items() if key in proper]
    vectors = np.vstack(
        [words.vectors(labels[: len(told)], True), words.vectors(labels[len(told) :])]
    )
    joined = np.array([edge for edge in edges if edge[0] != edge[1]], np.int64).reshape(-1, 2)
    degrees = np.bincount(joined.ravel(), minlength=len(labels))
    busiest = np.argsort(-degrees, kind="stable")[:COMPARED]
    similar = busiest[np.argwhere(np.triu(vectors[busiest] @ vectors[busiest].T > SIMILAR, 1))]
    weights = np.repeat([1.0, SIMILAR_WEIGHT], [len(joined), len(similar)])
    return Graph(told, arguments, labels, named, vectors, np.vstack([joined, similar]), weights)

"""Event graphs for networkx, and as GraphML."""

from typing import IO, Any

import networkx as nx

from thence.document import Document
from thence.errors import InputError
from thence.happenings import sentence_of
from thence.meaning.words import shipped_words
from thence.pipeline import analysed
from thence.prediction.chains import Step
from thence.prediction.graph import EventGraph
from thence.relatedness.graph import SIMILAR_WEIGHT, event_graph
from thence.views.text import NOT_IN_XML

_OF_EVENT = ("type", "status", "date", "salience", "sentiment")


def to_networkx(source: Document | EventGraph) -> nx.Graph:
    """An article's graph of events and arguments, or a directed graph of what follows what."""
    if isinstance(source, Document):
        return _of_article(source if source.events else analysed(source))
    if isinstance(source, EventGraph):
        return _of_narratives(source)
    raise InputError(f"got a {type(source).__name__}; give a Document or `Collection.graph()`")


def write_graphml(source: Document | EventGraph, stream: IO[bytes]) -> None:
    graph = to_networkx(source)
    legal = type(graph)(**_legal_values(graph.graph))
    legal.add_nodes_from((_legal(n), _legal_values(data)) for n, data in graph.nodes.items())
    legal.add_edges_from(
        (_legal(a), _legal(b), _legal_values(data)) for (a, b), data in graph.edges.items()
    )
    nx.write_graphml(legal, stream, named_key_ids=True)


def _of_article(document: Document) -> nx.Graph:
    found = event_graph(document, shipped_words())
    graph = nx.Graph(**_known(document=document.id, title=document.title, date=document.date))
    events = [one.event for one in found.happenings]
    ids = [event.id or f"event{n}" for n, event in enumerate(events)]
    ids += (f"a{n}" for n in range(len(found.labels) - len(events)))
    for name, label, rank in zip(ids, found.labels, found.ranks(True).tolist(), strict=True):
        graph.add_node(name, kind="argument", label=label, rank=rank)
    key = found.key_events()
    for name, event in zip(ids, events, strict=False):
        about = _known(**{field: getattr(event, field) for field in _OF_EVENT})
        sentence = sentence_of(document, event).text
        graph.add_node(name, kind="event", key=name in key, sentence=sentence, **about)
    for (a, b), weight in zip(found.edges.tolist(), found.weights.tolist(), strict=True):
        if graph.has_edge(ids[a], ids[b]):
            graph.edges[ids[a], ids[b]]["weight"] += weight
        else:
            kind = "similar" if weight == SIMILAR_WEIGHT else "together"
            graph.add_edge(ids[a], ids[b], kind=kind, weight=weight)
    for name, arguments in zip(ids, found.arguments, strict=False):
        for slot, node in arguments:
            if ids[node] != name:
                graph.add_edge(name, ids[node], kind="argument", **_known(slot=slot))
    return graph


def _of_narratives(source: EventGraph) -> nx.DiGraph:
    graph = nx.DiGraph()
    for edge in source.edges():
        graph.add_edge(edge.source, edge.target, weight=edge.count, probability=edge.probability)
    for node, data in graph.nodes.items():
        step = Step.of_node(node)
        data |= _known(label=node, predicate=step.predicate, slot=step.slot)
    return graph


def _known(**values: Any) -> dict[str, Any]:
    """GraphML has no null."""
    return {name: value for name, value in values.items() if value not in (None, "")}


def _legal(text: str) -> str:
    """What XML cannot hold is spelt out, so that nodes which differ in it stay apart."""
    return NOT_IN_XML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _legal_values(data: dict[str, Any]) -> dict[str, Any]:
    return {k: _legal(v) if isinstance(v, str) else v for k, v in data.items()}

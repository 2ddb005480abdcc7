"""What relatedness knows of one article, before any learnt weight is applied."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from thence.document import Document, Span
from thence.meaning.pagerank import Reals
from thence.meaning.terms import hashed, terms
from thence.meaning.words import WordVectors, mean, unit
from thence.models.schema import ENTITY_TYPES
from thence.reading.arrays import Floats
from thence.reading.units import fold
from thence.reading.windows import Ints
from thence.relatedness.graph import Graph, event_graph

TOP = 5
PARTS = ("entities", "triggers", "nodes", "title triggers", "title entities", "title words")
"""The paper's six. The mean cosine of two sets is the dot product of their mean unit vectors."""
DENSE = (*PARTS, "gist", "lead", "names")
BAGS = ("edges", "types", "figures")
TERM_FEATURES = 14
SKETCH = 32
_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,6})?")
Bag = tuple[Ints, Floats]
"""Sorted ids, and their weights."""


@dataclass(slots=True)
class Description:
    document: Document
    graph: Graph
    ranks: Reals
    term_ids: Ints
    term_features: Floats
    bags: list[Bag]
    dense: Floats
    triggers: tuple[list[str], list[str]]
    """The verbs behind the two parts that a collection's weights change."""
    sketch: Bag


def describe(document: Document, headline: Document | None, words: WordVectors) -> Description:
    """`headline` is the analysed title. Without one, the first sentence stands in for it."""
    graph = event_graph(document, words)
    plain, ranks, events = graph.ranks(salient=False), graph.ranks(salient=True), graph.happenings

    def best(nodes: Sequence[int]) -> list[int]:
        return sorted(nodes, key=lambda node: -plain[node])[:TOP]

    top = headline or document
    stop = len(top.text) if headline or not top.sentences else top.sentences[0].end
    title_verbs = [event.lemma or "" for event in top.events if event.end <= stop]
    title_names = [e.text for e in top.entities if e.type and e.end <= stop]
    title_heads = [(a.head or a).text for e in top.events if e.end <= stop for a in e.arguments]
    verbs = best(range(len(events)))
    sets = [
        graph.vectors[best(graph.named)],
        graph.vectors[verbs],
        graph.vectors[best(range(len(plain)))],
        words.vectors(title_verbs, verbs=True),
        words.vectors(title_names),
        words.vectors(list(dict.fromkeys(title_verbs + title_names + title_heads))),
    ]
    title, reach = document.title or "", 1 if document.lang == "zh" else 3
    names = Counter(e.text for d in (headline, document) if d for e in d.entities if e.type)
    dense = [
        *map(mean, sets),
        words.gist(f"{title} {document.text[: 1000 * reach]}"),
        words.gist(f"{title} {document.text[: 100 * reach]}"),
        unit(np.sqrt(list(names.values()), dtype=np.float32) @ words.vectors(list(names))),
    ]
    ids, features, sequence = _terms(document, headline, graph, ranks, words)
    return Description(
        document,
        graph,
        ranks,
        ids,
        features,
        _bags(document, graph, ranks),
        np.array(dense, np.float32),
        ([graph.labels[node] for node in verbs], title_verbs),
        sketch(sequence),
    )


def _terms(
    document: Document, headline: Document | None, graph: Graph, ranks: Reals, words: WordVectors
) -> tuple[Ints, Floats, Ints]:
    """The distinct terms, what the article says about each, and the text as terms."""
    title = (document.title or "") + "\n"
    folded = fold(title + document.text)
    offsets, sequence = np.array(list(terms(folded)), np.int64).reshape(-1, 2).T
    marks = np.zeros((len(ENTITY_TYPES) + 4, len(folded)), np.float32)

    def mark(row: int, span: Span, value: float = 1.0, shift: int = len(title)) -> None:
        # A pair of Han characters is inside a span only if its second is too.
        end = span.end - (document.lang == "zh" and len(span.text) > 1)
        marks[row, shift + span.start : shift + end] = value

    for part, shift in ((document, len(title)), (headline or Document(""), 0)):
        for entity in part.entities:
            if entity.type in ENTITY_TYPES:
                mark(ENTITY_TYPES.index(entity.type), entity, 1.0, shift)
    for time in document.times:
        mark(-4, time)
    ranks = np.sqrt(ranks / ranks.max(initial=1e-9))
    for n in np.argsort(ranks[: len(graph.happenings)]).tolist():
        one = graph.happenings[n]
        for event in one.mentions:
            mark(-3, event, ranks[n])
        for argument in one.arguments:
            mark(-2, argument, ranks[n])
            mark(-1, argument.head or argument, ranks[n])
    ids, first, which, counts = np.unique(sequence, True, True, True)
    strongest = np.zeros((len(ids), len(marks)), np.float32)
    np.maximum.at(strongest, which, marks.T[offsets])
    columns = [
        words.rarity(ids) / 5,
        np.log(counts),
        offsets[first] < len(title),
        np.log1p(first) / 4,
        np.array([folded[at].isdigit() for at in offsets[first].tolist()]),
        np.full(len(ids), np.log1p(len(sequence)) / 5),
        np.full(len(ids), document.lang == "zh"),
    ]
    return ids, np.column_stack([*columns, strongest]).astype(np.float32), sequence


def _bags(document: Document, graph: Graph, ranks: Reals) -> list[Bag]:
    """The graph's edges, its event types, and the figures that read alike in any language."""
    edges: dict[str, float] = {}
    types: dict[str, float] = {}
    for n, one in enumerate(graph.happenings):
        kind = one.event.type or graph.labels[n]
        if one.event.type:
            types[kind] = types.get(kind, 0) + ranks[n]
        for slot, node in graph.arguments[n]:
            last = graph.labels[node].lower().rpartition(" ")[2]
            for edge in (f"{kind} {slot} {last}", f"{kind} {last}"):
                edges[edge] = edges.get(edge, 0) + (ranks[n] * ranks[node]) ** 0.5
    numbers = _NUMBER.findall(
        fold(f"{document.title or ''} {document.text[:3000]}").replace(",", "")
    )
    figures = {number: min(len(number), 3) ** 2 for number in numbers}
    figures |= {t.value[:10]: 9 for t in document.times if t.value and len(t.value) >= 10}
    return [bag({hashed(k): v**0.5 for k, v in part.items()}) for part in (edges, types, figures)]


def bag(weights: dict[int, float]) -> Bag:
    ids = sorted(weights)
    return np.array(ids, np.int64), unit(np.array([weights[n] for n in ids], np.float32))


def sketch(sequence: Ints) -> Bag:
    """The runs of five terms with the lowest hashes, most of which a copy shares."""
    runs = (sequence[n : n + 5].tobytes() for n in range(max(1, len(sequence) - 4)))
    return bag(dict.fromkeys(sorted({crc32(run) >> 1 for run in runs})[:SKETCH], 1.0))

"""A collection's event graph. Wire copies count once, and every edge knows its sentences."""

import sqlite3
from dataclasses import dataclass
from itertools import pairwise

from thence.collection.facts import load_facts
from thence.document import Document
from thence.prediction.chains import Step, narrative
from thence.prediction.edges import Edge, commonest

SOURCES = 3
_ROWS = "edges LEFT JOIN members USING (number)"
_COUNT = "count(DISTINCT coalesce(copy_of, number))"
Row = tuple[str, str, str, str]
"""Two nodes, and the ids of their events."""


@dataclass(slots=True)
class Telling:
    """An article's sentences for the two ends of an edge."""

    document: str
    first: str
    then: str


def rows_of(document: Document) -> list[Row]:
    found: dict[tuple[str, str], Row] = {}
    for chain in narrative(document).chains():
        for one, other in pairwise(chain.facts()):
            nodes = one.step.node, other.step.node
            found.setdefault(nodes, (*nodes, one.event, other.event))
    return list(found.values())


def counts(db: sqlite3.Connection) -> sqlite3.Cursor:
    return db.execute(f"SELECT source, target, {_COUNT} FROM {_ROWS} GROUP BY source, target")


def leaving(db: sqlite3.Connection, node: str) -> list[Edge]:
    query = f"SELECT target, {_COUNT} FROM {_ROWS} WHERE source = ? GROUP BY target"
    rows = db.execute(query, (node,)).fetchall()
    total = sum(count for _, count in rows)
    return [Edge(node, target, count, round(count / total, 4)) for target, count in rows]


def around(db: sqlite3.Connection, step: Step, top: int) -> tuple[list[Edge], list[Edge]]:
    query = f"SELECT source, target, {_COUNT} FROM {_ROWS} WHERE target = ? GROUP BY source"
    into = (Edge(a, b, n, 0) for node in step.nodes for a, b, n in db.execute(query, (node,)))
    before = commonest(into, top)
    query = f"SELECT count(*) FROM {_ROWS} WHERE source = ? AND copy_of IS NULL"
    for edge in before:
        [total] = db.execute(query, (edge.source,)).fetchone()
        edge.probability = round(edge.count / max(total, edge.count), 4)
    after = commonest((edge for node in step.nodes for edge in leaving(db, node)), top)
    for edge in before + after:
        edge.sources = tellings(db, edge.source, edge.target)
    return before, after


def tellings(db: sqlite3.Connection, source: str, target: str, top: int = SOURCES) -> list[Telling]:
    query = f"""SELECT number, id, first, second FROM {_ROWS} JOIN articles USING (number)
        WHERE source = ? AND target = ? ORDER BY copy_of IS NOT NULL, number DESC LIMIT ?"""
    found = []
    for number, name, *events in db.execute(query, (source, target, top)).fetchall():
        facts = load_facts(db, number)
        sentences = {fact.id: facts.sentence(fact) for fact in facts.each() if fact.id in events}
        found.append(Telling(name, *(sentences[event] for event in events)))
    return found

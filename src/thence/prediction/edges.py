"""An edge of an event graph, as users see it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Edge:
    source: str
    target: str
    count: int
    probability: float
    """Of the target, given the source."""
    sources: list[Any] = field(default_factory=list)
    """In a collection, where some articles tell it."""


def commonest(edges: Iterable[Edge], top: int) -> list[Edge]:
    return sorted(edges, key=lambda edge: (-edge.count, edge.source, edge.target))[:top]

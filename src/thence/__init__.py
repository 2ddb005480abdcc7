"""Who did what to whom, where and when, in English and Chinese news."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from thence.cluster import Cluster
from thence.document import Argument, Document, Entity, Event, Relation, Source, Span, Time
from thence.errors import CollectionError, InputError, ModelError, ThenceError
from thence.happenings import Happening, happenings, names
from thence.pipeline import Model, analyze, analyze_many
from thence.sources.files import read

if TYPE_CHECKING:
    from thence.collection.collection import Collection
    from thence.interpreting import embed_events, interpret
    from thence.predicting import around, predict
    from thence.relatedness.evidence import Relatedness
    from thence.views.events import to_frame
    from thence.views.graphs import to_networkx

_LAZY = {
    "Collection": "collection.collection",
    "embed_events": "interpreting",
    "interpret": "interpreting",
    "around": "predicting",
    "predict": "predicting",
    "to_frame": "views.events",
    "to_networkx": "views.graphs",
}

# Importing a folder binds its name here. This one is imported first, so the function below wins.
import_module("thence.relatedness")


def relatedness(
    first: str | Document, second: str | Document, model: Model = None
) -> "Relatedness":
    """The chance that two articles tell one story, with the events and participants they share."""
    from thence.comparing import compare

    return compare(first, second, model)


def __getattr__(name: str) -> Any:
    """These load numpy and more, so they wait until they are asked for."""
    if name in _LAZY:
        return getattr(import_module(f"thence.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'thence' has no attribute {name!r}")


__version__ = "0.1.0"
__all__ = [
    "Argument",
    "Cluster",
    "Collection",
    "CollectionError",
    "Document",
    "Entity",
    "Event",
    "Happening",
    "InputError",
    "ModelError",
    "Relation",
    "Source",
    "Span",
    "ThenceError",
    "Time",
    "analyze",
    "analyze_many",
    "around",
    "embed_events",
    "happenings",
    "interpret",
    "names",
    "predict",
    "read",
    "relatedness",
    "to_frame",
    "to_networkx",
]

"""Who did what to whom, where and when, in English and Chinese news."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from thence.document import Argument, Document, Entity, Event, Relation, Source, Span, Time
from thence.errors import CollectionError, InputError, ModelError, ThenceError
from thence.happenings import Happening, happenings, names
from thence.pipeline import Model, analyze, analyze_many
from thence.sources.files import read

if TYPE_CHECKING:
    from thence.collection.collection import Collection
    from thence.relatedness.evidence import Relatedness

# Importing a folder binds its name here. This one is imported first, so the function below wins.
import_module("thence.relatedness")


def relatedness(
    first: str | Document, second: str | Document, model: Model = None
) -> "Relatedness":
    """The chance that two articles tell one story, with the events and participants they share."""
    from thence.comparing import compare

    return compare(first, second, model)


def __getattr__(name: str) -> Any:
    """Collections load numpy and SQLite, so they wait until they are asked for."""
    if name == "Collection":
        return import_module("thence.collection.collection").Collection
    raise AttributeError(f"module 'thence' has no attribute {name!r}")


__version__ = "0.1.0"
__all__ = [
    "Argument",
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
    "happenings",
    "names",
    "read",
    "relatedness",
]

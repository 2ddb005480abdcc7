"""Who did what to whom, where and when, in English and Chinese news."""

from thence.document import Argument, Document, Entity, Event, Relation, Source, Span, Time
from thence.errors import InputError, ModelError, ThenceError
from thence.happenings import Happening, happenings, names
from thence.pipeline import analyze, analyze_many
from thence.sources.files import read

__version__ = "0.1.0"
__all__ = [
    "Argument",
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
]

"""Sets in thence's own JSON Lines. What a file teaches follows from the labels that it holds."""

from pathlib import Path

from thence.document import Document
from thence.errors import InputError
from thence.evaluation.gold import read_gold
from thence.models.schema import EventType, Schema
from thence.training.sets.base import LabelledSet

PASSES = 6


def own_set(path: Path, data: Path | None, schema: str) -> LabelledSet:
    documents = read_gold(path, data)
    events = [event for document in documents for event in document.events]
    has_slots = any(argument.slot for event in events for argument in event.arguments)
    typed = any(event.type for event in events)
    if typed and schema == "news" and not has_slots:
        raise InputError(f"{path}: news events need slots; name a schema of your own with --schema")
    return LabelledSet(
        path.name,
        documents,
        PASSES,
        entities=any(document.entities for document in documents),
        times=any(document.times for document in documents),
        events="all" if has_slots else "none",
        schema=schema if typed else None,
    )


def schema_of(name: str, documents: list[Document]) -> Schema:
    """The types and roles that the documents use."""
    roles: dict[str, set[str]] = {}
    beyond = False
    for document in documents:
        for event in document.events:
            if event.type:
                roles.setdefault(event.type, set()).update(
                    a.role for a in event.arguments if a.role
                )
            beyond = beyond or any(
                "。" in document.text[a.end : event.start] for a in event.arguments
            )
    languages = sorted({document.lang for document in documents if document.lang})
    types = {kind: EventType(sorted(roles[kind])) for kind in sorted(roles)}
    return Schema(name, f"The labels of the {name} set.", languages, types, pack=160 * beyond)

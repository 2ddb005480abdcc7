"""Schemas, and the numbering of every label that the network predicts."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from thence.document import SLOTS, STATUSES

NONE = ""
"""The label at index 0 of every list that has a "nothing here" choice."""
MAX_TRIGGER_UNITS = 6
WORD_CLASSES = ("NOUN", "VERB", "NAME", "PRON", "NUM", "ADJ", "ADV", "FUNC", "PUNCT")
ENTITY_TYPES = ("PER", "ORG", "LOC")
TIME_TYPES = ("DATE", "TIME", "DURATION", "SET")
LENGTHS = tuple(str(n + 1) for n in range(MAX_TRIGGER_UNITS))
SLOT_LABELS = (NONE, *SLOTS)
ORDER_LABELS = {
    "timeline": ("BEFORE", "AFTER", "SIMULTANEOUS"),
    "matres": ("BEFORE", "AFTER", "SIMULTANEOUS", "VAGUE"),
    "tbdense": ("BEFORE", "AFTER", "SIMULTANEOUS", "VAGUE", "INCLUDES", "IS_INCLUDED"),
}
"""The first two compare when events start, and `tbdense` compares their whole spans of time."""
TRAITS = ("placed", "key", "future", "lasting")
"""Of an event: it has a place in time, a reporter would list it, it is to come, it goes on."""


@dataclass(frozen=True)
class EventType:
    roles: list[str]
    about: str = ""
    slots: list[str] | None = None
    """The role that subject, object and indirect usually fill."""


@dataclass(frozen=True)
class Schema:
    name: str
    about: str
    languages: list[str]
    types: dict[str, EventType]
    own_spans: bool = True
    """Whether it marks triggers and arguments its own way, or labels those of the open events."""
    pack: int = 0
    """Read sentences together up to this many pieces, for arguments beyond the sentence."""

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Schema:
        return cls(**{**data, "types": {k: EventType(**v) for k, v in data["types"].items()}})


@cache
def news_file() -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "schemas" / "news.toml").read_text("utf-8"))


def news_schema() -> Schema:
    data = news_file()
    types = {
        name: EventType([*spec["roles"], "time", "place"], spec["about"], spec["slots"])
        for name, spec in data["types"].items()
    }
    return Schema("news", data["about"], data["languages"], types, own_spans=False)


def _bio(types: tuple[str, ...]) -> tuple[str, ...]:
    return (NONE, *(f"{edge}-{name}" for name in types for edge in "BI"))


class Labels:
    """One numbering for the trainer, the network and the decoder."""

    def __init__(self, schemas: list[Schema]) -> None:
        self.schemas = {schema.name: schema for schema in schemas}
        self.heads: dict[str, tuple[str, ...]] = {
            "word": ("I", *WORD_CLASSES),
            "entity": _bio(ENTITY_TYPES),
            "time": _bio(TIME_TYPES),
            "event": (NONE, "event"),
            "length": LENGTHS,
            "status": STATUSES,
        }
        """The labels of each head that tags units, in the order of the network's outputs."""
        for schema in schemas:
            self.heads[f"type:{schema.name}"] = (NONE, *schema.types)
            if schema.own_spans:
                self.heads[f"length:{schema.name}"] = LENGTHS
        # Types and roles of all schemas share one table each.
        types = [(s.name, name) for s in schemas for name in s.types]
        self.types = {key: n for n, key in enumerate([(NONE, NONE), *types])}
        roles = [(s.name, r) for s in schemas for t in s.types.values() for r in (NONE, *t.roles)]
        self.roles = {key: n for n, key in enumerate(dict.fromkeys([(NONE, NONE), *roles]))}

    def type_ids(self, schema: str) -> list[int]:
        return [self.types[schema, name] for name in self.schemas[schema].types]

    @cached_property
    def columns(self) -> dict[str, slice]:
        columns, start = {}, 0
        for head, labels in self.heads.items():
            columns[head] = slice(start, start + len(labels))
            start += len(labels)
        return columns

    @cached_property
    def type_roles(self) -> list[list[int]]:
        """For each type, the ids of "no role" and of its roles, padded with 0."""
        rows = [[0]] + [
            [self.roles[schema.name, role] for role in (NONE, *spec.roles)]
            for schema in self.schemas.values()
            for spec in schema.types.values()
        ]
        width = max(map(len, rows))
        return [row + [0] * (width - len(row)) for row in rows]

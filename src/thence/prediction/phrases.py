"""What a language's rules are told, to word a prediction."""

from typing import NamedTuple


class Wording(NamedTuple):
    who: str | None
    """None in a story's event, and in a typed chain."""
    head: str
    predicate: str
    slot: str
    again: bool
    forms: list[str] | None
    """The verb's third person and participle."""
    befalls: tuple[str, bool]
    """The slot of whoever it usually befalls, and whether that is a person or organisation."""

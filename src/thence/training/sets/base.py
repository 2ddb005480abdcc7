"""A labelled set and its loss mask."""

from dataclasses import dataclass, field
from typing import Literal

from thence.document import Document

Word = tuple[int, int, str]
"""Start, end and word class."""


@dataclass
class LabelledSet:
    """Documents, and which of their silences mean "no".

    Any label may be written "a|b" where either is right; an empty choice means "or nothing".
    """

    name: str
    documents: list[Document]
    passes: float = 1.0
    """How often the set is seen, relative to the others."""
    words: list[list[Word]] | None = None
    entities: bool = False
    times: bool = False
    events: Literal["none", "some", "verbs", "all"] = "none"
    """Which open events are marked. Their arguments carry slots."""
    extents: bool = True
    """Whether the open arguments are cut as the labelling guide cuts them."""
    missing: tuple[str, ...] = ()
    """Slots that an event may have although none is marked."""
    schema: str | None = None
    """The schema whose every event is marked."""
    news_map: dict[str, dict[str, str]] = field(default_factory=dict)
    """How its types and roles translate into the news schema."""

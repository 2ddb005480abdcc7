"""Events as (subject, predicate, object), and each part as a word vector and keys to learn on."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from thence.document import Argument, Event
from thence.errors import InputError
from thence.happenings import Happening
from thence.meaning import chinese, english
from thence.meaning.words import VERB, shipped_words, unit
from thence.reading.arrays import Floats
from thence.reading.units import HAN, IGNORED, fold

MOST_CHARACTERS = 10_000
NAME = "<name>"
"""The key of an argument that may be a name, whose own letters then say little."""
Given = Event | Happening | Sequence[str | None]


class Triple(NamedTuple):
    """A missing part is empty."""

    subject: str
    predicate: str
    object: str
    negated: bool = False

    @property
    def chinese(self) -> bool:
        return bool(HAN.search(self.predicate or self.subject + self.object))


def triple_of(given: Given) -> Triple:
    if isinstance(given, Triple):
        return given
    if isinstance(given, Event):
        return _analysed(given, given.arguments)
    if isinstance(given, Happening):
        return _analysed(given.event, given.arguments)
    parts = list(given) if isinstance(given, tuple | list | np.ndarray) else []
    if len(parts) not in (2, 3) or not all(p is None or isinstance(p, str) for p in parts):
        raise InputError(
            f"{str(given)[:60]!r} is no event; give (subject, predicate, object) or an Event"
        )
    if sum(len(part or "") for part in parts) > MOST_CHARACTERS:
        raise InputError(f"an event is longer than {MOST_CHARACTERS:,} characters; shorten it")
    subject, predicate, thing = (part or "" for part in [*parts, ""][:3])
    (subject, nobody), (thing, nothing) = _argument(subject), _argument(thing)
    predicate, negated, passive = _predicate(predicate)
    if not any(map(str.isalnum, subject + predicate + thing)):
        raise InputError(f"{str(given)[:60]!r} has no word; give at least a predicate")
    if passive:
        subject, thing = thing.removeprefix("by "), subject
    return Triple(subject, predicate, thing, negated or nobody or nothing)


def _analysed(event: Event, arguments: Sequence[Argument]) -> Triple:
    heads = {a.slot: (a.head or a).text for a in reversed(arguments)}
    thing = heads.get("object") or heads.get("indirect", "")
    return Triple(
        heads.get("subject", ""), event.lemma or event.text, thing, event.status == "negated"
    )


def _plain(text: str) -> str:
    return " ".join(fold(text).replace(IGNORED, "").split())


@lru_cache(maxsize=20_000)
def _predicate(text: str) -> tuple[str, bool, bool]:
    text = _plain(text)
    if HAN.search(text):
        return chinese.predicate(text, shipped_words().knows)
    return english.predicate(text)


@lru_cache(maxsize=20_000)
def _argument(text: str) -> tuple[str, bool]:
    text = _plain(text)
    return (chinese if HAN.search(text) else english).argument(text)


def features(text: str, verb: bool) -> tuple[Floats, dict[str, float]]:
    """The phrase's vector, and the weighted words under which training may have corrected it."""
    table, text = shipped_words(), _plain(text)
    if HAN.search(text):
        words, whole, vector = chinese.weighted_words(text), text, table.vector(text)
        vector = vector + table.vector(text, True) if verb else vector
    else:
        words = english.weighted_words(text, verb)
        whole = " ".join(words)
        vector = np.zeros(table.size, np.float32)
        for word, weight in words.items():
            vector += weight * table.vector(word)
        if verb and words:
            vector += table.vector(next(iter(words)), True)
    keys = {**words, whole: 1.0} if words else {}
    chinese_name = HAN.search(text) and len(text) < 5 and not table.knows(text)
    if not verb and (text[:1].isupper() or chinese_name):
        keys[NAME] = 1.0
    return unit(vector), {VERB * verb + key: weight for key, weight in keys.items()}

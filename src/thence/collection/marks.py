"""What the full-text index is given: words, and marks that stand for an article's facts.

Marks only shortlist articles. Each hit is then checked against its facts.
"""

import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from thence.collection.facts import Fact
from thence.document import Document
from thence.reading.chinese import HAN
from thence.reading.units import IGNORED, fold
from thence.timeline.extent import extent, month_of

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


def words(text: str) -> list[str]:
    """FTS5 would take a run of Chinese for one word, so each character is one."""
    return _WORD.findall(fold(text).replace(IGNORED, "").lower())


def mark(*parts: object) -> str:
    """In digits, which the stemmer leaves alone."""
    key = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return str(int.from_bytes(blake2b(key, digest_size=7).digest()))


def kinds(fact: Fact) -> list[str]:
    """The names by which a search may ask for it: `justice.arrest` and `justice`."""
    kind = (fact.type or "").lower()
    return list(dict.fromkeys([kind, re.split("[.-]", kind)[0]])) if kind else []


def column_value(value: Any) -> str:
    whole = isinstance(value, float) and value.is_integer()
    return fold(str(int(value) if whole else value)).strip().casefold()


def columns(document: Document) -> Iterator[tuple[str, str]]:
    own = {"publisher": document.publisher, "lang": document.lang, "url": document.url}
    for name, value in (*document.meta.items(), *own.items()):
        for item in value if isinstance(value, list) else [value]:
            if item is not None and not isinstance(item, dict | list):
                yield column_value(name), column_value(item)


def marks(document: Document, facts: list[Fact]) -> str:
    found: set[tuple[object, ...]] = {("column", *column) for column in columns(document)}
    for fact in facts:
        month = month_of(extent(fact.date or (document.date and document.date[:10]))[0])
        for kind in ("", *kinds(fact)):
            found |= {
                (kind, "status", fact.status),
                (kind, "month", month),
                (kind, "year", month // 12),
            }
            for part in fact.parts:
                found |= {(kind, "role", name.lower()) for name in (part.slot, part.role) if name}
                found |= {(kind, "word", word) for word in words(f"{part.text} {part.name or ''}")}
        found |= {("kind", kind) for kind in (fact.lemma, *kinds(fact))}
    return " ".join(mark(*key) for key in found)

"""Which earlier items a mention or an event may repeat, and what their words have in common."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np

from thence.document import STATUSES, Event, Span
from thence.models.schema import ENTITY_TYPES
from thence.reading.mentions import DESCRIPTION, NAME, Mention
from thence.reading.units import HAN, UNIT
from thence.reading.windows import Ints

RECENT, LEAD, KEYS = 28, 6, 4
"""Candidates: so many items just before, the article's first, and the last to share each key."""
ROWS = 256
_FORMS = len(ENTITY_TYPES) + 2 + len(STATUSES)
_GAPS = np.array([2, 3, 4, 6, 9, 14, 22, 40])
_SENTENCE_GAPS = np.array([1, 2, 3, 6])
_SIZES = (2**KEYS * 2, 4**3, _FORMS**2 * 2, (len(_GAPS) + 1) * (len(_SENTENCE_GAPS) + 1) * 2)
FEATURES = sum(_SIZES)
_OFFSETS = np.cumsum([0, *_SIZES[:-1]])
Item = tuple[int, tuple[str, ...], int, int]
"""Its form, its keys (empty for none), and two sets of words as bits."""


@lru_cache(maxsize=50_000)
def _words(phrase: str) -> tuple[tuple[str, ...], int]:
    words = tuple(word for word in UNIT.findall(phrase.lower()) if word[0].isalnum())
    return words or (phrase,), _bits(word for word in words if word not in ("the", "a", "of", "的"))


def words_of(phrase: str) -> tuple[str, ...]:
    """In lower case; of Chinese, the characters."""
    return _words(phrase)[0]


def _bits(words: Iterable[str]) -> int:
    return sum({1 << crc32(word.encode("utf-8", "replace")) % 63 for word in words})


def _end(words: Sequence[str], last: bool) -> str:
    """The first or last word, which in Chinese is about two characters."""
    size = 2 if HAN.match(words[-last]) else 1
    return "".join(words[-size:] if last else words[:size])


def mention_item(mention: Mention, folded: str) -> Item:
    head = folded[mention.head.start : mention.head.end]
    words, own = _words(head)
    initials = ""
    if mention.form == NAME:
        form = ENTITY_TYPES.index(mention.type) if mention.type in ENTITY_TYPES else 0
        if HAN.match(head):  # 王某 and 王先生; 中 and 中国
            initials = head[0]
        elif len(capitals := "".join(filter(str.isupper, head))) > 1:
            initials = capitals
    else:
        form = len(ENTITY_TYPES) + (mention.form != DESCRIPTION)
    keys = " ".join(words), _end(words, True), _end(words, False), initials
    return form, keys, own, _words(folded[mention.start : mention.end])[1]


def event_item(event: Event, folded: str) -> Item:
    def words(span: Span) -> tuple[tuple[str, ...], int]:
        return _words(folded[span.start : span.end])

    lemma = event.lemma or ""
    core = [a for a in event.arguments if a.slot in ("subject", "object")]
    keys = (
        lemma,
        event.type or "",
        lemma[: 1 if HAN.match(lemma) else 4],
        _end(words(core[0].head or core[0])[0], True) if core else "",
    )
    around = 0
    for argument in event.arguments:
        around |= words(argument.head or argument)[1]
    form = _FORMS - len(STATUSES) + STATUSES.index(event.status or "actual")
    return form, keys, words(event)[1], around


@dataclass(slots=True)
class Candidates:
    rows: Ints
    earlier: Ints
    """For each row, its candidates, or -1."""
    features: Ints


def candidates(items: Sequence[Item], sentences: Ints, events: bool) -> Iterator[Candidates]:
    """The candidates of every item, a bounded number of rows at a time."""
    last: dict[tuple[int, str], int] = {}
    ids: dict[str, int] = {"": -1}
    table = []
    for n, (form, keys, own, around) in enumerate(items):
        matches = [last.get(key, -1) if key[1] else -1 for key in enumerate(keys)]
        last |= dict.fromkeys(enumerate(keys), n)
        table.append([form, own, around, *matches, *(ids.setdefault(k, len(ids)) for k in keys)])
    whole = np.array(table, np.int64).reshape(-1, 3 + 2 * KEYS)
    forms, own_bits, around_bits = whole[:, :3].T
    for start in range(0, len(items), ROWS):
        rows = np.arange(start, min(start + ROWS, len(items)))
        row = rows[:, None]
        far = np.hstack([np.tile(np.arange(LEAD), (len(rows), 1)), whole[rows, 3 : 3 + KEYS]])
        far.sort(1)
        far[:, 1:][far[:, 1:] == far[:, :-1]] = -1
        far[far >= row - RECENT] = -1
        earlier = np.hstack([(row - 1 - np.arange(RECENT)).clip(-1), far])
        same = np.zeros_like(earlier)
        for key in whole[:, 3 + KEYS :].T:
            same = 2 * same + ((key[row] == key[earlier]) & (key[row] >= 0))
        shared = (
            16 * _share(own_bits[row], own_bits[earlier])
            + 4 * _share(own_bits[earlier], own_bits[row])
            + _share(around_bits[row], around_bits[earlier])
        )
        gap = np.searchsorted(_GAPS, row - earlier, "right") * (len(_SENTENCE_GAPS) + 1)
        gap += np.searchsorted(_SENTENCE_GAPS, sentences[row] - sentences[earlier], "right")
        pair = 2 * (forms[row] * _FORMS + forms[earlier]) + (same > 0)
        features = np.stack([2 * same + events, shared, pair, 2 * gap + events])
        yield Candidates(rows, earlier, features + _OFFSETS[:, None, None])


def _share(words: Ints, others: Ints) -> Ints:
    """How many of `words` are among `others`: none, under half, half or more, all."""
    count, found = np.bitwise_count(words), np.bitwise_count(words & others)
    return (found > 0) * (1 + (2 * found >= count) + (found == count))

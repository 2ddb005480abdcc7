"""The terms by which texts are compared: English stems, numbers, and pairs of Han characters."""

import re
from collections.abc import Iterator
from functools import lru_cache
from zlib import crc32

from thence.reading.chinese import HAN
from thence.reading.units import IGNORED

_TERM = re.compile(
    rf"(?=([{HAN}]{{2}}))|((?:[^\W\d_{HAN}]{IGNORED}*){{2,40}}|\d{{1,20}}(?:[.,]\d{{1,20}}){{0,6}})"
)
_ENDING = re.compile("(?<=...)(?:ings?|ed|es|e|(?<!s)s)$")


def terms(folded: str) -> Iterator[tuple[int, int]]:
    """The offset and the 31-bit id of each."""
    for match in _TERM.finditer(folded):
        yield match.start(), _term_id(match[match.lastindex or 0])


def spelt_terms(folded: str) -> list[str]:
    """The terms as written, in lower case and not stemmed."""
    return [pair or word.lower() for pair, word in _TERM.findall(folded)]


@lru_cache(maxsize=100_000)
def _term_id(word: str) -> int:
    return hashed(_ENDING.sub("", word.lower().replace(IGNORED, "").replace(",", "")))


def hashed(text: str) -> int:
    return crc32(text.encode("utf-8", "replace")) >> 1

"""Rules of written English."""

import re
from collections.abc import Mapping
from itertools import pairwise

CLITIC = r"n't\b|'(?:s|re|ve|ll|d|m)\b"
COMMON_WORD = re.compile(
    "the|and|that|with|from|this|were|has|have|had|been|after|said|they|their|she|his|who|would|"
    "it|its|not"
)
"""Frequent in English, and seldom frequent together in any other language."""
_SUFFIXES = {
    "NOUN": [("ies", "y"), ("(ss|sh|ch|x)es", r"\1"), ("([^sui])s", r"\1")],
    "VERB": [("ie[sd]", "y"), ("(ss|sh|ch|x)es", r"\1"), ("([^s])s", r"\1"), ("ed|ing", "")],
}


def lemma(word: str, word_class: str, exceptions: Mapping[str, Mapping[str, str]]) -> str:
    """The dictionary form of a noun or verb. `exceptions` holds what the suffix rules get wrong."""
    word = word.lower()
    if word_class not in _SUFFIXES:
        return word
    if known := exceptions.get(word_class, {}).get(word):
        return known
    for suffix, replacement in _SUFFIXES[word_class]:
        stem, found = re.subn(f"(?<=..)(?:{suffix})$", replacement, word)
        if found:
            return stem
    return word


def is_wrapped(lines: list[str]) -> bool:
    """Whether lines were broken at a margin: a good share go on in lower case."""
    runs_on = sum(b[:1].islower() and a[-1:] not in ".!?" for a, b in pairwise(lines))
    return 4 * runs_on >= len(lines) - 1 and not all(line.islower() for line in lines)


_LINK = re.compile(
    "about|after|against|and|as|at|before|between|by|during|for|from|in|into|near|of|on|or|over|"
    "that|to|under|which|who|whose|with|[,(]"
)


def guess_head(words: list[str]) -> int:
    """The head of a phrase whose labels mark none: its last word before any further phrase."""
    links = [bool(_LINK.fullmatch(word.lower())) for word in words]
    first = links.index(False) if False in links else 0
    stop = links.index(True, first + 1) if True in links[first + 1 :] else len(words)
    return max((n for n in range(first, stop) if words[n][0].isalnum()), default=stop - 1)


PRONOUN = re.compile(
    r"\b(?:he|him|his|she|hers?|its?|they|them|their|(?:him|her|it)self|themselves|"
    r"i|me|my|we|us|our)\b",
    re.IGNORECASE,
)
REPORTING = {
    "say",
    "tell",
    "add",
    "state",
    "report",
    "note",
    "explain",
    "write",
    "quote",
    "comment",
}

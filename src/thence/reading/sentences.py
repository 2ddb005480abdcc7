"""Sentence boundaries."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import get_sentence_boundaries

from thence.reading import chinese, english
from thence.reading.units import IGNORED

_RULES = {"en": english, "zh": chinese}
_LINE = re.compile(rf"[^\s{IGNORED}](?:[^\n]*[^\s{IGNORED}])?")
_CHINESE_SENTENCE = re.compile(r"[^。!?]+[。!?]*|[。!?]+")
# A line this much shorter than the longest was ended by its writer, not by the margin.
_FULL_LINE = 0.7


def sentences(text: str, folded: str, lang: str) -> list[tuple[int, int]]:
    """Offsets of the sentences of `text`, trimmed of white space."""
    spans = []
    for start, end in _paragraphs(text, folded, lang):
        paragraph = folded[start:end].replace("\n", " ")
        cuts = _english(paragraph) if lang == "en" else _chinese(paragraph, text[start:end])
        for left, right in zip([0, *cuts], [*cuts, len(paragraph)], strict=True):
            if match := _LINE.search(paragraph, left, right):
                spans.append((start + match.start(), start + match.end()))
    return spans


def _english(paragraph: str) -> list[int]:
    # Without quotation marks, the splitter also cuts inside long quotations.
    found = get_sentence_boundaries("en", paragraph.replace('"', " "))
    cuts = [item["start_index"] for item in found[1:]]
    return [cut - 1 if paragraph[cut - 2 : cut] == ' "' else cut for cut in cuts]


def _chinese(paragraph: str, original: str) -> list[int]:
    cuts = []
    for match in _CHINESE_SENTENCE.finditer(paragraph):
        cut = match.end()
        if original[cut : cut + 1] == "》":  # the mark is part of a title
            continue
        cuts.append(cut + (original[cut : cut + 1] in ("”", "’", "」", "』", "）")))
    return cuts


def _paragraphs(text: str, folded: str, lang: str) -> Iterator[tuple[int, int]]:
    """A line is a paragraph, unless the text was wrapped at a margin."""
    lines = list(_LINE.finditer(folded))
    if not lines:
        return
    wrapped = len(lines) > 1 and _RULES[lang].is_wrapped([line[0] for line in lines])
    full = _FULL_LINE * max(len(line[0]) for line in lines)
    start = lines[0].start()
    for line, following in pairwise(lines):
        adjacent = len(f"{text[line.end() : following.start()]}.".splitlines()) == 2
        if not (wrapped and adjacent and (len(line[0]) >= full or following[0][0].islower())):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()

"""The one place where dev and test texts are kept out of training."""

import re
from collections.abc import Iterable

from thence.reading.language import script
from thence.reading.sentences import sentences
from thence.reading.units import fold


class HeldOut:
    """Sentences compared by letters and digits alone, since sets space them differently."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys: set[str] = set()
        for text in texts:
            folded = fold(text)
            spans = sentences(text, folded, script(folded))
            self._keys.update(_key(folded[start:end]) for start, end in spans)

    def __contains__(self, folded_sentence: str) -> bool:
        return _key(folded_sentence) in self._keys


def _key(sentence: str) -> str:
    return re.sub(r"\W+", "", sentence).lower()

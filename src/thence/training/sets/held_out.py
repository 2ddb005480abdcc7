"""The one place where dev and test texts are kept out of training."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from thence.evaluation.gold import read_gold, records
from thence.reading.language import script
from thence.reading.sentences import sentences
from thence.reading.units import fold

_TELLING = 45


class HeldOut:
    """Sentences compared by letters and digits alone, since sets space them differently."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = {key for text in texts for key in _keys(text)}

    def __contains__(self, folded_sentence: str) -> bool:
        return _key(folded_sentence) in self._keys

    def shares(self, text: str) -> bool:
        """Whether an article has a held-out sentence that is too long to recur by chance."""
        return any(len(key.encode()) >= _TELLING and key in self._keys for key in _keys(text))


def held_out_texts(files: Iterable[Path], data: Path | None) -> Iterator[str]:
    """Of the files, and of every dev and test file of the labelled sets, scored or not."""
    yield from (document.text for path in files for document in read_gold(path, data))
    for folder in ("extraction", "linguistic", "temporal"):
        for split in ("dev", "test"):
            for path in sorted(data.glob(f"{folder}/*/*{split}.jsonl.xz")) if data else ():
                yield from (row["text"] for row in records(path) if "text" in row)


def _keys(text: str) -> Iterator[str]:
    folded = fold(text)
    return (_key(folded[start:end]) for start, end in sentences(text, folded, script(folded)))


def _key(sentence: str) -> str:
    return re.sub(r"\W+", "", sentence).lower()

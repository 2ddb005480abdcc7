"""The test documents of GUM, with their coreference chains."""

import re
import tarfile
from collections import defaultdict
from pathlib import Path

from thence.document import Document, Entity, Span
from thence.errors import InputError
from thence.evaluation.conllu import parse_conllu

_MARK = re.compile(r"\((\d+)-[^()]*(\))?|(\d+)\)")


def read_gum(path: Path) -> list[Document]:
    """From a tar archive with the CoNLL-U files in a `test` folder."""
    try:
        with tarfile.open(path) as archive:
            return [
                _document(member.name, stream.read().decode())
                for member in archive
                if "/test/" in f"/{member.name}" and (stream := archive.extractfile(member))
            ]
    except tarfile.TarError as error:
        raise InputError(f"{path} is not a tar archive; give GUM's CoNLL-U files in one") from error


def _document(name: str, conllu: str) -> Document:
    document = Document("", name, "en")
    for sentence, tokens in parse_conllu(conllu):
        offset, opened = len(document.text), defaultdict(list)
        document.text += sentence + "\n"
        for last, token in enumerate(tokens):
            marks = re.search(r"Entity=([^|]*)", token.misc)
            for opens, at_once, closes in _MARK.findall(marks[1] if marks else ""):
                if opens:
                    opened[opens].append(last)
                if (at_once or closes) and opened[opens or closes]:
                    first = opened[opens or closes].pop()
                    words = tokens[first : last + 1]
                    head = next(word for word in words if not first <= word.parent <= last)
                    start, end = offset + words[0].start, offset + token.end
                    entity = Entity(
                        start, end, document.text[start:end], None, int(opens or closes)
                    )
                    entity.head = Span.of(document.text, offset + head.start, offset + head.end)
                    document.entities.append(entity)
    return document

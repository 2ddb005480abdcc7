"""Treebanks in CoNLL-U."""

import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from thence.document import Span


@dataclass(slots=True)
class Token(Span):
    lemma: str
    upos: str
    xpos: str
    features: str
    parent: int
    """The index of the token that this one depends on, or -1."""
    relation: str
    arcs: str
    misc: str


def read_conllu(path: Path) -> Iterator[tuple[str, list[Token]]]:
    return parse_conllu(lzma.decompress(path.read_bytes()).decode("utf-8"))


def parse_conllu(conllu: str) -> Iterator[tuple[str, list[Token]]]:
    """The text and tokens of each sentence whose tokens can be found in its text."""
    for block in conllu.strip().split("\n\n"):
        lines = block.split("\n")
        text = next(line for line in lines if line.startswith("# text = "))[len("# text = ") :]
        tokens, end = [], 0
        for row in (line.split("\t") for line in lines):
            if not row[0].isdigit():  # a comment, a multi-word token or an empty node
                continue
            start = text.find(row[1], end)
            if start < 0:
                break
            end = start + len(row[1])
            form, lemma, upos, xpos, features, parent, *rest = row[1:10]
            tokens.append(
                Token(start, end, form, lemma, upos, xpos, features, int(parent) - 1, *rest)
            )
        else:
            yield text, tokens

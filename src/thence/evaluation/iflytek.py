"""The iFLYTEK event set, whose roles are slots under other names."""

from pathlib import Path

from thence.document import Document
from thence.evaluation.gold import read_gold


def read_iflytek(path: Path) -> list[Document]:
    documents = read_gold(path)
    for document in documents:
        for event in document.events:
            for argument in event.arguments:
                argument.slot = "place" if argument.role == "loc" else argument.role
                argument.role = None
    return documents

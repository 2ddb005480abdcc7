"""Labelled documents on disk."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thence.document import Document, Source
from thence.errors import InputError
from thence.sources import jsonl
from thence.sources.files import open_text, read
from thence.sources.formats import format_of


def records(path: Path) -> Iterator[dict[str, Any]]:
    source = Source(str(path))
    try:
        with open_text(path) as stream:
            for number, line in jsonl.lines(stream):
                source.row = number
                yield jsonl.parse(line)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def read_gold(path: Path, data: Path | None = None) -> list[Document]:
    """From JSON Lines or TimeML. An `excerpt` takes its text from the corpora in `data`."""
    if path.is_dir() or format_of(path) in ("timeml", "xml"):
        documents = list(read(path))
        if failed := next((document for document in documents if document.error), None):
            raise InputError(f"{failed.source}: {failed.error}")
        return documents
    rows = list(records(path))
    wanted: dict[str, dict[str, list[dict[str, Any]]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if excerpt := row.get("excerpt"):
            wanted[excerpt["corpus"]][excerpt["id"]].append(row)
    for corpus, articles in wanted.items():
        if data is None:
            raise InputError(f"{path} points into {corpus}; name the data folder with --data")
        for article in records(data / f"{corpus}.jsonl.xz"):
            for row in articles.get(article["id"], ()):
                excerpt = row["excerpt"]
                if "field" not in excerpt:
                    row |= {key: article.get(key) for key in ("text", "title", "date")}
                    continue
                row["text"] = article[excerpt["field"]][excerpt["start"] : excerpt["end"]]
                if excerpt.get("title"):
                    row["text"] = f"{article['title']}\n{row['text']}"
    try:
        return [Document.from_dict(row) for row in rows]
    except InputError as error:
        raise InputError(f"{path}: {error}") from error

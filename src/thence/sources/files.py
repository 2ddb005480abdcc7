"""Paths in, documents out. What cannot be read comes out as a document with an `error`."""

import gzip
import logging
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from thence.document import MAX_CHARACTERS, Document, Source
from thence.errors import InputError
from thence.sources import jsonl, timeml
from thence.sources.decoding import as_text, checked

log = logging.getLogger("thence")
STDIN = "-"
_TEXT, _LINES = (".txt", ".text", ".md"), (".jsonl", ".ndjson")
TIMEML = (".tml", ".timeml")
_NAMES = ".txt, .md, .jsonl or .tml"
_EMPTY = "has an empty text; there is nothing to analyse"
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
# Read as plain text, these would give nonsense instead of an error.
_UNREAD = (".csv", ".tsv", ".htm", ".html", ".rss", ".rtf", ".pdf", ".docx", ".xlsx")


def read(*inputs: str | os.PathLike[str]) -> Iterator[Document]:
    """The documents in text, JSON Lines and TimeML files, folders of them, or "-" for stdin."""
    paths = [Path(item).expanduser() for item in inputs]
    for path in paths:
        if str(path) != STDIN and not os.path.exists(path):  # noqa: PTH110 - never raises
            raise InputError(f"{str(path)[:200]}: no such file or folder; check the path")
    return chain.from_iterable(
        _folder(path) if path.is_dir() else _file(path, path.name) for path in paths
    )


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == STDIN else opener(path, "rb") as stream:
            yield as_text(stream)
    except (OSError, EOFError, lzma.LZMAError, zlib.error, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({cause}); check the file") from error


def _kind(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def _folder(folder: Path) -> Iterator[Document]:
    found, skipped = 0, []
    locked: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=locked.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            if _kind(path) in (*_TEXT, *_LINES, *TIMEML) and path.is_file():
                found += 1
                yield from _file(path, path.relative_to(folder).as_posix())
            else:
                skipped.append(path.name)
    for error in locked:
        yield _failed(Source(error.filename), f"cannot be listed ({error.strerror})")
    if not found:
        yield _failed(Source(str(folder)), f"holds no {_NAMES} file; check the path")
    elif skipped:
        names_shown = ", ".join(skipped[:3]) + (", ..." if len(skipped) > 3 else "")
        log.warning("%s: skipped %d not named %s: %s", folder, len(skipped), _NAMES, names_shown)


def _file(path: Path, name: str) -> Iterator[Document]:
    source, kind = Source(str(path)), _kind(path)
    try:
        if kind in _UNREAD:
            raise InputError(f"thence does not read {kind} files; save it as .txt or .jsonl")
        with open_text(path) as stream:
            head = ""
            while (first := stream.read(1)) and len(head) <= MAX_CHARACTERS:
                head += first
                if first.strip().strip("\ufeff"):
                    break
            if not first:
                raise InputError("is empty; there is nothing to analyse")
            named_json = kind in (*_LINES, ".json")
            if named_json and first == "[":
                raise InputError("is one JSON array, not JSON Lines; write one object on each line")
            if named_json or (kind not in _TEXT and first == "{"):
                yield from _rows(stream, head, path, name)
                return
            text = head + stream.read(MAX_CHARACTERS + 1)
            if kind in (*TIMEML, ".xml") or (first == "<" and "<TimeML" in text[:300]):
                chunks = chain([text.lstrip("\ufeff \t\n")], iter(lambda: stream.read(1 << 16), ""))
                for count, document in enumerate(timeml.documents(chunks)):
                    document.id = document.id or (f"{name}:{count + 1}" if count else name)
                    document.source = source
                    if not document.text.strip():
                        document.error = _EMPTY
                    yield document
                return
        yield Document(checked(text), id=name, source=source).within_limit()
    except InputError as error:
        yield _failed(source, str(error))


def _rows(stream: TextIO, head: str, path: Path, name: str) -> Iterator[Document]:
    for count, (number, line) in enumerate(jsonl.lines(stream, head), 1):
        source = Source(str(path), row=number)
        try:
            document = jsonl.to_document(jsonl.parse(line), source)
        except InputError as error:
            yield _failed(source, str(error))
            continue
        document.id = document.id or f"{name}:{count}"
        if not document.text.strip():
            document.error = _EMPTY
        yield document


def _failed(source: Source, error: str) -> Document:
    return Document("", source=source, error=error)
